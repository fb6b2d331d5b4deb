"""Oldeman's agro-climatic zones, from the longest runs of wet and of dry months."""

import numpy as np

from dasarian.classes.scales import OLDEMAN_MONTH
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.caching import cached_arrays

ZONES = tuple(f"{letter}{digit}" for letter in "ABCDE" for digit in range(1, 6))
# By the length of the run, 0 to 12.
_LETTER = np.array([4, 4, 4, 3, 3, 2, 2, 1, 1, 1, 0, 0, 0])
_DIGIT = np.array([0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4])
_BITS = 2 ** np.arange(12)

# The rain-fed cropping that suits each zone, as a code of `texts/advice.toml`.
_ADVICE = {
    "rice_all_year": "A1 A2",
    "rice_all_year_timed": "B1",
    "two_rice_one_palawija": "B2",
    "rice_and_palawija": "B3",
    "one_rice_two_palawija": "C1",
    "one_rice_some_palawija": "C2 C3 C4",
    "short_rice_one_palawija": "D1",
    "one_crop": "D2 D3 D4",
    "one_palawija_at_most": "E1 E2 E3 E4",
    "irrigation_only": "E5",
}
ADVICE = {zone: code for code, zones in _ADVICE.items() for zone in zones.split()}


def longest_run(flags: Flags) -> Ints:
    """Along the last axis, whose ends are joined."""
    length = flags.shape[-1]
    position = np.arange(2 * length, dtype=np.int8)
    last_break = np.maximum.accumulate(np.where(np.concatenate([flags, flags], axis=-1), -1, position), axis=-1)
    return np.minimum((position - last_break).max(axis=-1), length)


def runs(rain: Floats) -> tuple[Ints, Ints]:
    """The wet run and the dry run of each row of twelve monthly totals, in mm."""
    humid, wet = OLDEMAN_MONTH.edges
    patterns = (flags.astype(np.float32) @ _BITS.astype(np.float32) for flags in (~(rain <= wet), rain <= humid))
    wet_run, dry_run = (_longest_runs().take(each.astype(np.intp)) for each in patterns)
    return wet_run, dry_run


@cached_arrays
def _longest_runs() -> Ints:
    """For every pattern of twelve flags, read as a binary number."""
    return longest_run((np.arange(2**12)[:, None] & _BITS) > 0)


def zone_ranks(wet_run: Ints, dry_run: Ints) -> Ints:
    """Places in `ZONES`."""
    return 5 * _LETTER[wet_run] + _DIGIT[dry_run]


def zone(rain: Floats) -> str:
    """Of twelve monthly totals."""
    return ZONES[int(zone_ranks(*runs(rain)))]
