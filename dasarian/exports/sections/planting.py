"""The planting advice, and the calendar of crops by dasarians."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from dasarian.errors import CannotFitError
from dasarian.exports.briefing import Briefing
from dasarian.exports.markup import Content, Html, section, table, tag
from dasarian.exports.plot import Plot, figure
from dasarian.exports.texts import Texts
from dasarian.steps import Step

Part = Mapping[str, Any]
# The upper ends of the calendar's colours, but for the last.
_RISKS = (0.1, 0.2, 0.5, 0.8)
_ROW_HEIGHT = 68


def planting_section(briefing: Briefing, t: Texts) -> Html:
    title = t("plan.title")
    if briefing.step is not Step.DASARIAN:
        return section(title, tag("p", t("plan.monthly")))
    plan = briefing.plan
    if isinstance(plan, CannotFitError):
        missing = [t.variable(name).lower() for name in plan.extra.get("missing", ())]
        needs = "plan.needs_rain" if "rain" in plan.extra.get("missing", ()) else "plan.needs"
        return section(title, tag("p.notice", t(needs, missing=t.listed(missing)) if missing else plan.problem))
    conditions = plan["conditions"]
    supply = conditions["water_supply"]
    terms = [
        t("plan.irrigated_terms" if supply else "plan.rain_fed_terms", supply=t.number(supply, 0)),
        t("plan.terms", risk=t.percent(conditions["risk"]), share=t.percent(conditions["failure_below"] / 100)),
        t("plan.paddy_terms") if any(crop["definition"]["flooded"] for crop in plan["crops"]) else "",
    ]
    header = [t(f"plan.{name}") for name in ("crop", "window", "best", "harvest", "failure", "irrigation")]
    advice = table(header, (_advice_row(crop, t) for crop in plan["crops"]), title, numbers_from=4)
    calendar = _calendar(plan, briefing.history.start, t)
    return section(
        title,
        _sequence(plan["sequence"], t),
        tag("p.caption", t("plan.alone")),
        advice,
        calendar,
        tag("p.note", " ".join(terms)),
    )


def _crop(chosen: Part, t: Texts) -> str:
    name = t.name("crop", chosen["crop"])
    return t("plan.with_irrigation", crop=name) if chosen["irrigated"] else name


def _sequence(sequence: Part, t: Texts) -> Html:
    if not sequence["crops"]:
        return tag("p", tag("strong", t("plan.no_sequence")))
    steps = [t("plan.step", crop=_crop(each, t), date=t.dasarian(each["date"])) for each in sequence["crops"]]
    advice = t("plan.sequence", steps=t("word.then").join(steps))
    return tag("p", tag("strong", advice), " ", t("plan.sequence_risk", chance=t.chance(sequence["failure"])))


def _advice_row(crop: Part, t: Texts) -> list[Content]:
    chosen, window = crop["best"] or crop["least_risky"], crop["window"]
    date = t.dasarian(chosen["date"])
    return [
        _crop(chosen, t),
        " – ".join(dict.fromkeys(map(t.dasarian, window.values()))) if window else tag("strong", t("plan.no_date")),
        date if window else t("plan.least_risky", date=date),
        t.dasarian(chosen["harvest"]),
        t.chance(chosen["failure"]),
        t.number(chosen["irrigation"], 0),
    ]


def _calendar(plan: Part, start: int, t: Texts) -> Html:
    """For each crop, a strip of risk by starting date over bars of the irrigation that it would need."""
    crops = plan["crops"]
    dates = [t.dasarian(planting["date"]) for planting in crops[0]["plantings"]]
    plot = Plot((start, start + len(dates)), (0, len(crops)))
    header, columns = [t("plan.start")], []
    most = max(planting["irrigation"]["mean"] for crop in crops for planting in crop["plantings"]) or 1
    for position, crop in enumerate(crops):
        floor, name = len(crops) - 1 - position + 0.04, t.name("crop", crop["name"])
        needs = [planting["irrigation"]["mean"] for planting in crop["plantings"]]
        risks = [
            min(each["failure"], 1 if each["shortfall"] is None else each["shortfall"]) for each in crop["plantings"]
        ]
        plot.text("start.name", start, floor + 0.78, name)
        low, high = (t.number(need, 0) for need in (min(needs), max(needs)))
        plot.text("end", start + len(dates), floor + 0.78, t("plan.need_range", low=low, high=high))
        for x, (date, planting, risk, need) in enumerate(
            zip(dates, crop["plantings"], risks, needs, strict=True), start
        ):
            tip = f"{name}, {date}\n{t('plan.failure')}: {t.chance(risk)}\n{t('plan.irrigation')}: {t.number(need, 0)}"
            plot.box(f"risk-{bisect_left(_RISKS, risk)}", (x + 0.04, x + 0.96), (floor + 0.38, floor + 0.66), tip)
            plot.box("need", (x + 0.2, x + 0.8), (floor + 0.35 - 0.33 * need / most, floor + 0.35), tip)
            if planting["safe"]:
                best = crop["best"] and crop["best"]["date"] == planting["date"]
                plot.text("middle.inside", x + 0.5, floor + 0.52, "★" if best else "•")
        header += [f"{name}: {t('plan.failure')}", f"{name}: {t('plan.irrigation')}"]
        columns += [list(map(t.chance, risks)), [t.number(need, 0) for need in needs]]
    plot.time_axis(Step.DASARIAN, t)
    bounds = zip((0, *_RISKS), (*_RISKS, 1), strict=True)
    legend = {f"risk-{rank}": f"{100 * low:.0f}–{t.percent(high)}" for rank, (low, high) in enumerate(bounds)}
    legend |= {"need": t("plan.need"), "none": t("plan.marks")}
    title = t("plan.calendar")
    drawing = plot.drawing("calendar", title, _ROW_HEIGHT * len(crops))
    return figure(title, drawing, legend, header, zip(dates, *columns, strict=True), t)
