"""A forecast is 500 sample paths, and every summary is read from them.

Each lead's 500 values are its evenly spaced quantiles, so means and quantiles carry no sampling noise. They are put
in the order of correlated ranks only when a path is asked for.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from statistics import NormalDist

import numpy as np

from dasarian.core.arrays import Floats, Ints, read_only
from dasarian.core.messages import Message
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES

PATHS = 500
LEVELS = read_only((np.arange(PATHS) + 0.5) / PATHS)
# Not from scipy, whose import would take longer than the rest of a stored model's forecast.
NORMAL_QUANTILES = read_only(np.array([NormalDist().inv_cdf(level) for level in LEVELS.tolist()]))
_EQUAL_SHARES = np.full(PATHS, 1 / PATHS)
_PLACE_BITS = 2**20 - 1  # room for 2,000 leads


class Forecast:
    """One series' forecast from period `start`.

    `values` is (lead, 500), rising along each row; it is clipped in place to the variable's bounds. `ranking`
    returns any finite numbers of that shape: path p takes, at each lead, the value whose rank its number has.
    """

    def __init__(
        self,
        key: Key,
        step: Step,
        start: int,
        values: Floats,
        ranking: Callable[[], Floats],
        warnings: Sequence[Message] = (),
    ) -> None:
        self._place(key, step, start, len(values), ranking)
        self.values, self.warnings = values, warnings
        low, high = self.variable.bounds(step)
        if min(values[:, 0].tolist()) < low or max(values[:, -1].tolist()) > high:
            values.clip(low, high, out=values)

    def _place(self, key: Key, step: Step, start: int, horizon: int, ranking: Callable[[], Floats]) -> None:
        self.key, self.step, self.start, self.horizon, self._ranking = key, step, start, horizon, ranking
        self.variable = VARIABLES[key.variable]

    @classmethod
    def from_paths(
        cls, key: Key, step: Step, start: int, paths: Floats, warnings: Sequence[Message] = ()
    ) -> "Forecast":
        """`paths` is (500, lead)."""
        return cls(key, step, start, np.sort(paths.T, axis=1), lambda: paths.T, warnings)

    @property
    def end(self) -> int:
        return self.start + self.horizon

    def by_path(self, ordered: Floats) -> Floats:
        """From (lead, rank) to (lead, path)."""
        return ranked_as(self._ranking(), ordered)

    @cached_property
    def paths(self) -> Floats:
        """(500, lead). Row p of every forecast in one request belongs to the same possible future."""
        return read_only(self.by_path(self.values).T)

    def mean(self) -> Floats:
        return self.values @ _EQUAL_SHARES

    def quantiles(self, levels: Sequence[float]) -> Floats:
        """(level, lead)."""
        return sorted_quantiles(self.values, levels).T


def ranked_as(ranking: Floats, ordered: Floats) -> Floats:
    """Each row of `ordered`, rearranged to have the ranks of that row of the finite (lead, 500) `ranking`."""
    # Sorting is three times as fast as argsort, so each number carries its place in its last bits.
    numbers = np.array(ranking, float, order="C")
    places = numbers.view(np.int64)
    places &= ~_PLACE_BITS
    places |= _places(len(numbers))
    numbers.sort()
    places &= _PLACE_BITS
    placed = np.empty(numbers.size, ordered.dtype)
    placed[places] = ordered
    return placed.reshape(numbers.shape)


@lru_cache(maxsize=8)
def _places(leads: int) -> Ints:
    return read_only(np.arange(leads * PATHS).reshape(leads, PATHS))


def sorted_quantiles(values: Floats, levels: Sequence[float]) -> Floats:
    """Quantiles along a sorted last axis, whose values stand at the middles of equal shares of probability."""
    below, above, weight = quantile_ranks(tuple(levels), values.shape[-1])
    low = values.take(below, axis=-1, mode="wrap")  # the fastest mode; nothing wraps
    return low + (values.take(above, axis=-1, mode="wrap") - low) * weight


@lru_cache(maxsize=64)
def level_names(levels: tuple[float, ...]) -> tuple[str, ...]:
    """The keys of a result's quantiles."""
    return tuple(map(str, levels))


@lru_cache(maxsize=64)
def quantile_ranks(levels: tuple[float, ...], count: int) -> tuple[Ints, Ints, Floats]:
    """The ranks on either side of each quantile, and how far it lies from the first to the second."""
    position = np.clip(np.array(levels) * count - 0.5, 0, count - 1)
    below = position.astype(np.intp)
    return read_only(below), read_only(np.minimum(below + 1, count - 1)), read_only(position - below)
