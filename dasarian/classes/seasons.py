"""When rainy seasons begin and end, by BMKG's two rules and an agronomic one, on rows of dasarian totals in mm."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

import numpy as np

from dasarian.classes.scales import SLACK
from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.steps import Step

Rule = Literal["strict", "alternative", "agronomic"]
Regime = Literal["one_season", "two_seasons", "several_seasons", "always_wet", "always_dry", "unknown"]
RULES: tuple[Rule, ...] = ("strict", "alternative")  # BMKG's
ALL_RULES: tuple[Rule, ...] = (*RULES, "agronomic")
WET = 50.0
RUN = 3
# A dasarian with this much is wet by any rule, whatever falls beside it.
_SOAKED = 1e6
# In place of an index: it did not happen, or gaps or the end of the data hide whether or when it did.
NONE, UNCONFIRMED = -1, -2
# A lull whose normal stays above this share of a wet dasarian does not split one rainy season into two.
_LULL = 0.8
_DAYS = periods.days_in(Step.DASARIAN, np.arange(36))


@dataclass(frozen=True)
class Agronomic:
    """The onset of AGRHYMET and FEWS NET, and R-Instat's end, when a bucket of soil water is empty. All in mm."""

    first: float = 25  # in the onset's dasarian
    following: float = 20  # in the next two together
    capacity: float = 60
    loss: float = 5  # a day

    def begins(self, rain: Floats) -> Flags:
        return (rain[..., :-2] >= self.first - SLACK) & (rain[..., 1:-1] + rain[..., 2:] >= self.following - SLACK)

    def empty(self, rain: Floats, place: int, held: float = 0) -> Flags:
        """Whether the soil is empty as each dasarian ends. The first is at `place` in the year, and finds `held` mm."""
        gains = (rain - self.loss * _DAYS.take(place + np.arange(rain.shape[-1]), mode="wrap")).T
        if gains.size == len(gains):  # One row is far quicker in plain numbers.
            steps = accumulate(
                gains.ravel().tolist(), lambda had, gain: min(max(had + gain, 0), self.capacity), initial=held
            )
            return np.reshape(list(steps)[1:], rain.shape) <= SLACK
        levels = np.ascontiguousarray(gains)
        level, dry, full = (np.full(levels.shape[1:], each, levels.dtype) for each in (held, 0, self.capacity))
        for row in levels:
            row += level
            level = np.minimum(np.maximum(row, dry, out=row), full, out=row)
        return levels.T <= SLACK


def begins(rain: Floats, rule: Rule, *, rainy: bool) -> Flags:
    """Whether each dasarian, with the next two, begins a rainy season or a dry one.

    Strict: all three have 50 mm or more (for a dry season, less). Alternative: the first has, and they average it.
    """
    passes = (rain >= WET - SLACK) == rainy
    if rule == "strict":
        return passes[..., :-2] & passes[..., 1:-1] & passes[..., 2:]
    total = rain[..., :-2] + rain[..., 1:-1] + rain[..., 2:]
    return passes[..., :-2] & ((total >= RUN * WET - SLACK) == rainy)


def first_onset(rain: Floats, rule: Rule, *, rainy: bool) -> Ints:
    """The index of each row's first onset by a BMKG rule. With gaps, it must not matter what fell in them."""
    return _agreed([_first(begins(each, rule, rainy=rainy)) for each in extremes(rain)])


def _first(found: Flags, since: Ints | int = 0) -> Ints:
    """The first true flag along the last axis, from the index `since` on."""
    # With the rows side by side and a countdown in place of each flag, one maximum finds it for all of them.
    count, since = found.shape[-1], np.asarray(since, np.int16)
    countdown = np.arange(count, 0, -1, dtype=np.int16)[:, None]
    flags = np.ascontiguousarray(found.mT if found.ndim > 1 else found[:, None])
    allowed = countdown <= count - (since[..., None, :] if since.ndim else since)
    left = (flags * (countdown * allowed)).max(axis=-2)
    first = np.where(left, np.intp(count) - left, NONE)
    return first if found.ndim > 1 or since.ndim else first[0]


def extremes(rain: Floats, high: Floats | None = None) -> list[Floats]:
    """With its gaps dry, and with them wet; or as it is, if it has none. `high` is the most that each brought."""
    if high is not None:
        return [rain, np.minimum(high, _SOAKED)]
    gaps = np.isnan(rain)
    return [np.where(gaps, amount, rain) for amount in (0, _SOAKED)] if gaps.any() else [rain]


def _agreed(indexes: list[Ints] | Ints) -> Ints:
    if len(indexes) == 1:
        return np.asarray(indexes[0])
    return np.where((np.asarray(indexes) == indexes[0]).all(axis=0), indexes[0], UNCONFIRMED)


