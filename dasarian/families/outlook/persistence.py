"""How anomalies persist: white noise plus memories that fade in a week, a month, a season, a year and a decade.

Each memory is an AR(1) process. Their variances are learnt from how much neighbouring averages differ at each time
scale, and the forecast is the Gaussian posterior given the past, whatever gaps it has.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from dasarian.arrays import Floats, Ints

HALF_LIVES = np.array([8, 30, 120, 500, 3000]) / 365.25  # years
S = dict(life=25.0, temper=0.7, clip=4.0)
# The median of each memory's variance over the white noise's, and the standard deviation of its logarithm.
PRIORS = {
    "amounts": ((0.1, 0.02, 0.01, 0.005, 0.005), 1.0),
    "levels": ((0.6, 0.2, 0.15, 0.1, 0.15), 1.3),
}
_DRAWS = 1024
_YEARS = 40


def decay(cycle: int) -> Floats:
    """Each memory's correlation from one period to the next."""
    return 0.5 ** (1 / (HALF_LIVES * cycle))


def _mean_covariance(rho: Floats, edges: Ints) -> Floats:
    """(memory, bin, bin) covariances of the means over the bins between `edges`."""
    apart, rho = np.abs(np.subtract.outer(edges, edges)), rho[:, None, None]
    # The variance of a sum of n values; second differences of it give covariances of sums.
    summed = apart * (1 + rho) / (1 - rho) - 2 * rho * (1 - rho**apart) / (1 - rho) ** 2
    return -0.5 * np.diff(np.diff(summed, axis=1), axis=2) / np.outer(np.diff(edges), np.diff(edges))


@dataclass(frozen=True)
class _Prior:
    scales: Ints
    variances: Floats  # (draw, [white, *memories])
    inverse: Floats  # (draw, scale): 1 / the expected half squared difference of neighbouring means
    logarithm: Floats


@cache
def _prior(kind: str, cycle: int) -> _Prior:
    scales = np.array([1, 2, 4, 9, 18, 36, 72, 144, 288] if cycle == 36 else [1, 2, 3, 6, 12, 24, 48, 96])
    rho = np.append(0, decay(cycle))
    pairs = np.array([_mean_covariance(rho, scale * np.arange(3)) for scale in scales])
    medians, width = PRIORS[kind]
    normal = np.random.Generator(np.random.PCG64(0)).standard_normal((_DRAWS // 2, len(medians)))
    # A month averages three dasarians' noise, which makes its memories that much larger beside it.
    ratios = np.array(medians) * 36 / cycle * np.exp(width * np.concatenate([normal, -normal]))
    variances = np.column_stack([np.ones(_DRAWS), ratios])
    expected = variances @ (pairs[:, :, 0, 0] - pairs[:, :, 0, 1]).T
    return _Prior(scales, variances, 1 / expected, np.log(expected))


@lru_cache(maxsize=128)
def _pairs(years: int, cycle: int, scales: tuple[int, ...]) -> tuple[Ints, Ints, Floats, Floats]:
    """Overlapping pairs of neighbouring windows, counted back from the present: edges, scale, length and weight."""
    edges, which, weights = [], [], []
    for position, scale in enumerate(scales):
        stride = max(scale // 2, 1)
        near = np.arange(0, years * cycle - 2 * scale + 1, stride)
        edges.append(near + scale * np.arange(3)[:, None])
        which.append(np.full(len(near), position))
        weights.append(0.5 ** ((near + scale) / (S["life"] * cycle)) * stride / scale)
    scale_of = np.concatenate(which)
    return np.concatenate(edges, axis=1), scale_of, np.array(scales, float)[scale_of], np.concatenate(weights)


def _running(anomalies: Floats, length: int) -> Floats:
    """Sums of the values and counts of them, over the last 0, 1, ... `length` periods."""
    backwards = anomalies[: -length - 1 : -1]
    running = np.zeros((2, length + 1))
    known = ~np.isnan(backwards)
    np.copyto(running[0, 1 : len(known) + 1], backwards, where=known)
    running[1, 1 : len(known) + 1] = known
    return running.cumsum(axis=1, out=running)


def fit(anomalies: Floats, cycle: int, kind: str) -> Floats:
    """The posterior mean of the variances of the white noise and of each memory."""
    prior, years = _prior(kind, cycle), min(-(-len(anomalies) // cycle), 2 * _YEARS)
    edges, scale_of, lengths, weights = _pairs(years, cycle, tuple(prior.scales.tolist()))
    at_edges = _running(anomalies, years * cycle).take(edges, axis=1)
    sums, counts = at_edges[:, 1:] - at_edges[:, :-1]
    means = sums / np.maximum(counts, 1)
    weights = weights * (np.minimum(counts[0], counts[1]) > 0.6 * lengths)
    freedom = np.bincount(scale_of, weights, len(prior.scales))
    squares = np.bincount(scale_of, weights * (means[0] - means[1]) ** 2, len(prior.scales)) / 2
    if not freedom.any():
        return prior.variances.mean(axis=0) / prior.variances.mean(axis=0).sum()
    sizes = prior.inverse @ squares / freedom.sum() + 1e-9
    evidence = -0.5 * S["temper"] * (freedom.sum() * np.log(sizes) + prior.logarithm @ freedom)
    chance = np.exp(evidence - evidence.max())
    return (chance * sizes) @ prior.variances / chance.sum()


@cache
def _bins(cycle: int) -> tuple[Ints, Floats, Floats]:
    """Bins of the past that widen with age: edges, covariances with each other, and with the newest period."""
    edges = np.unique(np.append(0, np.geomspace(1, _YEARS * cycle, 22).round().astype(np.intp)))
    covariance = _mean_covariance(decay(cycle), edges)
    return edges, covariance.reshape(len(HALF_LIVES), -1), covariance[:, 0].copy()


def state(anomalies: Floats, variances: Floats, cycle: int) -> tuple[Floats, Floats]:
    """Each memory's expected value in the last period, and the part of their covariance that the past explains."""
    edges, between, with_newest = _bins(cycle)
    at_edges = _running(anomalies, int(edges[-1])).take(edges, axis=1)
    sums, counts = at_edges[:, 1:] - at_edges[:, :-1]
    counts += 1e-9
    covariance = variances[1:] @ between
    covariance[:: len(counts) + 1] += variances[0] / counts
    cross = variances[1:, None] * with_newest
    gain = np.linalg.solve(covariance.reshape(len(counts), -1), cross.T)
    return (sums / counts) @ gain, cross @ gain


def whitened(anomalies: Floats, variances: Floats, cycle: int) -> Floats:
    """The anomalies with their persistence filtered out. Gaps stay 0."""
    known, rho = ~np.isnan(anomalies), decay(cycle)[:, None]
    cosines = np.cos(2 * np.pi * np.fft.rfftfreq(len(anomalies)))
    spectrum = variances[0] + variances[1:] @ ((1 - rho**2) / (1 + rho**2 - 2 * rho * cosines))
    return np.fft.irfft(np.fft.rfft(np.where(known, anomalies, 0)) / np.sqrt(spectrum), len(anomalies)) * known
