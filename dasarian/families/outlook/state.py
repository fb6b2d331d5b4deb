"""What the past says of the memories now: their Gaussian posterior, allowing for a jump in level.

The past is averaged into bins that widen with age, so the cost is fixed and a gap only thins its bin.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.caching import cached_arrays
from dasarian.families.outlook import memories

YEARS = 12  # older anomalies are in the climatology
JUMPS_A_YEAR = 0.02  # a new instrument, site or definition
JUMP_VARIANCE = 4.0  # of a jump's size, as a multiple of the variance of the noise and the two shortest memories
# A jump must have lasted this long, and an anomaly is capped at this many standard deviations, so that one wild value
# is never taken for a jump.
YOUNGEST_JUMP_YEARS, WILDEST = 0.12, 5.0


class State(NamedTuple):
    mean: Floats  # of each memory, in the last period
    explained: Floats  # (memory, memory): how much of their prior covariance the past removes
    from_jumps: Floats | None  # (memory, memory): the covariance that doubt about a jump adds


@dataclass(frozen=True)
class _Bins:
    members: Floats  # (period, bin): 1 where the period is in the bin. The newest bin is the first
    between: Floats  # (memory, bin × bin) covariances
    with_newest: Floats  # (memory, bin)
    steps: Floats  # (jump, bin): 1 in the bins after that jump
    log_odds: Floats  # of each jump, beforehand


@cached_arrays
def _bins(cycle: int) -> _Bins:
    edges = np.array(sorted({0, *np.geomspace(1, YEARS * cycle, 17).round().astype(np.intp).tolist()}))
    between = memories.mean_covariances(memories.decay(cycle), edges)
    old_enough = edges[1:] >= YOUNGEST_JUMP_YEARS * cycle
    log_odds = np.log(JUMPS_A_YEAR * np.diff(edges) / cycle)[old_enough]
    age = np.arange(YEARS * cycle)[::-1, None]
    members = ((edges[:-1] <= age) & (age < edges[1:])).astype(float)
    return _Bins(
        members, between.reshape(len(between), -1), between[:, 0].copy(), np.tri(len(edges) - 1)[old_enough], log_odds
    )


def _gains(variances: Floats, counts: Floats, cycle: int, may_jump: bool) -> tuple[Floats, Floats, Floats]:
    """What the bins' means say of each memory and of each jump, and the covariance that they explain."""
    bins, size = _bins(cycle), counts.shape[-1]
    covariance = variances[..., 1:] @ bins.between
    covariance[..., :: size + 1] += variances[..., :1] / counts
    sides = cross = variances[..., 1:, None] * bins.with_newest
    if may_jump:
        sides = np.empty((*counts.shape[:-1], len(bins.with_newest) + len(bins.steps), size))
        sides[..., : len(bins.with_newest), :], sides[..., len(bins.with_newest) :, :] = cross, bins.steps
    solved = np.linalg.solve(covariance.reshape(*counts.shape, size), sides.mT)
    gain, seen = solved[..., : len(bins.with_newest)], solved[..., len(bins.with_newest) :]
    return gain, seen, cross @ gain


@cached_arrays
def _kept_gains(variances: bytes, counts: bytes, cycle: int, may_jump: bool) -> tuple[Floats, Floats, Floats]:
    """They depend on where the gaps are and not on the values, so a site's requests share them."""
    return _gains(np.frombuffer(variances), np.frombuffer(counts), cycle, may_jump)


def state_of(anomalies: Floats, strength: Floats | None, variances: Floats, cycle: int, *, may_jump: bool) -> State:
    """From the last `YEARS` of anomalies, and the memories' `strength` in each if it is not 1.

    Every array may have a first axis of several origins.
    """
    bins, limit = _bins(cycle), WILDEST * np.sqrt(variances.sum(axis=-1, keepdims=True))
    known = anomalies == anomalies
    weights = known if strength is None else known * strength
    # fmax turns a gap into a number, which its weight of 0 then removes.
    sums = (np.minimum(np.fmax(anomalies, -limit), limit) * weights) @ bins.members
    counts = (weights * weights) @ bins.members + 1e-9
    if counts.ndim == 1:
        gain, seen, explained = _kept_gains(variances.tobytes(), counts.tobytes(), cycle, may_jump)
    else:
        gain, seen, explained = _gains(variances, counts, cycle, may_jump)
    means = sums / counts
    mean = np.vecmat(means, gain)
    if not may_jump:
        return State(mean, explained, None)

    # Each possible jump is one more regressor, weighed by its Bayes factor against there being none.
    pull, weight = np.vecmat(means, seen), np.vecdot(seen.mT, bins.steps)
    prior = JUMP_VARIANCE * variances[..., :3].sum(axis=-1, keepdims=True)
    variance = prior / (1 + prior * weight)
    jump = variance * pull
    log_odds = bins.log_odds + 0.5 * (jump * pull - np.log1p(prior * weight))
    chance = np.exp(log_odds - np.logaddexp.reduce(log_odds, axis=-1, keepdims=True, initial=0))
    # A jump is added to the slowest memory, after taking out the part that the memories have already absorbed.
    moves = -bins.steps @ gain
    moves[..., -1] += 1
    shift = (chance * jump)[..., None, :] @ moves
    doubt = (moves.mT * (chance * (variance + jump**2))[..., None, :]) @ moves - shift.mT * shift
    return State(mean + shift[..., 0, :], explained, doubt)
