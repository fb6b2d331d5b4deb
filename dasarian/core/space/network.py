"""The sites near a point, found without comparing all pairs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.series import Site

EARTH_KM = 6371.0
# How far a rain gauge speaks for a place, or for a shorter record.
REACH_KM = 100.0
KM_PER_DEGREE = EARTH_KM * np.pi / 180
NEIGHBOURS, CELLS = 8, 4  # that a place draws on, among gauges and on a grid
_SAME_SPOT_KM = 0.01
_LEAST_WEIGHT = 0.005
_PAIRS_AT_ONCE = 1_000_000


class Near(NamedTuple):
    site: Site
    km: float


def unit_vectors(latitudes: Floats | Sequence[float], longitudes: Floats | Sequence[float]) -> Floats:
    """(point, 3). On these, neither the date line nor a pole is a special case."""
    north, east = np.radians(latitudes), np.radians(longitudes)
    return np.array([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]).T


def coordinates(sites: Iterable[Site]) -> Floats:
    """Rows of latitude and longitude."""
    return np.array([(site.latitude, site.longitude) for site in sites], dtype=float).reshape(-1, 2).T


def km_between(these: Floats, those: Floats) -> Floats:
    """(these, those) great-circle distances between unit vectors."""
    return _km(these @ those.T)


def _km(cosines: Floats) -> Floats:
    return EARTH_KM * np.arccos(np.minimum(np.maximum(cosines, -1), 1))


def is_located(site: Site) -> bool:
    return site.latitude is not None and site.longitude is not None


class Network:
    """Sites in order of latitude, so that a search reads one band of them. Those without coordinates are left out.

    A spatial tree would do the same, but importing scipy's takes longer than answering hundreds of places.
    """

    def __init__(self, sites: Iterable[Site]) -> None:
        self.sites = sorted(filter(is_located, sites), key=lambda site: (site.latitude, site.name))
        self.latitudes, self.longitudes = coordinates(self.sites)
        self._vectors = np.ascontiguousarray(unit_vectors(self.latitudes, self.longitudes))

    def __len__(self) -> int:
        return len(self.sites)

    def band(self, south: float, north: float, margin_km: float = 0) -> slice:
        margin = margin_km / KM_PER_DEGREE
        first, stop = self.latitudes.searchsorted([south - margin - 1e-9, north + margin + 1e-9]).tolist()
        return slice(first, stop)

    def near(self, place: Site, within_km: float, count: int = NEIGHBOURS, *, but: str | None = None) -> list[Near]:
        """Nearest first, without the site named `but`."""
        if place.latitude is None or place.longitude is None:
            return []
        band = self.band(place.latitude, place.latitude, within_km)
        cosines = self._vectors[band] @ unit_vectors([place.latitude], [place.longitude])[0]
        inside = np.flatnonzero(cosines >= np.cos(min(within_km / EARTH_KM, np.pi)))
        # Rounded to a metre, so that a grid's equal distances are always taken in the same order.
        km = _km(cosines[inside]).round(3)
        order = km.argsort(kind="stable")[: count + 1]
        found = map(Near, (self.sites[at] for at in (band.start + inside[order]).tolist()), km[order].tolist())
        return [each for each in found if each.site.name != but][:count]

    def nearest_each(self, latitudes: Floats, longitudes: Floats, within_km: float) -> tuple[Ints, Floats]:
        """For each point, the position in `sites` of the nearest and its distance, which is infinite past the limit."""
        nearest, km = np.zeros(len(latitudes), dtype=np.intp), np.full(len(latitudes), np.inf)
        order, size = latitudes.argsort(), max(_PAIRS_AT_ONCE // max(len(self), 1), 1)
        for first in range(0, len(order), size):
            some = order[first : first + size]
            band = self.band(latitudes[some[0]], latitudes[some[-1]], within_km)
            if band.stop > band.start:
                cosines = unit_vectors(latitudes[some], longitudes[some]) @ self._vectors[band].T
                nearest[some], km[some] = band.start + cosines.argmax(axis=1), _km(cosines.max(axis=1))
        return nearest, np.where(km <= within_km, km, np.inf)


def by_distance(found: Sequence[Near]) -> tuple[list[Near], Floats]:
    """The sites that matter, and their shares by inverse squared distance."""
    weights = np.maximum([each.km for each in found], _SAME_SPOT_KM) ** -2.0
    kept = weights >= _LEAST_WEIGHT * weights.sum()
    return [each for each, keep in zip(found, kept, strict=True) if keep], weights[kept] / weights[kept].sum()
