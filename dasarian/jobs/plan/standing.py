"""A crop whose planting day is known: its risk and its remaining water, from the weather so far and the paths."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dasarian.classes import gaps
from dasarian.core import periods
from dasarian.core.steps import Step
from dasarian.crops.balance import balance
from dasarian.crops.calendar import Calendar, lead_in
from dasarian.crops.choice import Option, failure_of
from dasarian.jobs.plan import advice
from dasarian.jobs.plan.crop_plan import dated, spreads
from dasarian.jobs.plan.parts import Standing
from dasarian.jobs.plan.schedule import rounded
from dasarian.jobs.plan.weather import Weather

# A sown crop that its grower still speaks of after this many days has come up.
_SURE_DAYS = 20
# mm in a dasarian, which is more than any crop uses.
_AMPLE = 500


def standing_crop(weather: Weather, options: Sequence[Option], planted: int, levels: Sequence[float]) -> Standing:
    """`planted` is a day. `options` are the crop's in the plan, whose idea of a failed harvest holds here too."""
    crop, start, conditions = options[0].calendar.crop, options[0].calendar.start, weather.conditions
    taken = planted - lead_in(crop, conditions)
    first = periods.containing(Step.DAY, taken, Step.DASARIAN)
    calendar = Calendar.of(crop, conditions, first, 1, taken - periods.containing(Step.DASARIAN, first, Step.DAY))
    field, since = weather.field(first, 1, calendar.reach), max(start - first, 0)
    totals = balance(field, calendar, since=since)
    if options[0].calendar.first_days[0] - planted >= (0 if crop.transplanted else _SURE_DAYS):
        totals = replace(totals, established=np.ones_like(totals.established))
    spare = np.maximum(totals.stored - (1 - crop.depletion) * conditions.soil_capacity * crop.root_depth, 0)
    spare = spare * (first < start)
    totals = replace(totals, irrigation=np.maximum(totals.irrigation - spare, 0))
    failure, *shortfall = (float(failure_of(option.claim_of(totals), conditions)[0]) for option in options)
    yields, dates = totals.yields(irrigated=False), dated(calendar, 0)
    (irrigation,) = spreads(totals.irrigation, levels)
    unseen, throughout = 0, totals.yields(irrigated=True)
    from_now = throughout
    if since:
        empty = np.isnan(weather.record.between(first, start)) & (gaps.missing_days(weather.record, first, start) == 0)
        ample = np.where(np.arange(len(field.rain))[:, None] < since, field.rain, _AMPLE)
        unseen, from_now = int(empty.sum()), throughout * balance(replace(field, rain=ample), calendar).by_water
    harvests = advice.Harvests(
        *(float(np.median(each)) for each in (yields, from_now, throughout, options[0].failing_yield))
    )
    return Standing(
        **dates,
        establishment=float(totals.established.mean()),
        relative_yield=spreads(yields, levels)[0],
        failure=failure,
        shortfall=shortfall[0] if shortfall else None,
        demand=rounded(totals.demand.mean()),
        soil_water=rounded(spare.mean()),
        irrigation=irrigation,
        advice=advice.for_standing(crop.name, dates, failure, harvests, irrigation.mean, unseen, totals.in_doubt[0]),
    )
