"""Guidance's uses, weights and scores as the parts of a result."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from dasarian.core.arrays import Floats
from dasarian.core.guidance import day_label
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.guidance.archive import lead_ranges
from dasarian.guidance.guide import Used
from dasarian.guidance.hindcasts import FEWEST_YEARS
from dasarian.guidance.hints import Unused
from dasarian.guidance.targets import GROUPS, WEEK_EDGES
from dasarian.jobs.guidance.result import GuidedSkill, KeptGuidance, LeadSkill, SourceUse


@lru_cache(maxsize=64)
def described(uses: tuple[Used | Unused, ...]) -> tuple[Message, tuple[SourceUse, ...]]:
    """A summary, and one entry for all the sites at which a source met the same fate."""
    alike: dict[tuple[str, str, str], list[Used | Unused]] = defaultdict(list)
    for use in uses:
        alike[use.reason if isinstance(use, Unused) else "", use.stream.source, use.stream.variable].append(use)
    sources = tuple(_source_use(*name, group) for name, group in sorted(alike.items()))
    latest: dict[str, str] = {}
    for each in (each for each in sources if each.used):
        latest[each.source] = max(latest.get(each.source, ""), *each.issued)
    if latest:
        named = [Message("guidance.issue", source=source, issued=day) for source, day in latest.items()]
        return Message("guidance.used", sources=named), sources
    return Message("guidance.none_used", reasons=[each.reason for each in sources[:3]]), sources


def _source_use(reason: str, source: str, variable: str, uses: Sequence[Used | Unused]) -> SourceUse:
    days = {day for each in uses for day in (each.issued if isinstance(each, Used) else [each.issued])}
    issued, sites = tuple(map(day_label, sorted(days))), tuple(dict.fromkeys(each.stream.site for each in uses))
    weight = max((each.weight for each in uses if isinstance(each, Used) and each.weight), default=None)
    why = None
    if reason:
        cause = Message(f"guidance.{reason}", issued=issued[-1], years=FEWEST_YEARS)
        what = Message(
            "guidance.of_index" if sites == ("ocean",) else "guidance.of_sites", variable=variable, sites=sites
        )
        why = Message("guidance.unused", source=source, what=what, cause=cause)
    return SourceUse(
        source=source, variable=variable, used=not reason, issued=issued, sites=sites, weight=weight, reason=why
    )


def skill_from(step: Step, site: str | None, variable: str, losses: Floats | None) -> Iterable[GuidedSkill]:
    """Nothing, where no forecast could be scored."""
    if losses is not None and (by_lead := _by_lead(step, tuple(map(tuple, losses.tolist())))):
        yield GuidedSkill(site=site, variable=variable, by_lead=by_lead)


@lru_cache(maxsize=1024)
def _by_lead(step: Step, losses: tuple[tuple[float, ...], ...]) -> tuple[LeadSkill, ...]:
    return tuple(
        LeadSkill(leads=leads, cases=int(cases), guided=round(1 - guided / usual, 4), alone=round(1 - alone / usual, 4))
        for leads, (cases, guided, alone, usual) in zip(lead_ranges(step), losses, strict=True)
        if usual > 0
    )


def span_in_words(step: Step, group: int) -> Message:
    months, lead = divmod(group, GROUPS)
    if months:
        return Message("guidance.months_ahead", months=months, lead=lead)
    return Message("guidance.days_ahead", step=step, days=WEEK_EDGES[lead])


def kept_in_words(guidance: KeptGuidance) -> Iterable[Message]:
    """A line for each source's weights, and then the skill with and without them."""
    for source in guidance.sources:
        weights = [Message("guidance.weight", weight=each.weight) for each in source.weights]
        named = {"source": source.source, "variable": source.variable}
        if weights:
            yield Message("guidance.kept", **named, weights=weights, span=source.weights[0].span)
        else:
            yield Message("guidance.unweighed", **named)
    for skill in guidance.skill:
        for each in skill.by_lead:
            yield Message(
                "guidance.skill", variable=skill.variable, first=each.leads[0], last=each.leads[1], **vars(each)
            )
