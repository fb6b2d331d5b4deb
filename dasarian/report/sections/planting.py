"""The planting advice, and the calendar of crops by dasarians."""

from bisect import bisect_left

from dasarian.core import periods
from dasarian.core.errors import CannotFitError
from dasarian.core.steps import Step
from dasarian.core.variables import EXTREMES
from dasarian.core.wording import Wording
from dasarian.crops.conditions import Conditions
from dasarian.jobs.plan.advice import HOPELESS, is_poor, stated_failure
from dasarian.jobs.plan.parts import Chosen, CropPlan, DateSpan, Planting, SitePlan
from dasarian.report.markup import Content, Html, section, table, tag
from dasarian.report.plot import Plot, figure
from dasarian.report.sections.notices import older_data
from dasarian.report.site import SiteReport

# The upper ends of the calendar's colours, but for the last.
_RISKS = (0.1, 0.2, 0.5, 0.8)
# In pixels. The rows of many crops share one height, so that the bulletin keeps to two pages.
_ROW_HEIGHT, _MOST_HEIGHT = 50, 290


def planting_section(report: SiteReport, t: Wording) -> Html:
    title = t("plan.title")
    plan = report.plan
    if isinstance(plan, CannotFitError):
        return section(title, _refusal(plan, t))
    conditions, risk = report.request, report.request.risk
    header = [t(f"plan.{name}") for name in ("crop", "window", "best", "harvest", "failure", "irrigation")]
    advice = table(header, (_advice_row(crop, risk, t) for crop in plan.crops), title, numbers_from=4, cards=True)
    sequence = tag(
        "p", tag("strong", t.say(plan.sequence.advice.text)), [f" {t.say(n.text)}" for n in plan.sequence.notes]
    )
    standing = [tag("p", t.say(crop.standing.advice.text)) for crop in plan.crops if crop.standing]
    standing += [tag("p.note", t("plan.free_field"))] * bool(standing)
    terms = _terms(plan, conditions, t) + f" {t('plan.monthly')}" * (report.step is Step.MONTH)
    alone = [tag("p.caption", t("plan.alone")), advice, _calendar(plan, risk, t)]
    return section(title, older_data(report, _used(plan, report), t), standing, sequence, alone, tag("p.note", terms))


def _used(plan: SitePlan, report: SiteReport) -> set[str]:
    """The variables that the plan reads. The mean temperature is one only for want of both extremes."""
    warmth = EXTREMES if report.series.keys() >= set(EXTREMES) else ("temperature", "temperature_max")
    return {"rain", *warmth, *plan.et0.inputs}


def _refusal(refusal: CannotFitError, t: Wording) -> Html:
    """`data-cure` names the field that would bring a plan, so that the page can lead to it."""
    missing = list(refusal.extra.get("missing", ()))
    if not missing or "rain" in missing:
        return tag("p.notice", t("plan.needs_rain") if missing else t.say(refusal.message))
    words = t("plan.needs", missing=t.listed([t.variable(name).lower() for name in missing]))
    return tag("p.notice", words, data_cure="latitude" if missing == ["latitude"] else "et0")


def _unsuited(planting: Planting, risk: float) -> bool:
    """The season alone makes this start unsafe, so water would not help."""
    return planting.unsuitable > risk


def _terms(plan: SitePlan, conditions: Conditions, t: Wording) -> str:
    supply, et0 = conditions.water_supply, t.number(plan.et0.total, 0)
    sentences = [
        t("plan.irrigated_terms" if supply else "plan.rain_fed_terms", supply=t.number(supply, 0)),
        t("plan.failure_terms", shares=[crop.failing_yield / 100 for crop in plan.crops]),
        t("plan.terms", risk=t.percent(conditions.risk)),
        any(crop.definition.flooded and not crop.definition.dry_days for crop in plan.crops) and t("plan.paddy_terms"),
        plan.et0.method == "given" and t("plan.own_et0", total=et0),
        plan.et0.method == "estimated" and t("plan.estimated_et0", total=et0),
        *(t.say(note.text) for note in plan.notes),
        t("plan.not_judged"),
    ]
    return " ".join(sentence for sentence in sentences if sentence)


def _crop(chosen: Chosen, t: Wording) -> str:
    name = t.name("crop", chosen.crop)
    return t("plan.with_irrigation", crop=name) if chosen.irrigated else name


def _failure(chance: float, planting: Planting | None, t: Wording) -> str:
    """With the part of it that is due to cold or to heat."""
    if planting and planting.temperature_in_doubt:
        return t("plan.in_doubt", chance=t.chance(chance))
    if planting and planting.too_cold:
        return t("plan.by_cold", chance=t.chance(chance), cold=t.chance(planting.too_cold))
    if planting and planting.too_hot:
        return t("plan.by_heat", chance=t.chance(chance), heat=t.chance(planting.too_hot))
    return t.chance(chance)


def _span(span: DateSpan, t: Wording) -> str:
    return " – ".join(dict.fromkeys(map(t.dasarian, (span.first, span.last))))


