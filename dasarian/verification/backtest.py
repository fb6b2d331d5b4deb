"""The one backtest: rolling origins, the same for every family, with everything learnt from the past alone."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from dasarian.core.paths import Forecast
from dasarian.core.series import Key, Panel, Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families import BASELINE_FAMILY, DEFAULT_FAMILY, family_named
from dasarian.families.family import Family, Fitter
from dasarian.verification.tally import Tally, tally

ORIGINS = 24
# Five months or 61 hours apart, so that each lead meets every month of the year or every hour of the day.
STRIDE = {Step.DASARIAN: 15, Step.MONTH: 5, Step.HOUR: 61}
HISTORY_BEFORE_FIRST_ORIGIN = {Step.DASARIAN: 3 * 36, Step.MONTH: 3 * 12, Step.HOUR: 21 * 24}
# Ten years are too few to show skill in one season's rain, so its totals are also forecast from up to 20 more.
EARLIER_ORIGINS, YEARS_BEFORE_EARLIER_ORIGIN = 48, 8


def origins(series: Series) -> list[int]:
    """The latest origins that have enough history before them and outcomes in the cycle after them."""
    return _candidates(series, HISTORY_BEFORE_FIRST_ORIGIN[series.step])[-ORIGINS:]


def earlier_origins(series: Series) -> list[int]:
    if series.step is Step.HOUR or not VARIABLES[series.variable].sums:
        return []
    return _candidates(series, YEARS_BEFORE_EARLIER_ORIGIN * series.step.cycle)[:-ORIGINS][-EARLIER_ORIGINS:]


def _candidates(series: Series, needed: int) -> list[int]:
    step, observed = series.step, series.start + np.flatnonzero(~np.isnan(series.values))
    if len(observed) <= needed:
        return []
    stride = STRIDE[step]
    candidates = np.arange(-(-observed[needed] // stride) * stride, observed[-1] + 2 - step.cycle, stride)
    outcomes = np.searchsorted(observed, candidates + step.cycle) - np.searchsorted(observed, candidates)
    return candidates[outcomes > 0].tolist()


def replay(family: Family, unit: Panel, starts: Collection[int], options: object | None = None) -> Iterator[Forecast]:
    """The whole forecasts that would have been issued at each origin, each from a fit of its own."""
    return family.fitter(family, unit, options).issued(starts)


def backtest(
    families: Sequence[Family], unit: Panel, options: Mapping[str, object] | None = None
) -> dict[str, dict[Key, Tally]]:
    """Each family's tally for each series of one unit of work. A series too short to test has none."""
    return backtest_with([family.fitter(family, unit, (options or {}).get(family.name)) for family in families], unit)


def prepare(fitters: Sequence[Fitter]) -> None:
    """Lets one family's fitters, whose units share a step, an end and the indices, do some of their work together."""
    alone = {each: each.unit.series[0] for each in fitters if len(each.unit.series) == 1}
    fitters[0].prepare({each: (origins(series), earlier_origins(series)) for each, series in alone.items()})


def backtest_with(fitters: Sequence[Fitter], unit: Panel) -> dict[str, dict[Key, Tally]]:
    """As `backtest`, with fitters that may already have done part of the work."""
    results: dict[str, dict[Key, Tally]] = {fitter.family.name: {} for fitter in fitters}
    scored = {series.key: found for series in unit.series if (found := origins(series))}
    alone = {fitter.family.name: fitter for fitter in fitters if len(unit.series) == 1}
    starts = sorted({start for found in scored.values() for start in found})
    # A slow family forecasts its whole unit at once. The two references are then made one series at a time.
    slow = {
        fitter.family.name: fitter.hindcasts(starts)
        for fitter in fitters
        if fitter.family.name not in (BASELINE_FAMILY, DEFAULT_FAMILY)
    }
    for series in (each for each in unit.series if each.key in scored):
        key, own = series.key, unit.with_series([series])
        baseline, outlook = (
            alone.get(each.name) or each.fitter(each, own, None)
            for each in map(family_named, (BASELINE_FAMILY, DEFAULT_FAMILY))
        )
        earlier = earlier_origins(series) if DEFAULT_FAMILY in results else []
        if (plain := baseline.hindcasts(scored[key], earlier).get(key)) is None:
            continue
        made = {name: by_series.pop(key, None) for name, by_series in slow.items()}
        if results.keys() != {BASELINE_FAMILY}:
            made[DEFAULT_FAMILY] = outlook.hindcasts(scored[key], earlier).get(key)
        for name, tallies in results.items():
            ours, blind = (plain, None) if name == BASELINE_FAMILY else (made[name], outlook.blind)
            if ours and (summed := tally(series, ours, plain, blind)):
                tallies[key] = summed
    return results
