"""Monitors one site from its rain, its days and its forecast."""

from collections.abc import Iterator
from typing import get_args

import numpy as np

from dasarian.classes.dry_days import DRY_DAYS, dry_run
from dasarian.classes.normals import Normal
from dasarian.core import periods
from dasarian.core.aggregation import FEW_DAYS, aggregate
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.paths import Forecast
from dasarian.core.series import Key, Series
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.jobs.forecaster import Ensemble
from dasarian.jobs.history import History
from dasarian.jobs.monitor.fallen import fallen
from dasarian.jobs.monitor.parts import Alert, DryDays, Level, Reporting, SiteMonitor
from dasarian.jobs.monitor.request import MonitorRequest
from dasarian.jobs.monitor.season import season_so_far

LEVELS: tuple[Level, ...] = get_args(Level)


def monitor_site(request: MonitorRequest, history: History, site: str, ensemble: Ensemble | None) -> SiteMonitor:
    """`ensemble` is of its rain. A young gauge's record in it has the earlier years that its normal needs."""
    forecast = ensemble.forecast if ensemble else None
    rain, days = _record(history, ensemble.history if ensemble else history.series(Key(site, "rain")))
    due = periods.containing(rain.step, rain.end, Step.DAY) - 1
    if days and request.start:
        days = days.until(periods.containing(history.step, history.start, Step.DAY))
    last_day = days.last_observed if days else None
    reporting, undefined, dry = _reporting(rain, last_day, due, request.silent_days), {}, None
    if days and last_day is not None:
        dry = _dry_days(days, days.end - 1 if request.start else last_day, request.wet_day)
    else:
        undefined["dry_days"] = Message("monitor.no_days")
    try:
        season = season_so_far(rain, forecast, request)
    except CannotFitError as error:
        season, undefined["season"] = None, error.message
    alerts: list[Alert] = []
    if rain.step is Step.MONTH:
        undefined["last_dasarian"], undefined["alerts"] = Message("monitor.monthly"), Message("monitor.no_checks")
    elif forecast is None:
        undefined["alerts"] = Message("monitor.no_forecast")
    else:
        # A gauge that has stopped reporting must not pass for a drought.
        current = dry if dry and dry.count is not None and due - (last_day or 0) <= FEW_DAYS else None
        alerts += _alerts(request, rain, forecast, current)
        undefined |= {} if current else {"alerts": Message("monitor.no_drought_check")}
    months, place, span = aggregate(rain, Step.MONTH), history.observations.site(site), request.normal_years
    return SiteMonitor(
        site=site,
        latitude=place.latitude,
        longitude=place.longitude,
        reporting=reporting,
        dry_days=dry,
        last_dasarian=None if rain.step is Step.MONTH else fallen(rain, rain.end - 1, rain.end, span),
        last_month=fallen(months, months.end - 1, months.end, span),
        last_three_months=fallen(months, months.end - 3, months.end, span),
        season=season,
        alerts=tuple(alerts),
        undefined=undefined,
    )


def _record(history: History, rain: Series) -> tuple[Series, Series | None]:
    """By dasarian or month up to the start, and by day."""
    if rain.step is Step.HOUR:
        return aggregate(rain, Step.DASARIAN), aggregate(rain, Step.DAY)
    days, due = history.all_days(rain.key), periods.containing(rain.step, rain.end, Step.DAY)
    if days and due - FEW_DAYS <= days.end < due:
        # A gauge that is only a few days late has most of its last period.
        begins = periods.containing(rain.step, rain.end - 1, Step.DAY)
        rain = rain.updated(aggregate(days.with_values(begins, days.between(begins, due)), rain.step))
    return rain, days


def _reporting(rain: Series, last_day: int | None, due: int, silent_days: int) -> Reporting:
    """`due` is the last day of the last whole period."""
    ends = [last_day]
    if (period := rain.last_observed) is not None:
        ends.append(periods.containing(rain.step, period + 1, Step.DAY) - 1)
    if (last := max((day for day in ends if day is not None), default=None)) is None:
        return Reporting(status="silent", last_observation=None, days_behind=None)
    behind = max(due - last, 0)
    # One missed report is late, however long its period is.
    silent = behind >= silent_days and (rain.step is not Step.MONTH or period != rain.end - 2)
    return Reporting(
        status="silent" if silent else "late" if behind else "on_time",
        last_observation=periods.label(Step.DAY, last),
        days_behind=behind,
    )


def _dry_days(days: Series, day: int, wet_from: float) -> DryDays:
    run, as_of = dry_run(days, day, wet_from), periods.label(Step.DAY, day)
    count = None if 2 * run.missing > run.days else run.days
    label = None if count is None else DRY_DAYS.label(count)
    rained = None if run.last_rain is None else periods.label(Step.DAY, run.last_rain)
    if count is None:
        text = Message("monitor.dry_unknown", date=as_of, days=run.days, missing=run.missing)
    elif count == 0:
        text = Message("monitor.raining", date=as_of)
    else:
        more = [Message("monitor.last_rain", date=rained) if rained else Message("monitor.never_rained")]
        more += [Message("monitor.dry_gap", missing=run.missing, unbroken=run.unbroken)] * bool(run.missing)
        text = Message("monitor.dry", date=as_of, days=count, label=label, more=more)
    return DryDays(
        as_of=as_of, count=count, label=label, missing=run.missing, at_least=run.unbroken, last_rain=rained, text=text
    )


def _alerts(request: MonitorRequest, record: Series, forecast: Forecast, dry: DryDays | None) -> Iterator[Alert]:
    coming, start = forecast.values[0], periods.label(forecast.step, forecast.start)
    if dry and dry.count and (chance := float(np.mean(coming < request.drought_rain))) > request.alert_chance:
        normal, place = Normal.of(record, request.normal_years), forecast.start % forecast.step.cycle
        rainless = (2 * (normal.grid < request.wet_day).sum(axis=0) > normal.counts) & (
            normal.counts >= FEWEST_NORMAL_YEARS
        )
        spell = periods.parse_period(Step.DAY, dry.as_of) - np.arange(dry.count)
        ordinary = int(
            rainless[periods.periods_of(record.step, periods.starts_of(Step.DAY, spell)) % len(rainless)].sum()
        )
        # Only days that were seen to be dry, at a time when most years have rain, raise the level.
        days = dry.count - dry.missing - ordinary
        if not rainless[place] and (reached := sum(days >= least for least in request.drought_days)):
            level, rain = LEVELS[reached - 1], request.drought_rain
            more = [Message("monitor.uncounted", count=dry.missing)] * bool(dry.missing)
            more += [Message("monitor.rainless_season", count=ordinary)] * bool(ordinary)
            if normal.means[place] < rain:
                more.append(Message("monitor.usually_dry"))
            text = Message("monitor.drought", level=level, days=days, chance=chance, rain=rain, start=start, more=more)
            yield Alert(kind="drought", level=level, start=start, chance=chance, text=text)
    for level, rain in reversed(list(zip(LEVELS, request.heavy_rain, strict=True))):
        if (chance := float(np.mean(coming >= rain))) > request.alert_chance:
            text = Message("monitor.heavy_rain", level=level, chance=chance, rain=rain, start=start)
            yield Alert(kind="heavy_rain", level=level, start=start, chance=chance, text=text)
            return
