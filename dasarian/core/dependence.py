"""The random numbers that tie paths together across leads, variables and sites.

The shared factors are the periods of the past. Each path is a random blend of stretches of history, with the same
seeded weights for every series, so two series' shocks are correlated as their records were, at every lag. No
covariance between series is ever built, and a series' paths do not depend on which others are forecast with it.
"""

import zlib
from functools import cache, lru_cache

import numpy as np

from dasarian.core.arrays import Floats, Ints, read_only
from dasarian.core.caching import cached_arrays
from dasarian.core.paths import PATHS
from dasarian.core.series import Key

MEMORY = 1080  # periods of history that are blended: 30 years of dasarians
# A blend is a cross-correlation. It is worked out by Fourier transforms of short pieces of the weights (overlap-save),
# for a fixed number of leads at a time, so that a lead's numbers do not depend on the horizon.
_PIECE, _LEADS = 90, 36
_TRANSFORM = _PIECE + _LEADS


@cache
def _transforms() -> tuple[Floats, Floats, Floats]:
    """The Fourier transform and its inverse, on pairs of real numbers, and the transformed pieces of the weights."""
    frequencies = np.arange(_TRANSFORM // 2 + 1)
    angles = 2 * np.pi / _TRANSFORM * np.outer(frequencies, np.arange(_TRANSFORM))
    cosines, sines = np.cos(angles), np.sin(angles)
    waves = np.stack([cosines, sines], axis=1)
    # (frequency, part of the product, part of the weights, period): a product with the weights' conjugate.
    forward = np.stack([waves, np.stack([sines, -cosines], axis=1)], axis=1)
    counted = np.where(frequencies % (_TRANSFORM // 2), 2, 1) / _TRANSFORM
    inverse = (waves[..., :_LEADS] * counted[:, None, None]).reshape(-1, _LEADS).T
    weights = np.random.Generator(np.random.PCG64(36)).standard_normal((MEMORY, PATHS), dtype=np.float32)
    pieces = weights.reshape(-1, _PIECE, PATHS).swapaxes(0, 1).reshape(_PIECE, -1)
    spectra = waves[..., :_PIECE].reshape(-1, _PIECE).astype(np.float32) @ pieces
    forward, inverse = (read_only(np.ascontiguousarray(each, np.float32)) for each in (forward, inverse))
    return forward.reshape(-1, _TRANSFORM), inverse, read_only(spectra.reshape(len(frequencies), -1, PATHS))


@cached_arrays
def _stretches(rounds: int) -> Ints:
    """(period, round of leads and piece): the places in the ring that each transform reads."""
    firsts = np.add.outer(_LEADS * np.arange(rounds), np.arange(0, MEMORY, _PIECE))
    return np.add.outer(np.arange(_TRANSFORM), firsts.ravel()) % MEMORY


def _blended(ring: Floats, horizon: int) -> Floats:
    """Row `lead` is the ring, turned on by that many periods, times the weights."""
    (forward, inverse, spectra), rounds = _transforms(), -(-horizon // _LEADS)
    ours = (forward @ ring.take(_stretches(rounds))).reshape(len(spectra), 2, 2, rounds, -1).swapaxes(2, 3)
    products = (ours.reshape(len(spectra), 2 * rounds, -1) @ spectra).reshape(-1, rounds, PATHS)
    blends = np.empty((horizon, PATHS), np.float32)
    for turn, first in enumerate(range(0, horizon, _LEADS)):
        np.matmul(inverse[: horizon - first], products[:, turn], out=blends[first : first + _LEADS])
    return blends


def shocks(key: Key, anomalies: Floats, end: int, horizon: int) -> Floats:
    """(lead, 500) normal numbers with the autocorrelation of `anomalies`, which stop at period `end`."""
    recent = anomalies[-MEMORY:]
    # A trace of the series' own noise keeps a constant record from giving degenerate paths.
    own = np.random.Generator(np.random.PCG64(zlib.crc32(repr(tuple(key)).encode())))
    ring = 0.01 * own.standard_normal(MEMORY, dtype=np.float32)
    ring[np.arange(end - len(recent), end) % MEMORY] += np.where(np.isnan(recent), 0, recent)
    return _blended(ring, horizon)


def correlated(key: Key, anomalies: Floats, end: int, covariance: Floats) -> Floats:
    """The `shocks`, recoloured to have exactly this covariance across leads, lead by lead from the first."""
    if not anomalies.any():
        return unlinked(key, covariance)
    return _recoloured(shocks(key, anomalies, end, len(covariance)), np.linalg.cholesky(covariance))


def unlinked(key: Key, covariance: Floats) -> Floats:
    """The same with no record to follow."""
    return np.linalg.cholesky(covariance).astype(np.float32) @ _own_noise(key, len(covariance))


def _recoloured(draws: Floats, wanted: Floats) -> Floats:
    exact = draws.astype(float)
    present = np.linalg.cholesky(exact @ exact.T / PATHS)
    return np.linalg.solve(present.T, wanted.T).T.astype(np.float32) @ draws


@lru_cache(maxsize=16)
def _own_noise(key: Key, horizon: int) -> Floats:
    """Uncorrelated shocks, which the normals of all sites share."""
    return read_only(_recoloured(shocks(key, np.zeros(0), 0, horizon), np.eye(horizon)))
