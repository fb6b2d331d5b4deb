"""A scheme's supply: 36 figures, or a record of river flow that comes with the observations."""

from dataclasses import dataclass, replace

import numpy as np

from dasarian.classes.normals import Normal, Years
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats
from dasarian.core.errors import InputError
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.crops import water
from dasarian.crops.calendar import YEAR
from dasarian.crops.field import Field
from dasarian.crops.scheme import supply_on_paths
from dasarian.jobs.context import Context
from dasarian.jobs.scheme.request import SchemeRequest
from dasarian.quality.observations import Observations

FLOW = "river_flow"
_LITRES = 1000  # in a cubic metre


@dataclass(frozen=True)
class Supply:
    """l/s in each dasarian of a field's year. `on_paths` is (dasarian, path), and `years` are those of a record."""

    dependable: Floats
    on_paths: Floats
    years: Years | None = None


def without_flow(request: SchemeRequest, context: Context) -> tuple[SchemeRequest, Context, Series | None]:
    """The flow is taken out of the observations, since it is not forecast and its site need not be the model's."""
    flows: list[Series] = []
    others = []
    for position, each in enumerate(request.series or ()):
        if each.variable != FLOW:
            others.append(each)
            continue
        step = Step.MONTH if (each.step or request.step) is Step.MONTH else Step.DASARIAN
        own = Observations.at(step, keep_implausible=request.keep_implausible, allow_future=request.allow_future)
        unit = (None if each.unit_assumed else each.unit) or (request.units or {}).get(FLOW)
        own.add_values(each.site, FLOW, each.start, each.values, step=each.step, unit=unit, field=f"series[{position}]")
        own.admit()
        flows += own.series.values()
    if data := context.data:
        flows += [each for each in data.plausible_series if each.variable == FLOW]
        kept = [each for each in data.own_series if each.variable != FLOW]
        sites = {each.site: data.sites[each.site] for each in kept}
        tracks = [each for each in data.tracks if each.variable != FLOW]
        context = replace(context, data=replace(data, sites=sites, tracks=tracks, own_series=kept) if kept else None)
    if len(flows) > 1:
        raise InputError("scheme.several_flows", "series", sites=[each.site for each in flows])
    if bool(flows) == (request.supply is not None):
        raise InputError("scheme.two_supplies" if flows else "scheme.no_supply", "supply")
    only_flow = {each.site for each in flows} - {each.site for each in others}
    placed = [each for each in request.sites or () if each.name not in only_flow]
    return request.model_copy(update={"series": others, "sites": placed}), context, next(iter(flows), None)


def supply_of(request: SchemeRequest, flow: Series | None, field: Field) -> Supply:
    places = (field.start + np.arange(YEAR)) % YEAR
    if flow is None:
        given = np.array(request.supply)[places] * (_LITRES if request.supply_unit == "m3/s" else 1)
        return Supply(given, given[:, None])
    if flow.step is Step.MONTH:
        flow = Series(*flow.key, Step.DASARIAN, 3 * flow.start, flow.values.repeat(3))
    known = aggregate(flow, Step.DASARIAN).until(field.start).trimmed()
    normal = Normal.of(known)
    if (count := int(normal.counts.min())) < FEWEST_NORMAL_YEARS:
        raise InputError("scheme.short_flow", "series", count=count, fewest=FEWEST_NORMAL_YEARS)
    # Years that begin where the scheme's does, so that a dry season stays in one piece with the rains before it.
    first = normal.first - (normal.first - field.start) % YEAR
    years = known.between(first, first + normal.stop - normal.first + YEAR).reshape(-1, YEAR)
    on_paths = supply_on_paths(years, field.rain[:YEAR].sum(axis=0))
    return Supply(_LITRES * water.recorded_dependable_rain(normal.grid)[places], _LITRES * on_paths, normal.years)
