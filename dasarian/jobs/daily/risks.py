"""The chances of dry spells, and of days above an amount, within windows of days."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags
from dasarian.core.errors import InputError
from dasarian.core.parts import part
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS, Grouping, Window, calendar_windows
from dasarian.daily.site import Days, Source
from dasarian.daily.spells import longest_dry_spell
from dasarian.jobs.daily.days import MOST_DAYS_BEFORE, day_named, first_day, made_up, whole_years
from dasarian.jobs.daily.request import DayFields, DayWindow
from dasarian.jobs.history import History


@part
class DrySpell:
    days: int
    probability: float
    """Of at least so many dry days in a row, all within the window."""
    normal: float | None
    """The share of past years that had one. It takes five whole years of days."""


@part
class DaysOver:
    amount: float
    probability: float
    """Of at least one day above the amount."""
    mean_days: float
    normal: float | None
    """The share of past years that had one."""


@part
class DayRisks:
    kind: Grouping | Literal["window"]
    name: str
    start: str
    end: str
    source: Source
    unobserved_days: int
    """Days before the forecast that were not observed, and are drawn like the forecast's."""
    dry_spells: Sequence[DrySpell]
    days_over: Sequence[DaysOver]


def day_windows(wanted: Sequence[Grouping | DayWindow], history: History, horizon: int) -> list[Window]:
    """In days. Calendar windows count only where the forecast holds them whole."""
    step, start, result = history.step, first_day(history), []
    end = periods.containing(step, history.start + horizon, Step.DAY)
    for position, item in enumerate(wanted):
        field = f"windows[{position}]"
        if isinstance(item, DayWindow):
            first, stop = day_named(item.start, f"{field}.start"), day_named(item.end, f"{field}.end") + 1
            if stop <= max(first, start):
                raise InputError("totals.ends_early", f"{field}.end", date=periods.label(Step.DAY, max(first, start)))
            if stop > end:
                needed = periods.containing(Step.DAY, stop - 1, step) + 1 - history.start
                raise InputError("totals.ends_late", f"{field}.end", horizon=needed)
            if first < (earliest := start - MOST_DAYS_BEFORE):
                raise InputError("daily.too_early", f"{field}.start", date=periods.label(Step.DAY, earliest))
            result.append(Window("window", item.name, first, stop))
        elif found := list(calendar_windows(item, step, history.start, horizon)):
            for each in found:
                first, stop = (periods.containing(step, edge, Step.DAY) for edge in (each.first, each.stop))
                result.append(Window(item, each.name, first, stop))
        else:
            raise InputError("totals.none_whole", field, kind=item)
    return result


def risks_of(request: DayFields, history: History, key: Key, days: Days, windows: Sequence[Window]) -> list[DayRisks]:
    lengths = sorted(set(request.dry_spells or ())) if key.variable == "rain" else []
    amounts = sorted(set((request.day_thresholds or {}).get(key.variable, ())))
    record, result = history.days(key), []
    for window in windows if lengths or amounts else ():
        values = days.values[window.first - days.first : window.stop - days.first]
        past = whole_years(record, window.first, len(values))
        spells = []
        if lengths:
            ours, theirs = (longest_dry_spell(each, request.wet_day) for each in (values, past))
            spells = [
                DrySpell(days=length, probability=_share(ours >= length), normal=_normal(theirs >= length))
                for length in lengths
            ]
        counts = {amount: (values > amount).sum(axis=0) for amount in amounts}
        over = [
            DaysOver(
                amount=amount,
                probability=_share(count > 0),
                mean_days=round(float(count.mean()), 2),
                normal=_normal(past.max(axis=0) > amount),
            )
            for amount, count in counts.items()
        ]
        result.append(
            DayRisks(
                kind=window.kind,
                name=window.name,
                start=periods.label(Step.DAY, window.first),
                end=periods.label(Step.DAY, window.stop - 1),
                source=days.source,
                unobserved_days=made_up(history, key, window.first, window.stop),
                dry_spells=tuple(spells),
                days_over=tuple(over),
            )
        )
    return result


def _share(happened: Flags) -> float:
    return round(int(np.count_nonzero(happened)) / len(happened), 3)


def _normal(years: Flags) -> float | None:
    return _share(years) if len(years) >= FEWEST_NORMAL_YEARS else None
