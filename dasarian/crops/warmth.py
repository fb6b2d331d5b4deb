"""What temperature does to a crop: cold and heat that fail it, and a season that suits it more or less."""

from dataclasses import dataclass

import numpy as np

from dasarian.core.arrays import Flags, Floats
from dasarian.crops.calendar import Calendar

# The share of its yield that a cool-season crop loses for each °C above the start of its best range.
_HURRIED = 0.01
# Once it has had this share of the warmth that it needs, heat only ripens it.
_NEARLY_RIPE = 0.85
# °C under the start of its best range at which rice sets no grain. Cool nights sterilise it long before they harm it.
_STERILE = 5
# Flowers open over days, so heat that only touches the end of the stage spares most of them.
_HOT_DAYS = 5


@dataclass(frozen=True, eq=False)
class Warmth:
    """(dasarian, path) in °C. An estimate has one path and no `high`, and may be off by the `doubt` either way."""

    mean: Floats
    high: Floats | None = None
    doubt: tuple[float, float] = (0, 0)
    extremes: tuple[Floats, ...] = ()  # of an estimate: its coldest mean, warmest mean and hottest afternoons

    @property
    def measured(self) -> bool:
        return self.high is not None


def too_cold(warmth: Warmth, calendar: Calendar) -> Flags:
    """(date, path). Winter asks for the least water, so a plan that ignored cold would sow in it."""
    return _meets(calendar.tender, warmth.mean < calendar.crop.min_temperature, 1)


def too_hot(high: Floats, calendar: Calendar) -> Flags:
    """(date, path): heat while it flowers."""
    return _meets(calendar.flowering, high > (calendar.crop.heat_limit or np.inf), _HOT_DAYS)


def in_doubt(warmth: Warmth | None, calendar: Calendar) -> Flags:
    """By date: within the error of an estimate, cold or heat could fail the crop. Measurements leave no such doubt."""
    if warmth is None or not warmth.extremes:
        return np.zeros(calendar.dates, dtype=bool)
    crop, (coldest, warmest, hottest) = calendar.crop, warmth.extremes
    harmful = (coldest < crop.min_temperature) | (hottest > (crop.heat_limit or np.inf))
    stifling = warmest >= (np.inf if crop.max_temperature is None else crop.max_temperature)
    doubt = _meets(calendar.bearing, harmful, _HOT_DAYS) | _meets(calendar.tender, stifling, _HOT_DAYS)
    return (doubt | (_ripened(warmest, hottest, calendar) < 1) if crop.cool_season else doubt)[:, 0]


def _meets(days: Floats, flagged: Flags, fewest: int) -> Flags:
    """Whether at least `fewest` of a planting's `days` fall in flagged dasarians."""
    flagged = flagged[: days.shape[1]]
    return days @ flagged.astype(days.dtype) >= fewest if flagged.any() else np.zeros((len(days), 1), dtype=bool)


def suitability(warmth: Warmth, calendar: Calendar) -> Floats:
    """(date, path): the share of a full yield that the season's temperature allows. One column if it is always 1.

    An estimate is moved, within its doubt and no further than helps, to where it suits the crop's best season.
    It can then rank the seasons, and rules a crop out only where that is plain. For a cool-season crop it starts as
    warm as it may be, since too cool a one would open the hot months, and the crop must also bear it without its error.
    """
    mean, (colder, error) = warmth.mean[: calendar.reach], warmth.doubt
    if warmth.high is not None:
        share = _suitability(calendar, mean)
        return share * _ripened(warmth.mean, warmth.high, calendar) if calendar.crop.cool_season else share
    if not (calendar.crop.cool_season and warmth.extremes):
        return _suitability(calendar, _moved(calendar, mean, colder, error))
    warm = _moved(calendar, np.maximum(mean + error, warmth.extremes[1][: calendar.reach]), colder - error, 0)
    return _suitability(calendar, np.hstack([warm, warm - error])).min(axis=1, keepdims=True)


def _moved(calendar: Calendar, mean: Floats, colder: float, warmer: float) -> Floats:
    shifts = np.arange(colder, warmer + 0.1, 0.5, dtype=mean.dtype)
    peaks = _suitability(calendar, mean + shifts).max(axis=0)
    suited = np.flatnonzero(peaks >= peaks.max() - 0.05)
    return mean + shifts[suited[np.abs(shifts[suited]).argmin()]]


def _ripened(mean: Floats, high: Floats, calendar: Calendar) -> Floats:
    """(date, path): the share of a cool-season crop's grain that heat after its mid-season leaves it.

    The crop needs the warmth of all its days at the middle of its best range. A cool start leaves some of that to be
    had in the late stage, and heat there ends it early. That is how a late sowing fails.
    """
    crop = calendar.crop
    hot = _meets(calendar.standing - calendar.tender, high > (crop.heat_limit or np.inf), _HOT_DAYS)
    if not (crop.best_temperature and hot.any()):
        return np.ones((1, 1), dtype=mean.dtype)
    had = calendar.tender @ mean[: calendar.reach] / (crop.days * max(sum(crop.best_temperature) / 2, 1))
    return np.where(hot & (had < _NEARLY_RIPE), had.clip(0, 1), 1)


def _suitability(calendar: Calendar, mean: Floats) -> Floats:
    """Straight slopes from the best range to the limits.

    Each hot dasarian costs yield, and for rice each cold one. Other crops make up for a cold spell in a warm season.
    """
    crop = calendar.crop
    weights = calendar.tender / sum(crop.stages[:3])
    share = np.ones((len(weights), 1), dtype=weights.dtype)
    if crop.best_temperature:
        low, high = crop.best_temperature
        if crop.min_temperature < low > mean.min():
            warm = (mean - crop.min_temperature) / (low - crop.min_temperature)
            if crop.flooded:
                fertile = calendar.flowering / crop.stages[2] @ (1 - (low - mean) / _STERILE).clip(0, 1)
                share = fertile * (weights @ warm.clip(0, 1))
            else:
                share = (weights @ warm).clip(0, 1)
        if crop.max_temperature is not None and mean.max() > high:
            share = share * (weights @ ((crop.max_temperature - mean) / (crop.max_temperature - high)).clip(0, 1))
        if crop.cool_season:
            share = share * (1 - _HURRIED / crop.days * calendar.standing @ np.maximum(mean - low, 0))
    return share
