"""Helpers for columns of cells, in which each distinct cell is parsed once."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dasarian.core.arrays import Flags, Floats, Ints


def text_of(cell: Any) -> str:
    if isinstance(cell, float):
        return "" if cell != cell else str(int(cell)) if cell.is_integer() else str(cell)
    return " ".join(str(cell).split())


def distinct(cells: NDArray[Any]) -> tuple[Ints, list[Any]]:
    """Each cell's place in a list of the distinct ones. The list ends with a blank, for the empty cells."""
    codes, uniques = pd.factorize(cells)
    return codes, [*uniques.tolist(), ""]


def each(cells: NDArray[Any], parse: Callable[[Any], float | None]) -> Floats:
    codes, uniques = distinct(cells)
    return np.array([parse(cell) for cell in uniques], dtype=float)[codes]


def filled_down(blank: Flags) -> Ints:
    """For each row, the nearest row at or above it that is not blank."""
    return np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank))))
