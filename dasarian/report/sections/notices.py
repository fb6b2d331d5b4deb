"""What stands beside every forecast: its label, the age of its data, its skill and its source."""

from collections.abc import Sequence

from dasarian.core import periods
from dasarian.core.steps import Step
from dasarian.core.totals import NORMAL_YEARS
from dasarian.core.wording import Wording
from dasarian.jobs.age import age_in_words, is_stale
from dasarian.report.markup import Html, joined, tag
from dasarian.report.site import SeriesReport, SiteReport
from dasarian.report.source import source_in_words


def synthetic_label(synthetic: bool, t: Wording) -> Html | None:
    return tag("p.notice.synthetic", t("trust.synthetic")) if synthetic else None


def span_in_words(report: SiteReport, t: Wording) -> str:
    step, start = report.step, report.history.start
    return " – ".join(
        t.period(step, periods.label(step, period)) for period in (start, start + report.forecaster.horizon - 1)
    )


def data_notices(report: SiteReport, t: Wording) -> Html:
    """The age is that of the site's first variable with any data, which is rain where it has rain."""
    step, now = report.step, report.history.local_now()
    last = next((series.last_observed for series in report.record if len(series.values)), None)
    age = t.say(age_in_words(step, last, now))
    stale = is_stale(step, last, periods.period_of(step, now))
    notice = tag("p.notice.age", age, " ", t("trust.stale")) if stale else tag("p.note.age", age)
    return joined(synthetic_label(report.synthetic, t), notice)


def skill_of(outlook: SeriesReport, t: Wording) -> str:
    return t.say(outlook.figures.skill_in_words(outlook.history.step))


def how_to_read(report: SiteReport, t: Wording) -> Html:
    """What the range and the normal are, and a warning if that normal is of few years."""
    months = [month for outlook in report.series.values() for month in outlook.figures.totals]
    years = max((month.normal.count for month in months if month.normal), default=NORMAL_YEARS)
    normal = "hours" if report.step is Step.HOUR else "short" if years < NORMAL_YEARS else "years"
    return tag("p.note", t("trust.range"), " ", t(f"trust.normal_{normal}", years=years))


def library_notes(notes: Sequence[str], t: Wording) -> Html | None:
    items = tag("ul", (tag("li", t.say(note)) for note in notes))
    return tag("div.note", tag("p", t("source.notes")), items) if notes else None


def source(report: SiteReport, t: Wording) -> Html:
    step, lines = report.step, []
    if record := [series for series in report.record if len(series.values)]:
        first = periods.label(step, min(series.start for series in record))
        last = periods.last_day(step, max(series.end for series in record) - 1)
        lines.append(t("source.record", site=report.site.name, first=t.day(first), last=t.day(last)))
    lines += source_in_words(report.forecaster.about(), t)
    return joined(tag("p.note", " ".join(lines)), library_notes(report.notes, t))
