"""Outlook's backtest, with every origin of a series in one block of arrays.

As in service, a fit is used with newer observations for a while, so a few fits serve all the origins.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Self

import numpy as np

from dasarian.core.arrays import Floats, Ints, read_only
from dasarian.core.caching import cached_arrays
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import NORMAL_QUANTILES, sorted_quantiles
from dasarian.core.series import Indices, Key, Panel, Series, indices_before
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families import climatology
from dasarian.families.family import Family, Fitted, Fitter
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
from dasarian.families.outlook.fitting import fit_all, kind_of

# The model is fitted again once the record has grown by a sixth, or the fit is this many months old. The earlier
# origins wait twice as long.
GROWTH = 1 / 6
OLDEST_FIT = {"amounts": 40, "levels": 15}
# Few paths are enough for a total's deciles, as their moments are exact. That takes two for each lead.
TOTAL_PATHS = 80


class AllOrigins(Fitter):
    def __init__(self, family: Family, unit: Panel, options: object | None = None) -> None:
        super().__init__(family, unit, options)
        self._prepared: dict[int | None, Fitted] = {}  # by origin, with None for the whole record

    @classmethod
    def prepare(cls, backtests: Mapping[Self, tuple[Sequence[int], Sequence[int]]]) -> None:
        """Fits the series together at each origin. A block that cannot be fitted is left to go one at a time."""
        blocks: dict[int | None, list[Self]] = defaultdict(list)
        for fitter, asked in backtests.items():
            if fitter.unit.step is not Step.HOUR and not fitter.unit.lenders:
                for origin in (None, *{at for _, at in fitter._refits(*asked, can_fit=lambda _: True)}):
                    blocks[origin].append(fitter)
        for origin, block in blocks.items():
            family, panel = block[0].family, block[0].unit.with_series([each.unit.series[0] for each in block])
            known = panel.until(panel.end) if origin is None else panel.until(origin, index_delay=INDEX_DELAY)
            with suppress(CannotFitError):
                for series in known.series:
                    family.check(series)
                for fitter, fitted in zip(block, fit_all(known.series, known.indices), strict=True):
                    fitter._prepared[origin] = fitted

    def fit(self) -> Fitted:
        return self._prepared.get(None) or super().fit()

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
        made: dict[int, Fitted] = {}

        def can_fit(origin: int) -> bool:
            with suppress(CannotFitError):
                made[origin] = self._prepared.get(origin) or self.family.fit_checked(
                    self.unit.until(origin, index_delay=INDEX_DELAY), self.options
                )
            return origin in made

        return ((origin, made[at]) for origin, at in self._refits(origins, earlier, can_fit))

    def _refits(
        self, origins: Sequence[int], earlier: Sequence[int], can_fit: Callable[[int], bool]
    ) -> Iterator[tuple[int, int]]:
        """Each origin that has a fit, with the origin where that was made."""
        (series,), fitted_at, fitted_on = self.unit.series, None, 0
        every, observed = [*earlier, *origins], series.start + np.flatnonzero(~np.isnan(series.values))
        oldest = OLDEST_FIT[kind_of(series)] * series.step.cycle // 12
        for origin, count in zip(every, np.searchsorted(observed, every).tolist(), strict=True):
            patience = 2 if origin < origins[0] else 1
            due = fitted_at is None or origin - fitted_at >= patience * oldest
            if (due or count > fitted_on * (1 + patience * GROWTH)) and can_fit(origin):
                fitted_at, fitted_on = origin, count
            if fitted_at is not None:
                yield origin, fitted_at


class Block:
    """Forecasts from several origins, each with its fit.

    The fits' tables lie end to end, so that a place in the year, moved on by a cycle for each fit, picks its own.
    """

    def __init__(self, fits: Sequence[Fitted], unit: Panel, origins: Ints, horizon: int) -> None:
        (series,), self.origins, self.step = unit.series, origins, unit.step
        cycle, distinct = unit.step.cycle, {id(each): each for each in fits}
        numbers = {each: number for number, each in enumerate(distinct)}
        shift = cycle * np.array([numbers[id(each)] for each in fits])[:, None]
        self.fitted = _end_to_end(list(distinct.values())) | {
            "variances": np.array([each["variances"] for each in fits])
        }
        self.marginal = seasonal.CLIMATES[fits[0]["kind"]]
        self.bounds = VARIABLES[series.variable].bounds(unit.step)

        observed = series.start + np.flatnonzero(~np.isnan(series.values))
        ends, remembered = observed[np.searchsorted(observed, origins) - 1] + 1, state.YEARS * cycle
        when = _when(unit.step, tuple(origins.tolist()), tuple(ends.tolist()), horizon)
        # The past is (origin, year, place), so one year's places serve for all.
        self.ahead, self.places, past_places = when.ahead, when.places + shift, when.past_places + shift[..., None]
        past = stretches(series, ends - remembered, remembered).reshape(when.behind.shape)
        past = self.marginal.anomalies(self.fitted["climate"], past, when.behind, past_places)
        oceans = seasonal.Oceans()
        if "response" in self.fitted:
            before, after, errors = _drivers(_ByValue(unit.indices), tuple(self.fitted["indices"]), when)
            response = self.fitted["response"]
            effects = response.take(self.places, axis=0)
            oceans = seasonal.Oceans(
                np.einsum("doyp,dop->oyp", before, response.T.take(past_places[:, 0], axis=1)).reshape(len(fits), -1),
                np.einsum("old,old->ol", after, effects),
                (errors @ effects[..., None])[..., 0],
            )
        past, past_places = past.reshape(len(fits), -1), np.tile(past_places[:, 0], state.YEARS)
        self.anomalies = {
            "coming": seasonal.coming(self.fitted, past, past_places, self.places, when.shares, oceans),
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


@dataclass(frozen=True, eq=False)
class _When:
    """The calendar of a block, which the cells of a grid share."""

    step: Step
    ahead: Ints  # (origin, lead)
    places: Ints
    behind: Ints  # (origin, year, place): the periods up to the last observation
    past_places: Ints  # (origin, 1, place)
    shares: tuple[Floats, Floats]


@lru_cache(maxsize=16)
def _when(step: Step, origins: tuple[int, ...], ends: tuple[int, ...], horizon: int) -> _When:
    ahead = np.add.outer(origins, np.arange(horizon))
    behind = np.add.outer(ends, np.arange(-state.YEARS * step.cycle, 0).reshape(state.YEARS, -1))
    by_origin = (
        seasonal.memory_shares(at - end + 1, horizon, step.cycle) for at, end in zip(origins, ends, strict=True)
    )
    carried, used = (read_only(np.array(each)) for each in zip(*by_origin, strict=True))
    places, past_places = (read_only(each % step.cycle) for each in (ahead, behind[:, :1]))
    return _When(step, read_only(ahead), places, read_only(behind), past_places, (carried, used))


@lru_cache(maxsize=16)
def _drivers(given: _ByValue, names: tuple[str, ...], when: _When) -> tuple[Floats, ...]:
    """As known at each origin: the drivers before its last observation, those ahead, and the errors of those ahead."""
    rows, per_month = [], when.step.cycle // 12
    for origin, behind, ahead in zip(when.ahead[:, 0].tolist(), when.behind, when.ahead // per_month, strict=True):
        known = indices_before(given.indices, origin // per_month - INDEX_DELAY)
        drivers = drivers_of(known, list(names))
        assert drivers, "the fit had these indices, and it is no later than the origin"
        rows.append((drivers.at(behind // per_month), drivers.at(ahead), drivers.errors_at(ahead)))
    before, after, errors = map(np.array, zip(*rows, strict=True))
    return read_only(np.moveaxis(before, -1, 0).copy()), read_only(after), read_only(errors)


def _usual_hours(series: Series, origins: Ints) -> Hindcasts | None:
    """Each hour's mean and spread over the last 30 days, with the shape of all hours together."""
    if hourly.mostly_zeros(series):
        return None
    past = np.ma.masked_invalid(climatology.pasts(series, origins))
    mean, spread = past.mean(axis=-1, keepdims=True), past.std(axis=-1, keepdims=True)
    standard = np.sort(((past - mean) / spread).filled(np.nan).reshape(len(origins), 1, -1))
    deciles = (mean + spread * np.nan_to_num(climatology.sample_quantiles(standard, np.array(DECILES)))).filled(np.nan)
    return Hindcasts(origins, deciles.clip(*VARIABLES[series.variable].bounds(series.step)))
