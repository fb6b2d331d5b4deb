"""When rainy seasons begin and end, by BMKG's two rules, on rows of dasarian totals in mm."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.ndimage import convolve1d

from dasarian.classes.scales import SLACK
from dasarian.core.arrays import Flags, Floats, Ints

Rule = Literal["strict", "alternative"]
Regime = Literal["one_season", "two_seasons", "several_seasons", "always_wet", "always_dry", "unknown"]
RULES: tuple[Rule, ...] = ("strict", "alternative")
WET = 50.0
RUN = 3
# A dasarian with this much is wet by either rule, whatever falls beside it.
SOAKED = RUN * WET
# In place of an index: it did not happen, or gaps or the end of the data hide whether or when it did.
NONE, UNCONFIRMED = -1, -2
# A lull whose normal stays above this does not split one rainy season into two.
_LULL = 40.0


def begins(rain: Floats, rule: Rule, *, rainy: bool) -> Flags:
    """Whether each dasarian, with the next two, begins a rainy season or a dry one.

    Strict: all three have 50 mm or more (for a dry season, less). Alternative: the first has, and they average it.
    """
    passes = (rain >= WET - SLACK) == rainy
    if rule == "strict":
        return passes[..., :-2] & passes[..., 1:-1] & passes[..., 2:]
    total = rain[..., :-2] + rain[..., 1:-1] + rain[..., 2:]
    return passes[..., :-2] & ((total >= RUN * WET - SLACK) == rainy)


def first_onset(rain: Floats, rule: Rule, *, rainy: bool, since: Ints | int = 0) -> Ints:
    """The index of each row's first onset from index `since`. With gaps, it must not matter what fell in them."""
    allowed = np.arange(rain.shape[-1] - 2) >= np.asarray(since)[..., None]

    def first(values: Floats) -> Ints:
        found = begins(values, rule, rainy=rainy) & allowed
        return np.where(found.any(axis=-1), found.argmax(axis=-1), NONE)

    return _agreed([first(each) for each in _extremes(rain)])


def _extremes(rain: Floats) -> list[Floats]:
    """With its gaps dry, and with them wet; or as it is, if it has none."""
    gaps = np.isnan(rain)
    return [np.where(gaps, amount, rain) for amount in (0, SOAKED)] if gaps.any() else [rain]


def _agreed(indexes: list[Ints]) -> Ints:
    return np.where(indexes[0] == indexes[-1], indexes[0], UNCONFIRMED)


@dataclass(frozen=True)
class Season:
    """A usual rainy season. `driest` is the place in the year where its search starts; the rest count from there."""

    driest: int
    usual_onset: int
    wettest: int
    next_driest: int
    next_wettest: int

    @property
    def reach(self) -> int:
        """The dasarians that `timing` reads."""
        return self.next_wettest + RUN - 1

    def timing(self, rain: Floats, rule: Rule) -> tuple[Ints, Ints]:
        """The onset, and the first dasarian of the dry season after it, in rows that start at `driest`."""
        searched = rain[..., : self.next_driest + RUN - 1]
        onsets = [first_onset(each, rule, rainy=True) for each in _extremes(searched)]
        # An onset that gaps hide leaves the end known only if it is the same after the latest and the earliest.
        return _agreed(onsets), _agreed([self._end(rain, rule, onset) for onset in onsets])

    def _end(self, rain: Floats, rule: Rule, onset: Ints) -> Ints:
        end = first_onset(rain[..., self.wettest :], rule, rainy=False, since=onset + RUN - self.wettest)
        return np.where(onset == NONE, NONE, np.where(end < 0, end, end + self.wettest))


def usual_seasons(means: Floats) -> tuple[Regime, list[Season]]:
    """The regime and its rainy seasons, from the 36 normals. Where some are NaN, the regime is unknown."""
    if np.isnan(means).any():
        return "unknown", _between([int(np.nanargmin(means))], means)
    # The wide window settles ties, as between months that never have rain.
    curve = convolve1d(means, np.array([1, 2, 3, 2, 1]) / 9, mode="wrap")
    curve += convolve1d(means, np.bartlett(19) * 1e-6, mode="wrap")
    driest = int(curve.argmin())
    ring = np.concatenate([curve, curve[:2]])
    wet, dry = (begins(ring, "strict", rainy=rainy) for rainy in (True, False))
    if not dry.any():
        return "always_wet", []
    if not wet.any():
        return "always_dry", _between([driest], curve)
    spells: list[list[int]] = []
    raining = True
    for place in (np.arange(36) + wet.argmax()) % 36:
        if raining and dry[place]:
            spells.append([])
        raining = bool(wet[place] or (raining and not dry[place]))
        if not raining:
            spells[-1].append(int(place))
    lows = sorted((min(spell, key=curve.__getitem__) for spell in spells), key=curve.__getitem__)
    lows = sorted([lows[0], *(place for place in lows[1:] if curve[place] < _LULL)])
    return "one_season" if len(lows) == 1 else "two_seasons" if len(lows) == 2 else "several_seasons", _between(
        lows, curve
    )


def _between(lows: list[int], curve: Floats) -> list[Season]:
    stretches = [curve[np.arange(low, stop) % 36] for low, stop in zip(lows, [*lows[1:], lows[0] + 36], strict=True)]
    peaks = [int(np.nanargmax(stretch)) for stretch in stretches]
    return [
        Season(low, int((stretch >= min(WET, stretch[peak])).argmax()), peak, len(stretch), len(stretch) + next_peak)
        for low, stretch, peak, next_peak in zip(lows, stretches, peaks, [*peaks[1:], peaks[0]], strict=True)
    ]