def _when(crop: CropPlan, t: Wording) -> Content:
    """The window, after the dates that are safe now if it lies further on."""
    if crop.window is None:
        return tag("strong", t("plan.no_date"))
    if (now := crop.open_now) and now.first != crop.window.first:
        code = f"plan.{'only_' * (now.first == now.last)}now_{'irrigated' if now.irrigated else 'rain_fed'}"
        return t(code, last=t.dasarian(now.last), window=_span(crop.window, t))
    return _span(crop.window, t)


def _advice_row(crop: CropPlan, risk: float, t: Wording) -> list[Content]:
    chosen = crop.chosen
    if (never := all(_unsuited(each, risk) for each in crop.plantings)) or chosen.failure > HOPELESS:
        cold = all((each.too_cold or 0) > risk for each in crop.plantings)
        verdict = tag("strong", t("plan.too_cold" if cold else "plan.no_season" if never else "plan.no_date"))
        return [t.name("crop", crop.name), verdict, "–", "–", t.chance(chosen.failure), "–"]
    planting = next((each for each in crop.plantings if each.date == chosen.date), None)
    date, harvest = t.dasarian(chosen.date), t.dasarian(chosen.harvest)
    return [
        _crop(chosen, t),
        _when(crop, t),
        date if crop.window else t("plan.least_risky", date=date),
        t("plan.reduced", date=harvest, share=chosen.usual_yield / 100) if is_poor(chosen) else harvest,
        _failure(stated_failure(chosen, risk), planting, t),
        t.number(chosen.irrigation, 0),
    ]


def _mark(planting: Planting, best: Chosen | None, t: Wording) -> tuple[str, str]:
    """A safe date's sign, which is hollow if it assumes irrigation, and what a table says after its chance."""
    is_best = best is not None and best.date == planting.date
    irrigated = planting.irrigated or bool(is_best and best and best.irrigated)
    words = [t("plan.if_irrigated")] * planting.irrigated + [t("plan.reduced_mark")] * planting.reduced
    return ("★☆" if is_best else "•○")[irrigated], "".join(f", {each}" for each in words)


def _calendar(plan: SitePlan, accepted: float, t: Wording) -> Html:
    """For each crop, a strip of risk by starting date over bars of the irrigation that it would need."""
    crops = plan.crops
    dates = [t.dasarian(planting.date) for planting in crops[0].plantings]
    start = periods.parse_period(Step.DASARIAN, crops[0].plantings[0].date)
    plot = Plot((start, start + len(dates)), (0, len(crops)))
    header = [t("plan.start")]
    columns: list[tuple[str, ...]] = []
    plantings = [planting for crop in crops for planting in crop.plantings]
    most = max(planting.irrigation.mean for planting in plantings) or 1
    for position, crop in enumerate(crops):
        floor, name = len(crops) - 1 - position + 0.04, t.name("crop", crop.name)
        plot.text("start.name", start, floor + 0.78, name)
        if needs := [each.irrigation.mean for each in crop.plantings if not _unsuited(each, accepted)]:
            low, high = (t.number(need, 0) for need in (min(needs), max(needs)))
            plot.text("end", start + len(dates), floor + 0.78, t("plan.need_range", low=low, high=high))
        cells = []
        for x, (date, planting) in enumerate(zip(dates, crop.plantings, strict=True), start):
            cold, need = _unsuited(planting, accepted), planting.irrigation.mean
            risk, (mark, words) = planting.risk, _mark(planting, crop.best, t)
            failure, water = _failure(risk, planting, t) + words, t.number(None if cold else need, 0)
            cells.append((failure, water))
            tip = f"{name}, {date}\n{t('plan.failure')}: {failure}\n{t('plan.irrigation')}: {water}"
            paint = "cold" if cold else f"risk-{bisect_left(_RISKS, risk)}"
            plot.box(paint, (x + 0.04, x + 0.96), (floor + 0.38, floor + 0.66), tip)
            if not cold:
                plot.box("need", (x + 0.2, x + 0.8), (floor + 0.35 - 0.33 * need / most, floor + 0.35), tip)
            if cold or planting.safe:
                plot.text(f"middle.inside.on-{paint}", x + 0.5, floor + 0.52, "×" if cold else mark)
        header += [f"{name}: {t('plan.failure')}", f"{name}: {t('plan.irrigation')}"]
        columns += zip(*cells, strict=True)
    plot.time_axis(Step.DASARIAN, t)
    bounds = zip((0, *_RISKS), (*_RISKS, 1), strict=True)
    legend = {f"risk-{rank}": f"{100 * low:.0f}–{t.percent(high)}" for rank, (low, high) in enumerate(bounds)}
    if any(_unsuited(planting, accepted) for planting in plantings):
        legend["cold"] = f"× {t('plan.wrong_season')}"
    supplied = plantings[0].shortfall is not None
    legend |= {"need": t("plan.need"), "none": t("plan.marks_with_water" if supplied else "plan.marks")}
    title = t("plan.calendar")
    drawing = plot.drawing("calendar", title, min(_ROW_HEIGHT * len(crops), _MOST_HEIGHT))
    return figure(title, drawing, legend, header, zip(dates, *columns, strict=True), t)
