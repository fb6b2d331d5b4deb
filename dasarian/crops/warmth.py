"""What temperature does to a crop: cold and heat that fail it, and a season that suits it more or less."""

from dataclasses import dataclass

import numpy as np

from dasarian.core.arrays import Flags, Floats
from dasarian.crops.calendar import Calendar

# The share of its yield that a cool-season crop loses for each °C above the start of its best range.
_HURRIED = 0.01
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
    return (_meets(calendar.bearing, harmful, _HOT_DAYS) | _meets(calendar.tender, stifling, _HOT_DAYS))[:, 0]


def _meets(days: Floats, flagged: Flags, fewest: int) -> Flags:
    """Whether at least `fewest` of a planting's `days` fall in flagged dasarians."""
    flagged = flagged[: days.shape[1]]
    return days @ flagged.astype(days.dtype) >= fewest if flagged.any() else np.zeros((len(days), 1), dtype=bool)


def suitability(warmth: Warmth, calendar: Calendar) -> Floats:
    """(date, path): the share of a full yield that the season's temperature allows. One column if it is always 1.

    An estimate is moved, within its doubt and no further than helps, to where it suits the crop's best season.
    It can then rank the seasons, and rules a crop out only where that is plain. A cool-season crop must also
    bear it as warm as that season allows, since an estimate that is too cool would open the hot months to it.
    """
    mean = warmth.mean[: calendar.reach]
    if warmth.measured:
        return _suitability(calendar, mean)
    shifts = np.arange(warmth.doubt[0], warmth.doubt[1] + 0.1, 0.5, dtype=mean.dtype)
    scores = _suitability(calendar, mean + shifts)
    peaks = scores.max(axis=0)
    suited = np.flatnonzero(peaks >= peaks.max() - 0.05)
    nearest = suited[np.abs(shifts[suited]).argmin()]
    return scores[:, [nearest, suited[-1]] if calendar.crop.cool_season else [nearest]].min(axis=1, keepdims=True)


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
