"""The risk of dry spells through the season."""

from dasarian.core.steps import Step
from dasarian.core.totals import calendar_windows
from dasarian.core.wording import Wording
from dasarian.jobs.daily.days import days_of
from dasarian.jobs.daily.risks import day_windows, risks_of
from dasarian.report.markup import Html, section, table, tag
from dasarian.report.site import SiteReport

SPELLS = [7, 14]
_MOST_ROWS = 3
# A month with less rain than this, in mm, lies outside the season, where a dry spell is no news.
_GROWING = 50


def spells_section(report: SiteReport, t: Wording) -> Html | None:
    if report.step is Step.HOUR:
        return None
    history, rain = report.history, report.series.get("rain")
    horizon = min(report.forecaster.horizon, report.step.cycle)
    if rain is None or not any(calendar_windows("month", report.step, history.start, horizon)):
        return None
    means = {total.name: total.mean or 0 for total in rain.figures.totals}
    least = min(_GROWING, max(means.values()) / 2)
    months = [each for each in day_windows(["month"], history, horizon) if means[each.name] >= least]
    if not months:
        return None
    asked = {"dry_spells": (report.request.dry_spells or SPELLS)[:_MOST_ROWS], "day_thresholds": None}
    request, days = report.request.model_copy(update=asked), days_of(history, {"rain": rain.ensemble})["rain"]
    risks = risks_of(request, history, rain.history.key, days, months)
    rows = (
        [t("daily.at_least", days=spells[0].days), *(t.chance(each.probability) for each in spells)]
        for spells in zip(*(each.dry_spells for each in risks), strict=True)
    )
    # Twelve months with their years would not fit on one line.
    header = [t("column.month"), *(t.month(int(each.name[5:7])) for each in risks)]
    words = t("daily.spells_note", first=t.period(Step.MONTH, risks[0].start), wet_day=request.wet_day)
    note = [words, " ", t("daily.generic_short") * (days.source == "generic")]
    return section(t("daily.spells_title"), table(header, rows, t("daily.spells_title")), tag("p.note", note))
