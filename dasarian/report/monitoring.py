"""The monitor for readers: as a piece of a page, and as the body of its own bulletin."""

from dasarian.core.wording import Wording
from dasarian.jobs.age import is_stale
from dasarian.jobs.history import SYNTHETIC, History
from dasarian.jobs.monitor.job import monitor_history
from dasarian.jobs.monitor.request import MonitorRequest
from dasarian.jobs.monitor.result import MonitorResult
from dasarian.report.markup import Html, joined, section, tag
from dasarian.report.sections import notices
from dasarian.report.sections.monitoring import brief_section, network_table, site_section
from dasarian.report.site import LEVELS, SiteReport
from dasarian.report.source import source_in_words


def monitored(request: MonitorRequest, history: History) -> MonitorResult:
    return monitor_history(*for_readers(request, history))


def for_readers(request: MonitorRequest, history: History) -> tuple[MonitorRequest, History]:
    """With the quantiles that the chart needs, and up to where the data end unless the request has a start."""
    at_end = history if request.start or history.start == history.input_end else history.starting(history.input_end)
    return request.model_copy(update={"quantiles": LEVELS, "backtest": False}), at_end


def monitor_view(result: MonitorResult, t: Wording, most_sites: int | None = None) -> Html:
    """`result` is from `monitored`. The table has every site, and the first `most_sites` have a section."""
    return joined(
        notices.synthetic_label(result.synthetic, t),
        notices.scenario_label(result, t),
        notices.library_notes([each for each in result.warnings if each != SYNTHETIC], t),
        network_table(result.sites, t) if len(result.sites) > 1 else None,
        (site_section(site, result.step, t) for site in result.sites[:most_sites]),
    )


def monitor_sheet(result: MonitorResult, t: Wording, most_sites: int | None = None) -> Html:
    heading = tag("header", tag("p", t("monitor.as_of", date=result.as_of)), tag("h1", t("monitor.name")))
    source = section(t("source.title"), tag("p.note", " ".join(map(t.say, source_in_words(result, t)))))
    return tag("article.report.monitoring", heading, monitor_view(result, t, most_sites), source)


def so_far_section(report: SiteReport, t: Wording) -> Html | None:
    """For the outlook's bulletin. Old rain is not this season's, and a warning for a past dasarian is left out."""
    if is_stale(report.step, report.series["rain"].history.last_observed, report.history.start):
        return None
    result = monitored(report.request, report.history)
    return brief_section(result.sites[0], t, alerts=result.origin.history.start == report.history.start)
