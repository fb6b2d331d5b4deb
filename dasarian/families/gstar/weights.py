"""Location weights: how much each site listens to each other one."""

from collections.abc import Callable, Sequence

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.series import Site
from dasarian.families.gstar.identification import cross_correlation, cross_covariance

EARTH_RADIUS = 6371.0  # km


def distances(sites: Sequence[Site]) -> Floats:
    """(site, site) great-circle distances in km, by the haversine formula."""
    north, east = np.radians(np.array([[site.latitude, site.longitude] for site in sites], dtype=float)).T
    across, along = (np.sin(np.subtract.outer(angle, angle) / 2) ** 2 for angle in (north, east))
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(across + np.outer(np.cos(north), np.cos(north)) * along, 1)))


_AFFINITY: dict[str, Callable[[Floats, Sequence[Site]], Floats]] = {
    "uniform": lambda z, sites: np.ones((len(z), len(z))),
    "inverse-distance": lambda z, sites: 1 / (distances(sites) + np.eye(len(z))),
    "cross-correlation": lambda z, sites: cross_correlation(z, 1),
    "cross-covariance": lambda z, sites: cross_covariance(z, 1),
}


def location_weights(kind: str, z: Floats, sites: Sequence[Site]) -> Floats:
    """wᵢⱼ = aᵢⱼ ÷ Σ|aᵢₗ| over the other sites l, with wᵢᵢ = 0. Signs are kept. `z` is (site, period), centred."""
    affinity = _AFFINITY[kind](z, sites) * (1 - np.eye(len(z)))
    return affinity / np.maximum(np.abs(affinity).sum(axis=1, keepdims=True), 1e-300)
