"""Weights and moving sums that the parts of outlook share."""

import numpy as np

from dasarian.core.arrays import Flags, Floats
from dasarian.core.caching import cached_arrays


@cached_arrays
def recency(count: int, half_life: float) -> Floats:
    """Weights that rise to 1 at the last of `count` steps."""
    return 0.5 ** (np.arange(count - 1, -1, -1.0) / half_life)


def fading_sums(values: Floats, half_life: float) -> Floats:
    """At each step of the last axis, the sum so far with older values fading. It holds up to 1,000 half-lives."""
    weights = recency(values.shape[-1], half_life)
    return (values * weights).cumsum(axis=-1) / weights


def moving_sums(values: Floats | Flags, reach: int) -> Floats:
    """Along the last axis, the sum of the values within `reach` steps."""
    count = values.shape[-1]
    running = np.zeros((*values.shape[:-1], count + 2 * reach + 1))
    running[..., reach + 1 : -reach] = values
    running.cumsum(axis=-1, out=running)
    return running[..., 2 * reach + 1 :] - running[..., :count]


def moving_mean(values: Floats, known: Floats | Flags, reach: int) -> Floats:
    """Of the known values within `reach` steps; 0 where there are none."""
    return moving_sums(values * known, reach) / np.maximum(moving_sums(known, reach), 1e-6)


@cached_arrays
def ring_kernel(count: int, width: float) -> Floats:
    """(place, place) Gaussian weights around a cycle of `count` places. `width` is a standard deviation in places."""
    apart = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    return np.exp(-0.5 * (np.minimum(apart, count - apart) / width) ** 2)


def scaled(centre: Floats, width: Floats, scores: Floats) -> Floats:
    """centre + width × score, with the scores along a new last axis."""
    if scores.ndim == 1:  # as a product of matrices, which is faster
        factors, line = np.empty((*centre.shape, 2), scores.dtype), np.empty((2, len(scores)), scores.dtype)
        factors[..., 0], factors[..., 1], line[0], line[1] = centre, width, 1, scores
        return factors @ line
    result = width.astype(scores.dtype)[..., None] * scores
    result += centre.astype(scores.dtype)[..., None]
    return result


def chances(log_evidence: Floats) -> Floats:
    """Along the last axis."""
    relative = np.exp(log_evidence - log_evidence.max(axis=-1, keepdims=True))
    relative /= relative.sum(axis=-1, keepdims=True)
    return relative
