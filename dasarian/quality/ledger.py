"""Follows a batch that is to be kept through the gate, so that each value that does not pass can be named."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.messages import Message
from dasarian.core.series import Key, Series


@dataclass(frozen=True)
class Given:
    """A series' values as they were posted, in our unit, each with its period at the series' own step.

    `where` is a template for a value's place in the request, and `positions` are what fills it.
    """

    periods: Ints
    values: Floats
    where: str
    positions: Ints
    # Which values were refused, and what words the reason from one of them.
    reasons: list[tuple[Flags, Callable[[float], Message]]] = field(default_factory=list)


@dataclass
class Ledger:
    """With one, the gate leaves a bad value out, where it would otherwise refuse the whole request."""

    given: dict[Key, Given] = field(default_factory=dict)
    # What passed, at its own step.
    passed: dict[Key, Series] = field(default_factory=dict)

    def enter(self, key: Key, periods: Ints, values: Floats, where: str, positions: Ints | None = None) -> None:
        self.given[key] = Given(periods, values, where, np.arange(len(values)) if positions is None else positions)

    def without(self, key: Key, values: Floats, wrong: Flags, reason: Callable[[float], Message]) -> Floats:
        self.given[key].reasons.append((wrong, reason))
        return np.where(wrong, np.nan, values)
