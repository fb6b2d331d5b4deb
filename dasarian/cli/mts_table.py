"""The result of `dasarian mts` as tables for people."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Annotated, Any

from typer import Option

from dasarian.cli.printing import figure, formatted, line, percent, print_table, printable, worded
from dasarian.cli.speech import wording
from dasarian.core.messages import Message
from dasarian.core.variables import VARIABLES
from dasarian.mts.design import MONTHS
from dasarian.mts.findings import Factor, Finding, Findings, Group, RowScores, SiteAgreement

MOST_SCORES = 20


def print_analysis(
    result: Findings, *, details: Annotated[bool, Option("--details", help="Print every table of each group.")] = False
) -> None:
    source = _words("stored", version=result.version, model=result.model) if result.model else ""
    first, last = (moment[:10] for moment in result.span.values())
    _say(f"{result.site}, {line('span', first=first, last=last)}{source}{line('synthetic') * result.synthetic}")
    _print_headline(result)
    _print_verdicts(result)
    if analysed := [group for group in result.groups if group.paper]:
        _print_contributions(result.parameters, analysed)
    for other in result.agreement:
        _print_agreement(other)
    if details:
        for group in result.groups:
            _print_details(group)
    else:
        _say(_words("more"), gap=True)
    if result.scores:
        _print_scores(result.scores)


def _say(text: str, *, gap: bool = False) -> None:
    print("\n" * gap + textwrap.fill(printable(text), 110, subsequent_indent="  "))


def _words(name: str, /, **values: Any) -> str:
    return worded(f"analysis.{name}", **values)


def _title(name: str) -> str:
    return wording().name("analysis", name)


def _named(group: str) -> str:
    return wording().name("group", group)


def _short(group: Group) -> str:
    return wording().month(MONTHS.index(group.name) + 1) if group.name in MONTHS else _named(group.name)


def _p(value: float | None) -> str:
    return f"<{figure(0.001, 3)}" if value is not None and value < 0.001 else figure(value, 3)


def _print_headline(result: Findings) -> None:
    pooled, minutes = result.pooled, result.lead_minutes
    ahead = _words("hours_before", count=minutes / 60) if minutes >= 60 else _words("minutes_before", count=minutes)
    when = ahead if minutes else _words("at_once")
    if not pooled.testable:
        _say(_words("no_verdict", reason=pooled.reason), gap=True)
    elif not pooled.significant:
        _say(_words("nothing_differs", when=when), gap=True)
    else:
        _say(_words("differs", when=when), gap=True)
        found = [each for each in pooled.parameters if each.status == "significant"]
        found.sort(key=lambda each: -abs(each.effect_size or 0))
        for direction in ("higher", "lower"):
            if names := [each.name for each in found if each.direction == direction]:
                _say(f"  {worded(f'finding.{direction}')}: {', '.join(names)}")


def _effect(finding: Finding) -> str:
    if finding.effect_size is None:
        return "-  "
    return f"{formatted(finding.effect_size, '+z.1f')} {'*' if finding.status == 'significant' else ' '}"


def _print_verdicts(result: Findings) -> None:
    groups, pooled = result.groups, result.pooled
    shown = [group for group in groups if group.testable]
    if pooled.testable:
        _say(_words("effects", level=result.level), gap=True)
        columns = [*shown, pooled]
        rows = [
            [own.name, *(_effect(each.parameters[at]) for each in columns), *_pooled_figures(own)]
            for at, own in enumerate(pooled.parameters)
            if own.status != "defines the label"
        ]
        rows += [
            [
                worded(f"finding.{count}"),
                *(f"{wording().number(getattr(each, count), 0)}  " for each in columns),
                "",
                "",
            ]
            for count in ("wet_rows", "wet_days", "days")
        ]
        names = (f"{name}  " for name in (*map(_short, shown), _title("pooled")))
        print_table(["", *names, _title("in_units"), _title("adjusted_p")], rows)
    if labels := [each.name for each in pooled.parameters if each.status == "defines the label"]:
        _say(_words("labels", names=labels))
    untested: dict[tuple[str | None, str], list[str]] = defaultdict(list)
    for group in groups:
        if not group.testable:
            untested[None, printable(group.reason)].append(_named(group.name))
        for each in group.parameters if group.testable else ():
            if each.reason:
                untested[each.name, printable(each.reason)].append(_named(group.name))
    if untested:
        _say(_words("not_testable"), gap=True)
    for (name, reason), where in untested.items():
        listed = ", ".join(where)
        _say(f"  {_words('untested', name=name, groups=listed) if name else listed}: {reason}")


def _pooled_figures(finding: Finding) -> list[str]:
    if finding.difference is None:
        return ["-", "-"]
    unit = VARIABLES[finding.name].unit if finding.name in VARIABLES else ""
    size = formatted(finding.difference, "+z.1f" if abs(finding.difference) >= 0.1 else "+z.1g")
    return [f"{size} {unit:<4}", _p(finding.p_adjusted)]


def _print_contributions(names: Sequence[str], groups: Sequence[Group]) -> None:
    _say(_words("contributions"), gap=True)
    _say(_words("no_findings"))
    factors = [{each.name: each for each in group.paper.t_method.factors} for group in groups if group.paper]

    def cell(factor: Factor | None) -> str:
        return f"{formatted(factor.contribution, '+z.1f')} ({figure(factor.drop_one, 1)})" if factor else "-"

    # Six groups fill a terminal's width.
    for first in range(0, len(groups), 6):
        rows = [[name, *(cell(own.get(name)) for own in factors[first : first + 6])] for name in names]
        print_table(["", *map(_short, groups[first : first + 6])], rows)


def _print_agreement(other: SiteAgreement) -> None:
    _say(_words("agreement" if other.groups else "no_agreement", site=other.site), gap=True)
    figures = ("matching_signs", "jaccard", "verdict_jaccard")
    if rows := [[_named(group.name), *(percent(getattr(group, name)) for name in figures)] for group in other.groups]:
        print_table(["", *map(_title, figures)], rows)


def _table(
    rows: Iterable[Mapping[str, Any]], columns: Mapping[str, Callable[[Any], object]], text_columns: int = 1
) -> None:
    print()
    lines = [[shown(row[name]) for name, shown in columns.items()] for row in rows]
    print_table(list(map(_title, columns)), lines, text_columns=text_columns)


def _print_details(group: Group) -> None:
    _say(f"== {_named(group.name)} ==", gap=True)
    if group.testable:
        figures = {"difference": figure, "effect_size": figure, "p_value": _p, "p_adjusted": _p}
        _table(map(vars, group.parameters), {"name": str, "status": partial(wording().name, "finding"), **figures}, 2)
    if not (paper := group.paper):
        _say(_words("no_paper", reason=group.undefined["paper"]))
        return
    kinds = {"dry": paper.rt.dry, "wet": paper.rt.wet}
    clouds = [{"RT_distance": kind, **vars(cloud), **vars(cloud.distance)} for kind, cloud in kinds.items()]
    precise = dict.fromkeys(("mean_y1", "mean_y2", "min", "mean", "max"), lambda value: figure(value, 4))
    _table(clouds, {"RT_distance": _title, "rows": str, **precise})
    decibels = dict.fromkeys(("level_1", "level_2", "contribution", "drop_one"), figure)
    slopes = dict.fromkeys(("beta", "eta"), partial(formatted, spec=".3g"))
    _table(map(vars, paper.t_method.factors), {"name": str, **slopes, **decibels})
    print(_words("integrated", snr=paper.t_method.snr, array=paper.t_method.array))
    _say(_words("selects", names=_names(group.paper_selection)))
    gains = dict.fromkeys(("snr", "gain"), lambda value: figure(value).rjust(6))
    _table(map(vars, paper.classic.gains), {"method": _title, **gains, "parameters": _names}, 4)
    for name, reason in (paper.left_out | paper.classic.left_out).items():
        _say(_words("without", name=name, reason=reason))
    _table(map(vars, paper.errors), {"method": str, "split": _title, "rows": str, "mae": figure, "rmse": figure}, 2)
    print(printable(Message("mts.tmbe_note")))


def _names(names: Sequence[str] | None) -> str:
    return ", ".join(names or ()) or line("none")


def _print_scores(scores: RowScores) -> None:
    columns = ("time", "group", "distance", "unusual")
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*map(vars(scores).get, columns), strict=True)]
    scored = [row for row in rows if row["unusual"] is not None]
    unusual = sorted((row for row in scored if row["unusual"]), key=lambda row: -row["distance"])
    _say(_words("unusual", site=scores.site, scored=len(scored), count=len(unusual)), gap=True)
    if unusual:
        _table(unusual[:MOST_SCORES], {"time": str, "group": _named, "distance": figure}, 2)
