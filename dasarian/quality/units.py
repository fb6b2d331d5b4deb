"""The signatures of a wrong unit, in values whose unit nobody stated."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import days_covered, own_step
from dasarian.core.arrays import Floats, Times, signed_degrees
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.core.sun import sun_on
from dasarian.core.variables import VARIABLES, Unit
from dasarian.quality.screening import likely_unit

# In °C: what a day's value hardly reaches anywhere, what no place with frosts reaches often, and how far it can lie
# above the day's mean.
_WARMEST = {
    "temperature": (48, 38, 0),
    "temperature_min": (42, 33, -4),
    "temperature_max": (55, 46, 8),
    "dew_point": (36, 30, -4),
}
_HOTTEST_IN_FAHRENHEIT = 135
# South, north, west and east edges of regions in which no year brings under `_LEAST_HUMID_YEAR` mm.
_HUMID_REGIONS = (
    (-11, 26, 90, 160), (6, 26, 74, 90), (22, 38, 110, 142),  # South-East Asia, India and East Asia
    (-5, 11, -14, 32), (-17, -5, 16, 33),  # West and Central Africa
    (-30, 8, -63, -44), (-12, 6, -74, -63), (8, 20, -95, -75), (25, 50, -95, -60),  # the Americas
    (44, 65, -10, 28),  # Europe
)  # fmt: skip
_LEAST_HUMID_YEAR = 150
_USUAL_YEAR = 1500
# Few stations have a median wind above this many m/s, and most have one above as many km/h.
STRONGEST_USUAL_WIND = 6.5
_SAMPLE = 4000

_RAIN, _RADIATION = VARIABLES["rain"], VARIABLES["solar_radiation"]


def may_be_doubted(variable: str, highest: float, site: Site) -> bool:
    """A quick test on the highest value, which spares most series the search for a signature."""
    if variable in _WARMEST:
        return highest > (_WARMEST[variable][1] if abs(site.latitude or 0) < 30 else 10)
    if variable == "rain":
        return highest <= _LEAST_HUMID_YEAR
    return highest > {"wind_speed": STRONGEST_USUAL_WIND, "sunshine": 24}.get(variable, 0)


def doubted_unit(variable: str, values: Floats, times: Times, step: Step | None, site: Site) -> Unit | None:
    """The other unit that these values seem to be in. `step` is None where the times have yet to show it."""
    if unit := likely_unit(values, VARIABLES[variable]):
        return unit
    if not (signature := _SIGNATURES.get(variable)) or not (highest := np.fmax.reduce(values)) > 0:
        return None
    return signature(_Values(variable, values, times, step, site, highest))


@dataclass(frozen=True)
class _Values:
    variable: str
    values: Floats
    times: Times
    step: Step | None
    site: Site
    highest: float

    def timing(self) -> tuple[Step, float]:
        """The step, and the days that a value stands for, as the first rows show them."""
        rising = np.unique(self.times[:100])
        step = self.step or own_step(rising)
        return step, float(np.mean(days_covered(step, rising, rising)))

    def sample(self) -> tuple[Floats, Times]:
        known = np.flatnonzero(~np.isnan(self.values))
        chosen = known[:: len(known) // _SAMPLE | 1]
        return self.values[chosen], self.times[chosen]


def _fahrenheit(given: _Values) -> Unit | None:
    """For cool sites, whose median in °F could be one in °C."""
    most, often, above_mean = _WARMEST[given.variable]
    latitude = given.site.latitude or 0
    if not may_be_doubted(given.variable, given.highest, given.site):
        return None
    values, times = given.sample()
    values, times = values[values <= _HOTTEST_IN_FAHRENHEIT], times[values <= _HOTTEST_IN_FAHRENHEIT]
    if len(values) < 2:
        return None
    if given.variable == "temperature" and given.timing()[1] < 1:
        most, often, above_mean = _WARMEST["temperature_max"]
    cold, middle, warm = np.quantile(values, [0.05, 0.5, 0.9])
    # A mistyped value stands alone, but a record in °F reaches its highest values by degrees.
    too_hot = np.mean(values > most) >= 0.01 and ((values > most - 8) & (values <= most)).any()
    # The warmest that a day gets rises with the sun's energy, from about 14 °C in a polar night.
    for_its_sun = 14 + above_mean + 0.85 * sun_on(latitude, times)[0]
    in_doubt = too_hot or middle > often + 3 or (warm > often and cold < 5) or np.mean(values > for_its_sun) > 0.3
    return VARIABLES[given.variable].unit_named("°F") if in_doubt else None


def _small_rain(given: _Values) -> Unit | None:
    """Rain as often as in a wet place, but in amounts that only inches, metres or a daily mean explain."""
    is_humid = _is_humid(given.site)
    if given.highest > (_LEAST_HUMID_YEAR if is_humid else 25):
        return None
    sample = given.values[:: len(given.values) // _SAMPLE | 1]
    wet = sample[sample > 0]
    if not len(wet) or not (is_humid or given.highest < 5 or in_hundredths(wet)):
        return None
    # Nobody measures rain in whole inches, and a few values that recur are a what-if.
    is_measured = bool((wet % 1).any()) and len(np.unique(wet)) >= 5
    known, (step, days) = ~np.isnan(given.values), given.timing()
    is_daily = is_measured and days == 1 and len(wet) >= 10
    if is_daily and in_hundredths(wet) and np.quantile(wet, 0.95) < 4 and np.median(wet) < 0.8:
        return _RAIN.unit_named("in")
    year = 365.25 * given.values[known].clip(0).mean() / days
    if year >= (_LEAST_HUMID_YEAR if is_measured else 5):
        return None
    if len(np.unique(periods.periods_of(Step.MONTH, given.times[known]) % 12)) < 11:
        return None
    often = np.mean(given.values[known] > 0) > {Step.MONTH: 0.6, Step.DASARIAN: 0.4}.get(step, 0.15 * days)
    if not (is_humid or (often and (year < 5 or (year < 100 and in_hundredths(wet))))):
        return None
    is_rate = not step.finer_than(Step.DASARIAN) and not in_hundredths(wet)
    units = map(_RAIN.unit_named, ["m", "mm/day" if is_rate else "in"])
    return min(units, key=lambda unit: abs(np.log(unit.convert(np.array(year), days) / _USUAL_YEAR)))


def in_hundredths(amounts: Floats) -> bool:
    """Gauges are read to 0.01 in, but to 0.1 mm."""
    hundredths = 100 * amounts[:200]
    return bool(abs(hundredths - hundredths.round()).max() < 1e-3 and np.mean(hundredths.round() % 10 > 0) > 0.5)


def _is_humid(site: Site) -> bool:
    if site.latitude is None or site.longitude is None:
        return False
    east = signed_degrees(site.longitude)
    return any(edges[0] <= site.latitude <= edges[1] and edges[2] <= east <= edges[3] for edges in _HUMID_REGIONS)


def _faint_sun(given: _Values) -> Unit | None:
    """No day brings over 45 MJ/m², and as few W/m² are a polar winter's."""
    if given.highest > 45:
        return None
    values, times = given.sample()
    days = given.timing()[1]
    if days < 1 and days * len(values) < 1:  # a night's readings
        return None
    if given.site.latitude is not None and sun_on(given.site.latitude, times)[0].mean() < 12:
        return None
    return _RADIATION.unit_named("MJ/m²" if days < 1 else "kWh/m²/day" if given.highest < 9 else "MJ/m²/day")


def _strong_wind(given: _Values) -> Unit | None:
    blowing = given.values[:: len(given.values) // _SAMPLE | 1]
    blowing = blowing[blowing > 0] if given.highest > STRONGEST_USUAL_WIND else blowing[:0]
    # A gale lasts for days, but not for weeks.
    if len(blowing) and (middle := np.median(blowing)) > STRONGEST_USUAL_WIND:
        is_long = given.timing()[1] * np.count_nonzero(given.values >= 0) >= 20
        return VARIABLES["wind_speed"].unit_named("km/day" if middle > 50 else "km/h") if is_long else None
    return None


_SIGNATURES: dict[str, Callable[[_Values], Unit | None]] = dict.fromkeys(_WARMEST, _fahrenheit) | {
    "rain": _small_rain,
    "solar_radiation": _faint_sun,
    "wind_speed": _strong_wind,
}
