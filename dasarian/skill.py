"""Skill over climatology with its uncertainty, and what it means in plain words."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from dasarian.arrays import Floats
from dasarian.families import BASELINE_FAMILY
from dasarian.paths import sorted_quantiles
from dasarian.steps import Step
from dasarian.tally import Tally, lead_ranges

CONFIDENCE = 0.95
RESAMPLES = 1000
FEWEST_BLOCKS = 4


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


@cache
def _resamples(count: int) -> Floats:
    """(block, resample): how often each block is drawn."""
    generator = np.random.Generator(np.random.PCG64(count))
    return generator.multinomial(count, np.full(count, 1 / count), RESAMPLES).T.astype(float)


def outruns_backtest(step: Step, last: int, start: int) -> bool:
    """Whether a forecast starts further from the last observation than any lead that was scored."""
    return start - last > step.cycle


def in_words(skill: Mapping[str, Any], family: str, step: Step) -> str:
    if skill["value"] is None:
        return "Skill is undefined: climatology made no error here, so nothing can improve on it."
    if family == BASELINE_FAMILY:
        return "This is climatology, the baseline that skill is measured against."
    if skill["interval"] is None:
        return "The backtest is too short to show skill, so take this forecast as no better than climatology."
    runs: list[list[Any]] = []
    for part in skill["by_lead"]:
        verdict = "no better" if part["verdict"] == "undefined" else part["verdict"]
        if runs and runs[-1][0] == verdict:
            runs[-1][2] = part["leads"][1]
        else:
            runs.append([verdict, *part["leads"]])
    clauses = [
        f"{verdict} than climatology {first if first == last else f'{first}-{last}'} {step}{'s' * (last > 1)} ahead"
        for verdict, first, last in runs
    ]
    sentence = f"In the backtest this forecast was {'; '.join(clauses)}."
    if skill["verdict"] != "no better" and all(run[0] != skill["verdict"] for run in runs):
        sentence += f" Over all leads together it was {skill['verdict']}."
    return sentence
