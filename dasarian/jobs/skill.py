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
from dasarian.verification.skill import RangeSkill, Skill, outruns_backtest


@part
class StatedSkill(Skill):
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
    ahead = [each for each in skill.by_lead if last + each.leads[1] >= start]
    runs = [(verdict, list(ranges)) for verdict, ranges in groupby(ahead, _verdict)]
    if len(runs) == 1 and start == last + 1:
        return Message(f"skill.always_{runs[0][0]}", margins=_margins([skill]))
    clauses = []
    for verdict, ranges in runs:
        end = periods.label(step, last + ranges[-1].leads[1])
        clauses.append(Message(f"skill.{verdict}", step=step, end=end, margins=_margins(ranges)))
    return Message("skill.sentence", clauses=clauses)


def _verdict(skill: RangeSkill) -> str:
    return skill.verdict if skill.verdict in ("better", "worse") else "no_better"


def _margins(ranges: Sequence[RangeSkill]) -> list[float]:
    """By how much the error differed from climatology's."""
    return [abs(each.value or 0) for each in ranges]
