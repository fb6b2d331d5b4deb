"""Oldeman's agro-climatic zones, from the longest runs of wet and of dry months."""

import numpy as np

from dasarian.classes.scales import OLDEMAN_MONTH
from dasarian.core.arrays import Flags, Floats, Ints

ZONES = tuple(f"{letter}{digit}" for letter in "ABCDE" for digit in range(1, 6))
# By the length of the run, 0 to 12.
_LETTER = np.array([4, 4, 4, 3, 3, 2, 2, 1, 1, 1, 0, 0, 0])
_DIGIT = np.array([0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4])

# Rain-fed cropping: the zones, an identifier and the advice. Palawija are maize, soybean, groundnut and the like.
_ADVICE = (
    ("A1 A2", "rice_all_year", "Rice all year; little sunshine holds yields down."),
    ("B1", "rice_all_year_timed", "Rice all year with well-timed planting, best harvested in the dry spell."),
    ("B2", "two_rice_one_palawija", "Two short-duration rice crops, then palawija."),
    ("B3", "rice_and_palawija", "Rice and palawija; a second rice crop is risky."),
    ("C1", "one_rice_two_palawija", "One rice crop and two of palawija."),
    ("C2 C3 C4", "one_rice_some_palawija", "One rice crop and one or two of palawija; the second may run dry."),
    ("D1", "short_rice_one_palawija", "One short-duration rice crop and one of palawija."),
    ("D2 D3 D4", "one_crop", "One crop only, rice or palawija; more needs irrigation."),
    ("E1 E2 E3 E4", "one_palawija_at_most", "At most one crop of palawija."),
    ("E5", "irrigation_only", "Any crop needs irrigation. Tables with four subzones call this zone E4."),
)
ADVICE = {zone: {"code": code, "text": text} for zones, code, text in _ADVICE for zone in zones.split()}


def longest_run(flags: Flags) -> Ints:
    """Along the last axis, whose ends are joined."""
    length = flags.shape[-1]
    position = np.arange(2 * length, dtype=np.int8)
    last_break = np.maximum.accumulate(np.where(np.concatenate([flags, flags], axis=-1), -1, position), axis=-1)
    return np.minimum((position - last_break).max(axis=-1), length)


def runs(rain: Floats) -> tuple[Ints, Ints]:
    """The wet run and the dry run of each row of twelve monthly totals, in mm."""
    ranks = OLDEMAN_MONTH.ranks(rain)
    return longest_run(ranks == 2), longest_run(ranks == 0)


def zone_ranks(wet_run: Ints, dry_run: Ints) -> Ints:
    """Places in `ZONES`."""
    return 5 * _LETTER[wet_run] + _DIGIT[dry_run]


def zone(rain: Floats) -> str:
    """Of twelve monthly totals."""
    return ZONES[int(zone_ranks(*runs(rain)))]
