"""The planting advice, and the calendar of crops by dasarians."""

from bisect import bisect_left

from dasarian.core import periods
from dasarian.core.errors import CannotFitError
from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.crops.conditions import Conditions
from dasarian.jobs.plan.parts import Chosen, CropPlan, Planting, SitePlan
from dasarian.report.markup import Content, Html, section, table, tag
from dasarian.report.plot import Plot, figure
from dasarian.report.site import SiteReport

# The upper ends of the calendar's colours, but for the last.
_RISKS = (0.1, 0.2, 0.5, 0.8)
_HOPELESS = 0.99
# In pixels. The rows of many crops share one height, so that the bulletin keeps to two pages.
_ROW_HEIGHT, _MOST_HEIGHT = 68, 380


def planting_section(report: SiteReport, t: Wording) -> Html:
    title = t("plan.title")
    plan = report.plan
    if isinstance(plan, CannotFitError):
        return section(title, _refusal(plan, t))
    conditions, risk = report.request, report.request.risk
    header = [t(f"plan.{name}") for name in ("crop", "window", "best", "harvest", "failure", "irrigation")]
    advice = table(header, (_advice_row(crop, risk, t) for crop in plan.crops), title, numbers_from=4, cards=True)
    calendar = _calendar(plan, risk, periods.containing(report.step, report.history.start, Step.DASARIAN), t)
    terms = _terms(plan, conditions, t) + f" {t('plan.monthly')}" * (report.step is Step.MONTH)
    sequence = tag("p", tag("strong", t.say(plan.sequence.advice.text)))
    return section(title, sequence, tag("p.caption", t("plan.alone")), advice, calendar, tag("p.note", terms))


def _refusal(refusal: CannotFitError, t: Wording) -> Html:
    """`data-cure` names the field that would bring a plan, so that the page can lead to it."""
    missing = list(refusal.extra.get("missing", ()))
    if not missing or "rain" in missing:
        return tag("p.notice", t("plan.needs_rain") if missing else t.say(refusal.message))
    words = t("plan.needs", missing=t.listed([t.variable(name).lower() for name in missing]))
    return tag("p.notice", words, data_cure="latitude" if missing == ["latitude"] else "et0")


def _too_cold(planting: Planting, risk: float) -> bool:
    """Cold alone makes this start unsafe, so water would not help."""
    return (planting.too_cold or 0) > risk


def _never_warm(crop: CropPlan, risk: float) -> bool:
    return all(_too_cold(planting, risk) for planting in crop.plantings)


def _terms(plan: SitePlan, conditions: Conditions, t: Wording) -> str:
    crops = plan.crops
    supply, colds = conditions.water_supply, [each.too_cold for crop in crops for each in crop.plantings]
    sentences = [
        t("plan.irrigated_terms" if supply else "plan.rain_fed_terms", supply=t.number(supply, 0)),
        t("plan.failure_terms", share=t.percent(conditions.failure_below / 100)),
        any(colds) and t("plan.cold_terms"),
        t("plan.terms", risk=t.percent(conditions.risk)),
        any(crop.definition.flooded for crop in crops) and t("plan.paddy_terms"),
        not plan.et0.inputs and t("plan.own_et0", total=t.number(plan.et0.total, 0)),
        t("plan.not_judged_cold" if None in colds else "plan.not_judged"),
    ]
    return " ".join(sentence for sentence in sentences if sentence)


def _crop(chosen: Chosen, t: Wording) -> str:
    name = t.name("crop", chosen.crop)
    return t("plan.with_irrigation", crop=name) if chosen.irrigated else name


def _failure(chance: float, planting: Planting, t: Wording) -> str:
    """With the part of it that is due to cold."""
    cold = planting.too_cold
    return t("plan.by_cold", chance=t.chance(chance), cold=t.chance(cold)) if cold else t.chance(chance)


