"""Which of a crop's planting dates are safe, and the best window among them.

A planting is rain-fed, or it is irrigated in full from the year's supply. It fails on a path where its yield is too
low, whether from a failed stand, drought, cold, heat or the wrong season; or where it needs more than the supply.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dasarian.core.arrays import Flags, Floats, read_only, runs_of
from dasarian.crops.balance import Balance
from dasarian.crops.calendar import YEAR, Calendar
from dasarian.crops.conditions import Conditions

# The planting dates that are worked out. So far ahead one year is like another, so later dates repeat the last 36.
COMPUTED = 45
# For each date of two years, its row among those.
ROWS = read_only(np.r_[:COMPUTED, COMPUTED - YEAR : YEAR])
# A window holds the dates whose merit is this close to the best one's.
WINDOW_MARGIN = 0.05
# What is left of a season that has begun is not the window if it is this much worse than the next season.
_PAST_ITS_BEST = 0.02
# A harvest under this % of a full one is reduced.
GOOD_YIELD = 80
# By whether it is irrigated. An early crop escapes pests and frees the field, so it is best if it loses only this.
EARLY_MARGIN = {True: 0.002, False: 0.03}
# What a crop counts for by its place in the list. Yields are shares of each crop's own full one, and a short crop
# always keeps a few points more of that, which is no reason to grow it in place of the one that was asked for first.
_AS_LISTED = (1, 0.9, 0.81, 0.77, 0.74)
# The merit lost for each mm of need: a point of yield for 100 mm given, and only a tie-break when rain-fed.
_WATER_COST = {True: 1e-4, False: 1e-6}


class Window(NamedTuple):
    first: int
    last: int
    best: int


@dataclass(frozen=True, eq=False)
class Option:
    """One crop, rain-fed or irrigated. Arrays with paths have the balance's rows, and the rest the dates of `ROWS`."""

    calendar: Calendar
    balance: Balance
    conditions: Conditions
    irrigated: bool
    position: int = 0  # among the crops asked for

    @cached_property
    def sorted_yields(self) -> Floats:
        return self.balance.sorted_irrigated_yields if self.irrigated else np.sort(self.balance.yields(irrigated=False))

    @cached_property
    def usual_yield(self) -> Floats:
        """The median."""
        return self.sorted_yields[ROWS, self.sorted_yields.shape[1] // 2]

    @cached_property
    def failing_yield(self) -> float:
        return self._floor(self.usual_yield[-YEAR:])

    @cached_property
    def _failing_season(self) -> float:
        """The same for the crop with all the water that it wants."""
        yields = self.balance.sorted_irrigated_yields[-YEAR:]
        return self._floor(yields[:, yields.shape[1] // 2])

    def _floor(self, usual_yields: Floats) -> float:
        """A bad year is one well below what the crop usually gives here, when sown at its best."""
        usual = float(usual_yields.max())
        return round(max(self.conditions.failure_below, usual * self.conditions.bad_year_below / 100), 1)

    def unsuitable(self, balance: Balance) -> Flags:
        """(date, path): the season fails it however it is watered."""
        return balance.yields(irrigated=True) < self._failing_season

    def claim_of(self, balance: Balance) -> Floats:
        """(date, path): the mm taken from the supply, or more than all of it where the crop fails."""
        failed = self.unsuitable(balance)
        if not self.irrigated:
            failed = failed | (balance.yields(irrigated=False) < self.failing_yield)
        too_much = np.float32(self.conditions.water_supply + 1)
        return failed * too_much + balance.irrigation if self.irrigated else failed * too_much

    @cached_property
    def claim(self) -> Floats:
        return self.claim_of(self.balance)

    @cached_property
    def failure(self) -> Floats:
        return failure_of(self.claim, self.conditions)[ROWS]

    @cached_property
    def safe(self) -> Flags:
        return (self.failure <= self.conditions.risk) & ~self.balance.in_doubt[ROWS]

    @cached_property
    def merit(self) -> Floats:
        """The expected share of a full yield, less the cost of the water. It is -inf where the date is not safe."""
        merit = self.sorted_yields.mean(axis=1) / 100 - _WATER_COST[self.irrigated] * self.balance.mean_irrigation
        return np.where(self.safe, merit[ROWS], -np.inf)

    @cached_property
    def worth(self) -> Floats:
        """In a sequence. Its own best dates get back what they gave up to be early, so that the two advices agree."""
        merit = self.merit.copy()
        merit[[window.best for window in self.windows]] += EARLY_MARGIN[self.irrigated]
        crop = self.calendar.crop
        return crop.value * _AS_LISTED[0 if crop.valued else min(self.position, len(_AS_LISTED) - 1)] * merit

    @cached_property
    def least_claim(self) -> Floats:
        """By date, the mean claim of the kindest paths that must succeed. A safe sequence's sum fits the supply."""
        if not self.irrigated:
            return np.zeros(len(ROWS))
        kept = max(int((1 - self.conditions.risk) * self.claim.shape[1]), 1)
        return np.sort(self.claim)[:, :kept].mean(axis=1)[ROWS]

    def window_from(self, earliest: int) -> Window | None:
        """The first season, from that date on, that is nearly as good as any in the next year. It is given whole."""
        merit = self.merit[earliest:]
        if (top := merit[:YEAR].max()) == -np.inf:
            return None
        runs = first_and_last(merit >= top - WINDOW_MARGIN)
        first, last = _bridged(runs, self.safe[earliest:])
        if first == 0 and merit[: last + 1].max() < top - _PAST_ITS_BEST:
            first, last = _bridged([run for run in runs if run[0] > last], self.safe[earliest:])
        last = min(last, first + YEAR - 1)
        within = merit[first : min(last + 1, YEAR)]
        best = first + int((within >= within.max() - EARLY_MARGIN[self.irrigated]).argmax())
        return Window(earliest + first, earliest + last, earliest + best)

    @cached_property
    def windows(self) -> list[Window]:
        """The first, and those that follow it within two years."""
        found: list[Window] = []
        while (since := found[-1].last + 1 if found else 0) <= YEAR and (window := self.window_from(since)):
            found.append(window)
        return found


def chance_of(flags: Flags) -> Floats:
    """The share of the paths, which are on the last axis."""
    return np.add.reduce(flags.view(np.uint8), axis=-1, dtype=np.uint16) / flags.shape[-1]


def failure_of(claims: Floats, conditions: Conditions) -> Floats:
    return chance_of(claims > conditions.water_supply)


def options_of(calendar: Calendar, balance: Balance, conditions: Conditions, position: int = 0) -> list[Option]:
    """Rain-fed first; irrigated too if there is a supply."""
    ways = (False, True) if conditions.water_supply else (False,)
    return [Option(calendar, balance, conditions, irrigated, position) for irrigated in ways]


def first_and_last(flags: Flags) -> list[tuple[int, int]]:
    """Of each run of true flags."""
    return [(first, stop - 1) for first, stop in runs_of(flags).tolist()]


def _bridged(runs: Sequence[tuple[int, int]], safe: Flags) -> tuple[int, int]:
    """The first run, joined to the next across a safe date or two that are only a little worse."""
    first, last = runs[0]
    for following, its_last in runs[1:]:
        if following - last > 3 or not safe[last:following].all():
            break
        last = its_last
    return first, last


def best_way(options: Sequence[Option]) -> Option:
    return max(options, key=lambda each: each.merit[:YEAR].max())


def best_planting(options: Sequence[Option]) -> tuple[Option, int]:
    """The best way and date to plant one crop. If that way has no `windows`, no date is safe: it is the least risky."""
    if (option := best_way(options)).windows:
        return option, option.windows[0].best
    # Among equal risks, a date that water could save comes before one of the wrong season. Doubt is an even risk.
    totals = options[0].balance
    tie_break = 1e-5 * totals.yields(irrigated=True)[:YEAR].mean(axis=1) + 1e-7 * totals.satisfaction[:YEAR].mean(
        axis=1
    )
    risks = np.array([np.maximum(each.failure[:YEAR], totals.in_doubt[:YEAR] / 2) - tie_break for each in options])
    way, date = divmod(int(risks.argmin()), YEAR)
    return options[way], date
