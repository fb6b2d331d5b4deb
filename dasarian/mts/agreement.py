"""How far two stations' results agree, group by group."""

from collections.abc import Iterable, Sequence

from dasarian.mts.findings import Group, GroupAgreement


def jaccard(one: Iterable[str], other: Iterable[str]) -> float | None:
    """|A ∩ B| ÷ |A ∪ B|, which two empty sets do not have."""
    first, second = set(one), set(other)
    return len(first & second) / len(first | second) if first | second else None


def matching_signs(one: Iterable[str], other: Iterable[str], among: Sequence[str]) -> float | None:
    """The share of parameters that both select or both reject. The paper calls this Jaccard."""
    differing = set(one) ^ set(other)
    return sum(name not in differing for name in among) / len(among) if among else None


def agreement(ours: Sequence[Group], theirs: Sequence[Group]) -> list[GroupAgreement]:
    """For each group that both have. Each figure counts only the parameters that both stations have a result for."""
    named = {group.name: group for group in theirs}
    return [_compare(group, named[group.name]) for group in ours if group.name in named]


def _compare(*pair: Group) -> GroupAgreement:
    analysed = [set(group.paper.rt.mean if group.paper else ()) for group in pair]
    tested = [{each.name for each in group.parameters if each.p_value is not None} for group in pair]
    shared = analysed[0] & analysed[1]
    one, other = (shared.intersection(group.paper_selection or ()) for group in pair)
    return GroupAgreement(
        name=pair[0].name,
        significant=pair[1].significant,
        paper_selection=pair[1].paper_selection,
        matching_signs=matching_signs(one, other, list(shared)),
        jaccard=jaccard(one, other),
        verdict_jaccard=jaccard(*(tested[0] & tested[1] & set(group.significant) for group in pair)),
    )
