"""The monitor job: dry days, the rain so far against normal, warnings, and gauges that are late."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile

from dasarian.core import periods
from dasarian.core.errors import CannotFitError, TooLargeError
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.jobs.age import is_stale
from dasarian.jobs.context import Context
from dasarian.jobs.forecaster import Ensemble, Forecaster
from dasarian.jobs.history import History
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.monitor.parts import Reporting, SiteMonitor
from dasarian.jobs.monitor.request import MonitorRequest
from dasarian.jobs.monitor.result import MonitorResult
from dasarian.jobs.monitor.site import monitor_site
from dasarian.jobs.result import about

# In one answer. A file is written in parts, and has no such limit.
MAX_SITES = 20_000
SITES_IN_PART = 200
# About as many numbers as a site has in the table.
_NUMBERS = 50


def run(request: MonitorRequest, context: Context) -> MonitorResult:
    return monitor_history(request, _history(request, context))


def in_parts(request: MonitorRequest, context: Context) -> Iterator[MonitorResult]:
    most = context.most_numbers and context.most_numbers // _NUMBERS
    return _parts(request, _history(request, context), most, SITES_IN_PART)


def monitor_history(request: MonitorRequest, history: History) -> MonitorResult:
    (whole,) = _parts(request, history, MAX_SITES, None)
    return whole


def monitor_parts(request: MonitorRequest, history: History) -> Iterator[MonitorResult]:
    return _parts(request, history, None, SITES_IN_PART)


def _history(request: MonitorRequest, context: Context) -> History:
    # What has fallen is told up to where the data end, however long ago that is.
    context.from_today = False
    return History.of(request, context)


def _parts(request: MonitorRequest, history: History, most: int | None, size: int | None) -> Iterator[MonitorResult]:
    """The last part's `as_of` and warnings are those of all the sites."""
    history = history.with_rain_alone()
    if not (gauges := history.selected):
        raise CannotFitError("monitor.no_rain", "series")
    if most and len(gauges) > most:
        raise TooLargeError("monitor.too_many", "only", count=len(gauges), most=most)
    # Two more periods, which an onset at the end of the season needs to be confirmed.
    forecaster = None if history.step is Step.HOUR else Forecaster(request, history, history.step.cycle + 2)
    sites: list[SiteMonitor] = []
    reports: dict[str, Reporting] = {}
    for name, rain in _with_forecasts(gauges, forecaster):
        if len(sites) == size:
            yield _result(request, history, forecaster, sites, {site.site: site.reporting for site in sites})
            sites = []
        sites.append(monitor_site(request, history, name, rain))
        reports[name] = sites[-1].reporting
    yield _result(request, history, forecaster, sites, reports)


def _with_forecasts(gauges: Iterable[str], forecaster: Forecaster | None) -> Iterator[tuple[str, Ensemble | None]]:
    """A site that cannot be forecast is still monitored, in its turn."""
    waiting = iter(gauges)
    with suppress(CannotFitError):
        for site, ensembles in forecaster.sites() if forecaster else ():
            yield from ((name, None) for name in takewhile(site.name.__ne__, waiting))
            yield site.name, ensembles["rain"]
    yield from ((name, None) for name in waiting)


def _result(
    request: MonitorRequest,
    history: History,
    forecaster: Forecaster | None,
    sites: Sequence[SiteMonitor],
    reports: Mapping[str, Reporting],
) -> MonitorResult:
    said = forecaster.about() if forecaster else about(request, history)
    as_of = periods.label(Step.DAY, periods.containing(history.step, history.start, Step.DAY) - 1)
    if request.start is None:
        as_of = max(filter(None, (each.last_observation for each in reports.values())), default=as_of)
    warnings = [*said.warnings, *_of_gauges(reports)]
    today = periods.period_of(history.step, history.local_now())
    if request.start is None and is_stale(history.step, history.start - 1, today):
        warnings.append(Message("monitor.old", date=as_of))
    kept = {name: getattr(said, name) for name in ("family", "indices", "skipped", "guidance", "scenario")}
    said = about(request, history, warnings=warnings, **kept)
    return MonitorResult(**vars(said), as_of=as_of, sites=tuple(sites))


def _of_gauges(reports: Mapping[str, Reporting]) -> Iterator[Message]:
    for status in ("late", "silent"):
        if names := [name for name, each in reports.items() if each.status == status]:
            yield Message(f"monitor.{status}", sites=names, count=len(names))


JOB = Job(
    name="monitor",
    summary="Report each site's dry days, its rain so far against normal, and warnings of drought and heavy rain.",
    request=MonitorRequest,
    result=MonitorResult,
    run=run,
    in_parts=in_parts,
    examples={
        "A network": {"model": "demo-network"},
        "Lower thresholds": {"model": "demo", "heavy_rain": [75, 100, 150]},
    },
)
monitor = as_function(JOB)
