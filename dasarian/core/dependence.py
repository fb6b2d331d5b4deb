"""The random numbers that tie paths together across leads, variables and sites.

The shared factors are the periods of the past. Each path is a random blend of stretches of history, with the same
seeded weights for every series, so two series' shocks are correlated as their records were, at every lag. No
covariance between series is ever built, and a series' paths do not depend on which others are forecast with it.
"""

import zlib
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dasarian.core.arrays import Floats, read_only
from dasarian.core.paths import PATHS
from dasarian.core.series import Key

MEMORY = 1080  # periods of history that are blended: 30 years of dasarians


@cache
def _blend_weights() -> Floats:
    return read_only(np.random.Generator(np.random.PCG64(36)).standard_normal((MEMORY, PATHS), dtype=np.float32))


def shocks(key: Key, anomalies: Floats, end: int, horizon: int) -> Floats:
    """(lead, 500) normal numbers with the autocorrelation of `anomalies`, which stop at period `end`."""
    recent = np.nan_to_num(anomalies[-MEMORY:])
    # A trace of the series' own noise keeps a constant record from giving degenerate paths.
    own = np.random.Generator(np.random.PCG64(zlib.crc32(repr(tuple(key)).encode())))
    ring = 0.01 * own.standard_normal(MEMORY, dtype=np.float32)
    ring[np.arange(end - len(recent), end) % MEMORY] += recent
    stretches = sliding_window_view(np.concatenate([ring, ring[: horizon - 1]]), MEMORY)
    return np.ascontiguousarray(stretches) @ _blend_weights()


def with_covariance(draws: Floats, covariance: Floats) -> Floats:
    """`draws` (lead, 500) recoloured to have exactly this covariance across leads, lead by lead from the first."""
    draws = draws.astype(float)
    present = np.linalg.cholesky(draws @ draws.T / PATHS)
    wanted = np.linalg.cholesky(covariance)
    return np.linalg.solve(present.T, wanted.T).T @ draws
