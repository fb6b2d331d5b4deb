"""The forecast job: each series' paths, summed up as the request asks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import read_only
from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.messages import Message
from dasarian.core.paths import level_names
from dasarian.core.steps import Step
from dasarian.core.totals import NamedWindow, Window, windows
from dasarian.families import family_named
from dasarian.jobs.context import Context
from dasarian.jobs.daily.forecast import DayStage, periods_holding, settled
from dasarian.jobs.forecast.examples import EXAMPLES
from dasarian.jobs.forecast.request import ForecastRequest
from dasarian.jobs.forecast.result import ForecastResult, SeriesForecast
from dasarian.jobs.forecast.totals import total_of
from dasarian.jobs.forecaster import Ensemble, Forecaster
from dasarian.jobs.guidance.supply import is_quick
from dasarian.jobs.history import History
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.normals import with_normals

MAX_NUMBERS = 20_000_000
NUMBERS_IN_PART = 100_000
DECIMALS = 2
LIGHT_SERIES, LIGHT_VALUES, LIGHT_HORIZON = 8, 6000, 72
# A window's entry takes about as much time and space as this many plain numbers.
_WINDOW_COST = 100
_NO_SAMPLES = read_only(np.empty((0, 0)))


def run(request: ForecastRequest, context: Context) -> ForecastResult:
    return answered(*prepared(request, context))


def answered(request: ForecastRequest, forecaster: Forecaster, spans: Sequence[Window]) -> ForecastResult:
    _check_size(request, forecaster, spans, MAX_NUMBERS)
    sites = with_normals(forecaster) if spans else forecaster.sites()
    found = [each for _, by_variable in sites for each in _site(request, forecaster, spans, by_variable)]
    return _result(forecaster, found)


def in_parts(request: ForecastRequest, context: Context) -> Iterator[ForecastResult]:
    """Only one part is held at a time, so the only limit is that of the file."""
    request, forecaster, spans = prepared(request, context)
    if context.most_numbers:
        _check_size(request, forecaster, spans, context.most_numbers)
    found: list[SeriesForecast] = []
    for _, by_variable in with_normals(forecaster) if spans else forecaster.sites():
        if len(found) * _numbers(request, forecaster, spans) > NUMBERS_IN_PART:
            yield _result(forecaster, found)
            found = []
        found += _site(request, forecaster, spans, by_variable)
    yield _result(forecaster, found)


def prepared(request: ForecastRequest, context: Context) -> tuple[ForecastRequest, Forecaster, list[Window]]:
    if request.thresholds and not request.totals:
        raise InputError("forecast.thresholds_alone", "thresholds")
    by_day = request.step is Step.DAY
    if by_day or request.daily:
        request = settled(request)
    history, horizon = History.of(request, context), request.horizon
    forecaster = Forecaster(request, history, periods_holding(horizon, history) if by_day and horizon else horizon)
    wanted = [each if isinstance(each, str) else NamedWindow(**vars(each)) for each in request.totals or ()]
    return request, forecaster, windows(wanted, history.step, history.start, forecaster.horizon) if wanted else []


def _numbers(request: ForecastRequest, forecaster: Forecaster, spans: Sequence[Window]) -> int:
    """In one series' answer."""
    levels, amounts = len(request.levels), max(map(len, (request.thresholds or {}).values()), default=0)
    of_periods = forecaster.horizon * (2 + levels + request.samples)
    of_days = DayStage(request, forecaster).numbers if request.asks_days else 0
    return of_periods + of_days + len(spans) * (_WINDOW_COST + levels + 10 * amounts)


def _check_size(request: ForecastRequest, forecaster: Forecaster, spans: Sequence[Window], most: int) -> None:
    if (count := sum(map(len, forecaster.history.selected.values())) * _numbers(request, forecaster, spans)) > most:
        raise TooLargeError("forecast.too_large", "samples", count=count, most=most)


def _site(
    request: ForecastRequest, forecaster: Forecaster, spans: Sequence[Window], by_variable: dict[str, Ensemble]
) -> list[SeriesForecast]:
    found = [series_forecast(request, forecaster, each, spans) for each in by_variable.values()]
    if not request.asks_days:
        return found
    gained = DayStage(request, forecaster).fields(by_variable)
    return [replace(each, **gained.get(each.variable, {})) for each in found]


def _result(forecaster: Forecaster, found: Sequence[SeriesForecast]) -> ForecastResult:
    latest = max(filter(None, [each.last_observation for each in found]), default=None)
    return ForecastResult(**vars(forecaster.about()), last_observation=latest, forecasts=tuple(found))


def series_forecast(
    request: ForecastRequest, forecaster: Forecaster, ensemble: Ensemble, spans: Sequence[Window]
) -> SeriesForecast:
    forecast, levels, last = ensemble.forecast, request.levels, ensemble.history.last_observed
    rows = np.empty((1 + len(levels), forecast.horizon))
    rows[0], rows[1:] = forecast.mean(), forecast.quantiles(levels)
    read_only(rows.round(DECIMALS, out=rows))
    samples = _NO_SAMPLES
    if request.samples:
        samples = read_only(np.ascontiguousarray(forecast.paths[: request.samples].round(DECIMALS)))
    thresholds = (request.thresholds or {}).get(forecast.key.variable, ())
    totals = tuple([total_of(ensemble, window, levels, thresholds, request.family) for window in spans])
    for total in totals:
        if total.missing_days:
            missing = Message(
                "totals.missing_days", **forecast.key._asdict(), name=total.name, count=total.missing_days
            )
            forecaster.warnings.append(missing)
    return SeriesForecast(
        site=forecast.key.site,
        variable=forecast.key.variable,
        unit=forecast.variable.unit,
        family=forecaster.family.name,
        last_observation=None if last is None else periods.label(forecast.step, last),
        skill=forecaster.stated_skill(ensemble),
        dates=_dates(forecast.step, forecast.start, forecast.horizon),
        mean=rows[0],
        quantiles={name: rows[at] for at, name in enumerate(level_names(tuple(levels)), 1)},
        samples=samples,
        totals=totals,
    )


@lru_cache(maxsize=64)
def _dates(step: Step, start: int, horizon: int) -> tuple[str, ...]:
    return tuple(periods.labels(step, start, horizon))


def _is_light(request: ForecastRequest, context: Context) -> bool:
    extras = request.records or request.network or request.totals or request.samples or request.backtest
    extras = extras or request.asks_days or request.step is Step.DAY
    if request.places or request.areas is not None:
        return False
    if extras or (request.horizon or 0) > LIGHT_HORIZON or not family_named(request.family).fits_in_request:
        return False
    model = None
    if request.model is not None and (model := context.open_model(request.model, request.version)) is None:
        return False
    if not is_quick(request, model):
        return False
    if series := request.series:
        if model is None and request.step is Step.HOUR:
            return False
        return len(series) <= LIGHT_SERIES and sum(len(each.values) for each in series) <= LIGHT_VALUES
    if model and request.only:
        return len(request.only) * len(model.manifest["variables"]) <= LIGHT_SERIES
    return model is None or len(model.keys) <= LIGHT_SERIES


JOB = Job(
    name="forecast",
    summary="Forecast the coming year of each series, from a trained model, from observations, or from both.",
    request=ForecastRequest,
    result=ForecastResult,
    run=run,
    in_parts=in_parts,
    is_light=_is_light,
    examples=EXAMPLES,
)
forecast = as_function(JOB)
