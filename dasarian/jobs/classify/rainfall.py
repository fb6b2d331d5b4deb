"""The classes of each month's rain: BMKG's amounts and sifat hujan, IMD's departures, and SPI."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from dasarian.classes import gaps, scales, spi
from dasarian.classes.normals import Normal, Years
from dasarian.classes.year import Year
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.parts import part
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.jobs.classify.months import Chances, Classed, classed, shares

# Missing days leave a total standing if they could add no more than this share of it.
_HARDLY = 0.1
# A per cent of less than this, in mm, says nothing about a month.
LEAST_NORMAL = 5
# A mean whose class has a smaller chance than this stands between many dry years and a few wet ones.
_LEAST_CHANCE = 0.15


@part
class Amounts:
    total: float | None
    """Of the twelve months. For a forecast, the median."""
    months: Sequence[Classed]
    dasarians: Sequence[Classed] | None
    missing_days: int
    """Days without a reading in `total`, which counts the others."""


@part
class Compared(Classed):
    normal: float | None
    """The mean in mm. For a forecast, that of the smoothed climatology."""
    usual: Chances
    """The chance of each class in an ordinary year. Rain is skewed, so half of all months can be below normal."""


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
        first, totals = rain.months.start, rain.values.sum(axis=1)
        months = classed(scales.BMKG_MONTH, rain.values, first, missing=rain.missing_days(first))
        if len(months) == 12 and not np.isnan(totals[0]) and (rain.forecast or np.ptp(totals) <= _HARDLY * totals[0]):
            total = round(float(np.median(totals) if rain.forecast else totals[0]), 2)
    if rain.history.step is not Step.MONTH:
        dasarians = _dasarians(aggregate(rain.history, Step.DASARIAN), rain.forecast)
    missing = sum(month.missing_days for month in months)
    return Amounts(total=total, months=months, dasarians=dasarians, missing_days=missing)


def _dasarians(record: Series, forecast: Forecast | None) -> Sequence[Classed]:
    if forecast:
        return classed(scales.BMKG_DASARIAN, forecast.paths[:, :36], forecast.start, step=Step.DASARIAN)
    known = gaps.mended(record).trimmed()
    first = max(known.end - 36, known.start)
    missing, values = gaps.missing_days(record, first, known.end), record.between(first, known.end)[None]
    if missing.any():
        values = np.where(missing > 0, gaps.bounds(record, first, known.end), values)
    return classed(scales.BMKG_DASARIAN, values, first, step=Step.DASARIAN, missing=missing)


def describe_against_normal(rain: Year, *, departure: bool) -> AgainstNormal:
    """IMD's departure from normal, or else BMKG's per cent of it."""
    first, places = rain.months.start, np.array(rain.months) % 12
    normal, ordinary = Normal.of(rain.record, rain.span, before=first), rain.ordinary_from(first)
    means, counts = normal.means[places] if ordinary is None else ordinary.mean(axis=0), normal.counts[places].tolist()
    reasons = [_no_normal(count, mean) for count, mean in zip(counts, means.tolist(), strict=True)]
    _require_some(reasons)
    scale, usable = scales.IMD if departure else scales.SIFAT_HUJAN, [reason is None for reason in reasons]

    def against(amounts: Floats) -> Floats:
        percent = 100 * amounts / np.where(usable, means, np.nan)
        return np.rint(percent - 100) + 0 if departure else percent

    centres = against(rain.values.mean(axis=0)) if rain.forecast else None
    rows = classed(scale, against(rain.values), first, reasons, missing=rain.missing_days(first), centres=centres)
    usual = None if ordinary is None else scale.ranks(against(ordinary))
    months = (
        Compared(
            **vars(_unless_unlikely(row)),
            normal=round(float(means[place]), 2) if counts[place] >= FEWEST_NORMAL_YEARS else None,
            usual=shares(scale.labels, usual[:, place]) if usual is not None and usable[place] else None,
        )
        for place, row in enumerate(rows)
    )
    return AgainstNormal(years=normal.years, months=tuple(months))


def _unless_unlikely(row: Classed) -> Classed:
    if row.chance is None or row.chance >= _LEAST_CHANCE:
        return row
    return replace(row, label=None, undefined=Message("classify.unlikely_mean"))


def _no_normal(count: int, mean: float) -> Message | None:
    if count < FEWEST_NORMAL_YEARS:
        return Message("classify.few_years", fewest=FEWEST_NORMAL_YEARS, count=count)
    if mean <= 0:
        return Message("classify.zero_normal")
    return Message("classify.small_normal", least=LEAST_NORMAL) if mean < LEAST_NORMAL else None


def describe_spi(rain: Year, scale: int) -> Spi:
    """Of the rain in the `scale` months that end with each month."""
    record, first = rain.record, rain.months.start - scale + 1
    sums = record.with_values(record.start, _running(record.between(record.start - scale + 1, record.end + 1), scale))
    normal = Normal.of(sums, rain.span, before=rain.months.start)
    calibration = spi.calibrate(normal.grid[:, np.array(rain.months) % 12])
    _require_some(reasons := calibration.reasons)
    if (ordinary := rain.ordinary_from(first)) is not None:
        calibration = spi.calibrate(_running(ordinary, scale))
        reasons = [own or smoothed for own, smoothed in zip(reasons, calibration.reasons, strict=True)]
    values = np.where(
        [not each for each in reasons], calibration.index(_running(rain.values_from(first), scale)), np.nan
    )
    missing = _running(rain.missing_days(first), scale)
    rows = classed(scales.SPI, values, rain.months.start, reasons, missing=missing)
    months = tuple(Indexed(**vars(row), clipped=abs(row.value or 0) >= spi.LIMIT) for row in rows)
    return Spi(scale=scale, years=normal.years, months=months)


def _running(values: NDArray[Any], count: int) -> NDArray[Any]:
    return sliding_window_view(values, count, axis=-1).sum(axis=-1)


def _require_some(reasons: list[Message | None]) -> None:
    if all(reasons) and reasons[-1]:
        raise CannotFitError(reasons[-1])
