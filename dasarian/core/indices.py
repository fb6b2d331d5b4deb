"""The ocean indices: checking and merging them."""

import numpy as np

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.series import Indices, Series
from dasarian.core.steps import Step

OCEAN = "ocean"
NOAA_FILES = {"nino34": "nino34.long.anom.csv", "dmi": "dmi.had.long.csv"}
LARGEST_ANOMALY = 6.0  # °C; the strongest El Niño on record stayed under 3


def index_series(name: str, start: int, values: np.ndarray, field: str) -> Series:
    """A checked monthly index, without gaps at its ends."""
    if name not in NOAA_FILES:
        raise InputError("series.unknown_index", field, text=name, allowed=list(NOAA_FILES))
    if (wrong := np.abs(values) > LARGEST_ANOMALY).any():
        where = int(wrong.argmax())
        month = periods.label(Step.MONTH, start + where)[:7]
        raise InputError("series.impossible_index", field, index=name, value=values[where], month=month)
    return Series(OCEAN, name, Step.MONTH, start, values).trimmed()


def merged(*layers: Indices) -> dict[str, Series]:
    """Later layers extend or replace earlier ones."""
    result: dict[str, Series] = {}
    for layer in layers:
        for name, index in layer.items():
            if len(index.values):
                result[name] = result[name].updated(index) if name in result else index
    return result
