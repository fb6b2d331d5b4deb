"""A window's total on the paths, set against its normal."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.messages import Message
from dasarian.core.parts import Reasons, part
from dasarian.core.paths import sorted_quantiles
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS, Grouping, Window, is_summed, past_totals, path_totals
from dasarian.jobs.forecaster import Ensemble

TERCILES = ("below", "normal", "above")


@part
class Normal:
    mean: float
    lower_tercile: float
    upper_tercile: float
    count: int
    first: str
    last: str


@part
class Exceedance:
    amount: float
    probability: float


@part
class Terciles:
    below: float
    normal: float
    above: float


@part
class Total:
    kind: Grouping | Literal["window"]
    name: str
    start: str
    end: str
    statistic: Literal["total", "mean"]
    mean: float | None
    quantiles: dict[str, float] | None
    exceedance: Sequence[Exceedance] | None
    normal: Normal | None
    terciles: Terciles | None
    undefined: Reasons
    """Why a figure is null."""

    @property
    def tercile_chances(self) -> Sequence[float | None]:
        return tuple(vars(self.terciles).values()) if self.terciles else (None,) * len(TERCILES)


def total_of(ensemble: Ensemble, window: Window, levels: Sequence[float], thresholds: Sequence[float]) -> Total:
    history, forecast = ensemble.history, ensemble.forecast
    totals, step = np.sort(path_totals(history, forecast, window)), forecast.step
    mean = quantiles = exceedance = normal = terciles = None
    if np.isnan(totals[0]):
        undefined = dict.fromkeys(("mean", "quantiles", "exceedance", "normal", "terciles"), Message("totals.gap"))
    else:
        mean = round(float(totals.mean()), 2)
        quantiles = dict(zip(map(str, levels), sorted_quantiles(totals, levels).round(2).tolist(), strict=True))
        exceedance = tuple(Exceedance(amount=each, probability=float((totals > each).mean())) for each in thresholds)
        normal, terciles, undefined = _against_normal(totals, *past_totals(history, forecast, window), step)
    return Total(
        kind=window.kind,
        name=window.name,
        start=periods.label(step, window.first),
        end=periods.last_day(step, window.stop - 1),
        statistic="total" if is_summed(forecast) else "mean",
        mean=mean,
        quantiles=quantiles,
        exceedance=exceedance,
        normal=normal,
        terciles=terciles,
        undefined=undefined,
    )


def _against_normal(
    totals: Floats, past: Floats, firsts: Sequence[int], step: Step
) -> tuple[Normal | None, Terciles | None, Reasons]:
    if len(past) < FEWEST_NORMAL_YEARS:
        reason = Message("totals.few_years", fewest=FEWEST_NORMAL_YEARS, count=len(past))
        return None, None, {"normal": reason, "terciles": reason}
    lower, upper = sorted_quantiles(np.sort(past), (1 / 3, 2 / 3)).tolist()
    normal = Normal(
        mean=round(float(past.mean()), 2),
        lower_tercile=round(lower, 2),
        upper_tercile=round(upper, 2),
        count=len(past),
        first=periods.label(step, firsts[0]),
        last=periods.label(step, firsts[-1]),
    )
    if lower == upper or lower == past.min():
        return normal, None, {"terciles": Message("totals.collapsed", value=lower)}
    below, above = float((totals < lower).mean()), float((totals > upper).mean())
    return normal, Terciles(below=below, normal=round(1 - below - above, 3), above=above), {}
