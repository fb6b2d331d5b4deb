"""What stands beside every forecast: its label, the age of its data, its skill and its source."""

from collections.abc import Sequence

from dasarian import periods
from dasarian.exports.briefing import Briefing, Outlook
from dasarian.exports.markup import Html, joined, tag
from dasarian.exports.texts import Texts
from dasarian.exports.trust import age_in_words, is_stale, skill_in_words, source_in_words
from dasarian.present import local_now
from dasarian.steps import Step
from dasarian.totals import NORMAL_YEARS


def synthetic_label(synthetic: bool, t: Texts) -> Html | None:
    return tag("p.notice.synthetic", t("trust.synthetic")) if synthetic else None


def span_in_words(briefing: Briefing, t: Texts) -> str:
    step, start = briefing.step, briefing.history.start
    return " – ".join(t.period(step, periods.label(step, period)) for period in (start, start + step.cycle - 1))


def data_notices(briefing: Briefing, t: Texts) -> Html:
    """The age is that of the site's first variable with any data, which is rain where it has rain."""
    step, now = briefing.step, local_now(briefing.history)
    last = next((series.last_observed for series in briefing.record if len(series.values)), None)
    age = age_in_words(step, last, now, t)
    stale = is_stale(step, last, periods.period_of(step, now))
    notice = tag("p.notice.age", age, " ", t("trust.stale")) if stale else tag("p.note.age", age)
    return joined(synthetic_label(briefing.synthetic, t), notice)


def skill_of(outlook: Outlook, t: Texts) -> str:
    history, entry = outlook.history, outlook.entry
    return skill_in_words(entry["skill"], entry["family"], history.step, history.last_observed, history.end, t)


def how_to_read(briefing: Briefing, t: Texts) -> Html:
    """What the range and the normal are, and a warning if that normal is of few years."""
    months = [month for outlook in briefing.outlooks.values() for month in outlook.entry["totals"]]
    years = max((month["normal"]["count"] for month in months if month["normal"]), default=NORMAL_YEARS)
    normal = "hours" if briefing.step is Step.HOUR else "short" if years < NORMAL_YEARS else "years"
    return tag("p.note", t("trust.range"), " ", t(f"trust.normal_{normal}", years=years))


def library_notes(notes: Sequence[str], t: Texts) -> Html | None:
    items = tag("ul", (tag("li", note) for note in notes), lang="en")
    return tag("div.note", tag("p", t("source.notes")), items) if notes else None


def source(briefing: Briefing, t: Texts) -> Html:
    step, lines = briefing.step, []
    if record := [series for series in briefing.record if len(series.values)]:
        first = periods.label(step, min(series.start for series in record))
        last = periods.last_day(step, max(series.end for series in record) - 1)
        lines.append(t("source.record", site=briefing.site.name, first=t.day(first), last=t.day(last)))
    lines += source_in_words(briefing.prediction, t)
    return joined(tag("p.note", " ".join(lines)), library_notes(briefing.notes, t))
