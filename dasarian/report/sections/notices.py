"""What stands beside every forecast: its label, the age of its data, its skill and its source."""

from collections.abc import Collection, Sequence

from dasarian.classes.normals import Normal
from dasarian.core import periods
from dasarian.core.language import Interface
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.age import ages_in_words, is_stale
from dasarian.jobs.guidance.stage import scenario_mark
from dasarian.jobs.history import History
from dasarian.jobs.request import HistoryRequest
from dasarian.jobs.result import About
from dasarian.jobs.skill import of_months
from dasarian.report.markup import Html, joined, tag
from dasarian.report.plain_notes import plain_notes
from dasarian.report.site import SeriesReport, SiteReport
from dasarian.report.source import source_in_words


def synthetic_label(synthetic: bool, t: Wording) -> Html | None:
    return tag("p.notice.synthetic", t("trust.synthetic")) if synthetic else None


def scenario_label(about: About, t: Wording) -> Html | None:
    return tag("p.notice.synthetic", t.say(scenario_mark(about.scenario))) if about.scenario else None


def labels(report: SiteReport, t: Wording) -> Html:
    """Of what must not be taken for a real forecast."""
    scenario = scenario_label(report.forecaster.about(), t) if report.request.scenario else None
    return joined(synthetic_label(report.synthetic, t), scenario)


def span_in_words(report: SiteReport, t: Wording) -> str:
    step, start = report.step, report.history.start
    return " – ".join(
        t.period(step, periods.label(step, period)) for period in (start, start + report.forecaster.horizon - 1)
    )


def zone_in_words(site: Site, t: Wording) -> str:
    """Which clock the hours are by."""
    return t("trust.no_zone") if site.utc_offset is None else t("trust.zone", offset=site.utc_offset)


def wants_newer(request: HistoryRequest, history: History, last: int | None) -> bool:
    """A forecast from a past start that was asked for has no use for later data."""
    now = periods.period_of(history.step, history.local_now())
    return is_stale(history.step, last, min(now, history.start) if request.start else now)


def data_notices(report: SiteReport, t: Wording) -> Html:
    """Where the variables stop at different times, each has its own age."""
    step, now = report.step, report.history.local_now()
    lasts = {series.variable: series.last_observed for series in report.record if len(series.values)}
    if step is Step.HOUR:
        lasts = {name: last for name, last in lasts.items() if name in report.series}
    ages = " ".join(map(t.say, ages_in_words(step, lasts, now)))
    ages += f" {zone_in_words(report.site, t)}" * (step is Step.HOUR)
    stale = not lasts or any(wants_newer(report.request, report.history, last) for last in lasts.values())
    notice = tag("p.notice.age", ages, " ", t("trust.stale")) if stale else tag("p.note.age", ages)
    return joined(labels(report, t), notice)


def older_data(report: SiteReport, variables: Collection[str], t: Wording) -> Html | None:
    """For a section that uses `variables`: the age of those that stopped well before the site's newest."""
    lasts = {series.variable: series.end - 1 for series in report.record if len(series.values)}
    newest, step = max(lasts.values(), default=0), report.step
    older = {name: last for name, last in lasts.items() if name in variables and is_stale(step, last, newest + 1)}
    ages = ages_in_words(step, older, report.history.local_now(), named=True)
    return tag("p.note.age", " ".join(map(t.say, ages))) if older else None


def skill_of(outlook: SeriesReport, t: Wording) -> str:
    """Rain has its foresight in the totals of some seasons, so its months have a sentence of their own."""
    figures = outlook.figures
    # Skill in a month that is next to rainless is skill at a few tenths of a millimetre.
    totals = (each for each in figures.totals if each.statistic == "total" and (each.terciles or not each.normal))
    months = of_months([(each.start, each.skill) for each in totals])
    return " ".join(map(t.say, filter(None, [figures.skill_in_words(outlook.history.step), months])))


def how_to_read(report: SiteReport, t: Wording) -> Html:
    """What the range and the normal are."""
    outlook = next(iter(report.series.values()))
    years = any(month.normal for month in outlook.figures.totals) and Normal.of(outlook.history).settled.years
    normal = t("trust.normal_hours") if report.step is Step.HOUR else years and t("trust.normal_years", years=years)
    guided = any(each.used for each in report.forecaster.about().guidance.sources)
    return tag("p.note", f"{t('trust.unguided')} " * guided, t("trust.range"), " ", normal or None)


def library_notes(notes: Sequence[str], t: Wording) -> Html | None:
    """A scenario has a notice of its own."""
    notes = [note for note in notes if getattr(note, "code", None) != "guidance.scenario"]
    notes = plain_notes(notes) if t.interface is Interface.PAPER else notes
    items = tag("ul", (tag("li", t.say(note)) for note in notes))
    return tag("div.note", tag("p", t("source.notes")), items) if notes else None


def source(report: SiteReport, t: Wording) -> Html:
    step, lines = report.step, []
    if record := [series for series in report.record if len(series.values)]:
        first = periods.label(step, min(series.start for series in record))
        last = periods.last_day(step, max(series.end for series in record) - 1)
        lines.append(t("source.record", site=report.site.name, first=t.day(first), last=t.day(last)))
    if place := report.history.place(report.site.name):
        lines.append(t("places.sources", name=place.name, sources=place.sources_in_words))
    lines += source_in_words(report.forecaster.about(), t)
    return joined(tag("p.note", " ".join(lines)), library_notes(report.notes, t))
