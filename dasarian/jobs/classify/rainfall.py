"""The classes of each month's rain: BMKG's amounts and sifat hujan, IMD's departures, and SPI."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dasarian.classes import scales, spi
from dasarian.classes.normals import Normal, Years, joined
from dasarian.classes.year import Year
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.parts import part
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.jobs.classify.months import Classed, classed


@part
class Amounts:
    total: float | None
    """Of the twelve months. For a forecast, the median."""
    months: Sequence[Classed]
    dasarians: Sequence[Classed] | None


@part
class Compared(Classed):
    normal: float | None


@part
class AgainstNormal:
    years: Years | None
    months: Sequence[Compared]


@part
class Indexed(Classed):
    clipped: bool
    """The index is at its limit of ±3.09."""


@part
class Spi:
    scale: int
    years: Years | None
    months: Sequence[Indexed]


def describe_amounts(rain: Year) -> Amounts:
    months: Sequence[Classed] = ()
    dasarians, total = None, None
    if rain.forecast or len(rain.record.values) or rain.history.step is Step.MONTH:
        months, totals = classed(scales.BMKG_MONTH, rain.values, rain.months.start), rain.values.sum(axis=1)
        total = round(float(np.median(totals)), 2) if len(months) == 12 and not np.isnan(totals[0]) else None
    if rain.history.step is not Step.MONTH:
        record = aggregate(rain.history, Step.DASARIAN).trimmed()
        first = rain.forecast.start if rain.forecast else max(record.end - 36, record.start)
        values = joined(record, rain.forecast, first, first + 36 if rain.forecast else record.end)
        dasarians = classed(scales.BMKG_DASARIAN, values, first, step=Step.DASARIAN)
    return Amounts(total=total, months=months, dasarians=dasarians)


def describe_against_normal(rain: Year, *, departure: bool) -> AgainstNormal:
    """IMD's departure from normal, or else BMKG's per cent of it."""
    normal, places = Normal.of(rain.record, rain.span, before=rain.months.start), np.array(rain.months) % 12
    means, counts = normal.means[places], normal.counts[places]
    reasons = [_no_normal(*each) for each in zip(counts.tolist(), means.tolist(), strict=True)]
    _require_some(reasons)
    percent = 100 * rain.values / np.where([reason is None for reason in reasons], means, np.nan)
    scale, values = (scales.IMD, np.rint(percent - 100) + 0) if departure else (scales.SIFAT_HUJAN, percent)
    rows = zip(classed(scale, values, rain.months.start, reasons), means.round(2).tolist(), counts, strict=True)
    months = (Compared(**vars(row), normal=mean if count >= FEWEST_NORMAL_YEARS else None) for row, mean, count in rows)
    return AgainstNormal(years=normal.years, months=tuple(months))


def _no_normal(count: int, mean: float) -> Message | None:
    if count < FEWEST_NORMAL_YEARS:
        return Message("classify.few_years", fewest=FEWEST_NORMAL_YEARS, count=count)
    return None if mean > 0 else Message("classify.zero_normal")


def describe_spi(rain: Year, scale: int) -> Spi:
    """Of the rain in the `scale` months that end with each month."""
    record = rain.record
    sums = record.with_values(record.start, _running(record.between(record.start - scale + 1, record.end + 1), scale))
    normal = Normal.of(sums, rain.span, before=rain.months.start)
    calibration = spi.calibrate(normal.grid[:, np.array(rain.months) % 12])
    _require_some(calibration.reasons)
    values = calibration.index(_running(rain.values_from(rain.months.start - scale + 1), scale))
    rows = classed(scales.SPI, values, rain.months.start, calibration.reasons)
    months = tuple(Indexed(**vars(row), clipped=abs(row.value or 0) >= spi.LIMIT) for row in rows)
    return Spi(scale=scale, years=normal.years, months=months)


def _running(values: Floats, count: int) -> Floats:
    return sliding_window_view(values, count, axis=-1).sum(axis=-1)


def _require_some(reasons: list[Message | None]) -> None:
    if all(reasons) and reasons[-1]:
        raise CannotFitError(reasons[-1])
