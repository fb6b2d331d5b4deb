"""The classify job: every class that each site's data support, and the reason for each that they do not."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from dasarian.classes import scales
from dasarian.classes.year import Year
from dasarian.core import periods
from dasarian.core.errors import CannotFitError, InputError, TooLargeError
from dasarian.core.paths import Forecast
from dasarian.core.series import Key, Series, Site
from dasarian.core.steps import Step
from dasarian.crops.fao56 import wind_at_two_metres
from dasarian.jobs.classify import climate, rainfall
from dasarian.jobs.classify.daily import with_daily_onsets
from dasarian.jobs.classify.examples import EXAMPLES
from dasarian.jobs.classify.request import ClassifyRequest
from dasarian.jobs.classify.result import ClassifyResult, SiteClasses
from dasarian.jobs.classify.season import describe_seasons
from dasarian.jobs.context import Context
from dasarian.jobs.forecaster import Forecaster
from dasarian.jobs.history import History
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.normals import with_normals
from dasarian.jobs.result import About, about
from dasarian.jobs.skill import StatedSkill

# In one answer. A file is written in parts, and has no such limit.
MAX_SITES = 2000
SITES_IN_PART = 100
# About as many numbers as a site has in the tables.
_NUMBERS = 600
Describer = Callable[[Year], object]


def run(request: ClassifyRequest, context: Context) -> ClassifyResult:
    return classify_history(request, _history(request, context))


def in_parts(request: ClassifyRequest, context: Context) -> Iterator[ClassifyResult]:
    most = context.most_numbers and max(context.most_numbers // _NUMBERS, MAX_SITES)
    return _parts(request, _history(request, context), most, SITES_IN_PART)


def classify_history(request: ClassifyRequest, history: History) -> ClassifyResult:
    (whole,) = _parts(request, history, MAX_SITES, None)
    return whole


def _history(request: ClassifyRequest, context: Context) -> History:
    return History.of(request, replace(context, from_today=False) if request.of == "observations" else context)


def _parts(request: ClassifyRequest, history: History, most: int | None, size: int | None) -> Iterator[ClassifyResult]:
    if request.of == "forecast" and history.step.finer_than(Step.DASARIAN):
        raise InputError("classify.too_fine", "step", step=history.step)
    if most and len(history.selected) > most:
        raise TooLargeError("classify.too_many_sites", "only", count=len(history.selected), most=most)
    history = history.with_whole_sites()
    said: Callable[[], About]
    if request.of == "observations":
        found, said = _observed(request, history), partial(about, request, history)
    else:
        # A season that begins within the year may end in the next.
        forecaster = Forecaster(request, history, 72 if history.step is Step.DASARIAN else 12)
        found, said = _coming(request, forecaster), forecaster.about
    sites: list[SiteClasses] = []
    for classes in found:
        if len(sites) == size:
            yield ClassifyResult(**vars(said()), of=request.of, sites=tuple(sites))
            sites = []
        sites.append(classes)
    yield ClassifyResult(**vars(said()), of=request.of, sites=tuple(sites))


def _observed(request: ClassifyRequest, history: History) -> Iterator[SiteClasses]:
    describers = _describers(request)
    for name, keys in history.selected.items():
        years = {key.variable: Year(history.series(key), None, request.normal_years) for key in keys}
        yield with_daily_onsets(_site(history.observations.site(name), years, describers, None), request, history)


def _coming(request: ClassifyRequest, forecaster: Forecaster) -> Iterator[SiteClasses]:
    describers, span = _describers(request), request.normal_years
    for site, found in with_normals(forecaster, ["rain"], span):
        years = {name: Year(each.history, each.forecast, span, request.family) for name, each in found.items()}
        classes = _site(site, years, describers, forecaster.stated_skill(found.get("rain")))
        yield with_daily_onsets(classes, request, forecaster.history, found.get("rain"))


def _describers(request: ClassifyRequest) -> dict[str, tuple[str, Describer]]:
    """Each part of a site's classes, with the variable that it needs."""
    return {
        "oldeman": ("rain", climate.describe_oldeman),
        "schmidt_ferguson": ("rain", climate.describe_schmidt_ferguson),
        "temperature": ("temperature", partial(climate.describe_level, scales.TEMPERATURE)),
        "humidity": ("humidity", partial(climate.describe_level, scales.HUMIDITY)),
        "wind": ("wind_speed", partial(climate.describe_level, scales.BEAUFORT)),
        "rain_amount": ("rain", rainfall.describe_amounts),
        "sifat_hujan": ("rain", partial(rainfall.describe_against_normal, departure=False)),
        "imd": ("rain", partial(rainfall.describe_against_normal, departure=True)),
        "spi": ("rain", partial(rainfall.describe_spi, scale=request.spi_scale)),
        "season": (
            "rain",
            partial(describe_seasons, levels=request.levels, settings=request.agronomic, rule=request.season_rule),
        ),
    }


def _site(
    site: Site, years: dict[str, Year], describers: Mapping[str, tuple[str, Describer]], skill: StatedSkill | None
) -> SiteClasses:
    lasts = {name: _last_observation(each.history) for name, each in years.items()}
    if "temperature" not in years and {"temperature_min", "temperature_max"} <= years.keys():
        years["temperature"] = _midway(years["temperature_min"], years["temperature_max"])
    if "wind_speed" in years and site.wind_height:
        years["wind_speed"] = _at_ten_metres(years["wind_speed"], site.wind_height)
    parts: dict[str, Any] = {}
    undefined = {}
    for part, (variable, describe) in describers.items():
        try:
            if variable not in years:
                raise CannotFitError("classify.needs", variable=variable)
            parts[part] = describe(years[variable])
        except CannotFitError as error:
            parts[part], undefined[part] = None, error.message
    last = max(filter(None, lasts.values()), default=None)
    return SiteClasses(
        site=site.name, last_observation=last, last_observations=lasts, **parts, undefined=undefined, skill=skill
    )


def _last_observation(series: Series) -> str | None:
    return None if (last := series.last_observed) is None else periods.label(series.step, last)


def _midway(low: Year, high: Year) -> Year:
    """The mean temperature of a station that reports only the extremes."""
    lows, forecast = low.history, None
    key = Key(lows.site, "temperature")
    history = Series(*key, lows.step, lows.start, (lows.values + high.history.between(lows.start, lows.end)) / 2)
    if low.forecast and high.forecast:
        forecast = Forecast.from_paths(key, lows.step, lows.end, (low.forecast.paths + high.forecast.paths) / 2)
    return Year(history, forecast, low.span)


def _at_ten_metres(wind: Year, height: float) -> Year:
    """Beaufort's scale is for that height."""
    factor = wind_at_two_metres(1.0, height) / wind_at_two_metres(1.0, 10)
    record = wind.history
    forecast = wind.forecast and Forecast.from_paths(record.key, record.step, record.end, wind.forecast.paths * factor)
    return Year(record.with_values(record.start, record.values * factor), forecast, wind.span)


JOB = Job(
    name="classify",
    summary="Give the climate classes and rainy seasons of the observations, or of the coming year.",
    request=ClassifyRequest,
    result=ClassifyResult,
    run=run,
    in_parts=in_parts,
    examples=EXAMPLES,
)
classify = as_function(JOB)
