"""Guided forecasts from one start: the same for a request and for the backtest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dasarian.core import periods
from dasarian.core.errors import TooLargeError
from dasarian.core.guidance import Guidance, Issues, Stream
from dasarian.core.paths import Forecast
from dasarian.core.series import Indices, Series
from dasarian.core.steps import Step
from dasarian.families.family import Fitted
from dasarian.families.outlook.drivers import Basin, Drivers, basins_of
from dasarian.guidance.hints import Hint, Unused, hints_of
from dasarian.guidance.plume import Scenario, steered_drivers
from dasarian.guidance.steering import Steering
from dasarian.guidance.weights import Learnt

MAX_SPANS = 2000


class Used(NamedTuple):
    stream: Stream
    issued: tuple[int, ...]
    weight: float | None  # the largest; None if it was taken at its word


class Lesson(NamedTuple):
    """Some streams' rows, and what was learnt of them."""

    guidance: Guidance
    learnt: Learnt


@dataclass
class Guide:
    """`uses` grows with each forecast. A stream that any forecast used counts as used."""

    step: Step
    start: int
    indices: Indices
    ocean: Lesson
    scenarios: tuple[Scenario, ...] = ()
    uses: dict[Stream, Used | Unused] = field(default_factory=dict)
    _drivers: dict[tuple[str, ...], Drivers | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.today = periods.containing(self.step, self.start, Step.DAY)

    def forecast(self, fitted: Fitted, series: Series, lesson: Lesson, horizon: int) -> Forecast:
        found = {
            stream: hints_of(self.step, stream, issues, lesson.learnt, self.start, self.today)
            for stream, issues in lesson.guidance.items()
        }
        hints = [hint for each in found.values() if not isinstance(each, Unused) for hint in each]
        if len(hints) > MAX_SPANS:
            raise TooLargeError("guidance.too_many_spans", "guidance", series=series.key, most=MAX_SPANS)
        steering = Steering(fitted, series, hints, lesson.learnt)
        forecast = steering.forecast(self.indices, horizon, self._drivers_for(tuple(fitted["indices"])))
        for stream, each in found.items():
            if not isinstance(each, Unused):
                taken = [hint for hint in each if hint not in steering.refused]
                self.uses[stream] = _used(taken) if taken else Unused(stream, each[0].issued, "unbelievable")
            else:
                self.uses[stream] = each
        return forecast

    def _drivers_for(self, names: tuple[str, ...]) -> Drivers | None:
        """None leaves the indices to their own forecast."""
        if (self.ocean.guidance or self.scenarios) and names not in self._drivers:
            known = ((name, self.indices[name].last_observed) for name in names if name in self.indices)
            self._drivers[names], uses = _oceans(
                tuple(basins_of(self.indices, names)),
                tuple((name, month) for name, month in known if month is not None),
                tuple(
                    (stream, one.days.tobytes(), one.numbers.tobytes()) for stream, one in self.ocean.guidance.items()
                ),
                self.ocean.learnt,
                self.today,
                self.scenarios,
            )
            self.uses |= {each.stream: each for each in uses if not isinstance(self.uses.get(each.stream), Used)}
        return self._drivers.get(names)


def _used(hints: Sequence[Hint]) -> Used:
    weight = max((each.weight.value for each in hints if each.weight), default=None)
    return Used(hints[0].stream, tuple(sorted({each.issued for each in hints})), weight)


@lru_cache(maxsize=128)
def _oceans(
    basins: tuple[Basin | None, ...],
    last_months: tuple[tuple[str, int], ...],
    rows: tuple[tuple[Stream, bytes, bytes], ...],
    learnt: Learnt,
    today: int,
    scenarios: tuple[Scenario, ...],
) -> tuple[Drivers | None, Iterable[Used | Unused]]:
    """A plume is the same for every site, and for every request until the next one is issued."""
    last, hints = dict(last_months), []
    uses: list[Used | Unused] = []
    for stream, days, numbers in rows:
        issues = Issues(np.frombuffer(days, np.int64).reshape(-1, 3), np.frombuffer(numbers).reshape(-1, 2))
        if (month := last.get(stream.variable)) is None:
            uses.append(Unused(stream, int(issues.days[-1, 0]), "no_index"))
            continue
        found = hints_of(Step.MONTH, stream, issues, learnt, month + 1, today)
        # Once the index has been seen for two more months, its own forecast is the better informed.
        oldest = periods.containing(Step.MONTH, month - 1, Step.DAY)
        if isinstance(found, Unused):
            uses.append(found)
        elif fresh := [each for each in found if each.issued >= oldest]:
            hints += fresh
            uses.append(_used(fresh))
        else:
            uses.append(Unused(stream, max(each.issued for each in found), "overtaken"))
    wanted = [each for each in scenarios if each.name in last]
    return steered_drivers(basins, hints, learnt, wanted) if hints or wanted else None, tuple(uses)
