"""Gathers the cases of many issues that have an outcome, and scores them some thousands at a time."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.variables import VARIABLES
from dasarian.families.hindcasts import DECILES
from dasarian.jobs.issue import cases
from dasarian.jobs.verify.board import Board, range_losses, seasons_of, verified
from dasarian.jobs.verify.result import Verified
from dasarian.store.model import Model
from dasarian.verification import scores

CASES_AT_ONCE = 5000


class Scorer:
    def __init__(self, model: Model, only: Sequence[str]) -> None:
        self._model, self._sites = model, sorted(set(only or model.site_names))
        codes = {site: code for code, site in enumerate(self._sites)}
        self._codes = {key: codes[key.site] for key in model.keys if key.site in codes}
        self._boards: dict[str, Board] = {}
        # By variable: each part's outcomes, packed numbers, sites' codes, leads and periods.
        self._waiting: dict[str, list[tuple[np.ndarray, ...]]] = defaultdict(list)
        self._count = 0

    def take(self, part: cases.Part, start: int) -> bool:
        """Whether any of its cases has an outcome."""
        wanted = [(place, key) for place, key in enumerate(part[0]) if key in self._codes]
        if not wanted:
            return False
        packed, before = cases.unpacked(part), self._count
        for variable in dict.fromkeys(key.variable for _, key in wanted):
            places, keys = zip(*(each for each in wanted if each[1].variable == variable), strict=True)
            outcomes = np.array([self._model.history(key).between(start, start + packed.shape[1]) for key in keys])
            rows, leads = np.nonzero(~np.isnan(outcomes))
            if len(rows):
                kept, sites = packed[np.array(places)[rows], leads], np.array([self._codes[key] for key in keys])[rows]
                self._waiting[variable].append((outcomes[rows, leads], kept, sites, leads + 1, start + leads))
                self._count += len(rows)
        found = self._count > before
        if self._count >= CASES_AT_ONCE:
            self._score()
        return found

    def verified(self) -> tuple[Verified, ...]:
        self._score()
        return verified(self._boards.values())

    def _score(self) -> None:
        for variable, pieces in self._waiting.items():
            outcomes, packed, sites, leads, targets = map(np.concatenate, zip(*pieces, strict=True))
            # Rounded, so that a sum of tenths does not miss a quantile that it equals.
            actual, kept = outcomes.round(9), cases.numbers_in(packed)
            losses, seasons = _losses(actual, kept, VARIABLES[variable].low), seasons_of(self._model.step, targets)
            board = self._boards.setdefault(variable, Board(variable, self._sites))
            board.add(actual, kept[:, cases.MEAN], losses, site=sites, lead=leads, season=seasons)
        self._waiting.clear()
        self._count = 0


def _losses(actual: Floats, kept: Floats, lowest: float) -> dict[str, Any]:
    """As the backtest counts them."""
    base, terciles = kept[:, cases.BASE_QUANTILES], kept[:, cases.TERCILES]
    distinct = terciles[:, 0] < terciles[:, 1]
    return range_losses(actual, kept[:, cases.QUANTILES], DECILES, base[:, 0] > lowest) | {
        "baseline_pinball": scores.pinball(actual, base, DECILES),
        "baseline_squared": (kept[:, cases.BASE_MEAN] - actual) ** 2,
        "crps": scores.crps(actual, kept[:, cases.MEMBERS]),
        "rps": distinct * scores.ranked_probability_score(kept[:, cases.SHARES], actual[:, None] <= terciles),
        "rps_count": distinct,
    }
