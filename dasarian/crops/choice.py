"""The best planting window of a crop, and the best sequence of crops.

A planting is rain-fed, and fails when too little of its need is met; or it is irrigated in full from the year's
supply. A sequence fails on a path if one of its rain-fed crops does, or if its irrigated ones need more than that.
Cold fails a crop either way.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.crops.balance import DATES, Balance, Calendar
from dasarian.crops.conditions import Conditions

MOST_IN_SEQUENCE = 3
# A window holds the dates whose merit is this close to the best one's.
WINDOW_MARGIN = 0.05
# For each order of crops, the chance of failure is worked out for this many of the best sets of dates.
SHORTLIST = 256
# A crop other than paddy counts for this share when it follows itself, so that rotation is preferred.
REPEATED = 0.8
# The merit lost for each mm of need: a point of the index for 100 mm given, and only a tie-break when rain-fed.
_WATER_COST = {True: 1e-4, False: 1e-6}


@dataclass(frozen=True, eq=False)
class Option:
    """One crop, rain-fed or irrigated. Arrays are by planting date."""

    calendar: Calendar
    balance: Balance
    conditions: Conditions
    irrigated: bool

    @cached_property
    def claim(self) -> Floats:
        """(date, path): the mm taken from the supply, or more than all of it where the crop fails."""
        failed, too_much = self.balance.too_cold, np.float32(self.conditions.water_supply + 1)
        if self.irrigated:
            return np.where(failed, too_much, self.balance.irrigation)
        return (failed | (self.balance.satisfaction < self.conditions.failure_below)) * too_much

    @cached_property
    def failure(self) -> Floats:
        return failure_of(self.claim, self.conditions)

    @cached_property
    def safe(self) -> Flags:
        return self.failure <= self.conditions.risk

    @cached_property
    def merit(self) -> Floats:
        """The expected share of the crop's need that is met, less the cost of the water."""
        met = 1 if self.irrigated else self.balance.satisfaction.mean(axis=1, dtype=float) / 100
        return met - _WATER_COST[self.irrigated] * self.balance.irrigation.mean(axis=1, dtype=float)

    @cached_property
    def worth(self) -> Floats:
        return self.calendar.crop.value * self.merit

    @cached_property
    def least_claim(self) -> Floats:
        """The mean claim of the kindest paths that must succeed. A safe sequence's sum of these fits the supply."""
        if not self.irrigated:
            return np.zeros(len(self.claim))
        kept = max(int((1 - self.conditions.risk) * self.claim.shape[1]), 1)
        return np.sort(self.claim)[:, :kept].mean(axis=1)

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The most worth and the least claim of any safe date."""
        return float(self.worth[self.safe].max()), float(self.least_claim[self.safe].min())


def failure_of(claims: Floats, conditions: Conditions) -> Floats:
    return np.count_nonzero(claims > conditions.water_supply, axis=-1) / claims.shape[-1]


def options_of(calendar: Calendar, balance: Balance, conditions: Conditions) -> list[Option]:
    """Rain-fed first; irrigated too if there is a supply."""
    return [Option(calendar, balance, conditions, each) for each in (False, True)[: 1 + (conditions.water_supply > 0)]]


def runs_of(flags: Flags) -> list[tuple[int, int]]:
    """The first and last index of each run."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return [(first, stop - 1) for first, stop in zip(edges[::2], edges[1::2], strict=True)]


def best_planting(options: Sequence[Option]) -> tuple[Option, int, tuple[int, int] | None]:
    """The best way and date to plant one crop, and the window around it. With no safe date: the least risky, None."""
    merits = np.array([np.where(option.safe, option.merit, -np.inf) for option in options])
    way, date = divmod(int(merits.argmax()), merits.shape[1])
    if not options[way].safe[date]:
        # Among equal risks, a date that water could save comes before one that cold fails.
        tie_break = 1e-4 * options[0].balance.too_cold.mean(axis=1) - 1e-6 * options[0].merit
        risks = np.array([option.failure + tie_break for option in options])
        way, date = divmod(int(risks.argmin()), risks.shape[1])
        return options[way], date, None
    close = runs_of(merits[way] >= merits[way, date] - WINDOW_MARGIN)
    return options[way], date, next(run for run in close if run[0] <= date <= run[1])


def best_sequence(options: Sequence[Option], conditions: Conditions) -> list[tuple[Option, int]]:
    """The safe plantings, in order and within a year of the first, whose worth adds up to the most."""
    usable = [option for option in options if option.safe.any()]
    orders = [
        (sum(share * option.bounds[0] for option, share in zip(order, _shares(order), strict=True)), order)
        for count in range(1, MOST_IN_SEQUENCE + 1)
        for order in product(usable, repeat=count)
        if sum(option.bounds[1] for option in order) <= conditions.water_supply
    ]
    best: list[tuple[Option, int]] = []
    to_beat = -np.inf
    for bound, order in sorted(orders, key=lambda pair: -pair[0]):
        if bound <= to_beat:
            break
        if found := _best_dates(order, to_beat, conditions):
            to_beat, best = found[0], list(zip(order, found[1], strict=True))
    return best


def _shares(order: Sequence[Option]) -> list[float]:
    crops = [option.calendar.crop for option in order]
    return [1, *(REPEATED if before is crop and not crop.flooded else 1 for before, crop in pairwise(crops))]


def _best_dates(order: Sequence[Option], to_beat: float, conditions: Conditions) -> tuple[float, list[int]] | None:
    dates = _fitting_dates(order)
    worth = np.dot(_shares(order), [option.worth[row] for option, row in zip(order, dates, strict=True)])
    least = np.sum([option.least_claim[row] for option, row in zip(order, dates, strict=True)], axis=0)
    hopeful = np.flatnonzero((worth > to_beat) & (least <= conditions.water_supply))
    if not len(hopeful):
        return None
    hopeful = hopeful[np.argsort(-worth[hopeful], kind="stable")[:SHORTLIST]]
    claims = order[0].claim[dates[0][hopeful]]
    for option, row in zip(order[1:], dates[1:], strict=True):
        claims += option.claim[row[hopeful]]
    if not len(safe := hopeful[failure_of(claims, conditions) <= conditions.risk]):
        return None
    return float(worth[safe[0]]), [int(row[safe[0]]) for row in dates]


def _fitting_dates(order: Sequence[Option]) -> list[Ints]:
    """For each crop, its date in every set of safe dates at which each is harvested before the next is planted."""
    dates: list[Ints] = [np.flatnonzero(order[0].safe)]
    for before, option in pairwise(order):
        free, safe = dates[-1] + before.calendar.lengths[dates[-1]], np.flatnonzero(option.safe)
        ends = safe + option.calendar.lengths[safe]
        kept, added = np.nonzero((safe >= free[:, None]) & (ends <= dates[0][:, None] + DATES))
        dates = [*(row[kept] for row in dates), safe[added]]
    return dates
