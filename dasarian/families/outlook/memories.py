"""How anomalies persist: white noise plus memories that fade in a week, a month, a season, a year and a decade.

Each memory is an AR(1) process. Their variances are learnt from how much neighbouring averages differ at each time
scale (the Allan variance), which gaps do not bias.
"""

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.families.outlook.records import Records
from dasarian.families.outlook.smoothing import chances

HALF_LIFE_DAYS = np.array([8, 30, 120, 500, 3000])
# By dasarian: the median of each memory's variance over the noise's, and the standard deviation of its logarithm.
PRIORS = {
    "amounts": ((0.2, 0.04, 0.015, 0.004, 0.002), 1.1),
    "levels": ((0.5, 0.25, 0.07, 0.08, 0.2), 1.6),
}
EVIDENCE_HALF_LIFE_YEARS = 25
_SCALES = {36: (1, 2, 4, 9, 18, 36, 72, 144, 288), 12: (1, 2, 3, 6, 12, 24, 48, 96)}
_DRAWS = 1024
# Neighbouring scales see the same data, so their evidence is discounted.
_DISCOUNT = 0.7


@cached_arrays
def decay(cycle: int) -> Floats:
    """Each memory's correlation from one period to the next."""
    return 0.5 ** (365.25 / (HALF_LIFE_DAYS * cycle))


def mean_covariances(rho: Floats, edges: Ints) -> Floats:
    """(process, bin, bin) covariances of the means over the bins between `edges`, for AR(1) processes of variance 1."""
    apart, rho = np.abs(np.subtract.outer(edges, edges)), rho[:, None, None]
    # The variance of a sum of n values. Its second differences are the covariances of sums.
    summed = apart * (1 + rho) / (1 - rho) - 2 * rho * (1 - rho**apart) / (1 - rho) ** 2
    return -0.5 * np.diff(np.diff(summed, axis=1), axis=2) / np.outer(np.diff(edges), np.diff(edges))


def _window_sums(values: Floats | Flags, edges: Ints) -> Floats:
    """From (series, period) to the (window, pair, series) sums between `edges`, which count back from the end."""
    running = np.zeros((values.shape[1] + 1, len(values)))
    values.T[::-1].cumsum(axis=0, out=running[1:])
    at_edges = running.take(edges, axis=0, mode="clip")
    return at_edges[1:] - at_edges[:-1]


@cached_arrays
def _prior(kind: str, cycle: int) -> tuple[Floats, Floats, Floats]:
    """Draws of the variances. By (scale, draw), the inverse of their Allan variance, and its term in the evidence."""
    medians, width = PRIORS[kind]
    normal = np.random.Generator(np.random.PCG64(0)).standard_normal((_DRAWS // 2, len(medians)))
    # A month averages three dasarians' noise, which makes its memories that much larger beside it.
    ratios = np.array(medians) * 36 / cycle * np.exp(width * np.concatenate([normal, -normal]))
    variances = np.column_stack([np.ones(_DRAWS), ratios])
    pairs = np.array([mean_covariances(np.append(0, decay(cycle)), n * np.arange(3)) for n in _SCALES[cycle]])
    expected = variances @ (pairs[:, :, 0, 0] - pairs[:, :, 0, 1]).T
    return variances, (1 / expected).T.copy(), (-0.5 * _DISCOUNT * np.log(expected)).T.copy()


@cached_arrays
def _pairs(years: int, cycle: int) -> tuple[Ints, Floats, Floats]:
    """Overlapping pairs of neighbouring windows: their three edges, their fewest values, and (scale, pair) weights."""
    edges, numbers, weights = [], [], []
    for number, scale in enumerate(_SCALES[cycle]):
        stride = max(scale // 2, 1)
        nearest = np.arange(0, years * cycle - 2 * scale + 1, stride)
        edges.append(nearest + scale * np.arange(3)[:, None])
        numbers.append(np.full(len(nearest), number))
        weights.append(0.5 ** ((nearest + scale) / (EVIDENCE_HALF_LIFE_YEARS * cycle)) * stride / scale)
    scale_of = np.concatenate(numbers)
    by_scale = (np.arange(len(_SCALES[cycle]))[:, None] == scale_of) * np.concatenate(weights)
    return np.concatenate(edges, axis=1), 0.6 * np.take(_SCALES[cycle], scale_of)[:, None], by_scale


def fit(anomalies: Floats, records: Records, kind: str) -> Floats:
    """(series, process): the posterior mean of the white noise's variance, then each memory's. A gap's anomaly is 0."""
    variances, inverse, logarithm = _prior(kind, records.cycle)
    edges, fewest, weights = _pairs(-(-anomalies.shape[1] // records.cycle), records.cycle)
    counts, means = _window_sums(records.known, edges), _window_sums(anomalies, edges)
    counted = np.minimum(counts[0], counts[1]) > fewest
    means *= counted / np.maximum(counts, 1)
    freedom, squares = (weights @ counted).T, (weights @ np.square(means[0] - means[1])).T
    total = freedom.sum(axis=1, keepdims=True)
    sizes = (squares / np.maximum(2 * total, 1e-9)) @ inverse + 1e-9
    fitted = (chances(-0.5 * _DISCOUNT * total * np.log(sizes) + freedom @ logarithm) * sizes) @ variances
    return fitted if total.all() else np.where(total > 0, fitted, variances.sum(axis=0) / variances.sum())


def covariance(variances: Floats, cycle: int, count: int) -> Floats:
    """Of the memories' sum, over `count` consecutive periods."""
    powers, apart = _lags(cycle, count)
    return (variances[..., 1:] @ powers).take(apart, axis=-1)


@cached_arrays
def _lags(cycle: int, count: int) -> tuple[Floats, Ints]:
    lags = np.arange(count)
    return decay(cycle)[:, None] ** lags, np.abs(np.subtract.outer(lags, lags))


def whitened(anomalies: Floats, variances: Floats, cycle: int) -> Floats:
    """The anomalies with their persistence filtered out, and 0 in the gaps."""
    known, spectrum = ~np.isnan(anomalies), variances[0] + variances[1:] @ _spectra(cycle, len(anomalies))
    return np.fft.irfft(np.fft.rfft(np.where(known, anomalies, 0)) / np.sqrt(spectrum), len(anomalies)) * known


@cached_arrays
def _spectra(cycle: int, count: int) -> Floats:
    """(memory, frequency)."""
    rho = decay(cycle)[:, None]
    return (1 - rho**2) / (1 + rho**2 - 2 * rho * np.cos(2 * np.pi * np.fft.rfftfreq(count)))
