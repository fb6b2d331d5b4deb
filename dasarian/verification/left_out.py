"""The skill at a place with no gauge: some gauges are each left out, and forecast from their neighbours alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.paths import NORMAL_QUANTILES
from dasarian.core.series import Key, Panel, Site
from dasarian.core.space.between import doubt_at, widened
from dasarian.core.space.borrowing import is_short, lenders_in
from dasarian.core.space.network import REACH_KM, Near, Network, by_distance, coordinates, unit_vectors
from dasarian.core.space.records import lapse
from dasarian.core.variables import VARIABLES
from dasarian.families import BASELINE_FAMILY, DEFAULT_FAMILY, family_named
from dasarian.families.hindcasts import EVERY_MEMBER, MEMBERS, Hindcasts
from dasarian.verification.backtest import origins
from dasarian.verification.skill import skill_of
from dasarian.verification.tally import Tally, tally

MOST_LEFT_OUT = 12
# The errors of a path's climate, in an order that has nothing to do with the members' ranks.
_ERRORS = NORMAL_QUANTILES[EVERY_MEMBER][np.arange(MEMBERS) * 61 % MEMBERS]


def left_out_skill(
    sites: Sequence[Site], variable: str, unit_of: Callable[[Key], Panel], count: int
) -> dict[str, Any] | None:
    """The pooled `skill`, the gauges left out, and `km`: the furthest that one was from its nearest neighbour.

    Each is forecast from `count` neighbours, and scored against its own record and its own climatology.
    """
    network, outlook, baseline = Network(sites), family_named(DEFAULT_FAMILY), family_named(BASELINE_FAMILY)

    @lru_cache(maxsize=128)
    def hindcasts(name: str, starts: tuple[int, ...]) -> tuple[Hindcasts | None, Hindcasts | None]:
        fitter = outlook.fitter(outlook, unit_of(Key(name, variable)), None)
        return fitter.hindcasts(starts).get(Key(name, variable)), fitter.blind

    tallies, distances = {}, []
    # Evenly from south to north. Where one cannot be scored, the next takes its turn.
    for group in np.array_split(np.arange(len(network)), MOST_LEFT_OUT):
        for site in (network.sites[at] for at in group[:10].tolist()):
            unit, near = unit_of(Key(site.name, variable)), network.near(site, REACH_KM, count, but=site.name)
            (series,), starts = unit.series, tuple(origins(unit.series[0]))
            # Against a few years' climatology any forecast looks good.
            if is_short(series) or not starts or not near:
                continue
            made = {each: hindcasts(each.site.name, starts) for each in near}
            ours, blind = (_blended(site, variable, {each: pair[i] for each, pair in made.items()}) for i in (0, 1))
            plain = baseline.fitter(baseline, unit, None).hindcasts(starts).get(series.key)
            if ours and plain and (found := tally(series, ours, plain, blind)):
                tallies[site.name] = found
                distances.append(near[0].km)
                break
    if not tallies:
        return None
    skill = skill_of(Tally.pooled(list(tallies.values())), unit.step)
    return {"skill": skill, "sites": list(tallies), "km": max(distances)}


def left_out_skills(panel: Panel, fitted: set[Key], count: int) -> dict[str, Any]:
    """For each variable that has one."""
    series = {each.key: each for each in panel.series if each.key in fitted}
    panel = replace(panel, lenders=lenders_in(panel))
    found = {
        variable: left_out_skill(
            [panel.sites[key.site] for key in series if key.variable == variable],
            variable,
            lambda key: panel.with_series([series[key]]),
            count,
        )
        for variable in sorted({key.variable for key in series})
    }
    return {variable: each for variable, each in found.items() if each}


def _blended(site: Site, variable: str, made: Mapping[Near, Hindcasts | None]) -> Hindcasts | None:
    """As a place's forecast is made, at each origin from the neighbours that had one by then."""
    have = {near: each for near, each in made.items() if each}
    if not have:
        return None
    starts: Ints = reduce(np.union1d, (each.origins for each in have.values()))
    rows = {near: dict(zip(each.origins.tolist(), each.values, strict=True)) for near, each in have.items()}
    point, blends = unit_vectors(*coordinates([site])), []
    for start in starts.tolist():
        near, weights = by_distance([each for each in rows if start in rows[each]])
        values: Floats = np.array([rows[each][start] + lapse(variable, each.site, site) for each in near])
        blend = np.tensordot(weights, values, 1)
        if blend.shape[-1] == MEMBERS:
            sites, levels = [each.site for each in near], values.mean(axis=(1, 2))
            doubt = doubt_at(point, sites, weights, levels, VARIABLES[variable], float(blend[0].var()))
            blend = np.sort(widened(blend, doubt, _ERRORS, VARIABLES[variable]))
        blends.append(blend)
    return Hindcasts(starts, np.array(blends))
