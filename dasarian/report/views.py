"""The views of the web page, each a piece of HTML for `report.css`."""

from collections.abc import Mapping
from typing import Any

from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.evaluate.result import Backtest
from dasarian.jobs.models.result import ListedModel
from dasarian.mts.findings import Findings, Group
from dasarian.report.markup import Content, Html, joined, section, tag
from dasarian.report.sections import notices, signals
from dasarian.report.sections.outlook import fan_chart, tercile_chart
from dasarian.report.sections.planting import planting_section
from dasarian.report.sections.record import record_chart
from dasarian.report.sections.scores import backtest_sections, skipped_series
from dasarian.report.sections.season import season_section, zone_section
from dasarian.report.sections.spells import spells_section
from dasarian.report.site import SiteReport


def record_view(report: SiteReport, t: Wording, variable: str | None = None) -> Html:
    """The record of one variable, or of all."""
    charts = [record_chart(series, t) for series in report.record if variable in (None, series.variable)]
    title = t("record.title", site=report.site.name)
    return joined(notices.labels(report, t), section(title, charts))


def _opening(report: SiteReport, t: Wording) -> Html:
    subject = tag("p.subject", tag("strong", report.site.name), " ", tag("span", notices.span_in_words(report, t)))
    return joined(subject, notices.data_notices(report, t))


def forecast_view(report: SiteReport, t: Wording, other: SiteReport | None = None) -> Html:
    """Every variable's fan chart, with its months against the normal. `other` is drawn over it."""
    name = other and (other.request.family if other.site == report.site else other.site.name)
    sections = []
    for variable, outlook in report.series.items():
        compared = other and other.series.get(variable)
        words: list[Content] = [notices.older_data(report, [variable], t), tag("p.skill", notices.skill_of(outlook, t))]
        if compared:
            words.append(tag("p.skill", f"{name}: {notices.skill_of(compared, t)}"))
        fan = fan_chart(outlook, t, (name, compared) if name and compared else None)
        charts = fan if report.step is Step.HOUR else tag("div.pair.uneven", fan, tercile_chart(outlook, t))
        sections.append(section(t.variable(variable), words, charts))
    dasarians = tag("p.note", t("season.dasarian")) if report.step is Step.DASARIAN else None
    footnotes = [dasarians, notices.how_to_read(report, t), notices.source(report, t)]
    return joined(_opening(report, t), sections, footnotes)


def classes_view(report: SiteReport, t: Wording) -> Html:
    return joined(_opening(report, t), season_section(report, t), zone_section(report, t), notices.source(report, t))


def plan_view(report: SiteReport, t: Wording) -> Html:
    return joined(_opening(report, t), planting_section(report, t), notices.source(report, t))


def season_view(report: SiteReport, t: Wording) -> Html:
    rain = report.series.get("rain")
    return joined(
        _opening(report, t),
        season_section(report, t),
        spells_section(report, t),
        zone_section(report, t),
        planting_section(report, t),
        section(t("trust.title"), tag("p.skill", f"{t.variable('rain')}: {notices.skill_of(rain, t)}"))
        if rain
        else None,
        notices.source(report, t),
    )


def model_view(listed: ListedModel, manifest: Mapping[str, Any], metrics: Backtest, t: Wording) -> Html:
    """`manifest` and `metrics` are those of one of the listed model's versions."""
    first, last = (t.period(metrics.step, manifest["span"][end]) for end in ("first", "last"))
    trained = {"created": t.day(manifest["created"]), "sites": t.number(len(manifest["sites"]), 0)}
    versions = {"versions": ", ".join(map(str, listed.versions)), "in_use": listed.version}
    about = tag("p", t("scores.about", first=first, last=last, **trained, **versions))
    title = t("scores.title", name=metrics.model, version=metrics.version)
    notes = notices.library_notes([*(each.fault for each in listed.faults), *metrics.notes], t)
    return joined(
        notices.synthetic_label(metrics.synthetic, t),
        section(title, about, notes, skipped_series(metrics.skipped, t), tag("p.note", t("scores.meaning"))),
        backtest_sections(metrics, t),
    )


def signals_view(result: Findings, shown: Group | None, t: Wording) -> Html:
    """`shown` is the group whose charts are drawn."""
    first, last = map(t.day, result.span.values())
    return joined(
        notices.synthetic_label(result.synthetic, t),
        tag("p.note", t("signals.span", site=result.site, first=first, last=last)),
        signals.verdict_section(result, t),
        signals.contribution_section(result, t),
        signals.group_section(shown, t) if shown else None,
        notices.library_notes(result.warnings, t),
    )
