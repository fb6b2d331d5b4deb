"""The onset of the rains by the day, after Sivakumar, as R-Instat and PICSA use it. Rain is (day, path) in mm."""

from dataclasses import dataclass

import numpy as np

from dasarian.classes.scales import SLACK
from dasarian.classes.seasons import NONE, UNCONFIRMED
from dasarian.core.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class DailyRule:
    """`rain` mm within `days` days, with no dry spell of over `spell` days in the `within` days that follow."""

    rain: float = 20
    days: int = 3
    spell: int = 7
    within: int = 30
    wet_day: float = 1

    def onsets(self, rain: Floats) -> Ints:
        """The wet day that completes the amount, or `NONE`, or `UNCONFIRMED` where it depends on what fell in a gap.

        Days count from the first that may be the onset. `rain` begins `days` − 1 days before that one, and runs
        `within` days past the last.
        """
        gaps = np.isnan(rain)
        amounts = (0, max(self.rain, self.wet_day)) if gaps.any() else (0,)
        found = [self._first(np.where(gaps, amount, rain)) for amount in amounts]
        return np.where(found[0] == found[-1], found[0], UNCONFIRMED)

    def _first(self, rain: Floats) -> Ints:
        # Rounded, since single precision leaves a sum such as 12.4 + 7.6 short of 20.
        begins: Flags = _sums(rain[: len(rain) - self.within], self.days).round(3) >= self.rain - SLACK
        begins &= rain[self.days - 1 : len(rain) - self.within] >= self.wet_day
        if self.spell < self.within:
            long_spell = _sums(rain[self.days :] >= self.wet_day, self.spell + 1) == 0
            begins &= _sums(long_spell, self.within - self.spell) == 0
        return np.where(begins.any(axis=0), begins.argmax(axis=0), NONE)


def _sums(values: Floats | Flags, length: int) -> Floats:
    """Of `length` days from each day."""
    running = np.cumulative_sum(values, axis=0, dtype=float, include_initial=True)
    return running[length:] - running[:-length]
