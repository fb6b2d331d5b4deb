"""Totals over windows of a forecast (means, for variables that average), read from its paths."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import combining_rule
from dasarian.core.arrays import Floats
from dasarian.core.errors import InputError
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.steps import Step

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
    kind: Grouping | Literal["window"]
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
            raise InputError("totals.no_such_kind", field, step=step, kind=item, allowed=allowed)
        elif found := list(calendar_windows(item, step, start, horizon)):
            result += found
        else:
            raise InputError("totals.none_whole", field, kind=item)
    return result


def calendar_windows(kind: Grouping, step: Step, start: int, horizon: int) -> Iterator[Window]:
    month = step.cycle // 12
    length = {"period": 1, "day": 24, "month": month, "season": 3 * month, "year": step.cycle}[kind]
    offset = {"season": -month, "year": start}.get(kind, 0)
    for first in range(start + (offset - start) % length, start + horizon - length + 1, length):
        name = periods.label(step, first)
        if kind == "season":
            name = f"{_SEASONS[(first + month) % step.cycle // length]} {periods.label(step, first + month)[:4]}"
        yield Window(kind, name[: {"month": 7, "day": 10}.get(kind)], first, first + length)


def _named(item: NamedWindow, step: Step, start: int, horizon: int, field: str) -> Window:
    first = periods.parse_period(step, item.start, f"{field}.start")
    stop = periods.period_of(step, periods.parse_moment(item.end, f"{field}.end")) + 1
    if stop <= max(first, start):
        raise InputError("totals.ends_early", f"{field}.end", date=periods.label(step, max(first, start)))
    if stop > start + horizon:
        raise InputError("totals.ends_late", f"{field}.end", horizon=stop - start)
    if first < start - step.cycle:
        raise InputError("totals.starts_early", f"{field}.start", date=periods.label(step, start - step.cycle))
    return Window("window", item.name, first, stop)


def is_summed(forecast: Forecast) -> bool:
    return combining_rule(forecast.variable, forecast.step) == "sum"


def weights(forecast: Forecast, window: Window) -> Floats:
    """Of each period in the window's value."""
    if is_summed(forecast):
        return np.ones(window.stop - window.first)
    days = periods.days_from(forecast.step, window.first, window.stop - window.first)
    return days / days.sum()


def path_totals(history: Series, forecast: Forecast, window: Window) -> Floats:
    """The window's value on each path. Its periods before the start are observed, and a gap there gives NaN."""
    shares, observed = weights(forecast, window), max(forecast.start - window.first, 0)
    ahead = forecast.paths[:, window.first + observed - forecast.start : window.stop - forecast.start]
    return history.between(window.first, window.first + observed) @ shares[:observed] + ahead @ shares[observed:]


def past_totals(history: Series, forecast: Forecast, window: Window) -> tuple[Floats, list[int]]:
    """The window's value in the last 30 years (days, for hours) that have it whole, and where each began."""
    cycle, length = history.step.cycle, window.stop - window.first
    firsts = np.arange(history.start + (window.first - history.start) % cycle, history.end - length + 1, cycle)
    totals = history.values[(firsts - history.start)[:, None] + np.arange(length)] @ weights(forecast, window)
    whole = np.flatnonzero(~np.isnan(totals))[-NORMAL_YEARS:]
    return totals[whole], firsts[whole].tolist()
