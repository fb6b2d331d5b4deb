"""A stream's rows on the periods of a forecast.

Days and weeks are shared out among the periods that they touch. A month or a season stays one span of periods.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.core.guidance import Issues, Stream
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES

SHORTEST_MONTH = 28
ENOUGH_OF_PERIOD = 0.5
# A group is GROUPS × the span's months, plus its lead. Days and weeks have no months, and their lead is in these weeks.
GROUPS = 100
WEEK_EDGES = (0, 7, 14, 21, 28, 42)
_UPPER_TERCILE = NormalDist().inv_cdf(2 / 3)
_probit = np.vectorize(NormalDist().inv_cdf, otypes=[float])


@dataclass(frozen=True, eq=False)
class Targets:
    """What each issue speaks of: periods `first` up to `stop`. Like spans at a like lead share a `group`."""

    issued: Ints
    first: Ints
    stop: Ints
    group: Ints
    # Row `rows[i]` makes up this share of target `owners[i]`.
    rows: Ints
    owners: Ints
    shares: Floats

    def of_rows(self, values: Floats) -> Floats:
        return np.bincount(self.owners, values.take(self.rows) * self.shares, len(self.first)).astype(float, copy=False)


def targets_of(step: Step, issues: Issues) -> Targets:
    """A source's sites have the same days, so they share this work."""
    return _targets(step, issues.days.tobytes()) if len(issues.days) < 2000 else _targets_in(step, issues.days)


@cached_arrays
def _targets(step: Step, days: bytes) -> Targets:
    return _targets_in(step, np.frombuffer(days, np.int64).reshape(-1, 3))


def _targets_in(step: Step, days: Ints) -> Targets:
    issued, start, stop = days[:, 0], days[:, 1], days[:, 2] + 1
    is_long, low = stop - start >= SHORTEST_MONTH, period_of_days(step, start)
    touched = period_of_days(step, stop - 1) + 1 - low
    rows = np.arange(len(days)).repeat(touched)
    period = low[rows] + np.arange(len(rows)) - (touched.cumsum() - touched)[rows]
    begins, ends = first_days(step, period), first_days(step, period + 1)
    covered = (np.minimum(ends, stop[rows]) - np.maximum(begins, start[rows])) / (ends - begins)

    # A period that has begun by the issue is never forecast with it.
    short = ~is_long[rows] & (begins >= issued[rows])
    pairs, owners = np.unique(np.column_stack([issued[rows], period, begins])[short], axis=0, return_inverse=True)
    totals = np.bincount(owners, covered[short], len(pairs))
    kept = totals >= ENOUGH_OF_PERIOD
    pairs, used = pairs[kept], kept[owners]
    weeks = np.searchsorted(WEEK_EDGES, pairs[:, 2] - pairs[:, 0], side="right") - 1

    within = is_long[rows] & (covered >= ENOUGH_OF_PERIOD)
    long, firsts, counts = np.unique(rows[within], return_index=True, return_counts=True)
    first, per_month = period[within][firsts], step.cycle // 12
    leads = (first // per_month - period_of_days(Step.MONTH, issued[long])).clip(0)
    return Targets(
        issued=np.concatenate([pairs[:, 0], issued[long]]),
        first=np.concatenate([pairs[:, 1], first]),
        stop=np.concatenate([pairs[:, 1] + 1, first + counts]),
        group=np.concatenate([weeks, GROUPS * np.rint(counts / per_month).astype(np.int64) + leads]),
        rows=np.concatenate([rows[short][used], long]),
        owners=np.concatenate([(kept.cumsum() - 1)[owners[used]], len(pairs) + np.arange(len(long))]),
        shares=np.concatenate([(covered[short] / totals[owners])[used], np.ones(len(long))]),
    )


def period_of_days(step: Step, days: Ints) -> Ints:
    return periods.periods_of(step, days.astype("datetime64[D]"))


def first_days(step: Step, each: Ints) -> Ints:
    return periods.starts_of(step, each).astype("datetime64[D]").astype(np.int64)


def centres(stream: Stream, issues: Issues) -> Floats:
    """What each row expects: an amount a day, a mean, or for terciles a shift in standard deviations."""
    if stream.kind == "terciles":
        below = _probit(issues.numbers[:, 0].clip(0.01, 0.98))
        return -_UPPER_TERCILE - below * spreads(stream, issues)
    sums = stream.variable in VARIABLES and VARIABLES[stream.variable].sums
    return issues.numbers[:, 0] / (issues.days[:, 2] - issues.days[:, 1] + 1) if sums else issues.numbers[:, 0]


def spreads(stream: Stream, issues: Issues) -> Floats:
    """The members' standard deviation. For terciles it is that of the normal curve with these chances."""
    if stream.kind != "terciles":
        return issues.numbers[:, 1]
    return 2 * _UPPER_TERCILE / np.maximum(-_probit(issues.numbers.clip(0.01, 0.98)).sum(axis=1), 0.3)
