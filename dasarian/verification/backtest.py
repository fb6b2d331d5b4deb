"""The one backtest: rolling origins, the same for every family, with everything learnt from the past alone."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np

from dasarian.core.errors import CannotFitError
from dasarian.core.paths import Forecast
from dasarian.core.series import Key, Panel, Series
from dasarian.core.steps import Step
from dasarian.families import BASELINE_FAMILY, family_named
from dasarian.families.family import Family, Fitter
from dasarian.verification.tally import Tally, tally

ORIGINS = 24
# Five months or 61 hours apart, so that each lead meets every month of the year or every hour of the day.
STRIDE = {Step.DASARIAN: 15, Step.MONTH: 5, Step.HOUR: 61}
HISTORY_BEFORE_FIRST_ORIGIN = {Step.DASARIAN: 3 * 36, Step.MONTH: 3 * 12, Step.HOUR: 21 * 24}
# Published ocean indices run about this many months behind, and the backtest gets them no sooner.
INDEX_DELAY = 2


def origins(series: Series) -> list[int]:
    """The latest origins that have enough history before them and outcomes in the cycle after them."""
    step, observed = series.step, series.start + np.flatnonzero(~np.isnan(series.values))
    needed = HISTORY_BEFORE_FIRST_ORIGIN[step]
    if len(observed) <= needed:
        return []
    stride = STRIDE[step]
    candidates = np.arange(-(-observed[needed] // stride) * stride, observed[-1] + 2 - step.cycle, stride)
    outcomes = np.searchsorted(observed, candidates + step.cycle) - np.searchsorted(observed, candidates)
    return candidates[outcomes > 0][-ORIGINS:].tolist()


def replay(family: Family, unit: Panel, starts: Collection[int], options: object | None = None) -> Iterator[Forecast]:
    """The forecasts that would have been issued at each origin, leaving out those that the past could not support."""
    return _issued(family.fitter(family, unit, options), starts)


def _issued(fitter: Fitter, starts: Collection[int]) -> Iterator[Forecast]:
    for origin in sorted(starts):
        with suppress(CannotFitError):
            yield from fitter.issue(fitter.unit.until(origin, index_delay=INDEX_DELAY))


def backtest(
    families: Sequence[Family], unit: Panel, options: Mapping[str, object] | None = None
) -> dict[str, dict[Key, Tally]]:
    """Each family's tally for each series of one unit of work. A series too short to test has none."""
    return backtest_with([family.fitter(family, unit, (options or {}).get(family.name)) for family in families], unit)


def backtest_with(fitters: Sequence[Fitter], unit: Panel) -> dict[str, dict[Key, Tally]]:
    """As `backtest`, with fitters that may already have done part of the work."""
    baseline = family_named(BASELINE_FAMILY)
    baselines = {
        series.key: {each.start: each for each in replay(baseline, unit.with_series([series]), origins(series))}
        for series in unit.series
    }
    starts = {start for by_origin in baselines.values() for start in by_origin}
    results = {}
    for fitter in fitters:
        family = fitter.family
        issued: dict[Key, list[Forecast]] = defaultdict(list)
        if family is baseline:
            issued |= {key: list(by_origin.values()) for key, by_origin in baselines.items()}
        else:
            for forecast in _issued(fitter, starts):
                if forecast.start in baselines[forecast.key]:
                    issued[forecast.key].append(forecast)
        results[family.name] = {
            series.key: tally(series, forecasts, [baselines[series.key][each.start] for each in forecasts])
            for series in unit.series
            if (forecasts := issued[series.key])
        }
    return results
