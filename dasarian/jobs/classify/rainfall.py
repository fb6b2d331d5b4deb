"""The classes of each month's rain: BMKG's amounts and sifat hujan, IMD's departures, and SPI."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dasarian.classes import gaps, scales, spi
from dasarian.classes.normals import Normal, Years
from dasarian.classes.year import Year
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.parts import from_columns, part
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.jobs.classify.months import Chances, Classed, chances_of, classed, middle

# Missing days leave a total standing if they could add no more than this share of it.
_HARDLY = 0.1
# A per cent of less than this, in mm, says nothing about a month.
LEAST_NORMAL = 5
# A mean whose class has a smaller chance than this stands between many dry years and a few wet ones.
_LEAST_CHANCE = 0.15
_UNLIKELY = Message("classify.unlikely_mean")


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
        months = from_columns(
            Classed, **classed(scales.BMKG_MONTH, rain.ordered, first, missing=rain.missing_days(first))
        )
        if len(months) == 12 and not np.isnan(totals[0]) and (rain.forecast or np.ptp(totals) <= _HARDLY * totals[0]):
            total = round(float(middle(np.sort(totals)[None]).mean()), 2)
    if rain.history.step is not Step.MONTH:
        dasarians = from_columns(Classed, **_dasarians(aggregate(rain.history, Step.DASARIAN), rain.forecast))
    missing = sum(month.missing_days for month in months)
    return Amounts(total=total, months=months, dasarians=dasarians, missing_days=missing)


def _dasarians(record: Series, forecast: Forecast | None) -> dict[str, Any]:
    if forecast:
        return classed(scales.BMKG_DASARIAN, forecast.values[:36], forecast.start, step=Step.DASARIAN)
    known = gaps.mended(record).trimmed()
    first = max(known.end - 36, known.start)
    missing, values = gaps.missing_days(record, first, known.end), record.between(first, known.end)[None]
    if missing.any():
        values = np.where(missing > 0, gaps.bounds(record, first, known.end), values)
    return classed(scales.BMKG_DASARIAN, np.sort(values.T), first, step=Step.DASARIAN, missing=missing)


def describe_against_normal(rain: Year, *, departure: bool) -> AgainstNormal:
    """IMD's departure from normal, or else BMKG's per cent of it."""
    first, places, normal, ordinary = rain.months.start, np.array(rain.months) % 12, rain.normal, rain.ordinary
    means, counts = normal.means[places] if ordinary is None else ordinary.mean(axis=0), normal.counts[places].tolist()
    reasons = [_no_normal(count, mean) for count, mean in zip(counts, means.tolist(), strict=True)]
    _require_some(reasons)
    scale = scales.IMD if departure else scales.SIFAT_HUJAN
    usable = np.where([reason is None for reason in reasons], means, np.nan)[:, None]

    def against(amounts: Floats) -> Floats:
        percent = 100 * amounts / usable
        return np.rint(percent - 100) + 0 if departure else percent

    centres = against(rain.values.mean(axis=0)[:, None])[:, 0] if rain.forecast else None
    columns = classed(scale, against(rain.ordered), first, reasons, missing=rain.missing_days(first), centres=centres)
    for place, (label, chances) in enumerate(zip(columns["label"], columns["probabilities"], strict=True)):
        if chances and chances.get(label, 0) < _LEAST_CHANCE:
            columns["label"][place], columns["undefined"][place] = None, _UNLIKELY
    usual: Sequence[Chances] = [None] * len(reasons)
    if ordinary is not None:
        by_class = zip(reasons, scales.class_counts(against(ordinary.T), scale.edges), strict=True)
        usual = [None if reason else chances_of(scale.labels, each) for reason, each in by_class]
    known = zip(means.tolist(), counts, strict=True)
    normals = (round(mean, 2) if count >= FEWEST_NORMAL_YEARS else None for mean, count in known)
    return AgainstNormal(years=normal.years, months=from_columns(Compared, **columns, normal=normals, usual=usual))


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
    # The index rises with the total, so only the median and the classes' edges need the dear formula.
    totals, missing = (_running(each, scale) for each in (rain.values_from(first), rain.missing_days(first)))
    totals, edges = np.sort(totals.T), calibration.totals_at(scales.SPI.edges)
    centres = np.where([not each for each in reasons], calibration.index(middle(totals).T).mean(axis=0), np.nan)
    columns = classed(scales.SPI, totals, rain.months.start, reasons, missing=missing, centres=centres, edges=edges)
    clipped = (abs(value or 0) >= spi.LIMIT for value in columns["value"])
    return Spi(scale=scale, years=normal.years, months=from_columns(Indexed, **columns, clipped=clipped))


def _running(values: NDArray[Any], count: int) -> NDArray[Any]:
    length = values.shape[-1] - count + 1
    return reduce(np.add, (values[..., first : first + length] for first in range(count)))


def _require_some(reasons: list[Message | None]) -> None:
    if all(reasons) and reasons[-1]:
        raise CannotFitError(reasons[-1])
