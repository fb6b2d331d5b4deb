"""The forecast job: from a history to sample paths, with a stored fit or one made on the spot."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dasarian import periods
from dasarian.backtest import backtest as run_backtest
from dasarian.errors import CannotFitError, InputError, listing
from dasarian.families import DEFAULT_FAMILY, REGISTRY, family_named
from dasarian.history import History
from dasarian.paths import Forecast
from dasarian.series import Key, Series, Site
from dasarian.skill import in_words, outruns_backtest, skill_of
from dasarian.steps import Step
from dasarian.store.model import Model, Skipped

# Ten years of dasarians. It stays below the 500 paths, so that every lead can have its own ranks.
MAX_HORIZON = 360
SYNTHETIC = "This model was trained on synthetic data. It describes no real place."


@dataclass(frozen=True)
class Predicted:
    history: Series  # up to the start
    forecast: Forecast
    skill: dict[str, Any] | None


class Prediction:
    """Forecasts are made a site at a time as `sites` is walked, so thousands of sites need little memory.

    `warnings` and `skipped` are complete once that walk ends.
    """

    def __init__(
        self, history: History, *, family: str = DEFAULT_FAMILY, horizon: int | None = None, backtest: bool = False
    ) -> None:
        self.history, self.model, self.family = history, history.model, family_named(family)
        self.warnings, self._backtest = list(history.warnings), backtest
        self.skipped: list[Skipped] = []
        self._ready: dict[Key, Predicted] = {}
        self._indices_used: set[str] = set()
        self._behind: dict[Key, int] = {}  # the last observation of each series that stops well before the start
        self.family.check_step(history.step)
        self.horizon = history.step.cycle if horizon is None else horizon
        if not 1 <= self.horizon <= MAX_HORIZON:
            raise InputError(f"{self.horizon} periods cannot be forecast.", "horizon", f"Use 1 to {MAX_HORIZON}.")
        if self.model:
            self._check_model(self.model)
        elif not self.family.fits_in_request:
            quick = listing(name for name in REGISTRY if family_named(name).fits_in_request)
            raise InputError(f"{family} must be trained first.", "family", f"Name a trained `model`, or use: {quick}.")

    def sites(self) -> Iterator[tuple[Site, dict[str, Predicted]]]:
        """Each site that has a forecast, with its forecasts by variable."""
        first_failure, answered = None, False
        for site, keys in self.history.selected.items():
            by_variable = {}
            for key in keys:
                try:
                    by_variable[key.variable] = self._predict(key)
                except CannotFitError as error:
                    first_failure = first_failure or CannotFitError(f"{key}: {error.problem}", error.field, error.cure)
                    self.skipped.append(Skipped(*key, self.family.name, error.problem))
            if by_variable:
                answered = True
                yield self.history.observations.site(site), by_variable
        if first_failure and not answered:
            raise first_failure
        if first_failure:
            self.warnings.append(f"{len(self.skipped)} series could not be forecast. {first_failure.problem}")
        self._warn_of_inputs()

    def _warn_of_inputs(self) -> None:
        step = self.history.step
        if self._behind:
            key, last = min(self._behind.items(), key=lambda item: item[1])
            others = f" In all, {len(self._behind):,} series stop well before the start." * (len(self._behind) > 1)
            lead = self.history.start - last
            meaning = "Skill counts leads from the last observation."
            if outruns_backtest(step, last, self.history.start):
                meaning = "That is past the backtest's leads, so take this forecast as no better than climatology."
            self.warnings.append(
                f"{key} was last observed on {periods.label(step, last)}, "
                f"so its first period is {lead} {step}s ahead. {meaning}{others}"
            )
        if unused := self.history.observations.indices.keys() - self._indices_used:
            self.warnings.append(
                f"{listing(sorted(unused))} was not used. Only outlook uses an index, by dasarian or month, "
                "when it is fitted with five years of it beside the record."
            )

    def stated_skill(self, predicted: Predicted | None) -> dict[str, Any] | None:
        """The backtest's skill with a `summary` in words. It claims none that old data have used up."""
        if predicted is None or predicted.skill is None:
            return None
        step, last = self.history.step, predicted.history.last_observed
        if last is None or outruns_backtest(step, last, self.history.start):
            summary = "The data end too long before the start, so take this forecast as no better than climatology."
            verdict = "no better" if predicted.skill["verdict"] == "better" else predicted.skill["verdict"]
            return predicted.skill | {"verdict": verdict, "summary": summary}
        return predicted.skill | {"summary": in_words(predicted.skill, self.family.name, step)}

    def index_dates(self) -> dict[str, str]:
        """The last month known of each ocean index that the forecasts so far have used."""
        last = {name: index.last_observed for name, index in self.history.indices.items() if name in self._indices_used}
        return {name: periods.label(Step.MONTH, month) for name, month in last.items() if month is not None}

    def about(self) -> dict[str, Any]:
        """What every answer that forecasts says of itself. Call it after walking `sites`."""
        return {
            "model": self.model and self.model.name,
            "version": self.model and self.model.version.number,
            "family": self.family.name,
            "synthetic": bool(self.model and self.model.manifest["synthetic"]),
            "step": self.history.step,
            "start": periods.label(self.history.step, self.history.start),
            "indices": self.index_dates(),
            "warnings": list(dict.fromkeys(self.warnings)),
            "skipped": [vars(skipped) for skipped in self.skipped],
        }

    def _check_model(self, model: Model) -> None:
        model.require_family(self.family.name)
        if model.manifest["synthetic"]:
            self.warnings.append(SYNTHETIC)
        if self.history.inside_training_span:
            self.warnings.append(
                "The start is inside the training span, so the fit has seen what follows. "
                "This is not a fair test of the model; its backtest is."
            )

    def _predict(self, key: Key) -> Predicted:
        if key not in self._ready:
            self._predict_unit(key)
        predicted = self._ready.pop(key)
        self.warnings += predicted.forecast.warnings
        history = predicted.history
        if (last := history.last_observed) is not None and history.end - 1 - last > history.step.cycle // 12:
            self._behind[key] = last
        return predicted

    def _predict_unit(self, key: Key) -> None:
        """A site or a network is forecast whole; its other series wait in `_ready` for their turn."""
        name, model = self.family.name, self.model
        if model is None:
            unit = self.history.panel([key])
            fitted = self.family.fit_checked(unit)
            tallies = run_backtest([self.family], unit)[name] if self._backtest else {}
            skills = {each: skill_of(tally, unit.step) for each, tally in tallies.items()}
        elif model.has(key) and (fit := model.fit(name, key)):
            unit, fitted = self.history.panel(fit.keys), fit.fitted
            skills = {each: skill for each in fit.keys if (skill := model.skill(name, each))}
        else:
            cure = f"The site has: {listing(model.variables(key.site))}. `dasarian models {model.name}` gives details."
            raise CannotFitError(f"{model.name} has no {name} fit for it.", "series", cure)
        self._indices_used.update(fitted.get("indices", ()))
        for series, forecast in zip(unit.series, self.family.forecast(fitted, unit, self.horizon), strict=True):
            self._ready[series.key] = Predicted(series, forecast, skills.get(series.key))
