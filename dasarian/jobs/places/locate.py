"""Finds the gauges behind each place, or the reason why it has none."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.core.space.network import EARTH_KM, Near, by_distance, is_located
from dasarian.jobs.places.gauges import Gauges
from dasarian.jobs.places.result import Behind, Place

_ANYWHERE_KM = np.pi * EARTH_KM


def locate(site: Site, gauges: Gauges) -> Place:
    """A variable is there if a gauge of it is within reach. Others, up to half as far again, then have their say."""
    sources: dict[str, Sequence[Behind]] = {}
    for variable, network in gauges.networks.items() if _is_on_earth(site) else ():
        found = network.near(site, 1.5 * gauges.reach(variable), gauges.count)
        if found and found[0].km <= gauges.reach(variable):
            if variable.startswith("wind"):  # speeds at different heights cannot be averaged
                found = [each for each in found if each.site.wind_height == found[0].site.wind_height]
            sources[variable] = behind(*by_distance(found))
    if not sources:
        raise CannotFitError(why_unplaced(site, gauges))
    elevation = mean_elevation(sources, gauges) if site.elevation is None else site.elevation
    return Place(
        name=site.name,
        kind="place",
        latitude=site.latitude,
        longitude=site.longitude,
        elevation=elevation,
        sources=sources,
    )


def behind(found: Sequence[Near], weights: np.ndarray) -> Sequence[Behind]:
    pairs = sorted(zip(found, weights.tolist(), strict=True), key=lambda pair: -pair[1])
    return tuple(
        Behind(site=each.site.name, distance_km=round(each.km, 2), weight=float(f"{weight:.4g}"))
        for each, weight in pairs
    )


def mean_elevation(sources: Mapping[str, Sequence[Behind]], gauges: Gauges) -> float | None:
    """Of the thermometers, if there are any, so that a place of unknown height gets their plain mean."""
    variable = next((name for name in sources if name.startswith("temperature")), next(iter(sources)))
    heights = [(gauges.history.observations.site(each.site).elevation, each.weight) for each in sources[variable]]
    if not (known := [(height, weight) for height, weight in heights if height is not None]):
        return None
    return round(sum(height * weight for height, weight in known) / sum(weight for _, weight in known), 1)


def _is_on_earth(site: Site) -> bool:
    return is_located(site) and abs(site.latitude or 0) <= 90


def why_unplaced(site: Site, gauges: Gauges) -> Message:
    """Names the slip, if undoing one would put the place among the gauges."""
    if site.latitude is None or site.longitude is None:
        return Message("places.no_coordinates")
    variable = "rain" if "rain" in gauges.networks else next(iter(gauges.networks))
    network, reach, north, east = gauges.networks[variable], gauges.reach(variable), site.latitude, site.longitude
    slips = [("sign", -north, east), ("sign", north, -east), ("sign", -north, -east), ("swapped", east, north)]
    for slip, latitude, longitude in slips:
        meant = replace(site, latitude=latitude, longitude=longitude)
        if _is_on_earth(meant) and network.near(meant, reach, 1):
            return Message(f"places.{slip}", latitude=f"{latitude:g}", longitude=f"{longitude:g}")
    if abs(north) > 90:
        return Message("places.off_earth", latitude=f"{north:g}")
    ((nearest, km),) = network.near(site, _ANYWHERE_KM, 1)
    return Message("places.too_far", variable=variable, site=nearest.name, km=km, most=reach)
