"""One site's plan, from its forecasts."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dasarian.classes import oldeman
from dasarian.classes.normals import Normal
from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import read_only
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.paths import sorted_quantiles
from dasarian.core.series import Series, Site
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.crops import water
from dasarian.crops.balance import balance
from dasarian.crops.calendar import YEAR, Calendar
from dasarian.crops.catalog import CROPS, Crop, crop_from
from dasarian.crops.choice import COMPUTED, options_of
from dasarian.crops.field import Field
from dasarian.crops.reference import Method
from dasarian.crops.sequence import middle_of_rains
from dasarian.jobs.forecaster import Ensemble
from dasarian.jobs.plan.crop_plan import crop_plan, crop_sequence
from dasarian.jobs.plan.parts import Evapotranspiration, Rain, RecordedRain, SitePlan, Statement
from dasarian.jobs.plan.request import PlannedCrop, PlanRequest
from dasarian.jobs.plan.standing import standing_crop
from dasarian.jobs.plan.weather import Weather
from dasarian.jobs.skill import StatedSkill


class Wanted(NamedTuple):
    crop: Crop
    listed: int | None  # the planting date whose schedule is wanted
    planted: int | None  # a day


def crops_wanted(request: PlanRequest, start: int) -> list[Wanted]:
    """The request's crops, checked, for a plan from the dasarian `start`."""
    if not request.crops:
        raise InputError("field.no_crop", "crops", crops=CROPS)
    wanted: dict[str, Wanted] = {}
    for position, each in enumerate(request.crops):
        given, field = PlannedCrop(name=each) if isinstance(each, str) else each, f"crops[{position}]"
        if (crop := crop_from(given.traits(), field)).name in wanted:
            raise InputError("field.crop_twice", field, name=crop.name)
        listed = planted = None
        if given.schedule_from is not None:
            listed = _dated(given.schedule_from, Step.DASARIAN, start, 0, f"{field}.schedule_from") - start
        if given.planted is not None:
            planted = _dated(given.planted, Step.DAY, start, crop.days - 1, f"{field}.planted")
        wanted[crop.name] = Wanted(crop, listed, planted)
    return list(wanted.values())


def _dated(text: str, step: Step, start: int, earlier: int, field: str) -> int:
    """A period within a year of the dasarian `start`, or up to `earlier` periods before it."""
    first, stop = (periods.containing(Step.DASARIAN, each, step) for each in (start, start + YEAR))
    if not first - earlier <= (period := periods.parse_period(step, text, field)) < stop:
        code = "field.not_standing" if earlier else "field.not_a_planting_date"
        raise InputError(code, field, first=periods.label(step, first - earlier), last=periods.label(step, stop - 1))
    return period


def plan_site(
    site: Site, found: Mapping[str, Ensemble], request: PlanRequest, start: int, skill: StatedSkill | None = None
) -> SitePlan:
    """From the dasarian `start`, with the crops and conditions of `request`, which may be this site's own.

    `found` holds rain, and is forecast for `horizon_for` its step. Raises CannotFitError if ET0 cannot be had.
    """
    wanted, weather, record = crops_wanted(request, start), Weather(site, found, request), found["rain"].history
    conditions, levels = weather.conditions, request.levels
    calendars = [Calendar.of(each.crop, conditions, start, COMPUTED) for each in wanted]
    field = weather.field(start, COMPUTED, max(calendar.reach for calendar in calendars))
    options = [options_of(each, balance(field, each), conditions, place) for place, each in enumerate(calendars)]
    crops = []
    for ways, (_, listed, planted) in zip(options, wanted, strict=True):
        standing = None if planted is None else standing_crop(weather, ways, planted, levels)
        crops.append(crop_plan(field, ways, levels, listed=listed, standing=standing, brief=request.brief))
    return SitePlan(
        site=site.name,
        last_observation=None if record.last_observed is None else periods.label(record.step, record.last_observed),
        skill=skill,
        et0=evapotranspiration(field, weather.method),
        rain=_rain(field, record),
        crops=tuple(crops),
        sequence=crop_sequence(options, levels, (middle_of_rains(weather.usual_rain) - start) % YEAR, _zone(record)),
        notes=unchecked(field),
        _place=site,
    )


def unchecked(field: Field) -> tuple[Statement, ...]:
    if field.warmth and field.warmth.measured:
        return ()
    return (Statement.of(Message("planting.season_estimated" if field.warmth else "planting.no_temperatures")),)


def evapotranspiration(field: Field, method: Method) -> Evapotranspiration:
    rates = field.et0[:YEAR].mean(axis=1, dtype=float)
    return Evapotranspiration(
        method=method.name,
        inputs=method.inputs,
        assumed=tuple(map(Statement.of, method.assumed)),
        mean=read_only(rates.round(2)),
        total=round(float(rates @ periods.days_from(Step.DASARIAN, field.start, YEAR)), 1),
    )


def _zone(record: Series) -> str | None:
    normal = Normal.of(aggregate(record.trimmed(), Step.MONTH))
    return oldeman.zone(normal.means) if normal.counts.all() else None


def _rain(field: Field, record: Series) -> Rain:
    normal, places = Normal.of(record), (field.start + np.arange(YEAR)) % YEAR
    dependable = field.dependable(flooded=True).rain[:YEAR, 0]
    totals = np.sort(field.rain[:YEAR].sum(axis=0, dtype=float))
    recorded = None
    if record.step is Step.DASARIAN and normal.counts.min() >= FEWEST_NORMAL_YEARS:
        usual = water.recorded_dependable_rain(normal.grid)[places]
        recorded = RecordedRain(dependable=read_only(usual.round(1)), years=normal.years)
    return Rain(
        mean=read_only(field.rain[:YEAR].mean(axis=1, dtype=float).round(1)),
        effective=read_only(field.effective_rain[:YEAR].mean(axis=1, dtype=float).round(1)),
        dependable=read_only(dependable.round(1)),
        paddy_effective=read_only((water.PADDY_SHARE * dependable).round(1)),
        total=round(float(totals.mean()), 1),
        dependable_total=round(float(sorted_quantiles(totals, [water.DEPENDABLE])[0]), 1),
        record=recorded,
    )
