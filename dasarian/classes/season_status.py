"""How far a rainy season has come, by the observations alone."""

from typing import Literal

import numpy as np

from dasarian.classes.seasons import ALL_RULES, NONE, Dates, Rule, extremes
from dasarian.core.arrays import Floats

Status = Literal["awaited", "under_way", "finished", "no_onset", "no_end", "unknown"]


def possible_rains(low: Floats, high: Floats, elapsed: int) -> list[Floats]:
    """The versions of a season that settle its status: the driest, wet and then dry, dry and then wet, and the wettest.

    The first `elapsed` dasarians are past, and the gaps among them are bounded by `low` and `high`.
    """
    is_past, (driest, wettest) = np.arange(len(low)) < elapsed, extremes(low, high)
    return [driest, wettest * is_past, np.where(is_past, driest, wettest), wettest]


def statuses(possible: Dates) -> dict[Rule, Status]:
    """From the dates of the `possible_rains`."""
    onsets, ends = (np.asarray(each[..., 0].T).tolist() for each in possible)
    return {rule: _status(*each) for rule, *each in zip(ALL_RULES, onsets, ends, strict=True)}


def _status(onsets: list[int], ends: list[list[int]]) -> Status:
    (latest, so_far, _, earliest), (after_latest, after_earliest) = onsets, ends
    if earliest == NONE:
        return "no_onset"
    if latest == NONE:
        return "awaited" if so_far == NONE else "unknown"
    driest, _, dry_so_far, _ = after_earliest
    if after_latest[-1] != NONE:
        return "finished"
    return "no_end" if driest == NONE else "under_way" if dry_so_far == NONE else "unknown"
