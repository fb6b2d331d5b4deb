"""Skill over climatology with its uncertainty."""

from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.caching import cached_arrays
from dasarian.core.parts import part
from dasarian.core.paths import sorted_quantiles
from dasarian.core.steps import Step
from dasarian.verification.tally import Tally, lead_ranges

CONFIDENCE = 0.95
RESAMPLES = 1000
FEWEST_BLOCKS = 4

Verdict = Literal["better", "no better", "worse", "undefined"]


@part
class RangeSkill:
    leads: tuple[int, int]
    value: float | None
    """1 − pinball loss ÷ climatology's. Above 0 is better than climatology."""
    interval: tuple[float, float] | None
    """95 %, from resampling whole years."""
    verdict: Verdict

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        fields: dict[str, Any] = {name: tuple(each) if type(each) is list else each for name, each in stored.items()}
        return cls(**fields)


@part
class Skill(RangeSkill):
    cases: int
    by_lead: tuple[RangeSkill, ...]

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        return super().of({**stored, "by_lead": tuple(map(RangeSkill.of, stored["by_lead"]))})


def skill_of(tally: Tally, step: Step) -> dict[str, Any]:
    """1 − pinball loss ÷ climatology's, over all leads and for each range, with intervals from resampling blocks."""
    losses = np.concatenate([tally.block_losses.sum(axis=1, keepdims=True), tally.block_losses], axis=1)
    totals, intervals = losses.sum(axis=0), _intervals(losses)
    whole, *ranges = (
        {"leads": list(leads), **_judged(totals[i, 0], totals[i, 1], intervals[i])}
        for i, leads in enumerate([(1, step.cycle), *lead_ranges(step)])
    )
    return whole | {"cases": int(tally.sums["count"].sum()), "by_lead": ranges}


def _judged(loss: float, baseline: float, interval: list[float] | None) -> dict[str, Any]:
    if baseline <= 0:
        return {"value": None, "interval": None, "verdict": "undefined"}
    verdict = "no better"
    if interval and interval[0] > 0:
        verdict = "better"
    elif interval and interval[1] < 0:
        verdict = "worse"
    return {"value": round(float(1 - loss / baseline), 4), "interval": interval, "verdict": verdict}


def _intervals(losses: Floats) -> list[list[float] | None]:
    from scipy.special import ndtr, stdtrit

    count = len(losses)
    enough = np.count_nonzero(losses[..., 1], axis=0) >= FEWEST_BLOCKS
    if not enough.any():
        return [None] * len(enough)
    ours, baseline = losses.T @ _resamples(count)
    skills = np.sort(1 - (ours + 1e-12) / (baseline + 1e-12))
    # With few blocks plain percentiles are too narrow; these are Hesterberg's (2015) expanded ones.
    tail = float(ndtr(np.sqrt(count / (count - 1)) * stdtrit(count - 1, (1 - CONFIDENCE) / 2)))
    bounds = sorted_quantiles(skills, (tail, 1 - tail)).round(4).tolist()
    return [pair if usable else None for pair, usable in zip(bounds, enough, strict=True)]


@cached_arrays
def _resamples(count: int) -> Floats:
    """(block, resample): how often each block is drawn."""
    generator = np.random.Generator(np.random.PCG64(count))
    return generator.multinomial(count, np.full(count, 1 / count), RESAMPLES).T.astype(float)


def outruns_backtest(step: Step, last: int, start: int) -> bool:
    """Whether a forecast starts further from the last observation than any lead that was scored."""
    return start - last > step.cycle
