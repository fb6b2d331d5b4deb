"""Outlook's backtest, with every origin of a series in one block of arrays.

As in service, a fit is used with newer observations for a while, so a few fits serve all the origins.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import groupby

import numpy as np

from dasarian.core.arrays import Floats, Ints, read_only
from dasarian.core.caching import cached_arrays
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import NORMAL_QUANTILES, sorted_quantiles
from dasarian.core.series import Indices, Key, Panel, Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families import climatology
from dasarian.families.family import Fitted, Fitter
from dasarian.families.hindcasts import (
    DECILES,
    EVERY_MEMBER,
    INDEX_DELAY,
    NEAR_MONTHS,
    Hindcasts,
    Totals,
    stretches,
    total_deciles,
)
from dasarian.families.outlook import hourly, seasonal, state
from dasarian.families.outlook.drivers import drivers_of

# The model is fitted again once the record has grown by a sixth, or the fit is this many months old. The earlier
# origins wait twice as long.
GROWTH = 1 / 6
OLDEST_FIT = {"amounts": 40, "levels": 15}
# Few paths are enough for a total's deciles, as their moments are exact. That takes two for each lead.
TOTAL_PATHS = 80


class AllOrigins(Fitter):
    def hindcasts(self, origins: Sequence[int], earlier: Sequence[int] = ()) -> dict[Key, Hindcasts]:
        (series,) = self.unit.series
        if series.step is Step.HOUR:
            self.blind = _usual_hours(series, np.array(origins))
            return super().hindcasts(origins)
        fits, blocks = dict(self.fits(origins, earlier)), []
        for (scored, _), group in groupby(fits, lambda origin: (origin >= origins[0], fits[origin]["indices"])):
            some = list(group)
            horizon = series.step.cycle if scored else (NEAR_MONTHS + 2) * series.step.cycle // 12
            blocks.append(Block([fits[origin] for origin in some], self.unit, np.array(some), horizon))
        if not (whole := [block for block in blocks if block.origins[0] >= origins[0]]):
            return {}
        every, scored_origins = (np.concatenate([block.origins for block in each]) for each in (blocks, whole))

        def joined(kind: str, scores: Floats) -> Hindcasts:
            values = np.concatenate([block.quantiles(block.anomalies[kind], scores) for block in whole])
            totals = np.concatenate([block.totals(block.anomalies[kind]) for block in blocks])
            return Hindcasts(scored_origins, values, Totals(every, totals))

        self.blind = joined("usual", sorted_quantiles(NORMAL_QUANTILES, DECILES))
        return {series.key: joined("coming", NORMAL_QUANTILES[EVERY_MEMBER])}

    def fits(self, origins: Sequence[int], earlier: Sequence[int]) -> Iterator[tuple[int, Fitted]]:
        """The fit in force at each origin that has one."""
        (series,), fitted, fitted_at, fitted_on = self.unit.series, None, 0, 0
        every, observed = [*earlier, *origins], series.start + np.flatnonzero(~np.isnan(series.values))
        for origin, count in zip(every, np.searchsorted(observed, every).tolist(), strict=True):
            patience, age = 2 if origin < origins[0] else 1, 12 * (origin - fitted_at) / series.step.cycle
            if (
                not fitted
                or count > fitted_on * (1 + patience * GROWTH)
                or age >= patience * OLDEST_FIT[fitted["kind"]]
            ):
                with suppress(CannotFitError):
                    fitted = self.family.fit_checked(self.unit.until(origin, index_delay=INDEX_DELAY), self.options)
                    fitted_at, fitted_on = origin, count
            if fitted:
                yield origin, fitted


class Block:
    """Forecasts from several origins, each with its fit.

    The fits' tables lie end to end, so that a place in the year, moved on by a cycle for each fit, picks its own.
    """

    def __init__(self, fits: Sequence[Fitted], unit: Panel, origins: Ints, horizon: int) -> None:
        (series,), self.origins, self.step = unit.series, origins, unit.step
        cycle, distinct = unit.step.cycle, {id(each): each for each in fits}
        shift = cycle * np.array([list(distinct).index(id(each)) for each in fits])[:, None]
        self.fitted = _end_to_end(list(distinct.values())) | {
            "variances": np.array([each["variances"] for each in fits])
        }
        self.marginal = seasonal.CLIMATES[fits[0]["kind"]]
        self.bounds = VARIABLES[series.variable].bounds(unit.step)

        observed = series.start + np.flatnonzero(~np.isnan(series.values))
        ends, remembered = observed[np.searchsorted(observed, origins) - 1] + 1, state.YEARS * cycle
        behind, self.ahead = ends[:, None] + np.arange(-remembered, 0), origins[:, None] + np.arange(horizon)
        past_places, self.places = behind % cycle + shift, self.ahead % cycle + shift
        past = self.marginal.anomalies(
            self.fitted["climate"], stretches(series, ends - remembered, remembered), behind, past_places
        )
        oceans = seasonal.Oceans(0.0, 0.0, np.zeros((*self.places.shape, 0)))
        if "response" in self.fitted:
            when = (unit.step, tuple(origins.tolist()), tuple(ends.tolist()), horizon)
            before, after, errors = _drivers(_ByValue(unit.indices), tuple(self.fitted["indices"]), *when)
            effects, past_effects = (self.fitted["response"].take(each, axis=0) for each in (self.places, past_places))
            sums = np.ones(effects.shape[-1])
            oceans = seasonal.Oceans(
                (before * past_effects) @ sums, (after * effects) @ sums, (errors @ effects[..., None])[..., 0]
            )
        carried, used = zip(
            *(seasonal.memory_shares(gap + 1, horizon, cycle) for gap in (origins - ends).tolist()), strict=True
        )
        self.anomalies = {
            "coming": seasonal.coming(
                self.fitted, past, past_places, self.places, (np.array(carried), np.array(used)), oceans
            ),
            "usual": seasonal.usual(self.fitted, self.places),
        }

    def _values(self, mean: Floats, spread: Floats, scores: Floats) -> Floats:
        values = self.marginal.values_at(self.fitted["climate"], self.ahead, self.places, mean, spread, scores)
        return values.clip(*self.bounds, out=values)

    def quantiles(self, anomalies: seasonal.Anomalies, scores: Floats) -> Floats:
        return self._values(anomalies.mean, anomalies.spread, scores.astype(np.float32)).astype(np.float32, copy=False)

    def totals(self, anomalies: seasonal.Anomalies) -> Floats:
        factors = np.linalg.cholesky(anomalies.covariance(self.fitted["variances"], self.step.cycle))
        scores = (factors / anomalies.spread[..., None]).astype(np.float32) @ _draws(factors.shape[-1])
        return total_deciles(self._values(anomalies.mean, anomalies.spread, scores), self.step)


def _end_to_end(fits: Sequence[Fitted]) -> Fitted:
    """The arrays joined along their first axis. The other values are the last fit's."""
    joined = dict(fits[-1])
    for name, value in joined.items():
        if isinstance(value, dict | np.ndarray):
            joined[name] = (_end_to_end if isinstance(value, dict) else np.concatenate)([each[name] for each in fits])
    return joined


