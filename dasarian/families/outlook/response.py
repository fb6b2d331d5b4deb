"""A site's response to the ocean drivers through the year: a ridge regression whose penalty the evidence chooses."""

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.families.outlook.drivers import INDO_PACIFIC_DRIVERS
from dasarian.families.outlook.smoothing import chances, moving_mean

# Prior standard deviations: of each driver's effect, and in proportion of its annual and half-yearly change.
# Last is how many dasarians hold one independent piece of evidence.
PRIORS = {
    "amounts": ((0.16, 0.1, 0.04), (1.0, 0.8), 1.5),
    "levels": ((0.2, 0.1, 0.25), (0.7, 0.4), 2.5),
}
# Most places owe nothing to the Atlantic, so it counts only where the record favours it by this Bayes factor.
ATLANTIC_SIZES = {"amounts": (0.12, 0.06), "levels": (0.1, 0.2)}
ATLANTIC_EVIDENCE = 3
DRIFT_YEARS = 3  # slower changes are taken out first, and left to the memories
# How strongly a site is tied to the oceans at all: a factor on the prior variances, itself log-normal.
_STRENGTHS = np.geomspace(0.06, 16, 9)[:, None]
_STRENGTH_LOG_PRIOR = -0.5 * (np.log(_STRENGTHS[:, 0]) / 0.6) ** 2


@cached_arrays
def _seasons(kind: str, cycle: int) -> Floats:
    angle, (annual, half_yearly) = 2 * np.pi * (np.arange(cycle) + 0.5) / cycle, PRIORS[kind][1]
    waves = [size * wave(n * angle) for n, size in ((1, annual), (2, half_yearly)) for wave in (np.cos, np.sin)]
    return np.array([np.ones(cycle), *waves])


def fit(drivers: Floats, anomalies: Floats, places: Ints, cycle: int, kind: str) -> Floats:
    """(place, driver): the anomaly that one unit of each of the (period, driver) `drivers` brings.

    The Atlantic explains only what the other oceans leave. Where it does not count, its columns are left out.
    """
    main, atlantic = drivers[:, :INDO_PACIFIC_DRIVERS], drivers[:, INDO_PACIFIC_DRIVERS:]
    response, _ = _ridge(main, PRIORS[kind][0], anomalies, places, cycle, kind)
    if not atlantic.size:
        return response
    left = anomalies - np.vecdot(main, response.take(places, axis=0))
    more, evidence = _ridge(atlantic, ATLANTIC_SIZES[kind], left, places, cycle, kind)
    return np.hstack([response, more]) if evidence > np.log(ATLANTIC_EVIDENCE) else response


def _ridge(
    drivers: Floats, sizes: tuple[float, ...], anomalies: Floats, places: Ints, cycle: int, kind: str
) -> tuple[Floats, Floats]:
    """The response, and the logarithm of its Bayes factor over having none."""
    span = PRIORS[kind][2]
    known, seasons = ~np.isnan(anomalies), _seasons(kind, cycle)
    rows = np.vstack([np.where(known, anomalies, 0), (drivers * sizes).T])
    rows = (rows - moving_mean(rows, known, DRIFT_YEARS * cycle)) * known
    target, design = rows[0], (rows[1:, None] * seasons.take(places, axis=1)).reshape(-1, len(places))
    noise = (1 + (span - 1) * cycle / 36) * (target @ target / known.sum() + 1e-9)
    weights, axes = np.linalg.eigh(design @ design.T / noise)
    pulls = (design @ target / noise) @ axes
    gains = _STRENGTHS / (1 + _STRENGTHS * weights)
    evidence = 0.5 * (gains * pulls**2 - np.log1p(_STRENGTHS * weights)).sum(axis=1)
    coefficients = axes @ (chances(evidence + _STRENGTH_LOG_PRIOR) @ gains * pulls)
    overall = np.logaddexp.reduce(evidence + _STRENGTH_LOG_PRIOR) - np.logaddexp.reduce(_STRENGTH_LOG_PRIOR)
    return seasons.T @ coefficients.reshape(len(sizes), -1).T * sizes, overall
