"""The result of `dasarian mts` as tables for people."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any

from typer import Option

from dasarian.cli.printing import figure, percent, print_table, printable
from dasarian.core.messages import Message
from dasarian.core.variables import VARIABLES
from dasarian.mts.design import MONTHS
from dasarian.mts.findings import Factor, Finding, Findings, Group, RowScores, SiteAgreement

MOST_SCORES = 20
_METHODS = {"all": "all parameters", "classic": "classic MTS", "t_method": "T-Method 1", "bees": "Bees (MTBA)"}


def print_analysis(
    result: Findings, *, details: Annotated[bool, Option("--details", help="Print every table of each group.")] = False
) -> None:
    source = f", from version {result.version} of {result.model}" if result.model else ""
    span = " to ".join(moment[:10] for moment in result.span.values())
    _say(f"{result.site}, {span}{source}{' (synthetic data)' * result.synthetic}")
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
        print("\n--details adds p-values, distances, drop-one, SNR gains and errors for each group.")
    if result.scores:
        _print_scores(result.scores)


def _say(text: str, *, gap: bool = False) -> None:
    print("\n" * gap + textwrap.fill(printable(text), 110, subsequent_indent="  "))


def _short(group: Group) -> str:
    return group.name[:3] if group.name in MONTHS else group.name


def _p(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else figure(value, 3)


def _print_headline(result: Findings) -> None:
    pooled, minutes = result.pooled, result.lead_minutes
    ahead = f"{minutes / 60:g} h" if minutes >= 60 else f"{minutes:g} min"
    when = f"{ahead} before rain" if minutes else "When it rains"
    if not pooled.testable:
        _say(f"No verdict. {printable(pooled.reason)}", gap=True)
    elif not pooled.significant:
        _say(f"{when}, no parameter differs from dry weather by more than chance.", gap=True)
    else:
        _say(f"{when}, against dry weather in the same month and at the same time of day:", gap=True)
        found = [each for each in pooled.parameters if each.status == "significant"]
        found.sort(key=lambda each: -abs(each.effect_size or 0))
        for direction in ("higher", "lower"):
            if names := [each.name for each in found if each.direction == direction]:
                _say(f"  {direction}: {', '.join(names)}")


def _effect(finding: Finding) -> str:
    if finding.effect_size is None:
        return "-  "
    return f"{finding.effect_size:+z.1f} {'*' if finding.status == 'significant' else ' '}"


def _print_verdicts(result: Findings) -> None:
    groups, pooled = result.groups, result.pooled
    shown = [group for group in groups if group.testable]
    if pooled.testable:
        _say(f"Wet minus dry, in standard deviations. * is significant at {result.level:.0%}.", gap=True)
        columns = [*shown, pooled]
        rows = [
            [own.name, *(_effect(each.parameters[at]) for each in columns), *_pooled_figures(own)]
            for at, own in enumerate(pooled.parameters)
            if own.status != "defines the label"
        ]
        rows += [
            [count.replace("_", " "), *(f"{getattr(each, count):,}  " for each in columns), "", ""]
            for count in ("wet_rows", "wet_days", "days")
        ]
        print_table(["", *(f"{_short(group)}  " for group in shown), "pooled  ", "in units", "adjusted p"], rows)
    if labels := [each.name for each in pooled.parameters if each.status == "defines the label"]:
        _say(f"Never findings, since they define which rows are wet: {', '.join(labels)}.")
    untested: dict[str, list[str]] = defaultdict(list)
    for group in groups:
        if not group.testable:
            untested[f"{{}}: {printable(group.reason)}"].append(group.name)
        for each in group.parameters if group.testable else ():
            if each.reason:
                untested[f"{each.name} in {{}}: {printable(each.reason)}"].append(group.name)
    if untested:
        print("\nNot testable:")
    for line, names in untested.items():
        _say("  " + line.replace("{}", ", ".join(names), 1))


def _pooled_figures(finding: Finding) -> list[str]:
    if finding.difference is None:
        return ["-", "-"]
    unit = VARIABLES[finding.name].unit if finding.name in VARIABLES else ""
    size = format(finding.difference, "+z.1f" if abs(finding.difference) >= 0.1 else "+z.1g")
    return [f"{size} {unit:<4}", _p(finding.p_adjusted)]


def _print_contributions(names: Sequence[str], groups: Sequence[Group]) -> None:
    _say(
        "The paper's degree of contribution in dB, with drop-one in brackets. The paper selects those above 0.",
        gap=True,
    )
    _say("These are not findings: its rule also selects pure noise, which drop-one shows as near 0.")
    factors = [{each.name: each for each in group.paper.t_method.factors} for group in groups if group.paper]

    def cell(factor: Factor | None) -> str:
        return f"{factor.contribution:+z.1f} ({figure(factor.drop_one, 1)})" if factor else "-"

    # Six groups fill a terminal's width.
    for first in range(0, len(groups), 6):
        rows = [[name, *(cell(own.get(name)) for own in factors[first : first + 6])] for name in names]
        print_table(["", *map(_short, groups[first : first + 6])], rows)


def _print_agreement(other: SiteAgreement) -> None:
    _say(f"Agreement with {other.site}{'' if other.groups else ': it has no rows in these months.'}", gap=True)
    figures = ("matching_signs", "jaccard", "verdict_jaccard")
    if rows := [[group.name, *(percent(getattr(group, name)) for name in figures)] for group in other.groups]:
        print_table(["", "matching signs", "Jaccard of selections", "Jaccard of verdicts"], rows)


def _table(
    rows: Iterable[Mapping[str, Any]], columns: Mapping[str, Callable[[Any], object]], text_columns: int = 1
) -> None:
    print()
    lines = [[shown(row[name]) for name, shown in columns.items()] for row in rows]
    print_table([name.replace("_", " ") for name in columns], lines, text_columns=text_columns)


def _print_details(group: Group) -> None:
    _say(f"== {group.name} ==", gap=True)
    if group.testable:
        figures = {"difference": figure, "effect_size": figure, "p_value": _p, "p_adjusted": _p}
        _table(map(vars, group.parameters), {"name": str, "status": str, **figures}, 2)
    if not (paper := group.paper):
        _say(f"The paper's analysis is not possible. {printable(group.undefined['paper'])}")
        return
    kinds = {"dry": paper.rt.dry, "wet": paper.rt.wet}
    clouds = [{"RT_distance": kind, **vars(cloud), **vars(cloud.distance)} for kind, cloud in kinds.items()]
    precise = dict.fromkeys(("mean_y1", "mean_y2", "min", "mean", "max"), lambda value: figure(value, 4))
    _table(clouds, {"RT_distance": str, "rows": str, **precise})
    decibels = dict.fromkeys(("level_1", "level_2", "contribution", "drop_one"), figure)
    slopes = dict.fromkeys(("beta", "eta"), "{:.3g}".format)
    _table(map(vars, paper.t_method.factors), {"name": str, **slopes, **decibels})
    print(f"Integrated SNR {paper.t_method.snr:.2f} dB; array {paper.t_method.array}.")
    _say(f"The paper's rule selects: {_names(group.paper_selection)}.")
    gains = dict.fromkeys(("snr", "gain"), lambda value: figure(value).rjust(6))
    _table(map(vars, paper.classic.gains), {"method": _METHODS.get, **gains, "parameters": _names}, 4)
    for name, reason in (paper.left_out | paper.classic.left_out).items():
        _say(f"Without {name}. {printable(reason)}")
    _table(map(vars, paper.errors), {"method": str, "split": str, "rows": str, "mae": figure, "rmse": figure}, 2)
    print(printable(Message("mts.tmbe_note")))


def _names(names: Sequence[str] | None) -> str:
    return ", ".join(names or ()) or "none"


def _print_scores(scores: RowScores) -> None:
    columns = ("time", "group", "distance", "unusual")
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*map(vars(scores).get, columns), strict=True)]
    scored = [row for row in rows if row["unusual"] is not None]
    unusual = sorted((row for row in scored if row["unusual"]), key=lambda row: -row["distance"])
    _say(
        f"{scores.site}: of {len(scored):,} rows scored, {len(unusual):,} lie farther out than 99 % of the stored "
        "dry rows. --format json gives every score.",
        gap=True,
    )
    if unusual:
        _table(unusual[:MOST_SCORES], {"time": str, "group": str, "distance": figure}, 2)
