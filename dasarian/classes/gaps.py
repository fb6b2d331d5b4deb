"""What the gaps in a record of rain may have held, judged by the same time of other years."""

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.paths import PATHS
from dasarian.core.series import Series
from dasarian.core.totals import FEWEST_NORMAL_YEARS, NORMAL_YEARS

# A gap "could hardly" have held more than this quantile.
_HARDLY = 0.95
# A period's rain is shared among its days as a Dirichlet with this weight a day, which leaves about half of them dry.
_DAY_WEIGHT = 0.2


def _like(series: Series, period: int) -> Floats:
    """What that time of year brought in the record's last 30 years. A dasarian is pooled with its two neighbours."""
    cycle, stop = series.step.cycle, series.trimmed().end
    first = stop - NORMAL_YEARS * cycle
    places = (period - first + np.arange(-(cycle // 36), cycle // 36 + 1)) % cycle
    pool = series.between(first, stop).reshape(-1, cycle)[:, places]
    return pool[~np.isnan(pool)]


def _partial(series: Series, first: int, stop: int) -> dict[int, tuple[float, int]]:
    inside = range(max(first, series.start), min(stop, series.end))
    return {
        period: known
        for period, known in (series.partial or {}).items()
        if period in inside and np.isnan(series.values[period - series.start])
    }


def missing_days(series: Series, first: int, stop: int) -> Ints:
    """Of each period that lacks only a few, and 0 for the others."""
    days = np.zeros(stop - first, dtype=int)
    for period, (_, missing) in _partial(series, first, stop).items():
        days[period - first] = missing
    return days


def draws(series: Series, first: int, stop: int) -> dict[int, Floats]:
    """500 likely totals of each period that lacks only a few days: what was measured, and a draw for the rest."""
    found = {}
    for period, (measured, missing) in _partial(series, first, stop).items():
        days, random = float(periods.days_in(series.step, period)), np.random.default_rng(period % 2**32)
        totals = np.append(_like(series, period), measured * days / (days - missing))
        shares = random.beta(_DAY_WEIGHT * missing, _DAY_WEIGHT * (days - missing), PATHS)
        found[period] = measured + shares * random.choice(totals, PATHS)
    return found


def bounds(series: Series, first: int, stop: int) -> tuple[Floats, Floats]:
    """The least that each period brought, and the most that it is likely to have. That is infinite past the record."""
    values = series.between(first, stop)
    is_gap = np.isnan(values)
    low, high = np.where(is_gap, 0, values), np.where(is_gap, np.inf, values)
    for place in is_gap[: max(series.end - first, 0)].nonzero()[0].tolist():
        if len(like := _like(series, first + place)) >= FEWEST_NORMAL_YEARS * series.step.cycle // 12:
            high[place] = np.sort(like)[int(_HARDLY * len(like))]
    measured = _partial(series, first, stop)
    for period, totals in draws(series, first, stop).items():
        low[period - first], high[period - first] = measured[period][0], np.quantile(totals, _HARDLY)
    return low, high


def mended(series: Series) -> Series:
    """For long-term means: a period that lacks only a few days counts them at the rate of its other days."""
    if not (partial := _partial(series, series.start, series.end)):
        return series
    values, known, (measured, missing) = series.values.copy(), np.array(list(partial)), np.array([*partial.values()]).T
    days = periods.days_in(series.step, known)
    values[known - series.start] = measured * days / (days - missing)
    return series.with_values(series.start, values)