def _advice_row(crop: CropPlan, risk: float, t: Wording) -> list[Content]:
    chosen, window = crop.chosen, crop.window
    # Where every start fails, the least risky one is an accident of rounding and must not read as advice.
    if (cold := _never_warm(crop, risk)) or chosen.failure > _HOPELESS:
        verdict = tag("strong", t("plan.too_cold" if cold else "plan.no_date"))
        return [t.name("crop", crop.name), verdict, "–", "–", t.chance(chosen.failure), "–"]
    planting = next(each for each in crop.plantings if each.date == chosen.date)
    date = t.dasarian(chosen.date)
    return [
        _crop(chosen, t),
        " – ".join(dict.fromkeys(map(t.dasarian, (window.first, window.last))))
        if window
        else tag("strong", t("plan.no_date")),
        date if window else t("plan.least_risky", date=date),
        t.dasarian(chosen.harvest),
        _failure(chosen.failure, planting, t),
        t.number(chosen.irrigation, 0),
    ]


def _calendar(plan: SitePlan, accepted: float, start: int, t: Wording) -> Html:
    """For each crop, a strip of risk by starting date over bars of the irrigation that it would need."""
    crops = plan.crops
    dates = [t.dasarian(planting.date) for planting in crops[0].plantings]
    plot = Plot((start, start + len(dates)), (0, len(crops)))
    header = [t("plan.start")]
    columns: list[tuple[str, ...]] = []
    plantings = [planting for crop in crops for planting in crop.plantings]
    most = max(planting.irrigation.mean for planting in plantings) or 1
    for position, crop in enumerate(crops):
        floor, name = len(crops) - 1 - position + 0.04, t.name("crop", crop.name)
        plot.text("start.name", start, floor + 0.78, name)
        if needs := [each.irrigation.mean for each in crop.plantings if not _too_cold(each, accepted)]:
            low, high = (t.number(need, 0) for need in (min(needs), max(needs)))
            plot.text("end", start + len(dates), floor + 0.78, t("plan.need_range", low=low, high=high))
        cells = []
        for x, (date, planting) in enumerate(zip(dates, crop.plantings, strict=True), start):
            cold, need = _too_cold(planting, accepted), planting.irrigation.mean
            risk = min(planting.failure, 1 if planting.shortfall is None else planting.shortfall)
            failure, water = _failure(risk, planting, t), t.number(None if cold else need, 0)
            cells.append((failure, water))
            tip = f"{name}, {date}\n{t('plan.failure')}: {failure}\n{t('plan.irrigation')}: {water}"
            paint = "cold" if cold else f"risk-{bisect_left(_RISKS, risk)}"
            plot.box(paint, (x + 0.04, x + 0.96), (floor + 0.38, floor + 0.66), tip)
            if not cold:
                plot.box("need", (x + 0.2, x + 0.8), (floor + 0.35 - 0.33 * need / most, floor + 0.35), tip)
            if cold or planting.safe:
                best = crop.best and crop.best.date == planting.date
                mark = t("plan.cold_mark") if cold else "★" if best else "•"
                plot.text(f"middle.inside.on-{paint}", x + 0.5, floor + 0.52, mark)
        header += [f"{name}: {t('plan.failure')}", f"{name}: {t('plan.irrigation')}"]
        columns += zip(*cells, strict=True)
    plot.time_axis(Step.DASARIAN, t)
    bounds = zip((0, *_RISKS), (*_RISKS, 1), strict=True)
    legend = {f"risk-{rank}": f"{100 * low:.0f}–{t.percent(high)}" for rank, (low, high) in enumerate(bounds)}
    if any(_too_cold(planting, accepted) for planting in plantings):
        legend["cold"] = f"{t('plan.cold_mark')} {t('plan.too_cold')}"
    legend |= {"need": t("plan.need"), "none": t("plan.marks")}
    title = t("plan.calendar")
    drawing = plot.drawing("calendar", title, min(_ROW_HEIGHT * len(crops), _MOST_HEIGHT))
    return figure(title, drawing, legend, header, zip(dates, *columns, strict=True), t)
