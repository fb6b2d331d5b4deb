"""One site's plan, from its forecasts."""

from collections.abc import Mapping, Sequence

import numpy as np

from dasarian.classes.normals import Normal, joined_without_gaps
from dasarian.core import periods
from dasarian.core.arrays import Floats, read_only
from dasarian.core.paths import Forecast, sorted_quantiles
from dasarian.core.series import Series, Site
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.core.variables import EXTREMES
from dasarian.crops import water
from dasarian.crops.balance import DATES, SPIN_UP, Calendar, Field, balance
from dasarian.crops.choice import options_of
from dasarian.crops.conditions import Conditions
from dasarian.crops.reference import Method, reference_et
from dasarian.daily import months
from dasarian.jobs.forecaster import Ensemble
from dasarian.jobs.plan.crop_plan import crop_plan, crop_sequence
from dasarian.jobs.plan.parts import Evapotranspiration, Rain, RecordedRain, SitePlan, Statement
from dasarian.jobs.skill import StatedSkill


def plan_site(
    site: Site,
    found: Mapping[str, Ensemble],
    method: Method,
    calendars: Mapping[Calendar, int | None],
    conditions: Conditions,
    levels: Sequence[float],
    skill: StatedSkill | None,
) -> SitePlan:
    """`calendars` gives, for each crop, the date whose schedule is wanted."""
    record = found["rain"].history
    pairs = {name: (each.history, each.forecast) for name, each in found.items()}
    if record.step is Step.MONTH:
        pairs = {name: months.by_dasarian(*pair) for name, pair in pairs.items()}
    forecasts = {name: forecast for name, (_, forecast) in pairs.items()}
    field = _field(site, pairs["rain"][0], forecasts, method, conditions)
    options = [options_of(calendar, balance(field, calendar), conditions) for calendar in calendars]
    return SitePlan(
        site=site.name,
        last_observation=None if record.last_observed is None else periods.label(record.step, record.last_observed),
        skill=skill,
        et0=_evapotranspiration(field, method),
        rain=_rain(field, forecasts["rain"], record),
        crops=tuple(crop_plan(field, ways, levels, calendars[ways[0].calendar]) for ways in options),
        sequence=crop_sequence([option for ways in options for option in ways], conditions, levels),
        _place=site,
    )


def _field(site: Site, record: Series, found: Mapping[str, Forecast], method: Method, conditions: Conditions) -> Field:
    """Single precision halves the time of the balance, and is good to a thousandth of a mm."""
    forecast = found["rain"]
    start, stop = forecast.start, forecast.end
    weather = {name: found[name].paths.T.astype(np.float32, order="C") for name in method.inputs}
    et0 = reference_et(method, site, np.arange(start, stop), weather, conditions).astype(np.float32)
    rain = joined_without_gaps(record, forecast, start - SPIN_UP, stop)
    rain = np.nan_to_num(rain.T.astype(np.float32, order="C"), copy=False)
    return Field(start, rain[SPIN_UP:], et0, rain[:SPIN_UP], conditions, _temperature(found))


def _temperature(found: Mapping[str, Forecast]) -> Floats | None:
    """(dasarian, path) means, if the site has any."""
    for names in (EXTREMES, ("temperature",)):
        if found.keys() >= set(names):
            return np.mean([found[name].paths for name in names], axis=0).T
    return None


def _evapotranspiration(field: Field, method: Method) -> Evapotranspiration:
    rates = field.et0[:DATES].mean(axis=1, dtype=float)
    return Evapotranspiration(
        method=method.name,
        inputs=method.inputs,
        assumed=tuple(map(Statement.of, method.assumed)),
        mean=read_only(rates.round(2)),
        total=round(float(rates @ periods.days_in(Step.DASARIAN, field.start + np.arange(DATES))), 1),
    )


def _rain(field: Field, forecast: Forecast, record: Series) -> Rain:
    normal, places = Normal.of(record), (field.start + np.arange(DATES)) % 36
    dependable = forecast.quantiles([water.DEPENDABLE])[0, :DATES]
    totals = np.sort(forecast.paths[:, :DATES].sum(axis=1))
    recorded = None
    if record.step is Step.DASARIAN and normal.counts.min() >= FEWEST_NORMAL_YEARS:
        usual = water.recorded_dependable_rain(normal.grid)[places]
        recorded = RecordedRain(dependable=read_only(usual.round(1)), years=normal.years)
    return Rain(
        mean=read_only(forecast.mean()[:DATES].round(1)),
        effective=read_only(field.effective_rain[:DATES].mean(axis=1, dtype=float).round(1)),
        dependable=read_only(dependable.round(1)),
        paddy_effective=read_only((water.PADDY_SHARE * dependable).round(1)),
        total=round(float(totals.mean()), 1),
        dependable_total=round(float(sorted_quantiles(totals, [water.DEPENDABLE])[0]), 1),
        record=recorded,
    )
