"""Follows a batch that is to be kept through the gate, so that each value that does not pass can be named."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.messages import Message
from dasarian.core.series import Key, Series
from dasarian.quality.track import Track


@dataclass(frozen=True)
class Given:
    """A series' values as they were posted, in our unit, each with its period at the series' own step.

    `where` is a template for a value's place in the request, and `positions` are what fills it. `rows` are its track's.
    """

    periods: Ints
    values: Floats
    where: str
    positions: Ints
    rows: Ints
    # Which values were refused, and what words the reason from one of them.
    reasons: list[tuple[Flags, Callable[[float], Message]]] = field(default_factory=list)


@dataclass
class Ledger:
    """With one, the gate leaves a bad value out, where it would otherwise refuse the whole request."""

    given: dict[Key, Given] = field(default_factory=dict)
    # What passed, at its own step.
    passed: dict[Key, Series] = field(default_factory=dict)

    def enter(self, track: Track, where: str, positions: Ints) -> None:
        self.given[track.key] = Given(
            periods.periods_of(track.step, track.times), track.values, where, positions, track.rows
        )

    def refuse(self, track: Track, wrong: Flags, reason: Callable[[float], Message]) -> None:
        given = self.given[track.key]
        given.reasons.append((np.isin(given.rows, track.rows[wrong]), reason))
