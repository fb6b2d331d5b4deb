"""Array types, and the few helpers for arrays with gaps."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Times = NDArray[np.datetime64]
_Array = TypeVar("_Array", bound=NDArray[Any])
_Degrees = TypeVar("_Degrees", float, Floats)


def read_only(values: _Array) -> _Array:
    """For an array that is cached or handed out, so that no caller can change what the next one gets."""
    values.setflags(write=False)
    return values


def runs_of(flags: Flags) -> Ints:
    """(run, 2): where each run of true flags begins, and the place after its end."""
    padded = np.zeros(len(flags) + 2, bool)
    padded[1:-1] = flags
    return (padded[1:] != padded[:-1]).nonzero()[0].reshape(-1, 2)


def signed_degrees(angle: _Degrees) -> _Degrees:
    """A longitude, or the difference of two, from −180 up to 180."""
    return (angle + 180) % 360 - 180


def window(values: Floats, start: int, first: int, stop: int) -> Floats:
    """Periods `first` to `stop` of `values`, whose last axis begins at `start`. Periods outside it are gaps.

    The result is a view where it can be, so do not write to it.
    """
    end = start + values.shape[-1]
    if start <= first <= stop <= end:
        return values[..., first - start : stop - start]
    padded = np.full_like(values, np.nan, float, shape=(*values.shape[:-1], max(stop - first, 0)))
    low, high = max(first, start), min(stop, end)
    if low < high:
        padded[..., low - first : high - first] = values[..., low - start : high - start]
    return padded
