"""A made-up daily record of a tropical station, for a series that has none of its own.

Only its days' departures from their periods are used. The constants were set from daily records in Zambia, India and
Indonesia. Half of its weather is the same at every site, so neighbours are wet together about as often as real ones.
"""

import zlib
from functools import lru_cache

import numpy as np

from dasarian.core.arrays import Floats, read_only
from dasarian.core.series import Key, Series
from dasarian.core.steps import Step
from dasarian.daily.weather import wetness_of
from dasarian.daily.years import DAYS

LENGTH = 20 * DAYS
_SHARED = 0.5
# Rain is scale × (z − threshold) ^ power, where z is normal, persists from day to day, and has wet and dry weeks.
# A lognormal factor makes some days storms.
_SCALE, _THRESHOLD, _POWER, _PERSISTENCE, _WEEKS, _STORMS = 11.0, 0.4, 1.3, 0.25, 0.6, 0.65
# Each variable's standard deviation from day to day, its change with `wetness_of` the rain, and the correlation of the
# rest with the day's sun. Others get a smooth line.
_WEATHER = {
    "temperature": (0.8, -0.6, 0.5),
    "temperature_min": (1.0, -0.6, 0.0),
    "temperature_max": (1.2, -1.0, 0.7),
    "dew_point": (0.9, 0.3, 0.0),
    "humidity": (3.6, 3.3, -0.5),
    "wind_speed": (0.65, 0.0, 0.0),
    "sunshine": (2.4, -2.0, 0.9),
    "solar_radiation": (38.0, -33.0, 0.9),
}
_WEATHER_PERSISTENCE = 0.4


def generic_record(key: Key, end: int) -> Series:
    """It stops before the day `end`."""
    return Series(*key, Step.DAY, end - LENGTH, _values(key))


@lru_cache(maxsize=32)
def _values(key: Key) -> Floats:
    site, variable = key
    if variable == "rain":
        moisture = _noise(site, "rain", _PERSISTENCE) + _WEEKS * _red("weeks", 0.97)
        storms = np.exp(_STORMS * _noise(site, "storms", 0))
        return read_only(_SCALE * np.maximum(moisture - _THRESHOLD, 0) ** _POWER * storms)
    spread, with_rain, with_sun = _WEATHER.get(variable, (0, 0, 0))
    sun, own = (_noise(site, name, _WEATHER_PERSISTENCE) for name in ("sun", variable))
    noise = with_sun * sun + np.sqrt(1 - with_sun**2) * own
    return read_only(spread * noise + with_rain * wetness_of(_values(Key(site, "rain"))))


def _noise(site: str, name: str, persistence: float) -> Floats:
    return np.sqrt(_SHARED) * _red(name, persistence) + np.sqrt(1 - _SHARED) * _red(f"{name} at {site}", persistence)


@lru_cache(maxsize=32)
def _red(name: str, persistence: float) -> Floats:
    """Normal noise of unit variance, with this correlation from one day to the next."""
    weights = persistence ** np.arange(int(5 / (1 - persistence)))
    white = np.random.default_rng(zlib.crc32(repr(name).encode())).standard_normal(LENGTH + len(weights) - 1)
    return read_only(np.convolve(white, weights / np.linalg.norm(weights), "valid"))
