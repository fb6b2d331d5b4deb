"""The onsets, ends and lengths of a season on many paths or in many years, counted by dasarian."""

import math
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from dasarian.classes.seasons import NONE, UNCONFIRMED
from dasarian.core.arrays import Ints

_LEFT_OUT = -3


class Counts:
    """How many rows have each number of dasarians, and how many have none."""

    def __init__(self, cells: list[int], running: list[int]) -> None:
        self.unconfirmed, self.none = cells[UNCONFIRMED - _LEFT_OUT], cells[NONE - _LEFT_OUT]
        self.by_value, self._running, self.known = cells[-_LEFT_OUT:], running, running[-1]

    def quantile(self, level: float) -> int | None:
        """Among the rows that have a value."""
        return bisect_left(self._running, math.ceil(level * self.known) or 1) if self.known else None

    def fine_median(self) -> float:
        """With each dasarian's share spread evenly over it."""
        median = bisect_left(self._running, (self.known + 1) // 2)
        return median + 1 - (self._running[median] - self.known / 2) / self.by_value[median]


def counted(onsets: Ints, ends: Ints) -> Sequence[tuple[Counts, ...]]:
    """From (rule, row) dates: by rule, the onsets, the ends where there may be a season, and the lengths."""
    outcomes = np.empty((len(onsets), 3, onsets.shape[1]), np.intp)
    outcomes[:, 0] = onsets
    outcomes[:, 1] = np.where(onsets == NONE, _LEFT_OUT, ends)
    outcomes[:, 2] = np.where(np.minimum(onsets, ends) < 0, _LEFT_OUT, ends - onsets)
    width, kinds = int(outcomes.max(initial=0)) + 1 - _LEFT_OUT, 3 * len(onsets)
    outcomes += np.arange(-_LEFT_OUT, kinds * width, width).reshape(-1, 3, 1)
    cells = np.bincount(outcomes.ravel(), minlength=kinds * width).reshape(-1, 3, width)
    running = cells[..., -_LEFT_OUT:].cumsum(axis=-1)
    return [tuple(map(Counts, *rule)) for rule in zip(cells.tolist(), running.tolist(), strict=True)]
