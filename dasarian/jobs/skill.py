"""The backtest's skill as a forecast states it: in words, and without what old data have used up."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from dasarian.core import periods
from dasarian.core.messages import Message
from dasarian.core.parts import Text, part
from dasarian.core.steps import Step
from dasarian.families import BASELINE_FAMILY
from dasarian.families.hindcasts import NEAR_MONTHS
from dasarian.verification.skill import Judged, RangeSkill, Skill, outruns_backtest
from dasarian.verification.tally import total_kind


@part
class StatedSkill(Skill):
    summary: Text


@part
class TotalSkill(Judged):
    """Of past totals of this length, time of year and distance ahead."""

    summary: Text


@lru_cache(maxsize=1024)
def stated(skill: Skill, family: str, step: Step, last: int | None, start: int) -> StatedSkill:
    """`last` is the last observed period, from which the backtest counts its leads."""
    used_up = last is None or outruns_backtest(step, last, start)
    said = StatedSkill(**vars(skill), summary=in_words(skill, family, step, last, start))
    return replace(said, verdict="no better") if used_up and skill.verdict == "better" else said


def in_words(skill: Skill | None, family: str, step: Step, last: int | None, start: int) -> Message:
    if family == BASELINE_FAMILY:
        return Message("skill.baseline")
    if last is None or outruns_backtest(step, last, start):
        return Message("skill.too_old")
    if skill is None:
        return Message("skill.unmeasured")
    if skill.value is None:
        return Message("skill.undefined")
    if skill.interval is None:
        return Message("skill.too_short")
    said = _by_lead(skill, step, last, start)
    ahead = any(each.verdict == "better" for each in (skill, *skill.by_lead))
    return Message("skill.unsplit", said=said) if skill.foresight is None and ahead else said


def _by_lead(skill: Skill, step: Step, last: int, start: int) -> Message:
    ahead = [each for each in skill.by_lead if last + each.leads[1] >= start]
    runs = [(verdict, list(ranges)) for verdict, ranges in groupby(ahead, _verdict)]
    if len(runs) == 1 and start == last + 1:
        overall = runs[0][0] == "no_better" and skill.verdict == "better"
        return Message("skill.overall" if overall else f"skill.always_{runs[0][0]}", margins=_margins([skill]))
    clauses = []
    for verdict, ranges in runs:
        end = periods.label(step, last + ranges[-1].leads[1])
        clauses.append(Message(f"skill.{verdict}", step=step, end=end, margins=_margins(ranges)))
    return Message("skill.sentence", clauses=clauses)


def of_total(skill: Skill | None, step: Step, last: int | None, first: int, stop: int) -> TotalSkill | None:
    """For a total of one or three calendar months that lies wholly after the last observation, and within a year."""
    if skill is None or last is None or step is Step.HOUR:
        return None
    per_month = step.cycle // 12
    months, ahead = (stop - first) / per_month, (first - last - 1) // per_month
    if first % per_month or months not in (1, 3) or not 0 <= ahead <= 12 - months:
        return None
    if (judged := skill.of_total(total_kind(int(months), ahead, first // per_month))) is None:
        return None
    middle = first // per_month + int(months) // 2
    since, until = (Message(f"skill.month_{(middle + side) % 12 + 1}") for side in (-1, 1))
    when = Message("skill.near" if ahead < NEAR_MONTHS else "skill.far")
    subject = Message(f"skill.totals_{months:g}", since=since, until=until, when=when)
    summary = Message(f"skill.total_{judged.verdict.replace(' ', '_')}", subject=subject, margins=_margins([judged]))
    return TotalSkill(**vars(judged), summary=summary)


def of_months(months: Sequence[tuple[str, TotalSkill | None]]) -> Message | None:
    """One sentence on monthly totals, each given with its first day."""
    known = [(start, skill) for start, skill in months if skill and skill.verdict != "undefined"]
    if better := [(start, skill) for start, skill in known if skill.verdict == "better"]:
        names = [Message(f"skill.month_{int(start[5:7])}") for start, _ in better]
        # Of a year's twelve tests, one often passes by luck.
        if len(better) == 1 < len(known):
            return Message("skill.months_one", months=names)
        code = "skill.months_all" if len(better) == len(known) else "skill.months_some"
        return Message(code, months=names, margins=_margins([skill for _, skill in better]))
    return Message("skill.months_none") if any(skill.verdict != "too short to tell" for _, skill in known) else None


def _verdict(skill: RangeSkill) -> str:
    return skill.verdict if skill.verdict in ("better", "worse") else "no_better"


def _margins(ranges: Sequence[Judged]) -> list[float]:
    """By how much the error differed from the normal's."""
    return [abs((each.value if each.foresight is None else each.foresight) or 0) for each in ranges]
