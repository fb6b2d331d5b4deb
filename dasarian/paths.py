"""A forecast is 500 sample paths, and every summary is read from them.

Each lead's 500 values are its evenly spaced quantiles, so means and quantiles carry no sampling noise. They are put
in the order of correlated ranks only when a path is asked for.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from statistics import NormalDist

import numpy as np

from dasarian.arrays import Floats, Ints
from dasarian.errors import InputError
from dasarian.series import Key
from dasarian.steps import Step
from dasarian.variables import VARIABLES

PATHS = 500
LEVELS = (np.arange(PATHS) + 0.5) / PATHS
# Not from scipy, whose import would take longer than the rest of a stored model's forecast.
NORMAL_QUANTILES = np.array([NormalDist().inv_cdf(level) for level in LEVELS.tolist()])
_EQUAL_SHARES = np.full(PATHS, 1 / PATHS)


class Forecast:
    """One series' forecast from period `start`.

    `values` is (lead, 500), rising along each row; it is clipped in place to the variable's bounds. `ranking`
    returns any numbers of that shape: path p takes, at each lead, the value whose rank its number has.
    """

    def __init__(
        self,
        key: Key,
        step: Step,
        start: int,
        values: Floats,
        ranking: Callable[[], Floats],
        warnings: Sequence[str] = (),
    ) -> None:
        self.key, self.step, self.start, self.warnings = key, step, start, warnings
        self.variable = VARIABLES[key.variable]
        self.values, self._ranking = values, ranking
        low, high = self.variable.bounds(step)
        if min(values[:, 0].tolist()) < low or max(values[:, -1].tolist()) > high:
            values.clip(low, high, out=values)

    @classmethod
    def from_paths(cls, key: Key, step: Step, start: int, paths: Floats, warnings: Sequence[str] = ()) -> "Forecast":
        """`paths` is (500, lead)."""
        return cls(key, step, start, np.sort(paths.T, axis=1), lambda: paths.T, warnings)

    @property
    def horizon(self) -> int:
        return len(self.values)

    @property
    def end(self) -> int:
        return self.start + self.horizon

    @cached_property
    def paths(self) -> Floats:
        """(500, lead). Row p of every forecast in one request belongs to the same possible future."""
        ordered = np.empty_like(self.values)
        np.put_along_axis(ordered, self._ranking().argsort(axis=1), self.values, axis=1)
        return ordered.T

    def mean(self) -> Floats:
        return self.values @ _EQUAL_SHARES

    def quantiles(self, levels: Sequence[float]) -> Floats:
        """(level, lead)."""
        return sorted_quantiles(self.values, levels).T


def checked_levels(quantiles: Sequence[float]) -> list[float]:
    levels = sorted(set(quantiles))
    if not all(0 < level < 1 for level in levels):
        raise InputError("A level is out of range.", "quantiles", "Use levels between 0 and 1, such as 0.9.")
    return levels


def sorted_quantiles(values: Floats, levels: Sequence[float]) -> Floats:
    """Quantiles along a sorted last axis, whose values stand at the middles of equal shares of probability."""
    below, above, weight = _positions(tuple(levels), values.shape[-1])
    low = values.take(below, axis=-1)
    return low + (values.take(above, axis=-1) - low) * weight


@lru_cache(maxsize=64)
def _positions(levels: tuple[float, ...], count: int) -> tuple[Ints, Ints, Floats]:
    position = np.clip(np.array(levels) * count - 0.5, 0, count - 1)
    below = position.astype(np.intp)
    return below, np.minimum(below + 1, count - 1), position - below
