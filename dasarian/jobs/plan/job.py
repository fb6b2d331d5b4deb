"""The plan job, as the answer that the API and the command line give."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from math import ceil
from typing import Any

import numpy as np

from dasarian.classes.common import last_observation
from dasarian.classes.normals import Normal, joined_without_gaps
from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError, InputError, TooLargeError, listing
from dasarian.core.paths import Forecast, sorted_quantiles
from dasarian.core.series import Series, Site
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.core.variables import EXTREMES
from dasarian.crops import months, water
from dasarian.crops.balance import DATES, SPIN_UP, Calendar, Field, balance
from dasarian.crops.catalog import Crop, crops_from
from dasarian.crops.choice import best_sequence, options_of
from dasarian.crops.conditions import Conditions
from dasarian.crops.crop_answer import describe_crop, describe_sequence
from dasarian.crops.reference import Method, method_for, reference_et
from dasarian.jobs.context import Context
from dasarian.jobs.forecaster import Ensemble, Forecaster
from dasarian.jobs.history import History
from dasarian.jobs.job import Job
from dasarian.jobs.plan.examples import EXAMPLES
from dasarian.jobs.plan.request import PlanRequest
from dasarian.store.model import Skipped

MAX_SITE_CROPS = 600


def run(request: PlanRequest, context: Context) -> Any:
    return plan_history(request, History.of(request, context))


def plan_history(request: PlanRequest, history: History) -> dict[str, Any]:
    """Each site's water, each crop's next 36 planting dates, and the best sequence.

    A site that lacks what a plan needs is listed in `skipped`; if all do, the first one's reason is raised.
    """
    conditions = Conditions(**{each.name: getattr(request, each.name) for each in fields(Conditions)})
    chosen = crops_from([crop if isinstance(crop, str) else vars(crop) for crop in request.crops])
    levels, family = request.levels, request.family
    _check(history, chosen, conditions)
    monthly, length = history.step is Step.MONTH, Step.DASARIAN.cycle // history.step.cycle
    start = length * history.start
    calendars = [Calendar(crop, conditions, start) for crop in chosen]
    listed = [_listed_date(crop, start, f"crops[{position}]") for position, crop in enumerate(chosen)]
    horizon = ceil(max(calendar.horizon for calendar in calendars) / length)
    prediction = Forecaster(request, history.with_whole_sites(), horizon)
    sites, refusals = [], []
    for site, found in prediction.sites():
        try:
            method = _method(site, found, conditions, prediction.skipped)
        except CannotFitError as error:
            refusals.append(error)
            prediction.skipped.append(Skipped(site.name, "et0" if "rain" in found else "rain", family, error.problem))
            continue
        rain = found["rain"]
        dasarians = {name: months.by_dasarian(each) for name, each in found.items()} if monthly else found
        field = field_of(site, dasarians, method, conditions)
        options = [options_of(calendar, balance(field, calendar), conditions) for calendar in calendars]
        sequence = best_sequence([option for ways in options for option in ways], conditions)
        sites.append(
            {
                "site": site.name,
                "last_observation": last_observation([rain.history]),
                "skill": prediction.stated_skill(rain),
                "et0": _describe_et0(field, method),
                "rain": _describe_rain(field, dasarians["rain"].forecast, rain.history),
                "crops": [describe_crop(field, ways, levels, date) for ways, date in zip(options, listed, strict=True)],
                "sequence": describe_sequence(sequence, conditions, levels),
            }
        )
    if not sites:
        raise refusals[0]
    if refusals:
        prediction.warnings.append(f"{len(refusals)} site(s) have no plan. {refusals[0].problem}")
    if monthly:
        prediction.warnings.append(months.WARNING)
    terms = {name: value for name, value in vars(conditions).items() if name != "et0"}
    dates = periods.labels(Step.DASARIAN, start, DATES)
    about = {name: value for name, value in vars(prediction.about()).items() if name != "_origin"}  # TRANSITION
    return about | {"conditions": terms, "dates": dates, "sites": sites}


def field_of(site: Site, found: Mapping[str, Ensemble], method: Method, conditions: Conditions) -> Field:
    """Single precision halves the time of the balance, and is good to a thousandth of a mm."""
    forecast = found["rain"].forecast
    start, stop = forecast.start, forecast.end
    weather = {name: found[name].forecast.paths.T.astype(np.float32, order="C") for name in method.inputs}
    et0 = reference_et(method, site, np.arange(start, stop), weather, conditions).astype(np.float32)
    rain = joined_without_gaps(found["rain"].history, forecast, start - SPIN_UP, stop)
    rain = np.nan_to_num(rain.T.astype(np.float32, order="C"), copy=False)
    return Field(start, rain[SPIN_UP:], et0, rain[:SPIN_UP], conditions, _temperature(found))


def _temperature(found: Mapping[str, Ensemble]) -> Floats | None:
    """(dasarian, path) means, if the site has any."""
    for names in (EXTREMES, ("temperature",)):
        if found.keys() >= set(names):
            return np.mean([found[name].forecast.paths for name in names], axis=0).T
    return None


def _check(history: History, crops: Sequence[Crop], conditions: Conditions) -> None:
    if history.step.finer_than(Step.DASARIAN):
        cure = "Use the step dasarian or month, or a model trained at one of them."
        raise InputError(f"Crop water is not worked out by {history.step}.", "step", cure)
    if (work := len(history.selected) * len(crops)) > MAX_SITE_CROPS:
        problem = f"Sites times crops is {work:,}, and the limit is {MAX_SITE_CROPS}."
        raise TooLargeError(problem, "only", "Ask for some of the sites at a time.")
    if isinstance(conditions.et0, Mapping):
        known = history.model.site_names if history.model else {key.site for key in history.observations.series}
        if unknown := [name for name in conditions.et0 if name not in known]:
            raise InputError(f"{unknown[0][:40]!r} is not a site.", "et0", f"Use one of: {listing(sorted(known))}.")


def _listed_date(crop: Crop, start: int, field: str) -> int | None:
    if crop.schedule_from is None:
        return None
    date = periods.parse_period(Step.DASARIAN, str(crop.schedule_from), f"{field}.schedule_from") - start
    if not 0 <= date < DATES:
        first, last = (periods.label(Step.DASARIAN, start + lead) for lead in (0, DATES - 1))
        raise InputError("It is not a planting date.", f"{field}.schedule_from", f"Use {first} to {last}.")
    return date


def _method(site: Site, found: Mapping[str, Ensemble], conditions: Conditions, skipped: Sequence[Skipped]) -> Method:
    if "rain" not in found:
        why = next((each.reason for each in skipped if (each.site, each.variable) == (site.name, "rain")), "")
        problem = f"There is no rain forecast for {site.name}. {why}".rstrip()
        raise CannotFitError(problem, "series", "Give its rain history.", {"missing": ["rain"]})
    return method_for(site, set(found), conditions)


def _describe_et0(field: Field, method: Method) -> dict[str, Any]:
    rates = field.et0[:DATES].mean(axis=1, dtype=float)
    return {
        "method": method.name,
        "inputs": method.inputs,
        "assumed": [{"code": code, "text": text} for code, text in method.assumed.items()],
        "mean": rates.round(2),
        "total": round(float(rates @ periods.days_in(Step.DASARIAN, field.start + np.arange(DATES))), 1),
    }


def _describe_rain(field: Field, forecast: Forecast, record: Series) -> dict[str, Any]:
    normal, places = Normal.of(record), (field.start + np.arange(DATES)) % 36
    dependable = forecast.quantiles([water.DEPENDABLE])[0, :DATES]
    totals = np.sort(forecast.paths[:, :DATES].sum(axis=1))
    recorded = None
    if record.step is Step.DASARIAN and normal.counts.min() >= FEWEST_NORMAL_YEARS:
        recorded = {"dependable": water.recorded_dependable_rain(normal.grid)[places].round(1), "years": normal.years}
    return {
        "mean": forecast.mean()[:DATES].round(1),
        "effective": field.effective_rain[:DATES].mean(axis=1, dtype=float).round(1),
        "dependable": dependable.round(1),
        "paddy_effective": (water.PADDY_SHARE * dependable).round(1),
        "total": round(float(totals.mean()), 1),
        "dependable_total": round(float(sorted_quantiles(totals, [water.DEPENDABLE])[0]), 1),
        "record": recorded,
    }


JOB = Job(
    name="plan",
    summary="Give crop water and the chance of failure for each planting date, and the best sequence of crops.",
    request=PlanRequest,
    result=dict,
    run=run,
    examples=EXAMPLES,
)
