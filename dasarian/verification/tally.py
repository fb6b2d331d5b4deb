"""A backtest's losses for one series and family, reduced to sums that can be stored and pooled over sites."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.paths import Forecast, sorted_quantiles
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.verification import scores
from dasarian.verification.scores import DECILES, sum_where

_LEVELS = (*DECILES, 1 / 3, 2 / 3)


def lead_ranges(step: Step) -> list[tuple[int, int]]:
    """First and last lead of the first month, the rest of the first quarter, the second quarter and the second half."""
    ends = [0, step.cycle // 12, step.cycle // 4, step.cycle // 2, step.cycle]
    return [(ends[i] + 1, ends[i + 1]) for i in range(4)]


@dataclass(frozen=True)
class Tally:
    """`sums[name]` has a value for each lead. `below` counts the outcomes under each decile.

    `block_losses` is (block, range of leads, [ours, climatology's]) pinball loss, for resampling. A block is the
    calendar year of the outcome, or its week for hourly data.
    """

    sums: Mapping[str, Floats]
    below: Floats
    blocks: Ints
    block_losses: Floats

    def stored(self) -> dict[str, Any]:
        return vars(self) | {"names": list(self.sums), "sums": np.array(list(self.sums.values()))}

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


def tally(series: Series, forecasts: Sequence[Forecast], baselines: Sequence[Forecast]) -> Tally:
    """Scores forecasts of one cycle against `series`, beside climatology's from the same origins."""
    actual = np.array([series.between(forecast.start, forecast.end) for forecast in forecasts])
    known = ~np.isnan(actual)
    deciles = np.array([sorted_quantiles(forecast.values, DECILES) for forecast in forecasts])
    base = np.array([sorted_quantiles(forecast.values, _LEVELS) for forecast in baselines])
    base_deciles, terciles = base[..., :-2], base[..., -2:]
    crps, shares = np.empty(actual.shape), np.empty(terciles.shape)
    # One origin at a time, to stay in the processor's cache.
    for row, forecast in enumerate(forecasts):
        crps[row] = scores.crps(actual[row], forecast.values)
        shares[row] = scores.tercile_shares(forecast.values, terciles[row])

    losses = np.stack([scores.pinball(actual, each, DECILES) for each in (deciles, base_deciles)], axis=-1)
    # A range that starts at a lower bound holds every dry outcome, which would overstate its cover.
    open_below = known & (base_deciles[..., 0] > forecasts[0].variable.low)
    distinct = known & (terciles[..., 0] < terciles[..., 1])
    sums = scores.point_sums(actual, np.array([forecast.mean() for forecast in forecasts])) | {
        "pinball": sum_where(known, losses[..., 0]),
        "baseline_pinball": sum_where(known, losses[..., 1]),
        "baseline_squared": sum_where(known, (np.array([forecast.mean() for forecast in baselines]) - actual) ** 2),
        "crps": sum_where(known, crps),
        "rps": sum_where(distinct, scores.ranked_probability_score(shares, actual[..., None] <= terciles)),
        "rps_count": sum_where(distinct, distinct),
        "inside": sum_where(open_below, (deciles[..., 0] <= actual) & (actual <= deciles[..., -1])),
        "cover_count": sum_where(open_below, open_below),
    }
    below = (actual[..., None] < deciles)[open_below].sum(axis=0, dtype=float)
    return Tally(sums, below, *_by_block(series.step, [forecast.start for forecast in forecasts], losses))


def _by_block(step: Step, origins: Sequence[int], losses: Floats) -> tuple[Ints, Floats]:
    origin, lead = np.nonzero(~np.isnan(losses[..., 0]))
    length = 7 * 24 if step is Step.HOUR else step.cycle
    blocks, block = np.unique((np.array(origins)[origin] + lead) // length, return_inverse=True)
    ends = [last for _, last in lead_ranges(step)]
    totals = np.zeros((len(blocks), len(ends), 2))
    np.add.at(totals, (block, np.searchsorted(ends, lead + 1)), losses[origin, lead])
    return blocks, totals
