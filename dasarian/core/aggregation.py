"""From finer steps to coarser ones. A gap never becomes 0.

A total needs every part. A mean needs 80 % of its parts, except a month, which follows the WMO rule: fewer than 11
days absent and fewer than 5 in a row. The result stops before the first period that the input does not finish.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints, Times, read_only
from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.series import Key, Records, Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES, Variable

MEAN_COVERAGE = 0.8
# A total that lacks no more days than this is still a gap, but keeps what was measured in `Series.partial`.
FEW_DAYS = 5
MAX_RECORD_PERIODS = 2_000_000
_SECONDS = {Step.HOUR: 3600, Step.DAY: 86400}


def aggregate(series: Series, step: Step) -> Series:
    if series.step is step:
        return series
    if step.finer_than(series.step):
        raise InputError("series.too_coarse", "step", series=series.key, own=series.step, step=step)
    if series.step is Step.HOUR and step is not Step.DAY:
        series = aggregate(series, Step.DAY)
    first, stop = (periods.containing(series.step, period, step) for period in (series.start, series.end))
    if stop <= first:
        return Series(series.site, series.variable, step, stop, np.empty(0))
    edges, lengths = _layout(series.step, step, first, stop)
    parts = series.between(int(edges[0]), int(edges[-1]))
    variable, firsts = VARIABLES[series.variable], edges[:-1] - edges[0]
    rule = combining_rule(variable, step)
    values, covered = _combine(parts, lengths, firsts, rule)
    whole = np.add.reduceat(lengths, firsts)
    if rule == "sum":
        enough = covered == whole
    elif step is Step.MONTH and series.step is Step.DAY:
        enough = (whole - covered < 11 * 24) & ~_has_run(np.isnan(parts), firsts, 5)
    else:
        enough = covered / whole >= MEAN_COVERAGE
    partial = None
    if rule == "sum" and step is not Step.DAY and not enough.all():
        partial = _partial(series, edges, first, values, (whole - covered) / 24)
    return Series(series.site, series.variable, step, first, np.where(enough, values, np.nan), partial)


@lru_cache(maxsize=4)
def _layout(finer: Step, step: Step, first: int, stop: int) -> tuple[Ints, Floats]:
    """The finer periods at which these begin, and the hours in each finer one. Most series share a few spans."""
    edges = periods.periods_of(finer, periods.starts_of(step, np.arange(first, stop + 1)))
    # Whole numbers, so that exactly 80 % is not lost to rounding.
    return read_only(edges), read_only(np.rint(24 * periods.days_in(finer, np.arange(edges[0], edges[-1]))))


def _partial(finer: Series, edges: Ints, first: int, sums: Floats, missing: Floats) -> dict[int, tuple[float, int]]:
    """`sums` and `missing` days are of the coarser periods from `first`, which lie between the finer `edges`."""
    sums = sums.copy()
    for period, (measured, days) in (finer.partial or {}).items():
        if max(edges[0], finer.start) <= period < edges[-1] and np.isnan(finer.values[period - finer.start]):
            place = edges.searchsorted(period, side="right") - 1
            sums[place] += measured
            missing[place] -= periods.days_in(finer.step, period) - days
    places = np.flatnonzero((missing > 0) & (missing <= FEW_DAYS)).tolist()
    return {first + place: (float(sums[place]), round(missing[place])) for place in places}


def days_behind(series: Iterable[Series], step: Step) -> dict[Key, Series]:
    """The days that aggregating these series to `step` would lose."""
    if not Step.DAY.finer_than(step):
        return {}
    return {each.key: aggregate(each, Step.DAY) for each in series if each.step.finer_than(Step.DASARIAN)}


def own_step(times: Times) -> Step:
    """The finest step that rows at these times can fill."""
    spacing = np.diff(times).astype("timedelta64[s]").astype(np.int64)
    # The slack allows for a logger's clock and for an observer who reads the gauge a little early.
    if len(spacing) and (usual := np.median(spacing)) < 0.75 * _SECONDS[Step.DAY]:
        return Step.HOUR if usual <= 1.1 * _SECONDS[Step.HOUR] else Step.DAY
    if len(times) < 2 or spacing.min() < 7 * _SECONDS[Step.DAY]:
        return Step.DAY
    days = times.astype("datetime64[D]")
    for step in (Step.MONTH, Step.DASARIAN):
        # A period may be dated by its first day or its last.
        for edge in (days, days + np.timedelta64(1, "D")):
            if (periods.starts_of(step, periods.periods_of(step, edge)) == edge).all():
                return step
    # Or by a day in its middle, as NetCDF files often do.
    for step in (Step.MONTH, Step.DASARIAN):
        strides = np.diff(periods.periods_of(step, days))
        if len(strides) > 4 and strides.all() and np.mean(strides == 1) > 0.8:
            return step
    return Step.DAY


def days_covered(step: Step, times: Times, rising: Times) -> Floats | float:
    """What each row stands for, in days. `rising` are the distinct times, whose spacing tells for a log."""
    if step in _SECONDS and len(rising) > 1:
        return min(float(np.median(np.diff(rising)) / np.timedelta64(1, "D")), 1.0)
    return periods.days_in(step, periods.periods_of(step, times))


def series_of(records: Records, step: Step | None = None, *, own: Step | None = None) -> list[Series]:
    """A series for each column that is a known variable. A row counts in the period where its time falls.

    `own` is the rows' own step, where the caller knows it; `step` defaults to that.
    """
    own = own or own_step(records.times)
    places = _places(own, records.times)
    first = int(places[0])
    if places[-1] - first > MAX_RECORD_PERIODS:
        span: dict[str, Any] = {"first": str(records.times[0]), "last": str(records.times[-1])}
        raise TooLargeError("series.long_rows", "records", site=records.site, most=MAX_RECORD_PERIODS, step=own, **span)
    shared = bool((places[1:] == places[:-1]).any())
    if shared and own not in _SECONDS:
        raise InputError("series.shared_period", "records", site=records.site, step=own)
    intervals = _intervals(records.times, own) if shared else None
    result = []
    for name, column in records.columns.items():
        if name not in VARIABLES:
            continue
        if intervals is None and len(column) == places[-1] + 1 - first:
            values = read_only(np.ascontiguousarray(column, float).view())  # a copy would double a grid's room
        elif intervals is None:
            values = np.full(int(places[-1]) + 1 - first, np.nan)
            values[places - first] = column
        else:
            values = _from_readings(column, records.times, intervals, own, VARIABLES[name])
        result.append(aggregate(Series(records.site, name, own, first, values), step or own))
    return result


def _places(step: Step, times: Times) -> Ints:
    """The periods of rising times, several times quicker than by numpy's calendar."""
    seconds = times.astype("datetime64[s]", copy=False).view(np.int64)
    if step in _SECONDS:
        return seconds // _SECONDS[step]
    first, starts = _calendar(step, int(seconds[0]), int(seconds[-1]))
    return first + starts.searchsorted(seconds, side="right") - 1


