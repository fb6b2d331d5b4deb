"""How far a forecast can be trusted, in plain words: the age of its data, its skill and where it came from."""

from collections.abc import Mapping
from datetime import date, datetime
from importlib import metadata
from itertools import groupby
from typing import Any

from dasarian import periods
from dasarian.exports.texts import Texts
from dasarian.families import BASELINE_FAMILY
from dasarian.history import History
from dasarian.steps import Step

# A unit of age, its hours, and the fewest of it that are counted so.
_AGES = (("year", 8766, 4), ("month", 730.5, 3), ("day", 24, 2), ("hour", 1, 0))


def is_stale(step: Step, last: int | None, now: int) -> bool:
    """More than a month behind, or for hours more than two."""
    return last is None or now - 1 - last > step.cycle // 12


def age_in_words(step: Step, last: int | None, now: datetime, t: Texts) -> str:
    """`last` is the last observed period. Its age counts from its end."""
    if last is None:
        return t("trust.no_data")
    hours = max((now - datetime.fromisoformat(periods.label(step, last + 1))).total_seconds() / 3600, 0)
    age = next(t.count(round(hours / length), noun) for noun, length, fewest in _AGES if hours >= fewest * length)
    end = t.period(Step.HOUR if step is Step.HOUR else Step.DAY, periods.last_day(step, last))
    return t("trust.age" if round(hours) else "trust.fresh", end=end, age=age)


def skill_in_words(
    skill: Mapping[str, Any] | None, family: str, step: Step, last: int | None, start: int, t: Texts
) -> str:
    """The backtest counts leads from the last observation, so leads that old data have used up say nothing."""
    if family == BASELINE_FAMILY:
        return t("skill.baseline")
    if last is None or start - last > step.cycle:
        return t("skill.too_old")
    if skill is None:
        return t("skill.unmeasured")
    if skill["interval"] is None:
        return t("skill.too_short")
    ahead = [part for part in skill["by_lead"] if last + part["leads"][1] >= start]
    runs = [(verdict, list(parts)[-1]["leads"][1]) for verdict, parts in groupby(ahead, _verdict)]
    if len(runs) == 1 and start == last + 1:
        return t(f"skill.always_{runs[0][0]}")
    clauses = [t(f"skill.{verdict}", end=t.period(step, periods.label(step, last + lead))) for verdict, lead in runs]
    return t("skill.sentence", clauses=t("word.then").join(clauses))


def _verdict(part: Mapping[str, Any]) -> str:
    return part["verdict"] if part["verdict"] in ("better", "worse") else "no_better"


def source_in_words(history: History, family: str, t: Texts) -> list[str]:
    if model := history.model:
        created = t.day(model.manifest["created"])
        lines = [t("source.model", name=model.name, version=model.version.number, created=created, family=family)]
    else:
        lines = [t("source.history", family=family)]
    indices = [f"{t.name('index', name)} ({t.period(Step.MONTH, end)})" for name, end in history.index_dates().items()]
    lines.append(t("source.indices", indices=t.listed(indices)) if indices else t("source.no_indices"))
    return [*lines, t("source.made", version=metadata.version("dasarian"), day=t.day(date.today().isoformat()))]
