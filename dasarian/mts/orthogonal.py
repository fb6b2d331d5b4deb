"""Two-level orthogonal arrays, and each parameter's degree of contribution."""

from dataclasses import dataclass
from itertools import count
from math import isqrt

import numpy as np

from dasarian.core.arrays import Flags, Floats

_L12 = 11


def orthogonal_array(parameters: int) -> Flags:
    """A row for each run, true where the parameter is used (level 1). Up to 11 parameters get the cyclic L12.

    Paley's construction: for a prime q with q mod 4 = 3, level 2 stands at the squares mod q. The array is a row of
    level 1 followed by the q rotations.
    """
    size = next(q for q in count(max(parameters, _L12)) if q % 4 == 3 and all(q % d for d in range(3, isqrt(q) + 1)))
    places = np.arange(size)
    pattern = np.ones(size, dtype=bool)
    pattern[places**2 % size] = False
    return np.vstack([np.ones(parameters, dtype=bool), pattern[(places[:parameters] - places[:, None]) % size]])


@dataclass(frozen=True)
class Effects:
    """Each parameter's mean SNR in dB over the runs that use it, and over those that do not."""

    level_1: Floats
    level_2: Floats

    @classmethod
    def of(cls, array: Flags, snr: Floats) -> "Effects":
        runs = floored(snr)
        return cls(runs @ array / array.sum(axis=0), runs @ ~array / (~array).sum(axis=0))

    @property
    def contribution(self) -> Floats:
        # Rounded, so that a tie is not given a sign by the last bit.
        return (self.level_1 - self.level_2).round(10)


def floored(snr: Floats) -> Floats:
    """A run without an SNR takes the lowest of the others."""
    return np.where(np.isnan(snr), np.nanmin(snr), snr)
