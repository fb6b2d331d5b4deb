"""Which parameters go with rain: the verdict, and the Mahalanobis-Taguchi figures beside it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from dasarian.core.wording import Wording
from dasarian.report.markup import Content, Html, section, table, tag
from dasarian.report.plot import Plot, figure, round_ticks

Part = Mapping[str, Any]
_ROW_HEIGHT = 22


def group_name(group: Part, t: Wording) -> str:
    return t.name("group", group["name"])


def verdict_section(answer: Part, t: Wording) -> Html:
    pooled = answer["pooled"]
    columns = {t("signals.pooled"): pooled} | {group_name(group, t): group for group in answer["groups"]}
    findings = [{each["name"]: each for each in group["parameters"]} for group in columns.values()]
    rows = [
        [t.variable(name), *(_mark(by_name.get(name), t) for by_name in findings)]
        for name in answer["parameters"]
        if any(by_name.get(name, {}).get("status") != "defines the label" for by_name in findings)
    ]
    rows.append([t("signals.wet_days"), *(t.number(group["wet_days"], 0) for group in columns.values())])
    by_direction = defaultdict(list)
    for each in pooled["parameters"]:
        if each["status"] == "significant":
            by_direction[each["direction"]].append(t.variable(each["name"]).lower())
    found = [t(f"signals.with_{way}", names=t.listed(names)) for way, names in sorted(by_direction.items())]
    headline = t("signals.none" if pooled["testable"] else "signals.untestable")
    return section(
        t("signals.verdict"),
        tag("p", tag("strong", t("signals.found", findings=t("signals.and").join(found)) if found else headline)),
        table([t("signals.parameter"), *columns], rows, t("signals.verdict"), numbers_from=len(columns) + 1),
        tag("p.note", t("signals.verdict_note")),
    )


def _mark(finding: Part | None, t: Wording) -> Content:
    if finding and finding["status"] == "significant":
        return tag(f"span.mark.{finding['direction']}", t(f"signals.{finding['direction']}"))
    return t("signals.no" if finding and finding["status"] == "not significant" else "signals.not_tested")


def contribution_section(answer: Part, t: Wording) -> Html | None:
    by_group = {
        group_name(group, t): {each["name"]: each["contribution"] for each in group["paper"]["t_method"]["factors"]}
        for group in answer["groups"]
        if group["paper"]
    }
    if not by_group:
        return None

    def cell(value: float | None) -> Content:
        return tag("span.mark.chosen", t.number(value, 2)) if value and value > 0 else t.number(value, 2)

    rows = ([t.variable(name), *(cell(each.get(name)) for each in by_group.values())] for name in answer["parameters"])
    title = t("signals.contributions")
    grid = table([t("signals.parameter"), *by_group], rows, title)
    return section(title, grid, tag("p.note", t("signals.contributions_note")))


def group_section(group: Part, t: Wording) -> Html:
    title = t("signals.group", name=group_name(group, t))
    if group["paper"] is None:
        return section(title, tag("p", t("signals.no_paper")), tag("p.note", group["undefined"].values(), lang="en"))
    scatter = _unit_space(group["rows"], t) if group["rows"] else None
    return section(title, tag("div.pair", scatter, _effects(group["paper"]["t_method"]["factors"], t)))


def _unit_space(rows: Part, t: Wording) -> Html:
    ticks, decimals = round_ticks(rows["y1"])
    plot = Plot.scaled((ticks[0], ticks[-1]), rows["y2"], t)
    plot.x_axis({tick: t.number(tick, decimals) for tick in ticks}, most=4)
    plot.x_axis({(ticks[0] + ticks[-1]) / 2: "Y1"}, row=2)
    for kind, wet in (("dry", False), ("wet", True)):
        plot.dots(
            kind,
            *([v for v, flag in zip(rows[axis], rows["wet"], strict=True) if flag == wet] for axis in ("y1", "y2")),
        )
    legend = {f"dots.{kind}": t(f"signals.{kind}") for kind in ("dry", "wet")}
    lines = (
        [time.replace("T", " "), t("signals.wet" if wet else "signals.dry"), *(t.number(each, 4) for each in numbers)]
        for time, wet, *numbers in zip(*(rows[name] for name in ("time", "wet", "y1", "y2", "distance")), strict=True)
    )
    header, title = [t("column.period"), t("variable.rain"), "Y1", "Y2", t("signals.distance")], t("signals.unit_space")
    return figure(title, plot.drawing("tall", title), legend, header, lines, t)


def _effects(factors: Sequence[Part], t: Wording) -> Html:
    """For each parameter, the mean signal-to-noise ratio of the runs with it and of those without."""
    ticks, decimals = round_ticks([each[level] for each in factors for level in ("level_1", "level_2")])
    plot, heights = (
        Plot((ticks[0], ticks[-1]), (0, len(factors))),
        [len(factors) - 0.5 - i for i in range(len(factors))],
    )
    plot.y_axis({y: t.variable(each["name"]) for y, each in zip(heights, factors, strict=True)})
    plot.x_axis({tick: t.number(tick, decimals) for tick in ticks}, most=4)
    for y, each in zip(heights, factors, strict=True):
        plot.line("observed", (each["level_1"], each["level_2"]), (y, y))
    for kind, level in (("dry", "level_2"), ("wet", "level_1")):
        plot.dots(f"large.{kind}", (each[level] for each in factors), heights)
    legend = {"dots.wet": t("signals.with"), "dots.dry": t("signals.without")}
    names = ("level_1", "level_2", "contribution")
    rows = ([t.variable(each["name"]), *(t.number(each[name], 2) for name in names)] for each in factors)
    header, title = [t("signals.parameter"), *legend.values(), t("signals.contribution")], t("signals.effects")
    return figure(title, plot.drawing("named", title, _ROW_HEIGHT * len(factors)), legend, header, rows, t)
