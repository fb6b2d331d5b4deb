"""Hours that lie more than a month after the record, when its last weeks say nothing of them.

Every hourly family then answers with the hours that the same season brought in the years on record.
"""

import numpy as np

from dasarian.core import dependence, periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.paths import LEVELS, Forecast
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families.hindcasts import stretches

RECENT_DAYS, FEWEST_RECENT_HOURS = 30, 24
SEASON_DAYS, FEWEST_DAYS = 20, 7
# A few years show less than the whole range of that season: one year's is widened by this much, and more years' less.
WIDENING = 0.35


def are_old(series: Series) -> bool:
    if series.step is not Step.HOUR:
        return False
    recent = series.between(series.end - 24 * RECENT_DAYS, series.end)
    return int(np.count_nonzero(recent == recent)) < FEWEST_RECENT_HOURS


def without_stray_hours(series: Series) -> Series:
    """Cut before any last few readings that come a month or more after the rest, since no fit can use them."""
    observed: Ints = np.flatnonzero(~np.isnan(series.values))
    spans = observed[FEWEST_RECENT_HOURS - 1 :] - observed[: 1 - FEWEST_RECENT_HOURS]
    dense = observed[FEWEST_RECENT_HOURS - 1 :][spans < 24 * RECENT_DAYS]
    return series.until(series.start + int(dense[-1]) + 1) if len(dense) else series


def forecast(series: Series, horizon: int) -> Forecast:
    """Each lead has the values of its hour on the days within `SEASON_DAYS` of its date."""
    years_back = np.round(365.25 * np.arange(1, len(series.values) // 8766 + 2)).astype(np.intp)
    days = series.end - 24 * (years_back[:, None] + np.arange(-SEASON_DAYS, SEASON_DAYS + 1)).ravel()
    pool = stretches(series, days, horizon).T
    counts, date = np.count_nonzero(pool == pool, axis=1), periods.label(Step.HOUR, series.end)
    if counts.min() < FEWEST_DAYS:
        raise CannotFitError("family.no_such_season", "start", date=date, days=RECENT_DAYS)
    values, years = np.nanquantile(pool, LEVELS, axis=1).T, counts.mean() / (2 * SEASON_DAYS + 1)
    if not VARIABLES[series.variable].sums:
        middle = values.mean(axis=1, keepdims=True)
        values = middle + (values - middle) * (1 + WIDENING / max(years, 1))
    # Each path is a blend of those days, the same for every series, with a little noise of its own to break the ties.
    departures = np.nan_to_num(pool - np.nanmean(pool, axis=1, keepdims=True))
    blend = np.random.Generator(np.random.PCG64(0)).standard_normal((len(days), len(LEVELS)))

    def ranking() -> Floats:
        return departures @ blend + 0.1 * dependence.shocks(series.key, np.zeros(1), series.end, horizon)

    warning = Message("family.old_hours", date=date, days=RECENT_DAYS)
    return Forecast(series.key, Step.HOUR, series.end, np.ascontiguousarray(values), ranking, [warning])
