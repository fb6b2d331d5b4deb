"""A site's response to the ocean drivers through the year: a ridge regression whose penalty the evidence chooses."""

import numpy as np

from dasarian.core.arrays import Flags, Floats
from dasarian.core.caching import cached_arrays
from dasarian.families.outlook.drivers import INDO_PACIFIC_DRIVERS
from dasarian.families.outlook.records import Records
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


def fit(drivers: Floats, anomalies: Floats, records: Records, kind: str) -> tuple[Floats, Floats, Flags]:
    """The anomaly that one unit of each of the (period, driver) `drivers` brings, by (series, place, driver).

    It also gives their whole effect on each (series, period), and the series for which the Atlantic counts. That
    explains only what the other oceans leave, and elsewhere its columns are 0.
    """
    main, atlantic = drivers[:, :INDO_PACIFIC_DRIVERS], drivers[:, INDO_PACIFIC_DRIVERS:]
    response, effect, _ = _ridge(main, PRIORS[kind][0], anomalies, records, kind)
    if not atlantic.size:
        return response, effect, np.zeros(len(effect), bool)
    more, its_effect, evidence = _ridge(atlantic, ATLANTIC_SIZES[kind], anomalies - effect, records, kind)
    counts = evidence > np.log(ATLANTIC_EVIDENCE)
    return np.dstack([response, more * counts[:, None, None]]), effect + its_effect * counts[:, None], counts


def _ridge(
    drivers: Floats, sizes: tuple[float, ...], anomalies: Floats, records: Records, kind: str
) -> tuple[Floats, Floats, Floats]:
    """The response, its effect, and the logarithm of its Bayes factor over having none."""
    cycle, known, seasons = records.cycle, records.known, _seasons(kind, records.cycle)
    scaled, waves = (drivers * sizes).T, seasons.take(records.places, axis=1)

    def quick_part(rows: Floats, known: Flags) -> Floats:
        return (rows - moving_mean(rows, known, DRIFT_YEARS * cycle)) * known

    target = quick_part(anomalies, known)
    design = (quick_part(scaled, known[:, None])[:, :, None] * waves).reshape(len(known), -1, waves.shape[1])
    spread = np.vecdot(target, target) / records.counts.sum(axis=1) + 1e-9
    noise = (1 + (PRIORS[kind][2] - 1) * cycle / 36) * spread[:, None]
    weights, axes = np.linalg.eigh(design @ design.mT)
    pulls, shrinking = np.vecmat(np.matvec(design, target), axes) / noise, _STRENGTHS * (weights / noise)[:, None]
    gains = _STRENGTHS / (1 + shrinking)
    evidence = 0.5 * (np.matvec(gains, pulls**2) - np.log1p(shrinking).sum(axis=-1)) + _STRENGTH_LOG_PRIOR
    coefficients = np.matvec(axes, np.vecmat(chances(evidence), gains) * pulls)
    response = (coefficients.reshape(len(target), len(sizes), -1) @ seasons).mT * sizes
    effect = coefficients @ (scaled[:, None] * waves).reshape(-1, waves.shape[1])
    return response, effect, np.logaddexp.reduce(evidence, axis=1) - np.logaddexp.reduce(_STRENGTH_LOG_PRIOR)
