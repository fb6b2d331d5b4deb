"""The weather job: every path of each site as the days that a crop model reads."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.errors import CannotFitError, InputError, TooLargeError
from dasarian.core.messages import Message
from dasarian.core.series import Key, Site
from dasarian.core.steps import Step
from dasarian.core.variables import EXTREMES
from dasarian.crops import fao56
from dasarian.crops.conditions import Conditions
from dasarian.crops.reference import et0_on, method_for, solar_radiation
from dasarian.daily.site import DECIMALS, Days
from dasarian.daily.span import day_of_year
from dasarian.jobs.context import Context
from dasarian.jobs.daily.days import (
    MOST_DAYS_BEFORE,
    by_path,
    day_named,
    days_of,
    first_day,
    generic_notice,
    made_up,
    require_long_step,
)
from dasarian.jobs.forecast.job import MAX_NUMBERS
from dasarian.jobs.forecaster import Ensemble, Forecaster
from dasarian.jobs.history import History
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.weather.request import WeatherRequest
from dasarian.jobs.weather.result import NAMES, SiteWeather, WeatherResult
from dasarian.store.model import Skipped

NEEDED = ("rain", *EXTREMES)
_USED = (*NEEDED, "solar_radiation", "sunshine", "humidity", "humidity_max", "humidity_min", "dew_point", "wind_speed")


def run(request: WeatherRequest, context: Context) -> WeatherResult:
    parts = list(in_parts(request, replace(context, most_numbers=MAX_NUMBERS)))
    return replace(parts[-1], sites=tuple(site for each in parts for site in each.sites))


def in_parts(request: WeatherRequest, context: Context) -> Iterator[WeatherResult]:
    """A site at a time, and then a part with no site and all the warnings."""
    history = History.of(request, context).with_whole_sites()
    require_long_step(history, "model" if request.model else "step")
    used = {site: [key for key in keys if key.variable in _USED] for site, keys in history.selected.items()}
    horizon = request.horizon or history.step.cycle
    since, stop = _since(request, history), periods.containing(history.step, history.start + horizon, Step.DAY)
    count = len(used) * request.samples * (stop - since) * len(NAMES)
    if context.most_numbers and count > context.most_numbers:
        raise TooLargeError("forecast.too_large", "samples", count=count, most=context.most_numbers)
    refusals: dict[str, CannotFitError] = {}
    # At least a year is forecast, since the files state the year's mean temperature and its range.
    forecaster = Forecaster(request, history.selecting(used), max(horizon, history.step.cycle))
    if not any(used.values()):
        _require(history.observations.site(next(iter(used))), {}, request)
    answered = False
    for site, found in forecaster.sites():
        try:
            _require(site, found, request)
        except CannotFitError as refusal:
            refusals[site.name] = refusal
            continue
        days, answered = days_of(history, found, request.samples, since), True
        weather = _site_weather(request, history, site, found, days, stop)
        forecaster.warnings += [each for each in weather.notes if each.code in ("daily.generic", "weather.made_up")]
        yield WeatherResult(**vars(forecaster.about()), crop_model=request.crop_model, sites=(weather,))
    if not answered:
        raise next(iter(refusals.values()))
    for name, refused in refusals.items():
        forecaster.skipped.append(Skipped(name, "rain", request.family, refused.message))
    if refusals:
        forecaster.warnings.append(Message("weather.left_out", sites=list(refusals), reason=refused.message))
    yield WeatherResult(**vars(forecaster.about()), crop_model=request.crop_model, sites=())


def _since(request: WeatherRequest, history: History) -> int:
    start = first_day(history)
    since = start if request.since is None else day_named(request.since, "since")
    if since > start:
        raise InputError("weather.since_late", "since", date=periods.label(Step.DAY, start))
    if since < start - MOST_DAYS_BEFORE:
        raise InputError("daily.too_early", "since", date=periods.label(Step.DAY, start - MOST_DAYS_BEFORE))
    return since


def _require(site: Site, found: Mapping[str, Ensemble], request: WeatherRequest) -> None:
    if missing := [name for name in NEEDED if name not in found]:
        raise CannotFitError("weather.needs", "series", extra={"missing": missing}, site=site.name, variables=missing)
    if site.latitude is None:
        raise CannotFitError("weather.needs_latitude", "latitude", extra={"missing": ["latitude"]}, site=site.name)
    if site.longitude is None and request.crop_model != "aquacrop":
        raise CannotFitError("weather.needs_longitude", "longitude", extra={"missing": ["longitude"]}, site=site.name)


def _site_weather(
    request: WeatherRequest,
    history: History,
    site: Site,
    found: Mapping[str, Ensemble],
    days: Mapping[str, Days],
    stop: int,
) -> SiteWeather:
    first, conditions = days["rain"].first, Conditions(coastal=request.coastal)
    weather = {name: each.values[: stop - first] for name, each in days.items()}
    dates, method = day_of_year(first, stop - first), method_for(site, set(weather), conditions)
    top, daylight = (each[:, None] for each in fao56.sun(site.latitude or 0, dates))
    inputs = {name: weather[name] for name in method.inputs}
    weather["radiation"] = solar_radiation(weather, top, daylight, coastal=request.coastal)
    weather["et0"] = et0_on(dates, method, site, inputs, conditions)
    radiation: Any = next((name for name in ("solar_radiation", "sunshine") if name in found), "temperature_range")
    notes = [Message(f"weather.from_{radiation}"), *generic_notice(days), *_of_observed(history, site, days)]
    if request.crop_model == "aquacrop":
        notes.append(Message("weather.et0_note", assumed=method.assumed))
    cycle = history.step.cycle
    by_period = np.mean([found[name].forecast.mean()[:cycle] for name in EXTREMES], axis=0)
    months = np.roll(by_period, history.start % cycle).reshape(12, -1).mean(axis=1)
    return SiteWeather(
        site=site.name,
        start=periods.label(Step.DAY, first),
        radiation_from=radiation,
        mean_temperature=round(float(months.mean()), 1),
        temperature_amplitude=round(float(np.ptp(months)), 1),
        notes=tuple(notes),
        days={name: by_path(weather[name].astype(np.float32).round(DECIMALS)) for name in NAMES if name in weather},
        _place=site,
    )


def _of_observed(history: History, site: Site, days: Mapping[str, Days]) -> Iterator[Message]:
    since, start = days["rain"].first, first_day(history)
    if since < start:
        yield Message("weather.observed", last=periods.label(Step.DAY, start - 1))
    for name in days:
        if count := made_up(history, Key(site.name, name), since, start):
            yield Message("weather.made_up", site=site.name, variable=name, count=count, days=start - since)


JOB = Job(
    name="weather",
    summary="Give the paths as daily weather for a crop model: DSSAT, APSIM or AquaCrop files in one archive.",
    request=WeatherRequest,
    result=WeatherResult,
    run=run,
    in_parts=in_parts,
    files=("zip", "csv", "xlsx"),
    examples={
        "Three paths for DSSAT": {"model": "demo-daily", "crop_model": "dssat", "samples": 3},
        "Half a year for AquaCrop": {"model": "demo-daily", "crop_model": "aquacrop", "samples": 3, "horizon": 18},
    },
)
weather = as_function(JOB)
