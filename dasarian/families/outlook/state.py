"""What the past says of the memories now: their Gaussian posterior, allowing for a jump in level.

The past is averaged into bins that widen with age, so the cost is fixed and a gap only thins its bin.
"""

from dataclasses import dataclass

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.families.outlook import memories
from dasarian.families.outlook.smoothing import chances

YEARS = 12  # older anomalies are in the climatology
JUMPS_A_YEAR = 0.02  # a new instrument, site or definition
JUMP_VARIANCE = 4.0  # of a jump's size, as a multiple of the variance of the noise and the two shortest memories
# A jump must have lasted this long, and an anomaly is capped at this many standard deviations, so that one wild value
# is never taken for a jump.
YOUNGEST_JUMP_YEARS, WILDEST = 0.12, 5.0


@dataclass(frozen=True)
class State:
    mean: Floats  # of each memory, in the last period
    explained: Floats  # (memory, memory): how much of their prior covariance the past removes
    from_jumps: Floats  # (memory, memory): the covariance that doubt about a jump adds


@dataclass(frozen=True)
class _Bins:
    edges: Ints
    between: Floats  # (memory, bin × bin) covariances
    with_newest: Floats  # (memory, bin)
    steps: Floats  # (jump, bin): 1 in the bins after that jump
    log_odds: Floats  # of each jump, beforehand


@cached_arrays
def _bins(cycle: int) -> _Bins:
    edges = np.unique(np.append(0, np.geomspace(1, YEARS * cycle, 17).round().astype(np.intp)))
    between = memories.mean_covariances(memories.decay(cycle), edges)
    old_enough = edges[1:] >= YOUNGEST_JUMP_YEARS * cycle
    log_odds = np.log(JUMPS_A_YEAR * np.diff(edges) / cycle)[old_enough]
    return _Bins(
        edges, between.reshape(len(between), -1), between[:, 0].copy(), np.tri(len(edges) - 1)[old_enough], log_odds
    )


def state_of(anomalies: Floats, variances: Floats, cycle: int, *, may_jump: bool) -> State:
    bins, limit = _bins(cycle), WILDEST * np.sqrt(variances.sum())
    sums, counts = memories.binned(np.minimum(np.maximum(anomalies, -limit), limit), bins.edges)
    counts += 1e-9
    covariance = variances[1:] @ bins.between
    covariance[:: len(counts) + 1] += variances[0] / counts
    means, cross = sums / counts, variances[1:, None] * bins.with_newest
    sides = np.concatenate([cross, bins.steps]) if may_jump else cross
    solved = np.linalg.solve(covariance.reshape(len(counts), -1), sides.T)
    gain, seen = solved[:, : len(cross)], solved[:, len(cross) :].T
    mean, explained = means @ gain, cross @ gain
    if not may_jump:
        return State(mean, explained, np.zeros(explained.shape))

    # Each possible jump is one more regressor, weighed by its Bayes factor against there being none.
    pull, weight = seen @ means, (seen * bins.steps).sum(axis=1)
    prior = JUMP_VARIANCE * variances[:3].sum()
    variance = prior / (1 + prior * weight)
    size = variance * pull
    chance = chances(np.append(bins.log_odds + 0.5 * (size * pull - np.log1p(prior * weight)), 0))[:-1]
    # A jump is added to the slowest memory, after taking out the part that the memories have already absorbed.
    moves = -bins.steps @ gain
    moves[:, -1] += 1
    shift = (chance * size) @ moves
    return State(mean + shift, explained, (moves.T * (chance * (variance + size**2))) @ moves - np.outer(shift, shift))