@dataclass(frozen=True)
class Season:
    """A usual rainy season. `driest` is the place in the year where its search starts; the rest count from there.

    From `rise` to `fall`, the normal is at least the agronomic rule's first rain.
    """

    driest: int
    usual_onset: int
    wettest: int
    next_driest: int
    next_wettest: int
    rise: int = 0
    fall: int = 0
    agronomic: Agronomic = Agronomic()

    @property
    def reach(self) -> int:
        """The dasarians that `timing` reads."""
        return self.next_wettest + RUN - 1

    def earliest(self, rule: Rule) -> int:
        """The agronomic rule waits until a month before the rains are due, or an early storm would pass for them."""
        return max(self.rise - RUN, 0) if rule == "agronomic" else 0

    def timing(self, rain: Floats, rule: Rule, high: Floats | None = None) -> tuple[Ints, Ints]:
        """The onset, and the first dasarian of the dry season after it, in rows that start at `driest`.

        With `high`, `rain` is the least that each dasarian brought.
        """
        either = extremes(rain, high)
        onsets = np.array([self.onset(each, rule) for each in either])
        # An onset that gaps hide leaves the end known only if it is the same after the latest and the earliest.
        return _agreed(onsets), _agreed(np.concatenate([self.end(each, rule, onsets) for each in either]))

    def agreed_onset(self, rain: Floats, rule: Rule) -> Ints:
        return _agreed([self.onset(each, rule) for each in extremes(rain)])

    def onset(self, rain: Floats, rule: Rule) -> Ints:
        """In rows without gaps."""
        if rule == "agronomic":
            return _first(self.agronomic.begins(rain[..., : self.fall + RUN]), self.earliest(rule))
        return first_onset(rain[..., : self.next_driest + RUN - 1], rule, rainy=True)

    def end(self, rain: Floats, rule: Rule, onset: Ints) -> Ints:
        if rule == "agronomic":
            # The soil may also run dry in a break, so the search waits for the usual season's last month.
            found, since = self.agronomic.empty(rain, self.driest), max(self.wettest, self.fall - RUN + 1)
        else:
            found, since = begins(rain, rule, rainy=False), self.wettest
        return np.where(onset == NONE, NONE, _first(found, np.maximum(onset + RUN, since)))


def _around(values: Floats, weights: Floats) -> Floats:
    """A weighted sum of each place and its neighbours, round the year."""
    return np.convolve(np.pad(values, len(weights) // 2, mode="wrap"), weights, mode="valid")


def usual_seasons(
    means: Floats, agronomic: Agronomic | None = None, wet_from: float = WET
) -> tuple[Regime, list[Season]]:
    """The regime and its rainy seasons, from the 36 normals. Where some are NaN, the regime is unknown."""
    agronomic = agronomic or Agronomic()
    if np.isnan(means).any():
        return "unknown", _between([int(np.nanargmin(means))], means, agronomic)
    # The wide window settles ties, as between months that never have rain.
    curve = _around(means, np.array([1, 2, 3, 2, 1]) / 9) + _around(means, np.bartlett(19) * 1e-6)
    driest = int(curve.argmin())
    ring = np.concatenate([curve, curve[:2]]) * WET / wet_from
    wet, dry = (begins(ring, "strict", rainy=rainy) for rainy in (True, False))
    if not dry.any():
        return "always_wet", []
    if not wet.any():
        return "always_dry", _between([driest], curve, agronomic)
    spells: list[list[int]] = []
    raining = True
    for place in (np.arange(36) + wet.argmax()) % 36:
        if raining and dry[place]:
            spells.append([])
        raining = bool(wet[place] or (raining and not dry[place]))
        if not raining:
            spells[-1].append(int(place))
    lows = sorted((min(spell, key=curve.__getitem__) for spell in spells), key=curve.__getitem__)
    lows = sorted([lows[0], *(place for place in lows[1:] if curve[place] < _LULL * wet_from)])
    regime: Regime = "one_season" if len(lows) == 1 else "two_seasons" if len(lows) == 2 else "several_seasons"
    return regime, _between(lows, curve, agronomic)


def _between(lows: list[int], curve: Floats, agronomic: Agronomic) -> list[Season]:
    stretches = [curve[np.arange(low, stop) % 36] for low, stop in zip(lows, [*lows[1:], lows[0] + 36], strict=True)]
    peaks = [int(np.nanargmax(stretch)) for stretch in stretches]
    seasons = []
    for low, stretch, peak, next_peak in zip(lows, stretches, peaks, [*peaks[1:], peaks[0]], strict=True):
        onset, length = int((stretch >= min(WET, stretch[peak])).argmax()), len(stretch)
        dry = np.flatnonzero(stretch < min(agronomic.first, stretch[peak] / 2))
        rise, fall = int(dry[dry < peak].max(initial=-1)) + 1, int(dry[dry > peak].min(initial=length)) - 1
        seasons.append(Season(low, onset, peak, length, length + next_peak, rise, fall, agronomic))
    return seasons
