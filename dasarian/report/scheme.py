"""A scheme's view, and its page for printing."""

from dasarian.core import periods
from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.scheme.result import SchemeResult
from dasarian.report.bulletin import document
from dasarian.report.markup import Html, joined, table, tag
from dasarian.report.plot import Plot, figure
from dasarian.report.sections.notices import library_notes, scenario_label, synthetic_label
from dasarian.report.source import source_in_words

# A large river would flatten the demand, so the supply is drawn up to this many times its peak.
_MOST_SUPPLY = 3


def scheme_page(result: SchemeResult, t: Wording) -> str:
    year = " – ".join(t.dasarian(result.dasarians[place].start) for place in (0, -1))
    header = tag("header", tag("p", f"{t('scheme.title')} · {year}"), tag("h1", result.site))
    return document(f"{t('scheme.title')}: {result.site}", tag("article.report", header, scheme_view(result, t)), t)


def scheme_view(result: SchemeResult, t: Wording) -> Html:
    header = [t("heading.start"), *(t("scheme.need", number=each + 1) for each in range(len(result.groups)))]
    header += [t(f"scheme.{name}") for name in ("demand", "supply", "k", "shortage")]
    decimals = 0 if max(row.demand for row in result.dasarians) >= 100 else 1
    rows = [
        [
            t.dasarian(row.start),
            *(t.number(flow, decimals) for flow in (*row.need, row.demand, row.supply)),
            t.number(row.k, 2),
            tag("span.mark.lower", t.chance(row.shortage)) if _short(result, row.shortage) else t.chance(row.shortage),
        ]
        for row in result.dasarians
    ]
    years, et0 = result.flow_years, t.number(result.et0.total, 0)
    terms = [
        t("scheme.terms", efficiency=result.conditions["efficiency"]),
        t("scheme.recorded_supply", first=str(years.first), last=str(years.last))
        if years
        else t("scheme.given_supply"),
        {"given": t("plan.own_et0", total=et0), "estimated": t("plan.estimated_et0", total=et0)}.get(result.et0.method),
        *(t.say(note.text) for note in result.notes),
        *source_in_words(result, t),
    ]
    return joined(
        synthetic_label(result.synthetic, t),
        scenario_label(result, t),
        tag("p", tag("strong", t.say(result.advice.text))),
        tag("p", " ".join(pattern_lines(result, t))),
        _groups(result, t),
        _chart(result, t),
        tag("div.compact", table(header, rows, t("scheme.title"))),
        tag("p.note", " ".join(filter(None, terms))),
        library_notes(result.warnings, t),
    )


def pattern_lines(result: SchemeResult, t: Wording) -> list[str]:
    lines = []
    for number, pattern in enumerate(result.patterns, 1):
        crops = [t("scheme.fallow") if name == "fallow" else t.name("grown", name) for name in pattern.crops]
        line = t("scheme.pattern_line", number=number, hectares=pattern.hectares, crops=crops)
        alone = t("scheme.pattern_alone", served=pattern.alone.stated_hectares(result.hectares))
        lines.append(line + f" {alone}" * (len(result.patterns) > 1))
    return lines


def _short(result: SchemeResult, chance: float) -> bool:
    return chance > result.request.risk


def _groups(result: SchemeResult, t: Wording) -> Html:
    def starts(group: int, pattern: int) -> str:
        crops = (each for each in result.groups[group].crops if each.pattern == pattern)
        return ", ".join(f"{t.name('grown', each.crop)} {t.dasarian(each.date)}" for each in crops)

    patterns = range(1, len(result.patterns) + 1)
    header = [t("scheme.group"), t("scheme.hectares"), *(f"{t('scheme.pattern')} {each}" for each in patterns)]
    rows = (
        [
            str(place + 1),
            t.number(group.hectares, 0 if result.hectares >= 100 else 2),
            *(starts(place, each) for each in patterns),
        ]
        for place, group in enumerate(result.groups)
    )
    return tag("div.compact", table(header, rows, t("scheme.starts"), numbers_from=len(header)))


def _chart(result: SchemeResult, t: Wording) -> Html:
    rows, start = result.dasarians, periods.parse_period(Step.DASARIAN, result.dasarians[0].start)
    most = _MOST_SUPPLY * max(row.demand for row in rows) or float("inf")
    supply = [min(row.supply, most) for row in rows]
    plot = Plot.scaled((start, start + len(rows)), [0, *supply, *(row.demand for row in rows)], t)
    for x, row in enumerate(rows, start):
        tip = f"{t.dasarian(row.start)}\n{t('scheme.k')}: {t.number(row.k, 2)}"
        plot.box("risk-3" if _short(result, row.shortage) else "risk-1", (x + 0.1, x + 0.9), (0, row.demand), tip)
    edges = [x + side for x in range(start, start + len(rows)) for side in (0, 1)]
    plot.line("mean", edges, [flow for flow in supply for _ in range(2)])
    plot.time_axis(Step.DASARIAN, t)
    legend = {"risk-1": t("scheme.within_risk"), "risk-3": t("scheme.past_risk", risk=result.request.risk)}
    legend["line.mean"] = t("scheme.supply_cut", most=most) if most in supply else t("scheme.supply")
    header = [t("heading.start"), t("scheme.demand"), t("scheme.supply")]
    numbers = ([t.dasarian(row.start), t.number(row.demand, 0), t.number(row.supply, 0)] for row in rows)
    return figure(t("scheme.chart"), plot.drawing("fan", t("scheme.chart")), legend, header, numbers, t)
