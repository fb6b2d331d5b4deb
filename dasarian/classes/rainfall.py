"""The classes of each month's rain: BMKG's amounts and sifat hujan, IMD's departures, and SPI."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dasarian.classes import scales, spi
from dasarian.classes.normals import Normal, joined
from dasarian.classes.year import Year, classed
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS


def describe_amounts(rain: Year) -> dict[str, Any]:
    months: list[dict[str, Any]] = []
    dasarians, total = None, None
    if rain.forecast or len(rain.record.values) or rain.history.step is Step.MONTH:
        months, totals = rain.rows(scales.BMKG_MONTH, rain.values), rain.values.sum(axis=1)
        total = round(float(np.median(totals)), 2) if len(months) == 12 and not np.isnan(totals[0]) else None
    if rain.history.step is not Step.MONTH:
        record = aggregate(rain.history, Step.DASARIAN).trimmed()
        first = rain.forecast.start if rain.forecast else max(record.end - 36, record.start)
        values = joined(record, rain.forecast, first, first + 36 if rain.forecast else record.end)
        dasarians = classed(scales.BMKG_DASARIAN, values, Step.DASARIAN, first)
    return {"total": total, "months": months, "dasarians": dasarians}


def describe_sifat_hujan(rain: Year) -> dict[str, Any]:
    return _against_normal(rain, departure=False)


def describe_imd(rain: Year) -> dict[str, Any]:
    return _against_normal(rain, departure=True)


def _against_normal(rain: Year, *, departure: bool) -> dict[str, Any]:
    normal, places = Normal.of(rain.record, rain.span, before=rain.months.start), np.array(rain.months) % 12
    means, counts = normal.means[places], normal.counts[places]
    reasons = [_no_normal(*each) for each in zip(counts.tolist(), means.tolist(), strict=True)]
    _require_some(reasons)
    percent = 100 * rain.values / np.where([reason is None for reason in reasons], means, np.nan)
    scale, values = (scales.IMD, np.rint(percent - 100) + 0) if departure else (scales.SIFAT_HUJAN, percent)
    rows = rain.rows(scale, values, reasons)
    for row, mean, count in zip(rows, means.round(2).tolist(), counts.tolist(), strict=True):
        row["normal"] = mean if count >= FEWEST_NORMAL_YEARS else None
    return {"years": normal.years, "months": rows}


def _no_normal(count: int, mean: float) -> str | None:
    if count < FEWEST_NORMAL_YEARS:
        return f"A normal needs {FEWEST_NORMAL_YEARS} earlier years of a month, and there are {count}."
    return None if mean > 0 else "The normal is 0 mm."


def describe_spi(rain: Year, scale: int) -> dict[str, Any]:
    """Of the rain in the `scale` months that end with each month."""
    record = rain.record
    sums = record.with_values(record.start, _running(record.between(record.start - scale + 1, record.end + 1), scale))
    normal = Normal.of(sums, rain.span, before=rain.months.start)
    calibration = spi.calibrate(normal.grid[:, np.array(rain.months) % 12])
    _require_some(calibration.reasons)
    values = calibration.index(_running(rain.values_from(rain.months.start - scale + 1), scale))
    rows = rain.rows(scales.SPI, values, calibration.reasons)
    for row in rows:
        row["clipped"] = row["value"] is not None and abs(row["value"]) >= spi.LIMIT
    return {"scale": scale, "years": normal.years, "months": rows}


def _running(values: Floats, count: int) -> Floats:
    return sliding_window_view(values, count, axis=-1).sum(axis=-1)


def _require_some(reasons: list[str | None]) -> None:
    if all(reasons):
        raise CannotFitError(str(reasons[-1]))