@lru_cache(maxsize=64)
def _calendar(step: Step, earliest: int, latest: int) -> tuple[int, Ints]:
    """The first period between two moments, and the start of each, all in seconds."""
    first, last = periods.periods_of(step, np.array([earliest, latest]).astype("datetime64[s]")).tolist()
    return first, read_only(periods.starts_of(step, np.arange(first, last + 1)).view(np.int64))


def _intervals(times: Times, step: Step) -> Floats:
    """Seconds that each reading stands for: the usual spacing near it, since loggers get reconfigured."""
    from scipy.ndimage import median_filter

    if step is Step.DAY:
        # Observers read at uneven hours, such as 07:00, 13:00 and 18:00, and those readings stand for the whole day.
        _, day_of, counts = np.unique(periods.periods_of(step, times), return_inverse=True, return_counts=True)
        return _SECONDS[step] / median_filter(counts, size=25, mode="reflect")[day_of]
    spacing = np.diff(times).astype("timedelta64[s]").astype(float)
    usual = median_filter(np.append(spacing, spacing[-1]), size=25, mode="reflect")
    return np.minimum(usual, _SECONDS[step])


def _from_readings(column: Floats, times: Times, intervals: Floats, step: Step, variable: Variable) -> Floats:
    places = _places(step, times)
    filled, firsts = np.unique(places, return_index=True)
    rule = combining_rule(variable, step)
    combined, covered = _combine(column, intervals, firsts, rule)
    # Half an interval of slack: a jittering clock is not a missing reading.
    needed = _SECONDS[step] - intervals[firsts] / 2 if rule == "sum" else MEAN_COVERAGE * _SECONDS[step]
    values = np.full(int(places[-1] - places[0]) + 1, np.nan)
    values[filled - places[0]] = np.where(covered >= needed, combined, np.nan)
    left = (periods.starts_of(step, places[-1] + 1) - times[-1]) / np.timedelta64(1, "s")
    return values if left <= 1.5 * intervals[-1] else values[:-1]


def combining_rule(variable: Variable, step: Step) -> str:
    if variable.within_day and step in _SECONDS:
        return variable.within_day
    return "sum" if variable.sums else "mean"


def _combine(parts: Floats, lengths: Floats, firsts: Ints, rule: str) -> tuple[Floats, Floats]:
    """Each group's value from the parts that it has, and the length that those cover."""
    known = ~np.isnan(parts)
    covered = np.add.reduceat(lengths * known, firsts)
    if rule in ("min", "max"):
        return (np.fmin if rule == "min" else np.fmax).reduceat(parts, firsts), covered
    filled = np.where(known, parts, 0)
    if rule == "sum":
        return np.add.reduceat(filled, firsts), covered
    return np.add.reduceat(filled * lengths, firsts) / np.maximum(covered, 1), covered


def _has_run(absent: Flags, firsts: Ints, length: int) -> Flags:
    """Whether each group has `length` absent parts in a row."""
    position = np.arange(len(absent))
    before_run = np.where(absent, -1, position)
    before_run[firsts] = np.maximum(before_run[firsts], firsts - 1)
    return np.maximum.reduceat(position - np.maximum.accumulate(before_run), firsts) >= length
