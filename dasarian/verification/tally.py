"""A backtest's losses for one series and family, reduced to sums that can be stored and pooled over sites."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.paths import sorted_quantiles
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families.hindcasts import (
    DECILES,
    NEAR_MONTHS,
    WINDOW_FIRSTS,
    WINDOW_LENGTHS,
    Hindcasts,
    Totals,
    stretches,
    window_totals,
)
from dasarian.verification import scores
from dasarian.verification.scores import sum_where

_LEVELS = (*DECILES, 1 / 3, 2 / 3)
# Totals are scored apart by length (one month or three), by distance (near or far) and by their middle month.
TOTAL_KINDS = (2, 2, 12)


def lead_ranges(step: Step) -> list[tuple[int, int]]:
    """First and last lead of the first month, the rest of the first quarter, the second quarter and the second half."""
    ends = [0, step.cycle // 12, step.cycle // 4, step.cycle // 2, step.cycle]
    return [(ends[i] + 1, ends[i + 1]) for i in range(4)]


@dataclass(frozen=True)
class Tally:
    """`sums[name]` has a value for each lead. `below` counts the outcomes under each decile.

    `block_losses` is (block, range of leads, [ours, climatology's, the blind forecast's]) pinball loss, for
    resampling; format 1 lacks the third. A block is the calendar year of the outcome, or its week for hourly data.
    `total_losses` is the same by (year, kind of total), and is neither stored nor pooled.
    """

    sums: Mapping[str, Floats]
    below: Floats
    blocks: Ints
    block_losses: Floats
    total_losses: Floats | None = None

    def stored(self) -> dict[str, Any]:
        sums = {"names": list(self.sums), "sums": np.array(list(self.sums.values()))}
        return sums | {"below": self.below, "blocks": self.blocks, "block_losses": self.block_losses}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Tally":
        sums = dict(zip(stored["names"], stored["sums"], strict=True))
        return cls(sums, stored["below"], stored["blocks"], stored["block_losses"])

    @classmethod
    def pooled(cls, tallies: Sequence["Tally"]) -> "Tally":
        blocks, where = np.unique(np.concatenate([tally.blocks for tally in tallies]), return_inverse=True)
        losses = np.zeros((len(blocks), *tallies[0].block_losses.shape[1:]))
        np.add.at(losses, where, np.concatenate([tally.block_losses for tally in tallies]))
        sums = {name: np.sum([tally.sums[name] for tally in tallies], axis=0) for name in tallies[0].sums}
        return cls(sums, np.sum([tally.below for tally in tallies], axis=0), blocks, losses)

    def table(self, leads: slice = slice(None)) -> dict[str, Any]:
        return scores.table({name: values[leads].sum() for name, values in self.sums.items()})

    def reliability(self) -> dict[str, float] | None:
        """The share of outcomes below each decile, over the cases that `cover` counts."""
        cases = self.sums["cover_count"].sum()
        return {str(level): float(n / cases) for level, n in zip(DECILES, self.below, strict=True)} if cases else None


def tally(series: Series, ours: Hindcasts, baseline: Hindcasts, blind: Hindcasts | None) -> Tally | None:
    """Scores forecasts of one cycle against `series`, beside climatology's and the blind one's from the same origins.

    Where there is no blind forecast, climatology stands for it.
    """
    origins, values, base_values = _shared(ours.origins, ours.values, baseline.origins, baseline.values)
    if not len(origins):
        return None
    # Hindcasts have single precision, and an outcome that equals one must stay equal to it.
    step, actual = series.step, stretches(series, origins, series.step.cycle).astype(np.float32)
    known, base = ~np.isnan(actual), sorted_quantiles(base_values, _LEVELS)
    base_deciles, terciles = base[..., :-2], base[..., -2:]
    deciles = base_deciles if ours is baseline else sorted_quantiles(values, DECILES)
    losses = _losses(actual, origins, deciles, base_deciles, (blind.origins, blind.values) if blind else None)
    # A range that starts at a lower bound holds every dry outcome, which would overstate its cover.
    open_below = known & (base_deciles[..., 0] > VARIABLES[series.variable].low)
    distinct, shares = known & (terciles[..., 0] < terciles[..., 1]), scores.tercile_shares(values, terciles)
    equal = np.full(values.shape[-1], 1 / values.shape[-1], np.float32)
    sums = scores.point_sums(actual.astype(float), values @ equal) | {
        "pinball": sum_where(known, losses[..., 0]),
        "baseline_pinball": sum_where(known, losses[..., 1]),
        "baseline_squared": sum_where(known, (base_values @ equal - actual) ** 2),
        "crps": sum_where(known, scores.crps(actual, values)),
        "rps": sum_where(distinct, scores.ranked_probability_score(shares, actual[..., None] <= terciles)),
        "rps_count": sum_where(distinct, distinct),
        "inside": sum_where(open_below, (deciles[..., 0] <= actual) & (actual <= deciles[..., -1])),
        "cover_count": sum_where(open_below, open_below),
    }
    below = open_below.ravel().astype(float) @ (actual[..., None] < deciles).reshape(-1, len(DECILES))
    leads, ends = np.arange(step.cycle), [last for _, last in lead_ranges(step)]
    block = (origins[:, None] + leads) // (7 * 24 if step is Step.HOUR else step.cycle)
    by_block = _summed(losses, block, np.searchsorted(ends, leads + 1), len(ends))
    totals = None
    if ours is not baseline and ours.totals and baseline.totals:
        totals = _total_losses(series, ours.totals, baseline.totals, blind.totals if blind else None)
    return Tally(sums, below, *by_block, totals)


def _shared(origins: Ints, values: Floats, other_origins: Ints, others: Floats) -> tuple[Ints, Floats, Floats]:
    """The origins that both have, and each one's rows for them."""
    if np.array_equal(origins, other_origins):
        return origins, values, others
    shared, rows, other_rows = np.intersect1d(origins, other_origins, return_indices=True)
    return shared, values[rows], others[other_rows]


