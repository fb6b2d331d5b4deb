"""The names of the time steps, apart from their arithmetic so that `--help` needs no numpy."""

from collections.abc import Iterable
from enum import StrEnum


class Step(StrEnum):
    """Listed from fine to coarse."""

    HOUR = "hour"
    DAY = "day"
    DASARIAN = "dasarian"
    MONTH = "month"

    def finer_than(self, other: "Step") -> bool:
        return _ORDER[self] < _ORDER[other]

    @property
    def cycle(self) -> int:
        """Periods in the cycle that forecasts follow: a day of hours, or a year. Day steps have no fixed cycle."""
        return _CYCLE[self]


def default_step(own: Iterable[Step]) -> Step:
    """The step to forecast at, given the steps that the data have."""
    return Step.MONTH if Step.MONTH in own else Step.DASARIAN


_ORDER = {step: position for position, step in enumerate(Step)}
_CYCLE = {Step.HOUR: 24, Step.DASARIAN: 36, Step.MONTH: 12}
