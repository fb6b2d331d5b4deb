"""The axes of a gridded input, whose cells become sites."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.space.network import KM_PER_DEGREE

# A cell's site has its coordinates to five decimals.
_ROUNDING = 2e-5


@dataclass(frozen=True, eq=False)
class Grid:
    """The axes as the file has them, with the rows and columns that hold no data."""

    latitudes: Floats
    longitudes: Floats
    names: Sequence[str] = ("latitude", "longitude")

    @property
    def spacing(self) -> tuple[float, float]:
        """In degrees of latitude and of longitude."""
        north, east = (float(np.median(np.abs(np.diff(axis)))) for axis in (self.latitudes, self.longitudes))
        return north, east

    @property
    def diagonal_km(self) -> float:
        return float(np.hypot(*self.spacing)) * KM_PER_DEGREE

    def joined(self, other: "Grid") -> "Grid":
        """The axes of two tiles, or of two files of one grid."""
        return Grid(_joined(self.latitudes, other.latitudes), _joined(self.longitudes, other.longitudes), self.names)

    def cells(self, latitudes: Floats, longitudes: Floats) -> tuple[Ints, Ints] | None:
        """The row and the column of each point, if all are centres of cells."""
        rows, columns = _positions(self.latitudes, latitudes), _positions(self.longitudes, longitudes)
        return None if rows is None or columns is None else (rows, columns)


def _joined(axis: Floats, other: Floats) -> Floats:
    if np.array_equal(axis, other):
        return axis
    both = np.union1d(axis, other)
    both = both[np.diff(both, prepend=-np.inf) > _ROUNDING]
    return both if axis[0] < axis[-1] else both[::-1]


def _positions(axis: Floats, wanted: Floats) -> Ints | None:
    # Longitudes from 0 to 360 then match those from -180 to 180.
    turned, wanted = ((np.asarray(each, dtype=float) + 180 + 1e-3) % 360 for each in (axis, wanted))
    order = turned.argsort()
    found = order[np.minimum(turned[order].searchsorted(wanted - _ROUNDING), len(order) - 1)]
    return found if (np.abs(turned[found] - wanted) <= _ROUNDING).all() else None
