"""From a method's errors at earlier origins to the spread and the paths of its forecasts.

Errors are measured against those of the same lead and time of year (of day, for hours), so that a wet season's error
never lands in the dry season. Their smoothed quantiles give each lead's 500 values. Each path then takes its ranks from
one earlier forecast's whole block of errors, which is the same block for every series.
"""

import zlib

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.core.paths import LEVELS, PATHS, sorted_quantiles
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.families.family import Fitted

# The years (days, for hours) of errors that are used.
ERROR_CYCLES = {Step.DASARIAN: 12, Step.MONTH: 24, Step.HOUR: 30}
# The outcomes, nearest in season, that give the shape of a distribution.
SHAPE_OUTCOMES = 96


@cached_arrays
def _apart(cycle: int) -> Ints:
    """(place, place) distances around the cycle."""
    difference = np.abs(np.subtract.outer(np.arange(cycle), np.arange(cycle)))
    return np.minimum(difference, cycle - difference)


def summarise(errors: Floats, ages: Ints, step: Step, dry: Flags) -> Fitted:
    """`errors` is outcome − forecast by (cycle, place of the outcome, lead), with NaN for an unknown outcome.

    `ages` counts how many cycles back each lies. Places marked `dry` have never had rain, and are forecast none.
    """
    cycle, known = step.cycle, ~np.isnan(errors[..., 0])
    cycles = max(known.sum() / cycle, 1.0)
    # A short record borrows from further round the year.
    width = np.clip(4 / cycles, cycle / 40, cycle / 8)
    weights = np.exp(-0.5 * (_apart(cycle) / width) ** 2) + 1e-9
    weights /= (weights @ known.sum(axis=0))[:, None]
    bias = weights @ np.nansum(errors, axis=0)
    variance = weights @ np.nansum((errors - bias) ** 2, axis=0) + 1e-12
    standard = (errors - bias) / np.sqrt(variance)
    # Only the part of a bias that stands out from its noise is corrected. Each cycle counts as one piece of evidence.
    shift = bias * np.maximum(0, 1 - variance / cycles / (bias**2 + 1e-24))
    return {
        "shift": np.where(dry[:, None], -np.inf, shift),
        # Wider for few cycles, since both the centre and the spread are estimates.
        "spread": np.sqrt(variance * (1 + 2 / cycles)),
        "shape": _shapes(standard, known),
        "blocks": _blocks(standard, ages, ERROR_CYCLES[step]),
        "cycles": float(cycles),
    }


def _shapes(standard: Floats, known: Flags) -> Floats:
    """(place, 500) quantiles with a mean of 0, pooled over a few leads."""
    cycle = known.shape[1]
    outcomes = standard[known][:, :: cycle // 4]
    nearest = np.argsort(_apart(cycle)[:, np.nonzero(known)[1]], axis=1, kind="stable")[:, :SHAPE_OUTCOMES]
    quantiles = sorted_quantiles(np.sort(outcomes[nearest].reshape(cycle, -1)), LEVELS.tolist())
    return np.sort((quantiles - quantiles.mean(axis=1, keepdims=True)).astype(np.float32))


def _blocks(standard: Floats, ages: Ints, count: int) -> Floats:
    """(outcome, lead) for the last `count` cycles in order. Another cycle stands in for one that is absent."""
    row_of = {age: row for row, age in enumerate(ages.tolist())}
    blocks = np.concatenate([standard[row_of.get(age, age % len(ages))] for age in reversed(range(count))])
    unknown = np.isnan(blocks[:, 0])
    blocks[unknown] = np.random.default_rng(0).standard_normal((unknown.sum(), 1))
    return blocks.astype(np.float16)


def quantiles(summary: Fitted, centre: Floats, places: Ints, leads: Ints) -> Floats:
    """(lead, 500) values. `leads` counts from the last observation."""
    values = summary["shape"][places] * summary["spread"][places, leads][:, None]
    values += centre[:, None]
    return values


def ranking(key: Key, blocks: Floats, cycles: float, first_place: int, leads: Ints) -> Floats:
    """(lead, 500) errors of forecasts that began within a month (two hours) of the same place in the cycle.

    The bias was measured on these same `cycles`, so they miss the error in it, which lasts all year. Each path adds a
    share of another's mean error for that, and noise of its own where the cycles are too few to show any.
    """
    outcomes, cycle = blocks.shape
    paths, kept, near = np.arange(PATHS), outcomes // cycle, cycle // 12
    origins = first_place + paths % kept * cycle + paths // kept % (2 * near + 1) - near
    # A whole cycle at least, so that a path does not depend on the horizon.
    ahead = np.arange(max(len(leads), cycle))[:, None]
    drawn = blocks[(origins + ahead) % outcomes, np.minimum(leads[0] + ahead, cycle - 1)].astype(float)
    others = np.random.default_rng(0).permutation(drawn[:cycle].mean(axis=0))
    own = np.random.default_rng(zlib.crc32(str(key).encode())).standard_normal(PATHS)
    return drawn[: len(leads)] + 2 * others / cycles**0.5 + 0.7 * own / cycles
