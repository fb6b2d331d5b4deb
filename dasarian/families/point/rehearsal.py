"""A point method's earlier fits, and the errors that they made on what they had not seen.

The method is refitted at a few periods, which depend only on what came before them. Each fit forecasts from every
origin until the next. The stored fit and the backtest both draw on those forecasts, and each sees only the errors whose
outcomes were known by its own start.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.paths import Forecast
from dasarian.core.series import Key, Panel, Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families.family import Family, Fitted, Fitter
from dasarian.families.point import errors
from dasarian.families.point.lags import lags_at, usual
from dasarian.families.point.method import Method, forecast, last_lags, members_of, point_forecast

# The observed periods behind a series' first fit. The rest of the minimum history is there to measure errors.
FIRST_FIT = {Step.DASARIAN: 2 * 36, Step.MONTH: 2 * 12, Step.HOUR: 14 * 24}
MINIMUM_HISTORY = {step: periods * 3 // 2 for step, periods in FIRST_FIT.items()}
FEWEST_ERRORS = 6


class Rehearsal(Fitter):
    def __init__(self, method: Method, family: Family, unit: Panel, options: object | None = None) -> None:
        super().__init__(family, unit, options)
        self.method = method
        self._ready = {series.key: period for series in unit.series if (period := _ready(series)) is not None}
        self.refits = sorted({*self._ready.values(), *self._schedule()})
        self._fits: dict[int, Fitted | None] = {}
        self._points: dict[int, dict[Key, Floats]] = {}

    def fit(self) -> Fitted:
        usable, self.left_out = self._usable(self.unit)
        fitted = self._learn(usable, self.left_out)
        found = {series.key: self.past_errors(series) for series in usable.series}
        if untested := [key for key, each in found.items() if each is None]:
            reason = Message("family.untested", family=self.family.name)
            self.left_out |= dict.fromkeys(untested, reason)
            usable, stranded = self._usable(usable.with_series([each for each in usable.series if found[each.key]]))
            self.left_out |= stranded
            fitted = self._learn(usable, self.left_out)
        summaries = [_summary(series, found[series.key]) for series in usable.series]
        model = fitted["model"]
        lags = last_lags(usable.series, model["memory"])
        points = point_forecast(self.method, model, usable.series, lags, usable.end, usable.step.cycle)
        alone = [
            key._asdict() | _scores(each[0]) | {"forecast": row.tolist()}
            for key, row in zip(usable.keys, points, strict=True)
            if (each := found[key])
        ]
        findings = model.pop("findings") | {"method_alone": alone}
        return fitted | {"errors": summaries, "findings": findings}

    def issue(self, past: Panel) -> list[Forecast]:
        if (fitted := self.fit_in_force(past.end)) is None:
            raise CannotFitError("family.not_yet", family=self.family.name)
        summaries = [_summary(series, self.past_errors(series)) for series in members_of(fitted, past)]
        return forecast(self.method, fitted | {"end": past.end, "errors": summaries}, past, past.step.cycle)

    def fit_in_force(self, origin: int) -> Fitted | None:
        """The last fit made by `origin`. One that fails leaves either of the two before it in force."""
        for period in self.refits[: bisect_right(self.refits, origin)][:-4:-1]:
            if period not in self._fits:
                try:
                    self._fits[period] = self._learn(*self._usable(self.unit.until(period)))
                except CannotFitError:
                    self._fits[period] = None
            if fitted := self._fits[period]:
                return fitted
        return None

    def points(self, key: Key, origins: Ints, leads: Ints) -> Floats:
        """What the method alone forecast from each origin for each lead, which counts from 0. NaN without a fit."""
        values, stretch = np.full(origins.shape, np.nan), np.searchsorted(self.refits, origins, side="right")
        for index in np.flatnonzero(np.bincount(stretch.ravel())[1:]).tolist():
            if index not in self._points:
                self._points[index] = self._project(index)
            if key in self._points[index]:
                within = stretch == index + 1
                values[within] = self._points[index][key][origins[within] - self.refits[index], leads[within]]
        return values

    def past_errors(self, series: Series) -> tuple[Floats, Ints] | None:
        """The errors known at the end of `series` and their ages, as `errors.summarise` takes them."""
        cycle, ready = series.step.cycle, self._ready.get(series.key, series.end)
        observed = ready + np.flatnonzero(~np.isnan(series.between(ready, series.end)))
        ages = np.unique((series.end - 1 - observed) // cycle)[: errors.ERROR_CYCLES[series.step]]
        outcomes = series.end - (ages[:, None] + 1) * cycle + np.arange(cycle)
        origins, leads = np.broadcast_arrays(outcomes[..., None] - np.arange(cycle), np.arange(cycle))
        points = self.points(series.key, origins, leads)
        # An outcome soon after the first fit was never forecast at long leads, so its longest lead stands in.
        longest = np.maximum.accumulate(np.where(np.isnan(points), 0, leads), axis=-1)
        actual = np.where(np.isnan(points[..., 0]), np.nan, series.values[np.maximum(outcomes - series.start, 0)])
        found = actual[..., None] - np.take_along_axis(points, longest, axis=-1)
        known = ~np.isnan(actual)
        return (found[known.any(axis=1)], ages[known.any(axis=1)]) if known.sum() >= FEWEST_ERRORS else None

    def _schedule(self) -> Iterator[int]:
        """Each time the record has grown by half, and at least as often as the method asks."""
        cycle = self.unit.step.cycle
        period, seen = min(self._ready.values(), default=self.unit.end), FIRST_FIT[self.unit.step] // cycle
        while period < self.unit.end:
            yield period
            wait = min(seen // 2, self.method.refit_every)
            period, seen = period + wait * cycle, seen + wait

    def _usable(self, past: Panel) -> tuple[Panel, dict[Key, Message]]:
        reasons = {}
        for series in past.series:
            if self._ready.get(series.key, np.inf) > past.end:
                reasons[series.key] = Message("family.not_yet", family=self.family.name)
            elif np.nanmin(series.values) == np.nanmax(series.values):
                reasons[series.key] = Message("family.constant", family=self.family.name)
        varied = past.with_series([series for series in past.series if series.key not in reasons])
        reasons |= self.method.unusable(varied, self.options) if varied.series else {}
        return past.with_series([series for series in past.series if series.key not in reasons]), reasons

    def _learn(self, usable: Panel, reasons: dict[Key, Message]) -> Fitted:
        if not usable.series:
            raise CannotFitError(next(iter(reasons.values())), "series")
        return {"keys": usable.keys, "end": usable.end, "model": self.method.learn(usable, self.options)}

    def _project(self, index: int) -> dict[Key, Floats]:
        """(origin, lead) forecasts from each origin between one refit and the next."""
        first, stop = [*self.refits, self.unit.end + 1][index : index + 2]
        if (fitted := self.fit_in_force(first)) is None:
            return {}
        members = members_of(fitted, self.unit)
        lags = lags_at(members, range(first, stop), fitted["model"]["memory"])
        points = self.method.project(fitted["model"], lags, np.arange(first, stop), self.unit.step.cycle)
        return {series.key: points[:, row] for row, series in enumerate(members)}


def _ready(series: Series) -> int | None:
    """The period by which the series can be fitted."""
    observed, needed = np.flatnonzero(~np.isnan(series.values)), FIRST_FIT[series.step]
    return series.start + int(observed[needed - 1]) + 1 if len(observed) >= needed else None


def _summary(series: Series, found: tuple[Floats, Ints] | None) -> Fitted | None:
    return None if found is None else errors.summarise(*found, series.step, _never_wet(series))


def _never_wet(series: Series) -> Flags:
    """For each place from the series' end. As in climatology, a dasarian is judged with its two neighbours."""
    if not VARIABLES[series.variable].sums:
        return np.zeros(series.step.cycle, dtype=bool)
    dry = np.roll(usual(series), -series.end) == 0
    return dry & np.roll(dry, 1) & np.roll(dry, -1) if series.step is Step.DASARIAN else dry


def _scores(found: Floats) -> dict[str, Any]:
    return {
        "outcomes": np.count_nonzero(~np.isnan(found[..., 0])),
        "rmse_at_lead_1": np.sqrt(np.nanmean(found[..., 0] ** 2)),
        "rmse": np.sqrt(np.nanmean(found**2)),
        "bias": -np.nanmean(found),
    }


def point_family(method: Method, *, steps: tuple[Step, ...], **declared: Any) -> Family:
    """The family that serves `method` with paths from its own past errors. `declared` are fields of `Family`."""
    family: Family = Family(
        fit=lambda unit, options: Rehearsal(method, family, unit, options).fit(),
        forecast=partial(forecast, method),
        fitter=partial(Rehearsal, method),
        minimum_history={step: MINIMUM_HISTORY[step] for step in steps},
        **declared,
    )
    return family
