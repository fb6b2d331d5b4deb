"""When rainy seasons begin and end, by BMKG's two rules and an agronomic one, on rows of dasarian totals in mm."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.core.steps import Step

Rule = Literal["strict", "alternative", "agronomic"]
Regime = Literal["one_season", "two_seasons", "several_seasons", "always_wet", "always_dry", "unknown"]
RULES: tuple[Rule, ...] = ("strict", "alternative")  # BMKG's
ALL_RULES: tuple[Rule, ...] = (*RULES, "agronomic")
WET = 50.0
RUN = 3
# mm. A total that is on a threshold meets it, whatever single precision makes of its parts.
SLACK = 2e-4
# A dasarian with this much is wet by any rule, whatever falls beside it.
_SOAKED = 1e4
# In place of an index: it did not happen, or gaps or the end of the data hide whether or when it did.
NONE, UNCONFIRMED = -1, -2
# A lull whose normal stays above this share of a wet dasarian does not split one rainy season into two.
_LULL = 0.8
_DAYS = periods.days_in(Step.DASARIAN, np.arange(36))
# Windows that smooth the normals. The wide one settles ties, as between months that never have rain.
_NEAR, _WIDE = np.array([1, 2, 3, 2, 1]) / 9, np.bartlett(19) * 1e-6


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
        losses = (self.loss * _DAYS).astype(np.float32).take(np.arange(place, place + rain.shape[-1]) % 36)
        levels = np.subtract(np.atleast_2d(rain).T, losses[:, None], dtype=np.float32, order="C")
        level, dry, full = (np.full(levels.shape[1:], each, levels.dtype) for each in (held, 0, self.capacity))
        for row in levels:
            row += level
            level = np.minimum(np.maximum(row, dry, out=row), full, out=row)
        return (levels <= SLACK).reshape(rain.T.shape).T


def begins(rain: Floats, rule: Rule, *, rainy: bool) -> Flags:
    """Whether each dasarian, with the next two, begins a rainy season or a dry one.

    Strict: all three have 50 mm or more (for a dry season, less). Alternative: the first has, and they average it.
    """
    compare = np.greater_equal if rainy else np.less
    if rule == "strict":
        passes = compare(rain, WET - SLACK)
        return passes[..., :-2] & passes[..., 1:-1] & passes[..., 2:]
    total = rain[..., :-2] + rain[..., 1:-1]
    total += rain[..., 2:]
    return compare(rain[..., :-2], WET - SLACK) & compare(total, RUN * WET - SLACK)


def _first(found: Flags, skipped: int = 0, since: Ints | None = None) -> Ints:
    """Each row's first true flag, counting the `skipped` dasarians before them.

    `since` is (search, row): the index that each of several searches begins at.
    """
    # With the rows side by side and a countdown in place of each flag, one maximum finds it for all of them.
    count = found.shape[-1]
    countdown, indexes = _countdown(count, skipped)
    marks = np.ascontiguousarray(np.atleast_2d(found).T).view(np.uint8) * countdown
    if since is not None:
        latest = np.maximum(np.minimum(skipped + count - since, count), 0).astype(marks.dtype)
        marks = marks * (marks <= latest[:, None]).view(np.uint8)
    first = indexes.take(marks.max(axis=-2, initial=0))
    return first if found.ndim > 1 else first[0]


@cached_arrays
def _countdown(count: int, skipped: int) -> tuple[Ints, Ints]:
    """As a column, and the index that each number stands for."""
    indexes = np.append(NONE, skipped + np.arange(count)[::-1]).astype(np.int16)
    return np.arange(count, 0, -1, dtype=np.min_scalar_type(count))[:, None], indexes


def extremes(rain: Floats, high: Floats | None = None) -> list[Floats]:
    """With its gaps dry, and with them wet; or as it is, if it has none. `high` is the most that each brought."""
    if high is not None:
        return [rain, np.minimum(high, _SOAKED)]
    return [np.fmax(rain, 0), np.fmin(rain, _SOAKED)] if np.isnan(rain.max(initial=0)) else [rain]


def _agreed(indexes: Sequence[Ints]) -> Ints:
    same = indexes[0] == indexes[-1]
    for each in indexes[1:-1]:
        same &= each == indexes[0]
    return np.where(same, indexes[0], UNCONFIRMED)


class Dates(NamedTuple):
    """By each of `ALL_RULES`, in versions of the same rows that run from the driest to the wettest."""

    onsets: Ints  # (version, rule, row)
    ends: Ints  # (version, after the onset of the driest version or of the wettest, rule, row)

    def agreed(self) -> tuple[Ints, Ints]:
        """The (rule, row) onsets and ends. An onset that gaps hide leaves the end known only if all give the same."""
        if len(self.onsets) == 1:
            return self.onsets[0], self.ends[0, 0]
        return _agreed(list(self.onsets)), _agreed([*self.ends[0], *self.ends[-1]])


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
        onsets, ends = self.dates([extremes(rain, high)])[0].agreed()
        return onsets[ALL_RULES.index(rule)], ends[ALL_RULES.index(rule)]

    def dates(self, groups: Sequence[Sequence[Floats]]) -> list[Dates]:
        """Each group holds versions of the same (row, dasarian) rain, with no gaps. All are worked out as one block."""
        versions = [np.atleast_2d(version).T for group in groups for version in group]
        rain = np.empty((len(versions[0]), sum(each.shape[1] for each in versions)), np.float32)
        rain = np.concatenate(versions, axis=1, out=rain).T
        onsets = np.array([self.onset(rain, rule) for rule in ALL_RULES])
        after = np.empty((2, *onsets.shape), onsets.dtype)
        ends, found, stop = np.empty_like(after), [], 0
        for group in groups:
            shape = (len(ALL_RULES), len(group), -1)
            rows = slice(stop, stop := stop + len(group) * len(np.atleast_2d(group[0])))
            own, its_after = onsets[:, rows].reshape(shape), after[..., rows].reshape(2, *shape)
            its_after[0], its_after[1] = own[:, :1], own[:, -1:]
            found.append(Dates(own.swapaxes(0, 1), ends[..., rows].reshape(2, *shape).transpose(2, 0, 1, 3)))
        for number, rule in enumerate(ALL_RULES):
            ends[:, number] = self._ends(rain, rule, after[:, number])
        return found

    def agreed_onset(self, rain: Floats, rule: Rule) -> Ints:
        return _agreed([self.onset(each, rule) for each in extremes(rain)])

    def onset(self, rain: Floats, rule: Rule) -> Ints:
        """In rows without gaps."""
        if rule == "agronomic":
            earliest = self.earliest(rule)
            return _first(self.agronomic.begins(rain[..., earliest : self.fall + RUN]), earliest)
        return _first(begins(rain[..., : self.next_driest + RUN - 1], rule, rainy=True))

    def _ends(self, rain: Floats, rule: Rule, onsets: Ints) -> Ints:
        """After each of several (…, row) onsets."""
        if rule == "agronomic":
            # The soil may also run dry in a break, so the search waits for the usual season's last month.
            since = max(self.wettest, self.fall - RUN + 1)
            found = self.agronomic.empty(rain, self.driest)[:, since:]
        else:
            since, found = self.wettest, begins(rain[:, self.wettest :], rule, rainy=False)
        return _first(found, since, np.where(onsets == NONE, rain.shape[-1], onsets + RUN))


def _around(values: Floats, weights: Floats) -> Floats:
    """A weighted sum of each place and its neighbours, round the year."""
    reach = len(weights) // 2
    return np.convolve(values.take(np.arange(-reach, len(values) + reach), mode="wrap"), weights, mode="valid")


def usual_seasons(
    means: Floats, agronomic: Agronomic | None = None, wet_from: float = WET
) -> tuple[Regime, list[Season]]:
    """The regime and its rainy seasons, from the 36 normals. Where some are NaN, the regime is unknown."""
    agronomic = agronomic or Agronomic()
    if np.isnan(means).any():
        return "unknown", _between([int(np.nanargmin(means))], means, agronomic)
    curve = _around(means, _NEAR) + _around(means, _WIDE)
    driest = int(curve.argmin())
    ring = np.concatenate([curve, curve[:2]]) * WET / wet_from
    wet, dry = (begins(ring, "strict", rainy=rainy).tolist() for rainy in (True, False))
    if not any(dry):
        return "always_wet", []
    if not any(wet):
        return "always_dry", _between([driest], curve, agronomic)
    spells: list[list[int]] = []
    raining = True
    for place in (*range(wet.index(True), 36), *range(wet.index(True))):
        if raining and dry[place]:
            spells.append([])
        raining = wet[place] or (raining and not dry[place])
        if not raining:
            spells[-1].append(place)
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
