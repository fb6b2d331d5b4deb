"""Adds up the losses of one variable's cases by site, lead and season, so that memory does not grow with the years."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.jobs.verify.result import AtLead, AtSite, InSeason, Verified
from dasarian.verification import scores

SEASONS = ("DJF", "MAM", "JJA", "SON")


def seasons_of(step: Step, targets: Ints) -> Ints:
    """Places in `SEASONS`."""
    return (periods.periods_of(Step.MONTH, periods.starts_of(step, targets)) + 1) % 12 // 3


def range_losses(actual: Floats, quantiles: Floats, levels: Sequence[float], counted: Flags) -> dict[str, Any]:
    """The cover and the reliability are of the `counted` cases."""
    losses = {"pinball": scores.pinball(actual, quantiles, levels), "cover_count": counted}
    if len(levels) > 1:
        losses["inside"] = counted & (quantiles[:, 0] <= actual) & (actual <= quantiles[:, -1])
    return losses | {
        f"below {level}": counted & (actual < each) for level, each in zip(levels, quantiles.T, strict=True)
    }


class Board:
    """With `sites`, a case's site is given as its place among them, which is far quicker to group by."""

    def __init__(self, variable: str, sites: Sequence[str] = ()) -> None:
        self.variable, self._sites = variable, sites
        self._names: list[str] = []
        self._sums: dict[str, dict[Any, Any]] = {by: defaultdict(float) for by in ("site", "lead", "season")}
        # Outcomes are measured from the first, so that a constant record has a variation of exactly 0.
        self._origin: float | None = None

    def add(self, actual: Floats, mean: Floats, losses: Mapping[str, Any], **groups: Any) -> None:
        """Every argument has an entry for each case, and no gap. `groups` are `site`, `lead` and `season`."""
        if not len(actual):
            return
        self._origin = float(actual[0]) if self._origin is None else self._origin
        lifted = actual - self._origin
        each = scores.point_sums(actual[None], mean[None]) | dict(losses) | {"lifted": lifted, "variation": lifted**2}
        self._names = list(each)
        for by, members in groups.items():
            labels, places = np.unique(members, return_inverse=True)
            summed = np.array([np.bincount(places, values, len(labels)) for values in each.values()]).T
            for label, sums in zip(labels.tolist(), summed, strict=True):
                self._sums[by][label] += sums

    def verified(self) -> Verified | None:
        if not self._names:
            return None
        site, lead, season = (sorted(each.items()) for each in self._sums.values())
        whole = np.sum([sums for _, sums in season], axis=0)
        named = dict(zip(self._names, whole.tolist(), strict=True))
        reliability = None
        if counted := named.get("cover_count"):
            reliability = {name[6:]: total / counted for name, total in named.items() if name.startswith("below ")}
        return Verified(
            **self._table(whole),
            variable=self.variable,
            reliability=reliability,
            by_site=tuple(
                AtSite(**self._table(sums), site=self._sites[one] if self._sites else one) for one, sums in site
            ),
            by_lead=tuple(AtLead(**self._table(sums), lead=number) for number, sums in lead),
            by_season=tuple(InSeason(**self._table(sums), season=SEASONS[place]) for place, sums in season),
        )

    def _table(self, totals: Floats) -> dict[str, Any]:
        sums = dict(zip(self._names, totals.tolist(), strict=True))
        variation = sums["variation"] - sums["lifted"] ** 2 / sums["count"]
        return scores.table(sums | {"variation": variation if variation > 1e-9 * sums["variation"] else 0})


def verified(boards: Iterable[Board]) -> tuple[Verified, ...]:
    ordered = sorted(boards, key=lambda board: list(VARIABLES).index(board.variable))
    return tuple(filter(None, map(Board.verified, ordered)))
