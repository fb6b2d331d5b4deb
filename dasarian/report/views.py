"""The views of the web page, each a piece of HTML for `report.css`."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, get_args

from dasarian.core.errors import CannotFitError
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.evaluate.result import Backtest
from dasarian.jobs.history import SYNTHETIC, History
from dasarian.jobs.models.result import ListedModel
from dasarian.jobs.monitor.result import MonitorResult
from dasarian.jobs.notes import stored_notes
from dasarian.jobs.scheme.result import SchemeResult
from dasarian.mts.findings import Findings, Group
from dasarian.quality.findings import Note
from dasarian.report.markup import Content, Html, joined, section, tag
from dasarian.report.scheme import scheme_view
from dasarian.report.sections import notices, signals
from dasarian.report.sections.model import summary_table, training_notes
from dasarian.report.sections.monitoring import network_table, site_section
from dasarian.report.sections.outlook import fan_chart, tercile_chart
from dasarian.report.sections.planting import planting_section
from dasarian.report.sections.record import record_chart, record_totals
from dasarian.report.sections.scores import backtest_sections, skipped_series
from dasarian.report.sections.season import season_section, zone_section
from dasarian.report.sections.spells import spells_section
from dasarian.report.site import SiteReport
from dasarian.report.source import source_in_words

SeasonPart = Literal["onset", "spells", "planting", "zone"]
_SEASON_PARTS = {"onset": season_section, "spells": spells_section, "planting": planting_section, "zone": zone_section}


def _subject(site: Site, t: Wording, *more: str) -> Html:
    """The site's name, where it is, and `more`."""
    sides = [(site.latitude, "south", "north"), (site.longitude, "west", "east")]
    place = [t(f"map.{below if at < 0 else above}", degrees=round(abs(at), 3)) for at, below, above in sides if at]
    place += [] if site.elevation is None else [f"{t.number(site.elevation, 0)} m"]
    details = " · ".join(filter(None, [*more, ", ".join(place)]))
    return tag("p.subject", tag("strong", site.name), " ", tag("span", details))


def record_view(report: SiteReport, t: Wording, variable: str | None = None, notes: Sequence[Note] = ()) -> Html:
    """The record of one variable, or of all. `notes` tell which spans were left out."""
    charts = []
    for series in (each for each in report.record if variable in (None, each.variable)):
        own = (note for note in notes if (note.site, note.variable) == series.key and note.kind == "implausible")
        spans = [(note.start, note.end) for note in own if note.start and note.end]
        charts += [record_chart(series, t, spans), record_totals(series, t)]
    zone = tag("p.note", notices.zone_in_words(report.site, t)) if report.step is Step.HOUR else None
    title = t("record.title", site=report.site.name)
    return joined(notices.synthetic_label(report.synthetic, t), section(title, charts, zone))


def _opening(report: SiteReport, t: Wording) -> Html:
    guidance = report.forecaster.about().guidance
    guided = tag("p.note.guidance", t.say(guidance.summary)) if guidance.sources else None
    return joined(_subject(report.site, t, notices.span_in_words(report, t)), notices.data_notices(report, t), guided)


def so_far_view(result: MonitorResult, t: Wording, *, table: bool = False) -> Html:
    """The first site's season so far, or a table of every site's."""
    as_of, first = t("monitor.as_of", date=result.as_of), result.sites[0]
    if table:
        subject, body = tag("p.subject", tag("span", as_of)), network_table(result.sites, t)
    else:
        subject = _subject(result.origin.history.observations.site(first.site), t, as_of)
        body = tag("div.untitled", site_section(first, result.step, t))
    return joined(
        subject,
        notices.synthetic_label(result.synthetic, t),
        notices.scenario_label(result, t),
        body,
        tag("p.note", " ".join(source_in_words(result, t))),
        notices.library_notes([each for each in result.warnings if each != SYNTHETIC], t),
    )


def map_view(request: BulletinRequest, history: History, t: Wording) -> Html:
    """A map that no site has a value for is drawn blank, with the reason, since it still leads to the sites."""
    from dasarian.report.maps.drawing import Layer, map_svg
    from dasarian.report.maps.ground import Ground
    from dasarian.report.region import Region
    from dasarian.report.regional import LAYERS

    name = request.map or "outlook"
    try:
        layer = LAYERS[name](Region(request, history), t)
    except CannotFitError as error:
        layer = Layer(t(f"map.{name}"), "", [], {}, t.say(error.message))
    return map_svg(layer, Ground(history, request.boundaries), t)


def irrigation_view(result: SchemeResult, t: Wording) -> Html:
    year = " – ".join(t.dasarian(result.dasarians[place].start) for place in (0, -1))
    return joined(_subject(result.origin.history.observations.site(result.site), t, year), scheme_view(result, t))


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


def season_view(report: SiteReport, t: Wording, parts: Collection[SeasonPart] = get_args(SeasonPart)) -> Html:
    rain = report.series.get("rain")
    return joined(
        _opening(report, t),
        (_SEASON_PARTS[name](report, t) for name in dict.fromkeys(parts)),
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
        section(title, about, summary_table(metrics, t), notes),
        training_notes(stored_notes(manifest), metrics.site, t),
        skipped_series(metrics.skipped, t),
        backtest_sections(metrics, t),
        tag("p.note", t("scores.meaning")),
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
