"""The classify job, as the answer that the API and the command line give."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from dasarian.classes import climate, rainfall, scales
from dasarian.classes.common import last_observation
from dasarian.classes.normals import YearSpan
from dasarian.classes.season_answer import describe_seasons
from dasarian.classes.year import Year
from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.errors import CannotFitError, InputError, TooLargeError
from dasarian.core.paths import Forecast
from dasarian.core.series import Key, Series, Site
from dasarian.core.steps import Step
from dasarian.crops.fao56 import wind_at_two_metres
from dasarian.jobs.classify.examples import EXAMPLES
from dasarian.jobs.classify.request import ClassifyRequest
from dasarian.jobs.context import Context
from dasarian.jobs.forecaster import Forecaster
from dasarian.jobs.history import History
from dasarian.jobs.job import Job
from dasarian.jobs.result import about

MAX_SITES = 2000
Describer = Callable[[Year], dict[str, Any]]


def run(request: ClassifyRequest, context: Context) -> Any:
    if request.of == "observations":
        context = replace(context, from_today=False)
    return classify_history(request, History.of(request, context))


def classify_history(request: ClassifyRequest, history: History) -> dict[str, Any]:
    """Every class that each site's data support. The others are None, with their reasons in `undefined`.

    `spi_scale` is in months. `normal_years` is a first and a last year; the default is the latest 30.
    """
    of, spi_scale, normal_years = request.of, request.spi_scale, request.normal_years
    _check(history, of, spi_scale, normal_years)
    history = history.with_whole_sites()
    describers = _describers(spi_scale, request.levels)
    if of == "observations":
        sites = [
            _site(
                history.observations.site(name),
                {key.variable: Year(history.series(key), None, normal_years) for key in keys},
                describers,
            )
            | {"skill": None}
            for name, keys in history.selected.items()
        ]
        return _as_dict(about(request, history)) | {"of": of, "sites": sites}
    # A season that begins within the year may end in the next.
    horizon = 72 if history.step is Step.DASARIAN else 12
    prediction = Forecaster(request, history, horizon)
    sites = []
    for site, found in prediction.sites():
        years = {name: Year(each.history, each.forecast, normal_years) for name, each in found.items()}
        sites.append(_site(site, years, describers) | {"skill": prediction.stated_skill(found.get("rain"))})
    return _as_dict(prediction.about()) | {"of": of, "sites": sites}


def _check(history: History, of: str, spi_scale: int, normal_years: YearSpan | None) -> None:
    if of not in ("observations", "forecast"):
        raise InputError(f"{of[:40]!r} cannot be classified.", "of", "Use observations or forecast.")
    if of == "forecast" and history.step.finer_than(Step.DASARIAN):
        cure = "Use the step dasarian or month, or a model trained at one of them."
        raise InputError(f"A forecast by {history.step} does not reach a year.", "step", cure)
    if normal_years and not periods.FIRST_YEAR <= normal_years[0] <= normal_years[1] <= periods.LAST_YEAR:
        cure = f"Give a first and a last year within {periods.FIRST_YEAR} to {periods.LAST_YEAR}, such as 1991, 2020."
        raise InputError("These are not a span of years.", "normal_years", cure)
    if len(history.selected) > MAX_SITES:
        problem = f"There are {len(history.selected):,} sites, and the limit is {MAX_SITES:,}."
        raise TooLargeError(problem, "only", "Ask for some of them at a time.")


def _describers(spi_scale: int, levels: Sequence[float]) -> dict[str, tuple[str, Describer]]:
    """Each part of the answer, with the variable that it needs."""

    def seasons(rain: Year) -> dict[str, Any]:
        monthly = rain.history.step is Step.MONTH
        record = rain.history if monthly else aggregate(rain.history, Step.DASARIAN)
        return describe_seasons(record, rain.forecast, rain.span, levels)

    return {
        "oldeman": ("rain", climate.describe_oldeman),
        "schmidt_ferguson": ("rain", climate.describe_schmidt_ferguson),
        "temperature": ("temperature", partial(climate.describe_level, scales.TEMPERATURE)),
        "humidity": ("humidity", partial(climate.describe_level, scales.HUMIDITY)),
        "wind": ("wind_speed", partial(climate.describe_level, scales.BEAUFORT)),
        "rain_amount": ("rain", rainfall.describe_amounts),
        "sifat_hujan": ("rain", rainfall.describe_sifat_hujan),
        "imd": ("rain", rainfall.describe_imd),
        "spi": ("rain", partial(rainfall.describe_spi, scale=spi_scale)),
        "season": ("rain", seasons),
    }


def _site(site: Site, years: dict[str, Year], describers: Mapping[str, tuple[str, Describer]]) -> dict[str, Any]:
    if "temperature" not in years and {"temperature_min", "temperature_max"} <= years.keys():
        years["temperature"] = _midway(years["temperature_min"], years["temperature_max"])
    if "wind_speed" in years and site.wind_height:
        years["wind_speed"] = _at_ten_metres(years["wind_speed"], site.wind_height)
    entry: dict[str, Any] = {
        "site": site.name,
        "last_observation": last_observation([each.history for each in years.values()]),
    }
    undefined = {}
    for part, (variable, describe) in describers.items():
        try:
            if variable not in years:
                raise CannotFitError(f"This needs {variable}.")
            entry[part] = describe(years[variable])
        except CannotFitError as error:
            entry[part], undefined[part] = None, error.problem
    return entry | {"undefined": undefined}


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


def _as_dict(about: Any) -> dict[str, Any]:  # TRANSITION
    return {name: value for name, value in vars(about).items() if name != "_origin"}


JOB = Job(
    name="classify",
    summary="Give the climate classes and rainy seasons of the observations, or of the coming year.",
    request=ClassifyRequest,
    result=dict,
    run=run,
    examples=EXAMPLES,
)
