"""What an answer and a version say of their guidance."""

from collections.abc import Sequence

from dasarian.core.messages import Message
from dasarian.core.parts import Text, part


@part
class SourceUse:
    source: str
    variable: str
    used: bool
    issued: Sequence[str]
    sites: Sequence[str]
    weight: float | None
    """The largest weight learnt from hindcasts, from 0 to 1. Null if the source was taken at its word, or not used."""
    reason: Text | None
    """Why it was not used."""


@part
class LeadSkill:
    leads: tuple[int, int]
    cases: int
    guided: float
    """1 − pinball loss ÷ climatology's, from the days of past issues."""
    alone: float
    """The same forecasts without guidance."""


@part
class GuidedSkill:
    site: str | None
    """Null for all sites together."""
    variable: str
    by_lead: Sequence[LeadSkill]


@part
class GuidanceUse:
    summary: Text
    sources: Sequence[SourceUse] = ()
    skill: Sequence[GuidedSkill] = ()


@part
class Supposed:
    """An ocean index's value that the forecast takes for granted."""

    index: str
    month: str
    value: float


@part
class LeadWeight:
    span: Text
    """What is forecast, and how far ahead."""
    weight: float
    years: int


@part
class KeptSource:
    source: str
    variable: str
    first_issued: str
    last_issued: str
    sites: int
    weights: Sequence[LeadWeight]
    """Empty without enough hindcasts."""


@part
class KeptGuidance:
    sources: Sequence[KeptSource]
    skill: Sequence[GuidedSkill]


@part
class AddedGuidance:
    """The rows that a batch added or changed for one source and series. The dates are those of their issues."""

    source: str
    site: str
    variable: str
    first: str
    last: str
    added: int
    changed: int


NO_GUIDANCE = GuidanceUse(summary=Message("guidance.none_given"))
