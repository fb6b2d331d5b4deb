"""A window's total on the paths, set against its normal."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from dasarian.classes import gaps, normals
from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.messages import Message
from dasarian.core.parts import Reasons, part
from dasarian.core.paths import sorted_quantiles
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS, Grouping, Window, is_summed, past_totals, path_totals, weights
from dasarian.families import DEFAULT_FAMILY, old_hours
from dasarian.jobs.forecaster import Ensemble
from dasarian.jobs.skill import TotalSkill, of_total

TERCILES = ("below", "normal", "above")
# A period with no data leaves a total standing if it could hardly have brought more than this share of it.
_HARDLY = 0.05
# Thirds that differ by less than a gauge can tell, in mm, are no thirds.
_LEAST_EDGE = 1.0


@part
class Normal:
    mean: float
    """Of the years themselves."""
    smoothed_mean: float
    """Of their smoothed climatology, which gives the terciles too. Compare the forecast's mean with this."""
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
    """The chances of the lowest, middle and highest third. These are not the classes of sifat hujan."""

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
    skill: TotalSkill | None
    """For one or three calendar months within a year of the last observation, where it was measured."""
    missing_days: int
    """Days before the start that have no reading. Each path gives them a likely amount."""
    undefined: Reasons
    """Why a figure is null."""

    @property
    def tercile_chances(self) -> Sequence[float | None]:
        return tuple(vars(self.terciles).values()) if self.terciles else (None,) * len(TERCILES)


def total_of(
    ensemble: Ensemble,
    window: Window,
    levels: Sequence[float],
    thresholds: Sequence[float],
    family: str = DEFAULT_FAMILY,
) -> Total:
    history, forecast = ensemble.history, ensemble.forecast
    totals, step = np.sort(path_totals(history, forecast, window)), forecast.step
    missing = 0
    if np.isnan(totals[0]) and is_summed(forecast) and step is not Step.HOUR:
        totals, missing = _across_gaps(ensemble, window)
    mean = quantiles = exceedance = normal = terciles = None
    if np.isnan(totals[0]):
        undefined = dict.fromkeys(("mean", "quantiles", "exceedance", "normal", "terciles"), Message("totals.gap"))
    else:
        mean = round(float(totals.mean()), 2)
        quantiles = dict(zip(map(str, levels), sorted_quantiles(totals, levels).round(2).tolist(), strict=True))
        exceedance = tuple(Exceedance(amount=each, probability=float((totals > each).mean())) for each in thresholds)
        normal, terciles, undefined = _against_normal(totals, ensemble, window, family)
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
        skill=of_total(ensemble.skill, step, history.last_observed, window.first, window.stop),
        missing_days=missing,
        undefined=undefined,
    )


def _across_gaps(ensemble: Ensemble, window: Window) -> tuple[Floats, int]:
    """Sorted totals and the days that they lack, or NaN where a whole period is missing that may matter."""
    history, forecast, first = ensemble.history, ensemble.forecast, window.first
    totals = np.sort(normals.joined_without_gaps(history, forecast, first, window.stop).sum(axis=1))
    days = gaps.missing_days(history, first, forecast.start)
    empty = np.flatnonzero(np.isnan(history.between(first, forecast.start)) & (days == 0))
    if not gaps.bounds(history, first, forecast.start)[1][empty].sum() <= _HARDLY * totals.mean():
        return totals * np.nan, 0
    return totals, int(days.sum() + periods.days_in(history.step, first + empty).sum())


def ordinary_totals(ensemble: Ensemble, window: Window, family: str = DEFAULT_FAMILY) -> Floats | None:
    """The window's value in the 500 years of the smoothed climatology."""
    paths = normals.Normal.of(gaps.mended(ensemble.history), family=family).smoothed(window.first, window.stop)
    return None if paths is None else paths @ weights(ensemble.forecast, window)


def _against_normal(
    totals: Floats, ensemble: Ensemble, window: Window, family: str
) -> tuple[Normal | None, Terciles | None, Reasons]:
    step = ensemble.forecast.step
    if old_hours.are_old(ensemble.history):
        return None, None, dict.fromkeys(("normal", "terciles"), Message("family.old_normal"))
    past, firsts = past_totals(gaps.mended(ensemble.history), ensemble.forecast, window)
    if len(past) < FEWEST_NORMAL_YEARS:
        reason = Message("totals.few_years", fewest=FEWEST_NORMAL_YEARS, count=len(past))
        return None, None, {"normal": reason, "terciles": reason}
    # An hour's normal is the last 30 days, which have no yearly cycle to smooth.
    if (ordinary := past if step is Step.HOUR else ordinary_totals(ensemble, window, family)) is None:
        return None, None, dict.fromkeys(("normal", "terciles"), Message("totals.no_climate"))
    (lower, upper), seen = (sorted_quantiles(np.sort(each), (1 / 3, 2 / 3)).tolist() for each in (ordinary, past))
    normal = Normal(
        mean=round(float(past.mean()), 2),
        smoothed_mean=round(float(ordinary.mean()), 2),
        lower_tercile=round(lower, 2),
        upper_tercile=round(upper, 2),
        count=len(past),
        first=periods.label(step, firsts[0]),
        last=periods.label(step, firsts[-1]),
    )
    if seen[0] in (seen[1], past.min()):
        return normal, None, {"terciles": Message("totals.collapsed", value=seen[0])}
    if is_summed(ensemble.forecast) and step is not Step.HOUR and lower < _LEAST_EDGE:
        return normal, None, {"terciles": Message("totals.rainless", least=_LEAST_EDGE)}
    below, above = float((totals < lower).mean()), float((totals > upper).mean())
    return normal, Terciles(below=below, normal=round(1 - below - above, 3), above=above), {}
