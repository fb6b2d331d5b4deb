"""Totals over windows of a forecast (means, for variables that average), read from its paths."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from dasarian import periods
from dasarian.aggregation import combining_rule
from dasarian.arrays import Floats
from dasarian.errors import InputError, listing
from dasarian.paths import Forecast, sorted_quantiles
from dasarian.series import Series
from dasarian.steps import Step

NORMAL_YEARS = 30
FEWEST_NORMAL_YEARS = 5
_SEASONS = ("DJF", "MAM", "JJA", "SON")

Grouping = Literal["period", "day", "month", "season", "year"]


@dataclass(frozen=True)
class NamedWindow:
    """From the period that begins on `start` through the period that holds `end`."""

    name: str
    start: str
    end: str


@dataclass(frozen=True)
class Window:
    kind: str
    name: str
    first: int
    stop: int


def windows(wanted: Sequence[Grouping | NamedWindow], step: Step, start: int, horizon: int) -> list[Window]:
    """Calendar windows count only where the forecast holds them whole. `year` is the twelve months from the start."""
    allowed = ("period", "day") if step is Step.HOUR else ("period", "month", "season", "year")
    result = []
    for position, item in enumerate(wanted):
        field = f"totals[{position}]"
        if isinstance(item, NamedWindow):
            result.append(_named(item, step, start, horizon, field))
        elif item not in allowed:
            cure = f"Use {listing(allowed)} or a window."
            raise InputError(f"A forecast by {step} has no totals by {item}.", field, cure)
        elif found := [each for each in _calendar(item, step, start, horizon) if each.stop <= start + horizon]:
            result += found
        else:
            raise InputError(f"The forecast holds no whole {item}.", field, "Raise `horizon`.")
    return result


def _calendar(kind: Grouping, step: Step, start: int, horizon: int) -> Iterator[Window]:
    month = step.cycle // 12
    length = {"period": 1, "day": 24, "month": month, "season": 3 * month, "year": step.cycle}[kind]
    offset = {"season": -month, "year": start}.get(kind, 0)
    for first in range(start + (offset - start) % length, start + horizon, length):
        name = periods.label(step, first)
        if kind == "season":
            name = f"{_SEASONS[(first + month) % step.cycle // length]} {periods.label(step, first + month)[:4]}"
        yield Window(kind, name[: {"month": 7, "day": 10}.get(kind)], first, first + length)


def _named(item: NamedWindow, step: Step, start: int, horizon: int, field: str) -> Window:
    first = periods.parse_period(step, item.start, f"{field}.start")
    stop = periods.period_of(step, periods.parse_moment(item.end, f"{field}.end")) + 1
    if stop <= max(first, start):
        cure = f"End it on {periods.label(step, max(first, start))} or later."
        raise InputError("The window ends before it, or the forecast, starts.", f"{field}.end", cure)
    if stop > start + horizon:
        raise InputError("The window ends after the forecast.", f"{field}.end", f"Set `horizon` to {stop - start}.")
    if first < start - step.cycle:
        cure = f"Start it on {periods.label(step, start - step.cycle)} or later."
        raise InputError("The window starts too long before the forecast.", f"{field}.start", cure)
    return Window("window", item.name, first, stop)


def _sums(forecast: Forecast) -> bool:
    return combining_rule(forecast.variable, forecast.step) == "sum"


def _weights(forecast: Forecast, window: Window) -> Floats:
    if _sums(forecast):
        return np.ones(window.stop - window.first)
    days = periods.days_in(forecast.step, np.arange(window.first, window.stop))
    return days / days.sum()


def path_totals(history: Series, forecast: Forecast, window: Window) -> Floats:
    """The window's value on each path. Its periods before the start are observed, and a gap there gives NaN."""
    weights, observed = _weights(forecast, window), max(forecast.start - window.first, 0)
    ahead = forecast.paths[:, window.first + observed - forecast.start : window.stop - forecast.start]
    return history.between(window.first, window.first + observed) @ weights[:observed] + ahead @ weights[observed:]


def past_totals(history: Series, forecast: Forecast, window: Window) -> tuple[Floats, list[int]]:
    """The window's value in the last 30 years (days, for hours) that have it whole, and where each began."""
    cycle, length = history.step.cycle, window.stop - window.first
    firsts = np.arange(history.start + (window.first - history.start) % cycle, history.end - length + 1, cycle)
    totals = history.values[(firsts - history.start)[:, None] + np.arange(length)] @ _weights(forecast, window)
    whole = np.flatnonzero(~np.isnan(totals))[-NORMAL_YEARS:]
    return totals[whole], firsts[whole].tolist()


def describe_total(
    history: Series, forecast: Forecast, window: Window, levels: Sequence[float], thresholds: Sequence[float]
) -> dict[str, Any]:
    totals, step = np.sort(path_totals(history, forecast, window)), forecast.step
    described: dict[str, Any] = {
        "kind": window.kind,
        "name": window.name,
        "start": periods.label(step, window.first),
        "end": periods.last_day(step, window.stop - 1),
        "statistic": "total" if _sums(forecast) else "mean",
    }
    if np.isnan(totals[0]):
        reason = "The part of the window before the start has a gap."
        return described | dict.fromkeys(_FIGURES) | {"undefined": dict.fromkeys(_FIGURES, reason)}
    return described | {
        "mean": round(float(totals.mean()), 2),
        "quantiles": dict(zip(map(str, levels), sorted_quantiles(totals, levels).round(2).tolist(), strict=True)),
        "exceedance": [{"amount": amount, "probability": float((totals > amount).mean())} for amount in thresholds],
        **_against_normal(totals, *past_totals(history, forecast, window), step),
    }


_FIGURES = ("mean", "quantiles", "exceedance", "normal", "terciles")


def _against_normal(totals: Floats, past: Floats, firsts: Sequence[int], step: Step) -> Mapping[str, Any]:
    if len(past) < FEWEST_NORMAL_YEARS:
        reason = f"A normal needs this window whole {FEWEST_NORMAL_YEARS} times, and the record has it {len(past)}."
        return {"normal": None, "terciles": None, "undefined": {"normal": reason, "terciles": reason}}
    lower, upper = sorted_quantiles(np.sort(past), (1 / 3, 2 / 3)).tolist()
    normal = {
        "mean": round(float(past.mean()), 2),
        "lower_tercile": round(lower, 2),
        "upper_tercile": round(upper, 2),
        "count": len(past),
        "first": periods.label(step, firsts[0]),
        "last": periods.label(step, firsts[-1]),
    }
    if lower == upper or lower == past.min():
        reason = f"The terciles collapse: a third or more of the normal's values are {lower:g}."
        return {"normal": normal, "terciles": None, "undefined": {"terciles": reason}}
    below, above = float((totals < lower).mean()), float((totals > upper).mean())
    terciles = {"below": below, "normal": round(1 - below - above, 3), "above": above}
    return {"normal": normal, "terciles": terciles, "undefined": {}}
