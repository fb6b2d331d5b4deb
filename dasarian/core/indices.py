"""The one table of ocean indices, and checking and merging their values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.series import Indices, Series
from dasarian.core.steps import Step

OCEAN = "ocean"
LARGEST_ANOMALY = 6.0  # °C; the strongest El Niño on record stayed under 3
_OFFSET_MONTHS = 120


@dataclass(frozen=True)
class Index:
    heading: str  # a pattern for the start of its name in a file, in lower-case letters and digits
    typical: float  # its standard deviation in °C
    persistence: float  # its correlation from one month to the next
    peak: int  # the month in which its events usually peak
    url: str
    weekly_url: str | None = None


_PSL = "https://psl.noaa.gov/data"
INDICES: Mapping[str, Index] = {
    "nino34": Index(
        "nin[oa]34|oni$",
        0.85,
        0.88,
        12,
        f"{_PSL}/timeseries/month/data/nino34.long.anom.csv",
        "https://www.cpc.ncep.noaa.gov/data/indices/wksst9120.for",
    ),
    "dmi": Index("dmi|dipole|iod$", 0.33, 0.7, 10, f"{_PSL}/timeseries/month/data/dmi.had.long.csv"),
    "tna": Index("tnaa?$|tropicalnorth(ern)?atlantic", 0.38, 0.87, 4, f"{_PSL}/correlation/tna.data"),
    "tsa": Index("tsaa?$|tropicalsouth(ern)?atlantic", 0.35, 0.85, 4, f"{_PSL}/correlation/tsa.data"),
}


def index_series(name: str, start: int, values: np.ndarray, field: str) -> Series:
    """A checked monthly index, without gaps at its ends."""
    if name not in INDICES:
        raise InputError("series.unknown_index", field, text=name, allowed=list(INDICES))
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


def carried_on(index: Series, fresher: Series) -> Series:
    """`index`, and after its end the months of `fresher`, less their usual difference: their normals differ."""
    if fresher.end <= index.end:
        return index
    shared = index.end - _OFFSET_MONTHS, index.end
    differences = fresher.between(*shared) - index.between(*shared)
    offset = np.nanmean(differences) if np.count_nonzero(~np.isnan(differences)) >= 12 else 0.0
    return index.updated(index.with_values(index.end, (fresher.between(index.end, fresher.end) - offset).round(3)))