@cached_arrays
def _draws(leads: int) -> Floats:
    """(lead, path) normal numbers whose means, variances and correlations are exactly right."""
    half = np.random.Generator(np.random.PCG64(leads)).standard_normal((leads, TOTAL_PATHS // 2))
    draws = np.concatenate([half, -half], axis=1)
    return np.linalg.solve(np.linalg.cholesky(draws @ draws.T / TOTAL_PATHS), draws).astype(np.float32)


class _ByValue:
    """Indices as a cache's key, so that series which were sent to a worker apart still share the work on them."""

    def __init__(self, indices: Indices) -> None:
        self.indices = indices
        self._values = tuple((name, each.start, each.values.tobytes()) for name, each in indices.items())

    def __hash__(self) -> int:
        return hash(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByValue) and self._values == other._values


@lru_cache(maxsize=8)
def _drivers(
    given: _ByValue, names: tuple[str, ...], step: Step, origins: tuple[int, ...], ends: tuple[int, ...], horizon: int
) -> tuple[Floats, ...]:
    """As known at each origin: the drivers before its last observation, those ahead, and the errors of those ahead."""
    rows, per_month = [], step.cycle // 12
    for origin, end in zip(origins, ends, strict=True):
        known = Panel(step, origin, [], indices=given.indices).until(origin, index_delay=INDEX_DELAY).indices
        drivers = drivers_of(known, list(names))
        assert drivers, "the fit had these indices, and it is no later than the origin"
        behind, ahead = np.arange(end - state.YEARS * step.cycle, end), np.arange(origin, origin + horizon)
        rows.append(
            (drivers.at(behind // per_month), drivers.at(ahead // per_month), drivers.errors_at(ahead // per_month))
        )
    return tuple(read_only(np.array(each)) for each in zip(*rows, strict=True))


def _usual_hours(series: Series, origins: Ints) -> Hindcasts | None:
    """Each hour's mean and spread over the last 30 days, with the shape of all hours together."""
    if hourly.mostly_zeros(series):
        return None
    past = np.ma.masked_invalid(climatology.pasts(series, origins))
    mean, spread = past.mean(axis=-1, keepdims=True), past.std(axis=-1, keepdims=True)
    standard = np.sort(((past - mean) / spread).filled(np.nan).reshape(len(origins), 1, -1))
    deciles = (mean + spread * np.nan_to_num(climatology.sample_quantiles(standard, np.array(DECILES)))).filled(np.nan)
    return Hindcasts(origins, deciles.clip(*VARIABLES[series.variable].bounds(series.step)))