def _losses(actual: Floats, origins: Ints, ours: Floats, base: Floats, blind: tuple[Ints, Floats] | None) -> Floats:
    """Pinball losses of deciles, with the three forecasts along a new last axis."""
    losses = np.empty((*actual.shape, 3))
    losses[..., 1] = losses[..., 2] = scores.pinball(actual, base, DECILES)
    losses[..., 0] = losses[..., 1] if ours is base else scores.pinball(actual, ours, DECILES)
    if blind:
        shared, outcomes, deciles = _shared(origins, actual, *blind)
        losses[np.searchsorted(origins, shared), :, 2] = scores.pinball(outcomes, deciles, DECILES)
    return losses


def total_kind(length: Any, ahead: Any, first_month: Any) -> Any:
    """The position among the `TOTAL_KINDS` of totals that begin so many months ahead."""
    return 24 * (length > 1) + 12 * (ahead >= NEAR_MONTHS) + (first_month + length // 2) % 12


def _total_losses(series: Series, ours: Totals, baseline: Totals, blind: Totals | None) -> Floats:
    origins, deciles, base = _shared(ours.origins, ours.deciles, baseline.origins, baseline.deciles)
    actual = window_totals(stretches(series, origins, series.step.cycle).astype(np.float32)[..., None], series.step)[
        ..., 0
    ]
    losses = _losses(actual, origins, deciles, base, (blind.origins, blind.deciles) if blind else None)
    firsts = origins[:, None] // (series.step.cycle // 12) + WINDOW_FIRSTS
    # A year runs from December, so that December to February lie in one.
    years = (firsts + WINDOW_LENGTHS // 2 + 1) // 12
    _, sums = _summed(losses, years, total_kind(WINDOW_LENGTHS, WINDOW_FIRSTS, firsts), math.prod(TOTAL_KINDS))
    # One month has too few cases, so it is judged with its two neighbours.
    by_month = sums.reshape(len(sums), 4, 12, 3)
    return (by_month + np.roll(by_month, 1, axis=2) + np.roll(by_month, -1, axis=2)).reshape(sums.shape)


def _summed(losses: Floats, block: Ints, kind: Ints, kinds: int) -> tuple[Ints, Floats]:
    """The blocks that have a case, and the losses summed by (block, kind)."""
    cases, first = ~np.isnan(losses[..., 0] + losses[..., 1] + losses[..., 2]), block.min()
    cell, count = ((block - first) * kinds + kind)[cases], block.max() - first + 1
    sums = np.array([np.bincount(cell, each, count * kinds) for each in losses[cases].T]).T.reshape(count, kinds, 3)
    blocks = np.flatnonzero(np.bincount(cell // kinds))
    return first + blocks, sums[blocks].astype(float)
