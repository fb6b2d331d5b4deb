"""From a history to sample paths, with a stored fit or one made on the spot."""

from collections.abc import Iterator
from dataclasses import dataclass

from dasarian.core import periods
from dasarian.core.errors import CannotFitError, InputError
from dasarian.core.messages import Message
from dasarian.core.paths import Forecast
from dasarian.core.series import Key, Series, Site
from dasarian.core.space.borrowing import with_loan
from dasarian.core.steps import Step
from dasarian.families import REGISTRY, family_named
from dasarian.jobs.age import is_stale
from dasarian.jobs.guidance.result import NO_GUIDANCE
from dasarian.jobs.guidance.stage import GuidedStage
from dasarian.jobs.history import History
from dasarian.jobs.request import HistoryRequest
from dasarian.jobs.result import About, about
from dasarian.jobs.skill import StatedSkill, stated
from dasarian.store.model import Skipped
from dasarian.verification.backtest import backtest as run_backtest
from dasarian.verification.skill import Skill, outruns_backtest, skill_of


@dataclass(frozen=True)
class Ensemble:
    """A series' record up to the start, the paths that carry it on, and their skill in the backtest."""

    history: Series
    forecast: Forecast
    skill: Skill | None


class Forecaster:
    """Forecasts are made a site at a time as `sites` is walked, so thousands of sites need little memory.

    `warnings`, `skipped` and `about` are complete once that walk ends.
    """

    def __init__(self, request: HistoryRequest, history: History, horizon: int | None = None) -> None:
        self.request, self.history, self.model = request, history, history.model
        self.family = family_named(request.family)
        self.family.check_step(history.step)
        self.horizon = horizon or history.step.cycle
        self.warnings: list[Message] = []
        self.skipped: list[Skipped] = []
        self._ready: dict[Key, Ensemble] = {}
        self.indices_used: set[str] = set()
        self._behind: dict[Key, int] = {}  # the last observation of each series that stops well before the start
        if self.model:
            self.model.require_family(self.family.name)
            if history.inside_training_span:
                self.warnings.append(Message("forecast.inside_training"))
        elif not self.family.fits_in_request:
            quick = [name for name in REGISTRY if family_named(name).fits_in_request]
            raise InputError("forecast.untrained", "family", family=request.family, quick=quick)
        self._borrowers: dict[Key, None] = {}
        self._places = None
        supply = None if history.places else history.guidance
        self.guided = supply and GuidedStage(request, history, supply)
        if history.places:
            from dasarian.jobs.places.forecasts import PlaceForecaster

            self._places = PlaceForecaster(self)
            # Indices and guidance act on the gauges' forecasts, which the places blend.
            self.indices_used = self._places.gauges.indices_used
            self.guided = self._places.gauges.guided

    def sites(self) -> Iterator[tuple[Site, dict[str, Ensemble]]]:
        """Each site that has a forecast, with its forecasts by variable."""
        self.skipped.clear()
        first_failure, answered = None, False
        for site, keys in self.history.selected.items():
            by_variable = {}
            for key in keys:
                try:
                    by_variable[key.variable] = self.predict(key)
                except CannotFitError as error:
                    first_failure = first_failure or error.about(key)
                    self.skipped.append(Skipped(*key, self.family.name, error.message))
            if by_variable:
                answered = True
                yield self.history.observations.site(site), by_variable
        if first_failure and not answered:
            raise first_failure
        if first_failure:
            self.warnings.append(Message("forecast.some_skipped", count=len(self.skipped), **vars(self.skipped[0])))
        self._warn_of_inputs()

    def _warn_of_inputs(self) -> None:
        step, start = self.history.step, self.history.start
        if self._behind:
            key, last = min(self._behind.items(), key=lambda item: (item[1], item[0].variable != "rain"))
            more = [
                Message("forecast.past_backtest" if outruns_backtest(step, last, start) else "forecast.leads_count")
            ]
            if len(self._behind) > 1:
                more.append(Message("forecast.others_behind", count=len(self._behind)))
            date = periods.last_day(step, last)
            self.warnings.append(
                Message("forecast.behind", **key._asdict(), date=date, lead=start - last, step=step, more=more)
            )
        if borrowers := self._borrowers:
            sites = dict.fromkeys(key.site for key in borrowers)
            self.warnings.append(Message("places.borrowed", count=len(borrowers), sites=list(sites)))
        if unused := self.history.observations.indices.keys() - self.indices_used:
            self.warnings.append(Message("forecast.unused_indices", indices=sorted(unused)))
        if given := self.history.observations.indices:
            month = periods.containing(step, start, Step.MONTH)
            if later := [name for name, index in given.items() if index.end > month]:
                date = periods.label(Step.MONTH, month)
                self.warnings.append(Message("guidance.later_indices", indices=later, month=date))

    def stated_skill(self, ensemble: Ensemble | None) -> StatedSkill | None:
        if ensemble is None or ensemble.skill is None:
            return None
        history = ensemble.history
        return stated(ensemble.skill, self.family.name, history.step, history.last_observed, self.history.start)

    def about(self) -> About:
        """What every result that forecasts says of itself."""
        last = {name: index.last_observed for name, index in self.history.indices.items() if name in self.indices_used}
        guidance, of_guidance = self.guided.report() if self.guided else (NO_GUIDANCE, [])
        return about(
            self.request,
            self.history,
            family=self.family.name,
            indices={name: periods.label(Step.MONTH, month) for name, month in last.items() if month is not None},
            warnings=[*of_guidance, *self.warnings],
            guidance=guidance,
            scenario=self.guided.scenario if self.guided else (),
            skipped=self.skipped,
        )

    def predict(self, key: Key) -> Ensemble:
        if self._places:
            self._ready[key] = self._places.ensemble(key)
        elif key not in self._ready:
            self._predict_unit(key)
        ensemble = self._ready.pop(key)
        self.warnings += ensemble.forecast.warnings
        history = ensemble.history
        if (last := history.last_observed) is not None and is_stale(history.step, last, history.end):
            self._behind[key] = last
        return ensemble

    def _predict_unit(self, key: Key) -> None:
        """A site or a network is forecast whole; its other series wait in `_ready` for their turn."""
        name, model = self.family.name, self.model
        if model is None or key in model.untrained:
            if not self.family.fits_in_request:
                raise CannotFitError("add.needs_training", "series", family=name)
            unit = self.history.panel([key])
            fitted = self.family.fit_checked(unit)
            tallies = run_backtest([self.family], unit)[name] if self.request.backtest else {}
            skills = {each: Skill.of(skill_of(tally, unit.step)) for each, tally in tallies.items()}
        elif model.has(key) and (fit := model.fit(name, key)):
            unit, fitted = self.history.panel(fit.keys), fit.fitted
            skills = {each: skill for each in fit.keys if (skill := model.skill(name, each))}
        else:
            variables = model.variables(key.site)
            raise CannotFitError("forecast.no_fit", "series", model=model.name, family=name, variables=variables)
        if "loan" in fitted:
            self._borrowers[key] = None
            unit = unit.with_series([with_loan(unit.series[0], fitted["loan"])])
        self.indices_used.update(fitted.get("indices", ()))
        forecaster = self.guided if self.guided and self.guided.applies else self.family
        for series, forecast in zip(unit.series, forecaster.forecast(fitted, unit, self.horizon), strict=True):
            self._ready[series.key] = Ensemble(series, forecast, skills.get(series.key))
