"""The rain of a span that is over, against its normal."""

import numpy as np

from dasarian.classes import gaps, scales, spi
from dasarian.classes.normals import Normal, YearSpan
from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.messages import Message
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.jobs.classify.rainfall import LEAST_NORMAL
from dasarian.jobs.monitor.parts import Fallen

# Missing days leave a comparison standing if they could add no more than this share of the total or of its normal.
_HARDLY = 0.1
# A per cent of less than this, in mm, says nothing of a dasarian.
_LEAST_IN_DASARIAN = 1


def same_spans(normal: Normal, first: int, stop: int) -> tuple[list[int], Floats]:
    """The first period and the values of each span of the normal's years that is at this time of year, but this one."""
    cycle, length = normal.series.step.cycle, stop - first
    firsts = np.arange(normal.first + (first - normal.first) % cycle, normal.stop, cycle)
    firsts = firsts[firsts != first]
    values = normal.series.between(normal.first, normal.stop + length)
    return firsts.tolist(), values[(firsts - normal.first)[:, None] + np.arange(length)]


def fallen(rain: Series, first: int, stop: int, span: YearSpan | None) -> Fallen:
    step, values = rain.step, rain.between(first, stop)
    measured = most = float(values.sum())
    missing = 0
    if np.isnan(measured):
        measured, most = (float(each.sum()) for each in gaps.bounds(rain, first, stop))
        lacking = gaps.missing_days(rain, first, stop)
        empty = np.isnan(values) & (lacking == 0)
        missing = int(lacking.sum() + periods.days_in(step, first + np.flatnonzero(empty)).sum())
    normal = Normal.of(gaps.mended(rain), span, before=first)
    past = same_spans(normal, first, stop)[1]
    counts = (~np.isnan(past)).sum(axis=0)
    mean = float((np.nansum(past, axis=0) / counts).sum()) if counts.min() >= FEWEST_NORMAL_YEARS else None
    unseen = missing == periods.days_in(step, np.arange(first, stop)).sum()
    undefined, percent, label, index = {}, None, None, None
    least = _LEAST_IN_DASARIAN if step is Step.DASARIAN and stop - first < 3 else LEAST_NORMAL
    if mean is None:
        undefined["normal"] = Message("classify.few_years", fewest=FEWEST_NORMAL_YEARS, count=counts.min())
    if unseen or most - measured > _HARDLY * max(measured, mean or 0):
        reason = Message("monitor.unseen") if unseen else Message("monitor.gaps_decide", count=missing)
        undefined |= dict.fromkeys(("total", "percent", "spi")[not unseen :], reason)
        # The class stands if it is the same whether the missing days were dry or wet.
        if not unseen and mean is not None and mean >= least:
            low, high = (scales.SIFAT_HUJAN.label(100 * each / mean) for each in (measured, min(most, 2 * mean)))
            label = low if low == high else None
    else:
        index, no_index = _spi(past.sum(axis=1), measured)
        undefined |= {"spi": no_index} if no_index else {}
        if mean is not None and mean >= least:
            percent = 100 * measured / mean
            label = scales.SIFAT_HUJAN.label(percent)
        else:
            undefined["percent"] = undefined.get("normal") or Message("classify.small_normal", least=least)
    return Fallen(
        start=periods.label(step, first),
        end=periods.last_day(step, stop - 1),
        total=None if unseen else round(measured, 2),
        missing_days=missing,
        normal=None if mean is None else round(mean, 2),
        percent=None if percent is None else round(percent, 1),
        label=label,
        spi=None if index is None else round(index, 2),
        spi_label=None if index is None else scales.SPI.label(index),
        years=normal.years,
        undefined=undefined,
    )


def _spi(past: Floats, total: float) -> tuple[float | None, Message | None]:
    calibration = spi.calibrate(past[:, None])
    reason = calibration.reasons[0]
    return None if reason else float(calibration.index(np.array([total]))[0]), reason
