"""A period's mean as days, for every variable but rain.

A path takes the ups and downs of the year that it follows, less what that year's rain did to them, plus what the
path's own rain does. A smooth line then brings each period to the path's mean.
"""

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.series import Series
from dasarian.daily.span import Span
from dasarian.daily.years import DAYS, Years

# Rain's effect is learnt from departures from the mean of this many days, so that the seasons do not pass for it.
_AROUND = 11
_FEWEST_WET_DAYS = 30
# A date's extremes are those within this many days.
_NEAR = 10
# Limits for a mean that lies at or beyond them: its room as a share of their range, and the scale of its days.
_LEAST_ROOM, _SCALES = 0.05, (0.3, 1.5)


def wetness_of(rain: Floats) -> Floats:
    """From 0 to 1. The first few mm tell most about the cloud."""
    return rain / (rain + 2)


def weather_days(
    means: Floats, span: Span, record: Series, years: Years, rain: tuple[Series, Floats] | None = None, *, own: bool
) -> Floats:
    """From (period, path) means. `rain` is the daily rain record, and the `wetness_of` the paths' days.

    A record that is not the site's `own` tells nothing of its extremes.
    """
    record = years.of(record)
    values = record.values
    if rain:
        past = wetness_of(rain[0].between(record.start, record.end + 1))
        today, tomorrow = _effect(values, past)
        past = np.nan_to_num(past)
        values = values - today * past[:-1] - tomorrow * past[1:]
    days = years.followed(years.ring(values), span.days, means.shape[1])
    if rain:
        days += today * rain[1]
        days[:-1] += tomorrow * rain[1][1:]
    theirs = span.means(days)
    if not own:
        days += span.smooth(means - theirs)
        return days
    days -= span.smooth(theirs)
    low, high = _extremes(years.ring(record.values), span)
    days *= span.repeated((_room(means, low, high) / _room(theirs, low, high)).clip(*_SCALES))
    days += span.smooth(means)
    return days


def _extremes(ring: Floats, span: Span) -> tuple[Floats, Floats]:
    """The record's lowest and highest day near each period's date, as columns."""
    table = ring.reshape(-1, DAYS)
    near = ((span.offsets + span.lengths // 2)[:, None] + np.arange(-_NEAR, _NEAR + 1)) % DAYS
    return table.min(axis=0)[near].min(axis=1, keepdims=True), table.max(axis=0)[near].max(axis=1, keepdims=True)


def _room(means: Floats, low: Floats, high: Floats) -> Floats:
    """Days vary little in a period that lies close to either extreme, as a bounded quantity must."""
    least = _LEAST_ROOM * (high - low) + 1e-3
    return np.sqrt(np.maximum(high - means, least) * np.maximum(means - low, least))


def _effect(values: Floats, wetness: Floats) -> list[float]:
    """Of the day's wetness and of the next day's, since many services book rain to the morning when it is read."""
    departures = wetness - np.convolve(wetness, np.full(_AROUND, 1 / _AROUND), "same")
    own = values - np.convolve(values, np.full(_AROUND, 1 / _AROUND), "same")
    known = ~np.isnan(own + departures[:-1] + departures[1:])
    known[:_AROUND] = known[-_AROUND:] = False
    if np.count_nonzero(wetness[:-1][known]) < _FEWEST_WET_DAYS:
        return [0, 0]
    inputs = np.array([departures[:-1][known], departures[1:][known]])
    return np.linalg.lstsq(inputs @ inputs.T, inputs @ own[known])[0].tolist()


def bounded(days: Floats, span: Span, low: Floats | float, high: Floats | float) -> Floats:
    """Within the bounds, with each period's mean kept: what is cut off goes to the days that have room for it.

    Only a mean that lies outside the bounds changes. `days` is used up.
    """
    if not ((days < low).any() or (days > high).any()):
        return days
    clipped = days.clip(low, high)
    lost = span.sums(np.subtract(days, clipped, out=days))
    for bound, direction in ((high, 1), (low, -1)):
        if (wanted := np.maximum(direction * lost, 0)).any():
            room = np.subtract(bound, clipped, out=days)
            shares = wanted / np.maximum(direction * span.sums(room), 1e-6)
            room *= span.repeated(np.minimum(shares, 1))
            clipped += room
    return clipped
