"""Classic MTS: the Mahalanobis distance of abnormal rows from a unit space, on subsets of the parameters.

A subset is an integer whose bit j is set if it holds parameter j.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from dasarian.core.arrays import Flags, Floats

# Up to this many parameters, scoring all subsets together is quicker than scoring a search's one by one.
TABULATED = 13
_TABLE_CELLS = 1 << 18
_DEPENDENT = 1e-8
# An abnormal row that lies on the unit space's mean would make every SNR infinite.
_LEAST_DISTANCE = 1e-12


def subset_of(used: Flags) -> int:
    return sum(1 << int(position) for position in np.flatnonzero(used))


def members_of(subset: int) -> list[int]:
    return [position for position in range(subset.bit_length()) if subset >> position & 1]


class Classic:
    """`kept` flags the parameters that the distance is defined on; subsets count positions among those.

    The others are constant in the unit space, or follow there from earlier ones.
    """

    def __init__(self, unit: Floats, abnormal: Floats) -> None:
        mean = unit.mean(axis=1, keepdims=True)
        self.varies = np.ptp(unit, axis=1) > 0
        spread = np.where(self.varies, unit.std(axis=1), np.inf)[:, None]
        scaled = (unit - mean) / spread
        correlation = scaled @ scaled.T / unit.shape[1]
        self.kept = _independent(correlation)
        self._correlation = correlation[np.ix_(self.kept, self.kept)]
        self._abnormal = ((abnormal - mean) / spread)[self.kept]

    def distances(self, subset: int) -> Floats:
        """MD = zᵀR⁻¹z ÷ k of each abnormal row."""
        members = members_of(subset)
        scaled = self._abnormal[members]
        inverse = np.linalg.inv(self._correlation[members][:, members])
        return np.einsum("kn,kn->n", scaled, inverse @ scaled) / len(members)

    def snr(self, subset: int) -> float:
        """Larger-the-better, in dB: −10 log10 mean(1 ÷ MD). The empty subset has −∞."""
        if not subset:
            return -np.inf
        return float(-10 * np.log10(np.mean(1 / np.maximum(self.distances(subset), _LEAST_DISTANCE))))

    def scorer(self) -> Callable[[int], float]:
        """`snr`, for a search that asks thousands of times."""
        size, count = self._abnormal.shape
        if size > TABULATED:
            return cache(self.snr)
        sizes = np.bitwise_count(np.arange(1, 1 << size))
        reciprocals, step = np.zeros(len(sizes)), _TABLE_CELLS >> size
        for first in range(0, count, step):
            sums = _all_subsets(self._correlation, self._abnormal[:, first : first + step])[1:]
            reciprocals += (1 / np.maximum(sums, _LEAST_DISTANCE * sizes[:, None])).sum(axis=1)
        return [-np.inf, *(-10 * np.log10(sizes * reciprocals / count)).tolist()].__getitem__


def _independent(correlation: Floats) -> Flags:
    left, kept = correlation.copy(), np.zeros(len(correlation), dtype=bool)
    for position in range(len(left)):
        if left[position, position] > _DEPENDENT:
            kept[position] = True
            left -= np.outer(left[position], left[position] / left[position, position])
    return kept


def _all_subsets(correlation: Floats, scaled: Floats) -> Floats:
    """zᵀR⁻¹z for every subset and row. Each parameter doubles the subsets: left out, or regressed out of the rest."""
    size = len(correlation)
    left, sums = np.hstack([correlation, scaled])[None], np.zeros((1, scaled.shape[1]))
    for later in reversed(range(size)):
        pivot, row, rest = left[:, 0, :1], left[:, 0, 1:], left[:, 1:, 1:]
        sums = np.concatenate([sums, sums + row[:, later:] ** 2 / pivot])
        left = np.concatenate([rest, rest - (row[:, :later] / pivot)[:, :, None] * row[:, None, :]])
    return sums
