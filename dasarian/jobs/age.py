"""How old the data behind a forecast are."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from dasarian.core import periods
from dasarian.core.messages import Message
from dasarian.core.steps import Step

# A unit of age, its hours, and the fewest of it that are counted so.
_AGES = (("year", 8766, 4), ("month", 730.5, 3), ("day", 24, 2), ("hour", 1, 0))


def is_stale(step: Step, last: int | None, now: int) -> bool:
    """More than a month behind the period `now`, or for hours more than two."""
    return last is None or now - 1 - last > step.cycle // 12


def age_in_words(step: Step, last: int | None, now: datetime) -> Message:
    """`last` is the last observed period. Its age counts from its end."""
    if last is None:
        return Message("trust.no_data")
    hours = max((now - datetime.fromisoformat(periods.label(step, last + 1))).total_seconds() / 3600, 0)
    age, unit = next((round(hours / length), noun) for noun, length, fewest in _AGES if hours >= fewest * length)
    code, shown = "trust.age" if round(hours) else "trust.fresh", Step.HOUR if step is Step.HOUR else Step.DAY
    return Message(code, step=shown, end=periods.last_day(step, last), age=age, unit=unit)


def ages_in_words(step: Step, lasts: Mapping[str, int | None], now: datetime, *, named: bool = False) -> list[Message]:
    """From each variable's last observed period. They are named only where their ages differ, unless `named`."""
    by_last = defaultdict(list)
    for variable, last in lasts.items():
        by_last[last].append(Message("trust.variable", variable=variable))
    if len(by_last) < 2 and not named:
        return [age_in_words(step, next(iter(by_last), None), now)]
    ages = ((age_in_words(step, last, now), names) for last, names in by_last.items())
    return [Message(f"{age.code}_of", variables=names, **age.values) for age, names in ages]
