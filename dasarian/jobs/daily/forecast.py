"""The days' part of a forecast: the paths as days, and the risks that are read from them."""

from collections.abc import Mapping
from typing import Any

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.parts import NumberRows, part
from dasarian.core.paths import PATHS
from dasarian.core.steps import Step
from dasarian.core.totals import Window
from dasarian.daily.site import Source
from dasarian.jobs.daily.days import by_path, days_of, first_day, generic_notice, require_long_step
from dasarian.jobs.daily.request import DEFAULT_PATHS
from dasarian.jobs.daily.risks import day_windows, risks_of
from dasarian.jobs.forecast.request import ForecastRequest
from dasarian.jobs.forecaster import Ensemble, Forecaster
from dasarian.jobs.history import History

# The cost of one window's entry and of each of its events, in plain numbers.
_WINDOW_COST, _EVENT_COST = 50, 10


@part
class Daily:
    start: str
    source: Source
    """`record`: the days resemble the site's own. `generic`: it has no daily record, so a tropical station's serve."""
    samples: NumberRows
    """One row a path, as in the series' `samples`. A period's days add up, or average, to its value there."""


def settled(request: ForecastRequest) -> ForecastRequest:
    """With the paths that `daily` needs. A `step` of day asks for days too, and its `horizon` counts days."""
    changes: dict[str, Any] = {}
    if request.step is Step.DAY:
        by_day = [each.model_copy(update={"step": each.step or Step.DAY}) for each in request.series or ()]
        network = request.network and request.network.model_copy(update={"step": request.network.step or Step.DAY})
        changes = {"step": None, "daily": True, "series": by_day, "network": network}
    return request.model_copy(update=changes | {"samples": request.samples or DEFAULT_PATHS})


def periods_holding(days: int, history: History) -> int:
    return periods.containing(Step.DAY, first_day(history) + days - 1, history.step) + 1 - history.start


class DayStage:
    """Checks what is asked before any work is done."""

    def __init__(self, request: ForecastRequest, forecaster: Forecaster) -> None:
        self._request, self._forecaster, history = request, forecaster, forecaster.history
        needs = dict.fromkeys(request.day_thresholds or (), "day_thresholds")
        needs |= {"rain": "dry_spells"} if request.dry_spells else {}
        if request.windows and not needs:
            raise InputError("daily.windows_alone", "windows")
        require_long_step(history, next(iter(needs.values()), "daily"))
        for name, field in needs.items():
            if not any(key.variable == name for keys in history.selected.values() for key in keys):
                present = {key.variable for keys in history.selected.values() for key in keys}
                raise InputError("daily.no_variable", field, variable=name, variables=sorted(present))
        self._only_rain = not request.daily and needs.keys() == {"rain"}
        self._windows: list[Window] = []
        if needs:
            self._windows = day_windows(request.windows or ["month"], history, forecaster.horizon)

    @property
    def numbers(self) -> int:
        """In one series' answer."""
        request, history = self._request, self._forecaster.history
        days = periods.containing(history.step, history.start + self._forecaster.horizon, Step.DAY) - first_day(history)
        events = len(request.dry_spells or ()) + max(map(len, (request.day_thresholds or {}).values()), default=0)
        return request.daily * request.samples * days + len(self._windows) * (_WINDOW_COST + _EVENT_COST * events)

    def fields(self, found: Mapping[str, Ensemble]) -> dict[str, dict[str, Any]]:
        """What each of one site's series gains, by variable."""
        request, history = self._request, self._forecaster.history
        if not (found := {name: each for name, each in found.items() if name == "rain" or not self._only_rain}):
            return {}
        start, since = first_day(history), min((each.first for each in self._windows), default=None)
        by_variable = days_of(history, found, PATHS if self._windows else request.samples, since)
        self._forecaster.warnings += generic_notice(by_variable)
        gained: dict[str, dict[str, Any]] = {}
        for name, days in by_variable.items():
            key = found[name].forecast.key
            gained[name] = {"day_risks": tuple(risks_of(request, history, key, days, self._windows))}
            if request.daily:
                samples = by_path(days.values[start - days.first :, : request.samples])
                gained[name]["daily"] = Daily(start=periods.label(Step.DAY, start), source=days.source, samples=samples)
        return gained
