"""The forecaster's guided stage: it forecasts in outlook's place, and then says what it used."""

from collections.abc import Iterator, Sequence

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.guidance import Stream
from dasarian.core.messages import Message
from dasarian.core.paths import Forecast
from dasarian.core.series import Key, Panel
from dasarian.core.steps import Step
from dasarian.families import DEFAULT_FAMILY
from dasarian.families.family import Fitted
from dasarian.guidance.archive import OCEANS
from dasarian.guidance.guide import Guide, Used
from dasarian.guidance.hints import Unused
from dasarian.jobs.guidance.given import scenarios_of
from dasarian.jobs.guidance.result import GuidanceUse, GuidedSkill, Supposed
from dasarian.jobs.guidance.supply import Supply
from dasarian.jobs.guidance.words import described, skill_from
from dasarian.jobs.history import History
from dasarian.jobs.request import HistoryRequest


class GuidedStage:
    """The other families are a baseline and published methods, which stay as they are."""

    def __init__(self, request: HistoryRequest, history: History, supply: Supply) -> None:
        self.history, self.supply, self._measures = history, supply, request.backtest
        self.applies = request.family == DEFAULT_FAMILY and history.step is not Step.HOUR
        scenarios = scenarios_of(request.scenario, history.step, history.start) if request.scenario else ()
        if scenarios and not self.applies:
            raise InputError("guidance.scenario_family", "scenario")
        if missing := [each.name for each in scenarios if each.name not in history.indices]:
            raise InputError("guidance.scenario_index", "scenario", index=missing[0])
        self.scenario = tuple(
            Supposed(index=each.name, month=periods.label(Step.MONTH, each.month), value=each.value)
            for each in scenarios
        )
        self._skills: dict[Key, list[GuidedSkill]] = {}
        self._untouched: dict[str, None] = {}
        if self.applies:
            self._guide = Guide(history.step, history.start, history.indices, supply.lesson(history, OCEANS), scenarios)

    def forecast(self, fitted: Fitted, unit: Panel, horizon: int) -> list[Forecast]:
        (series,), history = unit.series, self.history
        losses = self.supply.losses(history, series.key, measure=self._measures)
        self._skills[series.key] = list(skill_from(history.step, *series.key, losses))
        if self.scenario and not any(each.index in fitted["indices"] for each in self.scenario):
            self._untouched[series.site] = None
        return [self._guide.forecast(fitted, series, self.supply.lesson(history, series.key), horizon)]

    def report(self) -> tuple[GuidanceUse, list[Message]]:
        """What was used so far, and the warnings: of a scenario, and of what was given in vain."""
        summary, sources = described(tuple(self._uses()))
        given = {(stream.source, stream.variable) for stream in self.supply.given}
        warnings = [each.reason for each in sources if each.reason and (each.source, each.variable) in given]
        warnings += self.supply.notes
        if self._untouched:
            warnings.insert(0, Message("guidance.scenario_idle", sites=list(self._untouched)))
        if self.scenario:
            warnings.insert(0, scenario_mark(self.scenario))
        skill = [each for found in self._skills.values() for each in found]
        summary = summary if sources else Message("guidance.none_given")
        return GuidanceUse(summary=summary, sources=sources, skill=skill), warnings

    def _uses(self) -> Iterator[Used | Unused]:
        def latest(stream: Stream) -> int:
            return int(self.supply.given[stream].days[-1, 0])

        if not self.applies:
            yield from (Unused(stream, latest(stream), "other_family") for stream in self.supply.given)
            return
        yield from self._guide.uses.values()
        if strangers := self.supply.strangers(self.history):
            yield from (Unused(one, latest(one), "no_series") for one in self.supply.given if one.key in strangers)


def scenario_mark(scenario: Sequence[Supposed]) -> Message:
    return Message("guidance.scenario", values=[Message("guidance.supposed", **vars(each)) for each in scenario])
