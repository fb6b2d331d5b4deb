"""The plan job: each site's water, each crop's next 36 planting dates, and the best sequence."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from dasarian.core import periods
from dasarian.core.errors import CannotFitError, InputError, TooLargeError
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.crops.calendar import YEAR
from dasarian.jobs.context import Context
from dasarian.jobs.forecaster import Ensemble, Forecaster
from dasarian.jobs.history import History
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.plan.examples import EXAMPLES
from dasarian.jobs.plan.farms import Farms
from dasarian.jobs.plan.parts import SitePlan
from dasarian.jobs.plan.request import FieldRequest, PlanRequest
from dasarian.jobs.plan.result import PlanResult
from dasarian.jobs.plan.site import crops_wanted, plan_site
from dasarian.jobs.plan.weather import first_date, horizon_for
from dasarian.jobs.request import HistoryRequest
from dasarian.store.model import Skipped

# Sites times crops in one answer, by whether it is `brief`. A file is written in parts, and has no such limit.
MAX_SITE_CROPS = {False: 600, True: 6000}
SITES_IN_PART = 50
# About as many numbers as one crop has in the tables.
_NUMBERS = {False: 600, True: 20}


def run(request: PlanRequest, context: Context) -> PlanResult:
    return plan_history(request, history_from_today(request, context))


def in_parts(request: PlanRequest, context: Context) -> Iterator[PlanResult]:
    most = context.most_numbers and context.most_numbers // _NUMBERS[request.brief]
    return _parts(request, history_from_today(request, context), most, SITES_IN_PART)


def plan_history(request: PlanRequest, history: History) -> PlanResult:
    (whole,) = _parts(request, history, MAX_SITE_CROPS[request.brief], None)
    return whole


def plan_parts(request: PlanRequest, history: History) -> Iterator[PlanResult]:
    return _parts(request, history, None, SITES_IN_PART)


def history_from_today(request: HistoryRequest, context: Context) -> History:
    """Advice for dates that have passed is of no use, so it starts today unless `start` says otherwise."""
    history = History.of(request, context)
    return history.from_today() if request.start is None else history


def _parts(request: PlanRequest, history: History, most: int | None, size: int | None) -> Iterator[PlanResult]:
    """A site that lacks what a plan needs is listed in `skipped`; if all do, the first one's reason is raised."""
    horizon, start = horizon_for(history.step), first_date(request, history)
    crops_wanted(request, start)  # so that a wrong crop is refused before any forecast is made
    farms = Farms(request, start)
    if most and (work := sum(map(farms.crop_count, history.selected))) > most:
        raise TooLargeError("field.too_many", "only", count=work, most=most)
    check_et0_sites(request, history)
    forecaster = Forecaster(request, history.with_whole_sites(), horizon)
    sites: list[SitePlan] = []
    first_refusal, refused = None, 0
    for site, found in forecaster.sites():
        try:
            skill = forecaster.stated_skill(rain_of(site, found, forecaster.skipped))
            own = farms.request_of(site.name)
            plan = replace(plan_site(site, found, own, start, skill), own_conditions=farms.own_conditions(own))
        except CannotFitError as error:
            first_refusal, refused = first_refusal or error, refused + 1
            lacking = "et0" if "rain" in found else "rain"
            forecaster.skipped.append(Skipped(site.name, lacking, request.family, error.message))
            continue
        if len(sites) == size:
            yield _result(request, forecaster, start, sites)
            sites = []
        sites.append(plan)
    if first_refusal and not sites:
        raise first_refusal
    if first_refusal:
        forecaster.warnings.append(Message("field.some_unplanned", count=refused, reason=first_refusal.message))
    if history.step is Step.MONTH:
        forecaster.warnings.append(Message("field.monthly"))
    yield _result(request, forecaster, start, sites)


def _result(request: PlanRequest, forecaster: Forecaster, start: int, sites: Sequence[SitePlan]) -> PlanResult:
    dates = tuple(periods.labels(Step.DASARIAN, start, YEAR))
    return PlanResult(**vars(forecaster.about()), conditions=dict(request.conditions), dates=dates, sites=tuple(sites))


def check_et0_sites(request: FieldRequest, history: History) -> None:
    if isinstance(request.et0, dict):
        known = history.model.site_names if history.model else {key.site for key in history.observations.series}
        known = [*history.selected, *(each.site for each in history.skipped)] if history.places else known
        if unknown := [name for name in request.et0 if name not in known]:
            raise InputError("et0.unknown_site", "et0", site=unknown[0], sites=sorted(known))


def rain_of(site: Site, found: Mapping[str, Ensemble], skipped: Sequence[Skipped]) -> Ensemble:
    if "rain" not in found:
        why = [each.reason for each in skipped if (each.site, each.variable) == (site.name, "rain")]
        raise CannotFitError("field.no_rain", "series", extra={"missing": ["rain"]}, site=site.name, why=why)
    return found["rain"]


JOB = Job(
    name="plan",
    summary="Give crop water and the chance of failure for each planting date, and the best sequence of crops.",
    request=PlanRequest,
    result=PlanResult,
    run=run,
    in_parts=in_parts,
    examples=EXAMPLES,
)
plan = as_function(JOB)
