"""How far a forecast can be trusted, in plain words: the age of its data, its skill and where it came from."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from importlib import metadata
from itertools import groupby
from typing import Any

from dasarian import periods
from dasarian.exports.texts import Texts
from dasarian.families import BASELINE_FAMILY
from dasarian.forecasting import Prediction
from dasarian.skill import outruns_backtest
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
    if last is None or outruns_backtest(step, last, start):
        return t("skill.too_old")
    if skill is None:
        return t("skill.unmeasured")
    if skill["interval"] is None:
        return t("skill.too_short")
    ahead = [part for part in skill["by_lead"] if last + part["leads"][1] >= start]
    runs = [(verdict, list(parts)) for verdict, parts in groupby(ahead, _verdict)]
    if len(runs) == 1 and start == last + 1:
        return t(f"skill.always_{runs[0][0]}", share=_margin([skill], t))
    clauses = []
    for verdict, parts in runs:
        end = t.period(step, periods.label(step, last + parts[-1]["leads"][1]))
        clauses.append(t(f"skill.{verdict}", end=end, share=_margin(parts, t)))
    return t("skill.sentence", clauses=t("word.then").join(clauses))


def _verdict(part: Mapping[str, Any]) -> str:
    return part["verdict"] if part["verdict"] in ("better", "worse") else "no_better"


def _margin(parts: Sequence[Mapping[str, Any]], t: Texts) -> str:
    """By how much the error differed from climatology's, such as 4% or 2–9%."""
    sizes = [100 * abs(part["value"] or 0) for part in parts]
    ends = (t.number(size, 0 if size >= 1 else 1) for size in (min(sizes), max(sizes)))
    return "–".join(dict.fromkeys(ends)) + "%"


def source_in_words(prediction: Prediction, t: Texts) -> list[str]:
    """Call it once the forecasts are made, since only then are the indices that they used known."""
    family = prediction.family.name
    if model := prediction.model:
        created = t.day(model.manifest["created"])
        lines = [t("source.model", name=model.name, version=model.version.number, created=created, family=family)]
    else:
        lines = [t("source.history", family=family)]
    if used := prediction.index_dates():
        indices = [f"{t.name('index', name)} ({t.period(Step.MONTH, end)})" for name, end in used.items()]
        lines.append(t("source.indices", indices=t.listed(indices)))
    elif prediction.history.step is not Step.HOUR:
        lines.append(t("source.no_indices"))
    return [*lines, t("source.made", version=metadata.version("dasarian"), day=t.day(date.today().isoformat()))]
