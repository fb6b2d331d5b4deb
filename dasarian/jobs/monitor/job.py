"""The monitor job: dry days, the rain so far against normal, warnings, and gauges that are late."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from dasarian.core import periods
from dasarian.core.errors import CannotFitError, TooLargeError
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.jobs.age import is_stale
from dasarian.jobs.context import Context
from dasarian.jobs.forecaster import Forecaster
from dasarian.jobs.history import History
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.monitor.parts import SiteMonitor
from dasarian.jobs.monitor.request import MonitorRequest
from dasarian.jobs.monitor.result import MonitorResult
from dasarian.jobs.monitor.site import monitor_site
from dasarian.jobs.result import about

MAX_SITES = 20_000


def run(request: MonitorRequest, context: Context) -> MonitorResult:
    # What has fallen is told up to where the data end, however long ago that is.
    context.from_today = False
    return monitor_history(request, History.of(request, context))


def monitor_history(request: MonitorRequest, history: History) -> MonitorResult:
    history, found = history.with_rain_alone(), {}
    if not (gauges := history.selected):
        raise CannotFitError("monitor.no_rain", "series")
    if len(gauges) > MAX_SITES:
        raise TooLargeError("monitor.too_many", "only", count=len(gauges), most=MAX_SITES)
    said = about(request, history)
    if history.step is not Step.HOUR:
        # Two more periods, which an onset at the end of the season needs to be confirmed.
        forecaster = Forecaster(request, history, history.step.cycle + 2)
        # A site that cannot be forecast is still monitored.
        with suppress(CannotFitError):
            for site, ensembles in forecaster.sites():
                found[site.name] = monitor_site(request, history, site.name, ensembles["rain"])
        said = forecaster.about()
    sites = [found.get(site) or monitor_site(request, history, site, None) for site in gauges]
    as_of = periods.label(Step.DAY, periods.containing(history.step, history.start, Step.DAY) - 1)
    if request.start is None:
        as_of = max(filter(None, (site.reporting.last_observation for site in sites)), default=as_of)
    warnings = [*said.warnings, *_of_gauges(sites)]
    today = periods.period_of(history.step, history.local_now())
    if request.start is None and is_stale(history.step, history.start - 1, today):
        warnings.append(Message("monitor.old", date=as_of))
    kept = {name: getattr(said, name) for name in ("family", "indices", "skipped", "guidance", "scenario")}
    said = about(request, history, warnings=warnings, **kept)
    return MonitorResult(**vars(said), as_of=as_of, sites=tuple(sites))


def _of_gauges(sites: Sequence[SiteMonitor]) -> Iterator[Message]:
    for status in ("late", "silent"):
        if names := [site.site for site in sites if site.reporting.status == status]:
            yield Message(f"monitor.{status}", sites=names, count=len(names))


JOB = Job(
    name="monitor",
    summary="Report each site's dry days, its rain so far against normal, and warnings of drought and heavy rain.",
    request=MonitorRequest,
    result=MonitorResult,
    run=run,
    examples={
        "A network": {"model": "demo-network"},
        "Lower thresholds": {"model": "demo", "heavy_rain": [75, 100, 150]},
    },
)
monitor = as_function(JOB)
