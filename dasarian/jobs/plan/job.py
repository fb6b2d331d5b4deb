"""The plan job: each site's water, each crop's next 36 planting dates, and the best sequence."""

from collections.abc import Mapping, Sequence
from math import ceil

from dasarian.core import periods
from dasarian.core.errors import CannotFitError, InputError, TooLargeError
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.crops.balance import DATES, Calendar
from dasarian.crops.catalog import Crop, crops_from
from dasarian.crops.reference import Method, method_for
from dasarian.jobs.context import Context
from dasarian.jobs.forecaster import Ensemble, Forecaster
from dasarian.jobs.history import History
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.plan.examples import EXAMPLES
from dasarian.jobs.plan.request import PlanRequest
from dasarian.jobs.plan.result import PlanResult
from dasarian.jobs.plan.site import plan_site
from dasarian.store.model import Skipped

MAX_SITE_CROPS = 600


def run(request: PlanRequest, context: Context) -> PlanResult:
    return plan_history(request, History.of(request, context))


def plan_history(request: PlanRequest, history: History) -> PlanResult:
    """A site that lacks what a plan needs is listed in `skipped`; if all do, the first one's reason is raised."""
    conditions = request.conditions
    crops = crops_from([crop if isinstance(crop, str) else vars(crop) for crop in request.crops])
    _check(request, history)
    length = Step.DASARIAN.cycle // history.step.cycle
    start = length * history.start
    calendars = {
        Calendar(crop, conditions, start): _listed_date(crop, start, f"crops[{position}].schedule_from")
        for position, crop in enumerate(crops)
    }
    horizon = ceil(max(calendar.horizon for calendar in calendars) / length)
    forecaster = Forecaster(request, history.with_whole_sites(), horizon)
    sites, refusals = [], []
    for site, found in forecaster.sites():
        try:
            method = _method(request, site, found, forecaster.skipped)
        except CannotFitError as error:
            refusals.append(error)
            lacking = "et0" if "rain" in found else "rain"
            forecaster.skipped.append(Skipped(site.name, lacking, request.family, error.message))
        else:
            skill = forecaster.stated_skill(found["rain"])
            sites.append(plan_site(site, found, method, calendars, conditions, request.levels, skill))
    if not sites:
        raise refusals[0]
    if refusals:
        forecaster.warnings.append(Message("field.some_unplanned", count=len(refusals), reason=refusals[0].message))
    if history.step is Step.MONTH:
        forecaster.warnings.append(Message("field.monthly"))
    dates = tuple(periods.labels(Step.DASARIAN, start, DATES))
    return PlanResult(**vars(forecaster.about()), conditions=dict(conditions), dates=dates, sites=tuple(sites))


def _check(request: PlanRequest, history: History) -> None:
    if history.step.finer_than(Step.DASARIAN):
        raise InputError("field.fine_step", "step", step=history.step)
    if (work := len(history.selected) * len(request.crops)) > MAX_SITE_CROPS:
        raise TooLargeError("field.too_many", "only", count=work, most=MAX_SITE_CROPS)
    if isinstance(request.et0, dict):
        known = history.model.site_names if history.model else {key.site for key in history.observations.series}
        if unknown := [name for name in request.et0 if name not in known]:
            raise InputError("et0.unknown_site", "et0", site=unknown[0], sites=sorted(known))


def _listed_date(crop: Crop, start: int, field: str) -> int | None:
    if crop.schedule_from is None:
        return None
    if not 0 <= (date := periods.parse_period(Step.DASARIAN, crop.schedule_from, field) - start) < DATES:
        first, last = (periods.label(Step.DASARIAN, start + lead) for lead in (0, DATES - 1))
        raise InputError("field.not_a_planting_date", field, first=first, last=last)
    return date


def _method(request: PlanRequest, site: Site, found: Mapping[str, Ensemble], skipped: Sequence[Skipped]) -> Method:
    if "rain" not in found:
        why = [each.reason for each in skipped if (each.site, each.variable) == (site.name, "rain")]
        raise CannotFitError("field.no_rain", "series", extra={"missing": ["rain"]}, site=site.name, why=why)
    given = request.et0_of(site.name)
    return Method("given", given=given) if given else method_for(site, set(found), request.conditions)


JOB = Job(
    name="plan",
    summary="Give crop water and the chance of failure for each planting date, and the best sequence of crops.",
    request=PlanRequest,
    result=PlanResult,
    run=run,
    examples=EXAMPLES,
)
plan = as_function(JOB)
