"""The baseline: what the same time of year brought in the last 30 years, or the same hour in the last 30 days.

A dasarian is pooled with its two neighbours. Nothing is learnt, so the sample is drawn from the history at hand.
"""

import numpy as np

from dasarian.core import dependence, periods
from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import LEVELS, Forecast
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.families.family import Family, Fitted, NoOptions

CYCLES = 30


def past_cycles(series: Series) -> Floats:
    """The 30 years (days, for hours) up to the last observation, one a row, each starting as the forecast does."""
    cycle, last = series.step.cycle, series.last_observed
    stop = series.end if last is None else series.end - (series.end - 1 - last) // cycle * cycle
    return series.between(stop - CYCLES * cycle, stop).reshape(CYCLES, cycle)


def sample(series: Series) -> Floats:
    """(lead, value) for one cycle of leads, sorted, with the gaps last."""
    pool = past_cycles(series).T
    if series.step is Step.DASARIAN:
        ring = np.concatenate([pool[-1:], pool, pool[:1]])
        pool = np.concatenate([ring[:-2], pool, ring[2:]], axis=1)
    pool = np.sort(pool, axis=1)
    if (empty := np.isnan(pool[:, 0])).any():
        when = periods.label(series.step, series.end + int(empty.argmax()))
        raise CannotFitError("family.place_unseen", "series", step=series.step, date=when)
    return pool


def sample_quantiles(pool: Floats, levels: Floats) -> Floats:
    """(lead, level), as `numpy.nanquantile` gives them."""
    last = np.count_nonzero(~np.isnan(pool), axis=1) - 1
    quantiles = np.empty((len(pool), len(levels)))
    for count in np.unique(last):
        rows, position = last == count, levels * count
        below = position.astype(np.intp)
        members = pool[rows]
        low = members[:, below]
        quantiles[rows] = low + (members[:, np.minimum(below + 1, count)] - low) * (position - below)
    return quantiles


def fit(panel: Panel, options: NoOptions) -> Fitted:
    sample(panel.series[0])
    return {}


def forecast(fitted: Fitted, panel: Panel, horizon: int) -> list[Forecast]:
    (series,) = panel.series
    cycle, pool = panel.step.cycle, sample(series)
    values = sample_quantiles(pool, LEVELS)[np.arange(horizon) % cycle]

    def ranking() -> Floats:
        anomalies = (series.values - _by_place(np.nanmean(pool, axis=1), series)) / _by_place(
            np.nanstd(pool, axis=1) + 1e-6, series
        )
        observed = series.with_values(series.start, anomalies).trimmed()
        return dependence.shocks(series.key, observed.values[-CYCLES * cycle :], observed.end, horizon)

    return [Forecast(series.key, panel.step, panel.end, values, ranking)]


def _by_place(by_lead: Floats, series: Series) -> Floats:
    return by_lead[np.arange(-len(series.values), 0) % len(by_lead)]


FAMILY = Family(
    name="climatology",
    summary="What the same time of year brought in the last 30 years.",
    fit=fit,
    forecast=forecast,
    minimum_history={Step.HOUR: 7 * 24, Step.DASARIAN: 2 * 36, Step.MONTH: 2 * 12},
    fits_in_request=True,
)
