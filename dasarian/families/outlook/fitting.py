"""Fits the year-ahead model. Series that cover the same periods are fitted as one block of arrays."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.series import Indices, Series
from dasarian.core.variables import VARIABLES
from dasarian.families.family import Fitted
from dasarian.families.outlook import amounts, memories, persistence, response
from dasarian.families.outlook.drivers import ATLANTIC, INDO_PACIFIC_DRIVERS, drivers_of
from dasarian.families.outlook.records import Records
from dasarian.families.outlook.seasonal import CLIMATES

YEARS = 100
INDEX_MONTHS = 60  # an index is used if it covers this much of the record, or half of a shorter record


def kind_of(series: Series) -> str:
    return "amounts" if VARIABLES[series.variable].sums else "levels"


def fit_all(members: Sequence[Series], indices: Indices) -> list[Fitted]:
    """Raises CannotFitError if any of them cannot be fitted."""
    blocks: dict[tuple[str, int, int], dict[int, Series]] = defaultdict(dict)
    for position, member in enumerate(members):
        series, most = member.trimmed(), YEARS * member.step.cycle
        if len(series.values) > most:
            series = series.with_values(series.end - most, series.values[-most:])
        blocks[kind_of(series), series.start, series.end][position] = series
    fits: dict[int, Fitted] = {}
    for (kind, *_), block in blocks.items():
        fits.update(zip(block, _fit(Records(list(block.values())), kind, indices), strict=True))
    return [fits[position] for position in range(len(members))]


def _fit(records: Records, kind: str, indices: Indices) -> list[Fitted]:
    records.check_seasons()
    climate, months = CLIMATES[kind].fit(records), records.months
    anomalies = np.where(
        records.known, CLIMATES[kind].anomalies(climate, records.values, records.span, records.rows), 0
    )
    needed = min(INDEX_MONTHS, (months[-1] - months[0]) / 2)
    names = sorted(name for name, index in indices.items() if _overlap(index, months) >= needed)
    block: Fitted = {}
    from_oceans: Floats = np.zeros((len(anomalies), records.cycle))
    if drivers := drivers_of(indices, names):
        block["response"], effect, has_atlantic = response.fit(drivers.at(months), anomalies, records, kind)
        from_oceans = records.by_place(effect**2) * (records.cycle / len(months))
        anomalies -= effect * records.known
    variances = block["variances"] = memories.fit(anomalies, records, kind)
    noise = variances[:, :1].repeat(records.cycle, axis=1)
    if kind == "amounts":
        strength = block["persistence"] = persistence.fit(anomalies, records, variances, from_oceans)
        from_memories = strength**2 * variances[:, 1:].sum(axis=1, keepdims=True)
        noise = amounts.noise(from_memories, (1 + persistence.MISSED) * from_oceans)
    block |= {"ocean_spread": np.sqrt(from_oceans), "noise": noise + climate["error"]}
    fits = []
    for row in range(len(anomalies)):
        fitted: Fitted = {"kind": kind, "climate": _row(climate, row), "indices": names} | _row(block, row)
        if drivers and not has_atlantic[row]:
            fitted["response"] = fitted["response"][:, :INDO_PACIFIC_DRIVERS].copy()
            fitted["indices"] = [name for name in names if name not in ATLANTIC]
        fits.append(fitted)
    return fits


def _row(block: Fitted, row: int) -> Fitted:
    """One series' part of each array. A single row stands for all, and a single column is a plain number."""
    rows = {name: array[row % len(array)] for name, array in block.items()}
    return {name: each.item() if each.size == 1 else each for name, each in rows.items()}


def _overlap(index: Series, months: Ints) -> int:
    return int(np.count_nonzero(~np.isnan(index.between(int(months[0]), int(months[-1]) + 1))))
