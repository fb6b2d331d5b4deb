"""Which parameters go with rain: the verdict, and the Mahalanobis-Taguchi figures beside it."""

from collections import defaultdict
from collections.abc import Sequence

from dasarian.core.variables import VARIABLES
from dasarian.core.wording import Wording
from dasarian.mts.findings import Factor, Finding, Findings, Group, RowValues, Verdict
from dasarian.report.markup import Content, Html, section, table, tag
from dasarian.report.plot import Plot, figure, round_ticks

_ROW_HEIGHT = 22


def group_name(group: Group, t: Wording) -> str:
    return t.name("group", group.name)


def verdict_section(result: Findings, t: Wording) -> Html:
    pooled = result.pooled
    columns: dict[str, Verdict] = {t("group.pooled"): pooled, **{group_name(each, t): each for each in result.groups}}
    rows: list[list[Content]] = [
        [t.variable(own.name), _size(own, t), *(_mark(each.parameters[at], t) for each in columns.values())]
        for at, own in enumerate(pooled.parameters)
        if own.status != "defines the label"
    ]
    rows.append([t("signals.wet_days"), "", *(t.number(group.wet_days, 0) for group in columns.values())])
    header = [t("signals.parameter"), t("signals.difference"), *columns]
    return section(
        t("signals.verdict"),
        tag("p", tag("strong", _headline(result, t)), " ", _lead(result.lead_minutes, t)),
        table(header, rows, t("signals.verdict"), numbers_from=len(header)),
        tag("p.note", t("signals.verdict_note")),
    )


def _headline(result: Findings, t: Wording) -> str:
    by_direction = defaultdict(list)
    for each in result.pooled.parameters:
        if each.status == "significant":
            by_direction[str(each.direction)].append(t.variable(each.name).lower())
    if not result.pooled.testable:
        return f"{t('signals.untestable')} {t.say(result.pooled.reason)}"
    found = [t(f"signals.with_{way}", names=t.listed(names)) for way, names in sorted(by_direction.items())]
    code = f"signals.{'found' if found else 'none'}{'_ahead' if result.lead_minutes else ''}"
    return t(code, findings=t("signals.and").join(found))


def _lead(minutes: float, t: Wording) -> str:
    if not minutes:
        return t("signals.no_lead")
    noun, length = next((each for each in (("day", 1440), ("hour", 60)) if minutes % each[1] == 0), (None, 1))
    time = t.count(int(minutes / length), noun) if noun else t("signals.minutes", count=minutes)
    return t("signals.lead", time=time)


def _size(finding: Finding, t: Wording) -> str:
    if (size := finding.difference) is None:
        return t("signals.not_tested")
    unit = t.name("unit", VARIABLES[finding.name].unit) if finding.name in VARIABLES else ""
    return f"{'+' * (size > 0)}{t.number(size, 1 if abs(size) >= 1 else 2)}\N{NO-BREAK SPACE}{unit}".strip()


def _mark(finding: Finding, t: Wording) -> Content:
    if finding.status == "significant":
        return tag(f"span.mark.{finding.direction}", t(f"signals.{finding.direction}"))
    return t("signals.no" if finding.status == "not significant" else "signals.not_tested")


def contribution_section(result: Findings, t: Wording) -> Html | None:
    by_group = {
        group_name(group, t): {each.name: each.contribution for each in group.paper.t_method.factors}
        for group in result.groups
        if group.paper
    }
    if not by_group:
        return None

    def cell(value: float | None) -> Content:
        return tag("span.mark.chosen", t.number(value, 2)) if value and value > 0 else t.number(value, 2)

    rows = ([t.variable(name), *(cell(each.get(name)) for each in by_group.values())] for name in result.parameters)
    title = t("signals.contributions")
    grid = table([t("signals.parameter"), *by_group], rows, title)
    return section(title, grid, tag("p.note", t("signals.contributions_note")))


def group_section(group: Group, t: Wording) -> Html:
    title = t("signals.detail", name=group_name(group, t))
    if group.paper is None:
        return section(title, tag("p", t("signals.no_paper")), tag("p.note", map(t.say, group.undefined.values())))
    scatter = _unit_space(group.rows, t) if group.rows else None
    return section(title, tag("div.pair", scatter, _effects(group.paper.t_method.factors, t)))


def _unit_space(rows: RowValues, t: Wording) -> Html:
    ticks, decimals = round_ticks(rows.y1)
    plot = Plot.scaled((ticks[0], ticks[-1]), rows.y2, t)
    plot.x_axis({tick: t.number(tick, decimals) for tick in ticks}, most=4)
    plot.x_axis({(ticks[0] + ticks[-1]) / 2: "Y1"}, row=2)
    for kind, wet in (("dry", False), ("wet", True)):
        plot.dots(kind, rows.y1[rows.wet == wet], rows.y2[rows.wet == wet])
    legend = {f"dots.{kind}": t(f"signals.{kind}") for kind in ("dry", "wet")}
    lines = (
        [time.replace("T", " "), t("signals.wet" if wet else "signals.dry"), *(t.number(each, 4) for each in numbers)]
        for time, wet, *numbers in zip(rows.time, rows.wet, rows.y1, rows.y2, rows.distance, strict=True)
    )
    header, title = [t("column.period"), t("variable.rain"), "Y1", "Y2", t("signals.distance")], t("signals.unit_space")
    return figure(title, plot.drawing("tall", title), legend, header, lines, t)


def _effects(factors: Sequence[Factor], t: Wording) -> Html:
    """For each parameter, the mean signal-to-noise ratio of the runs with it and of those without."""
    ticks, decimals = round_ticks([getattr(each, level) for each in factors for level in ("level_1", "level_2")])
    plot = Plot((ticks[0], ticks[-1]), (0, len(factors)))
    heights = [len(factors) - 0.5 - i for i in range(len(factors))]
    plot.y_axis({y: t.variable(each.name) for y, each in zip(heights, factors, strict=True)})
    plot.x_axis({tick: t.number(tick, decimals) for tick in ticks}, most=4)
    for y, each in zip(heights, factors, strict=True):
        plot.line("observed", (each.level_1, each.level_2), (y, y))
    for kind, level in (("dry", "level_2"), ("wet", "level_1")):
        plot.dots(f"large.{kind}", (getattr(each, level) for each in factors), heights)
    legend = {"dots.wet": t("signals.with"), "dots.dry": t("signals.without")}
    names = ("level_1", "level_2", "contribution")
    rows = ([t.variable(each.name), *(t.number(getattr(each, name), 2) for name in names)] for each in factors)
    header, title = [t("signals.parameter"), *legend.values(), t("signals.contribution")], t("signals.effects")
    return figure(title, plot.drawing("named", title, _ROW_HEIGHT * len(factors)), legend, header, rows, t)
