"""The baseline: what the same time of year brought in the last 30 years, or the same hour in the last 30 days.

A dasarian is pooled with its two neighbours. Nothing is learnt, so the sample is drawn from the history at hand.
"""

from collections.abc import Sequence

import numpy as np

from dasarian.core import dependence, periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.paths import LEVELS, Forecast
from dasarian.core.series import Key, Panel, Series
from dasarian.core.steps import Step
from dasarian.families import old_hours
from dasarian.families.family import Family, Fitted, Fitter, NoOptions
from dasarian.families.hindcasts import DECILES, EVERY_MEMBER, Hindcasts, Totals, stretches, window_totals

CYCLES = 30


def past_cycles(series: Series) -> Floats:
    """The 30 years (days, for hours) up to the last observation, one a row, each starting as the forecast does."""
    cycle, last = series.step.cycle, series.last_observed
    stop = series.end if last is None else series.end - (series.end - 1 - last) // cycle * cycle
    return series.between(stop - CYCLES * cycle, stop).reshape(CYCLES, cycle)


def _pooled(past: Floats, step: Step) -> Floats:
    """From (…, lead, cycle) to the sorted (…, lead, value)."""
    if step is Step.DASARIAN:
        ring = np.concatenate([past[..., -1:, :], past, past[..., :1, :]], axis=-2)
        past = np.concatenate([ring[..., :-2, :], past, ring[..., 2:, :]], axis=-1)
    return np.sort(past)


def sample(series: Series) -> Floats:
    """(lead, value) for one cycle of leads, sorted, with the gaps last."""
    pool = _pooled(past_cycles(series).T, series.step)
    if (empty := np.isnan(pool[:, 0])).any():
        when = periods.label(series.step, series.end + int(empty.argmax()))
        raise CannotFitError("family.place_unseen", "series", step=series.step, date=when)
    return pool


def sample_quantiles(pool: Floats, levels: Floats) -> Floats:
    """Along a sorted last axis that has its gaps last, as `numpy.nanquantile` gives them."""
    size = pool.shape[-1]
    last = np.maximum(size - 1 - np.isnan(pool) @ np.ones(size, np.float32), 0).astype(np.intp)
    below, weight = _positions(size, levels.tobytes(), pool.dtype.char)
    # Each value's rise to the next. A sample's last has a weight of 0, so only a gap after it needs removing.
    flat = pool.ravel()
    rise = np.fmax(np.diff(flat, append=flat[-1:]), 0)
    chosen = below.take(last, axis=0)
    chosen += size * np.arange(last.size).reshape(*last.shape, 1)
    quantiles = weight.take(last, axis=0)
    quantiles *= rise.take(chosen, mode="wrap")  # the fastest mode; nothing wraps
    quantiles += flat.take(chosen, mode="wrap")
    return quantiles


@cached_arrays
def _positions(size: int, levels: bytes, precision: str) -> tuple[Ints, Floats]:
    """By (last value of a sample, level): the value below that quantile, and how far it lies towards the next."""
    position = np.outer(np.arange(size), np.frombuffer(levels))
    below = position.astype(np.intp)
    return below, (position - below).astype(precision)


def pasts(series: Series, origins: Ints) -> Floats:
    """(origin, lead, cycle): `past_cycles` at each origin."""
    cycle, observed = series.step.cycle, series.start + np.flatnonzero(~np.isnan(series.values))
    stops = origins - (origins - 1 - observed[np.searchsorted(observed, origins) - 1]) // cycle * cycle
    return stretches(series, stops - CYCLES * cycle, CYCLES * cycle).reshape(-1, CYCLES, cycle).mT


class AllOrigins(Fitter):
    """The backtest's forecasts at once. A total's baseline is that total in the past years, and not a sum of paths."""

    def hindcasts(self, origins: Sequence[int], earlier: Sequence[int] = ()) -> dict[Key, Hindcasts]:
        (series,), every = self.unit.series, np.array([*earlier, *origins])
        past = pasts(series, every).astype(np.float32, order="C")
        pool = _pooled(past[len(earlier) :], series.step)
        if not (whole := ~np.isnan(pool[..., 0]).any(axis=1)).any():
            return {}
        values = sample_quantiles(pool[whole], LEVELS[EVERY_MEMBER])
        totals = None
        if series.step is not Step.HOUR:
            totals = Totals(every, sample_quantiles(np.sort(window_totals(past, series.step)), np.array(DECILES)))
        return {series.key: Hindcasts(every[len(earlier) :][whole], values, totals)}


def fit(panel: Panel, options: NoOptions) -> Fitted:
    (series,) = panel.series
    sample(old_hours.without_stray_hours(series) if panel.step is Step.HOUR else series)
    return {}


def forecast(fitted: Fitted, panel: Panel, horizon: int) -> list[Forecast]:
    (series,) = panel.series
    if old_hours.are_old(series):
        return [old_hours.forecast(series, horizon)]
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
    summary=Message("method.climatology"),
    fit=fit,
    forecast=forecast,
    minimum_history={Step.HOUR: 7 * 24, Step.DASARIAN: 2 * 36, Step.MONTH: 2 * 12},
    fits_in_request=True,
    fitter=AllOrigins,
)
