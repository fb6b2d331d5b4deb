"""The gauges that make up each area: those that a column names, or those nearest to the ground inside an outline."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError, InputError
from dasarian.core.series import Site
from dasarian.core.space.network import Near, coordinates, is_located, km_between, unit_vectors
from dasarian.jobs.places.gauges import Gauges
from dasarian.jobs.places.locate import behind, mean_elevation, why_unplaced
from dasarian.jobs.places.result import Behind, Place

if TYPE_CHECKING:
    from dasarian.core.space.shapes import Shape

LEAST_COVER = 0.8  # of an area's ground must be within reach of a gauge
_POINTS, _POINTS_FOR_GAUGE, _POINTS_KEPT = 200, 6, 32


def members_by(column: str, gauges: Gauges) -> dict[str, dict[str, list[Site]]]:
    """Each value of the column, with its sites by variable. Case and stray spaces make no new area."""
    members: dict[str, dict[str, list[Site]]] = defaultdict(lambda: defaultdict(list))
    spellings: dict[str, str] = {}
    known: dict[str, None] = {}
    for variable, sites in gauges.sites.items():
        for site in sites:
            known |= dict.fromkeys(site.columns or ())
            cells = {name.casefold(): cell for name, cell in (site.columns or {}).items()}
            if name := " ".join(cells.get(column.casefold(), "").split()):
                members[spellings.setdefault(name.casefold(), name)][variable].append(site)
    if not members:
        raise InputError("places.no_column" if known else "places.no_columns", "areas", name=column, names=known)
    return dict(sorted(members.items()))


def of_members(name: str, members: dict[str, list[Site]], gauges: Gauges) -> Place:
    """Each gauge counts the same."""
    located = list(filter(is_located, dict.fromkeys(site for sites in members.values() for site in sites)))
    middle = _middle(name, *coordinates(located)) if located else Site(name)
    sources = {
        variable: _weighted(middle, sites, np.full(len(sites), 1 / len(sites))) for variable, sites in members.items()
    }
    return _area(middle, sources, gauges)


def of_shape(shape: "Shape", gauges: Gauges) -> Place:
    """Thiessen's weights: a gauge counts for the share of the ground that is nearest to it."""
    import shapely

    from dasarian.core.space.shapes import points_in

    if not shape.geometry.area:
        raise CannotFitError("places.not_a_polygon")
    sources, (_, south, _, north) = {}, shape.geometry.bounds
    densest = max(gauges.networks.values(), key=len)
    band = densest.band(south, north)
    inside = shapely.contains_xy(shape.geometry, densest.longitudes[band], densest.latitudes[band]).sum()
    latitudes, longitudes = points_in(shape.geometry, max(_POINTS, _POINTS_FOR_GAUGE * int(inside)))
    middle, ground, most = _middle(shape.name, latitudes, longitudes), np.cos(np.radians(latitudes)), 0.0
    for variable, network in gauges.networks.items():
        nearest, km = network.nearest_each(latitudes, longitudes, gauges.reach(variable))
        covered = np.isfinite(km)
        cover = float(ground[covered].sum() / ground.sum())
        most = max(most, cover)
        if cover >= LEAST_COVER:
            used, which = np.unique(nearest[covered], return_inverse=True)
            shares = np.bincount(which, ground[covered]) / ground[covered].sum()
            sources[variable] = _weighted(middle, [network.sites[at] for at in used.tolist()], shares)
    if not sources and most:
        raise CannotFitError("places.uncovered", share=most, most=gauges.reach_km, least=LEAST_COVER)
    if not sources:
        raise CannotFitError(why_unplaced(middle, gauges))
    if inside:
        # A gauge varies more than the ground around it, which leaves room enough for the area's climate to differ.
        return _area(middle, sources, gauges, shape.geometry)
    some = np.linspace(0, len(latitudes) - 1, min(_POINTS_KEPT, len(latitudes))).astype(int)
    return _area(middle, sources, gauges, shape.geometry, unit_vectors(latitudes[some], longitudes[some]))


def _middle(name: str, latitudes: Floats, longitudes: Floats) -> Site:
    x, y, z = unit_vectors(latitudes, longitudes).mean(axis=0)
    return Site(name, *np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]).round(4).tolist())


def _weighted(middle: Site, sites: Sequence[Site], shares: Floats) -> Sequence[Behind]:
    km = np.nan_to_num(km_between(*(unit_vectors(*coordinates(each)) for each in ([middle], sites)))[0])
    return behind(list(map(Near, sites, km.tolist())), shares)


def _area(
    middle: Site, sources: dict[str, Sequence[Behind]], gauges: Gauges, outline: object = None, points: object = None
) -> Place:
    return Place(
        name=middle.name,
        kind="area",
        latitude=middle.latitude,
        longitude=middle.longitude,
        elevation=mean_elevation(sources, gauges),
        sources=sources,
        _outline=outline,
        _points=points,
    )
