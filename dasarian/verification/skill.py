"""Skill and foresight, with their uncertainty.

Skill is measured against the raw sample of past years, which a smoother climatology beats even on pure noise.
Foresight is measured against outlook's own climatology, so only knowledge of the present year earns any.
"""

import math
from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np

from dasarian.core.arrays import Floats, read_only
from dasarian.core.caching import cached_arrays
from dasarian.core.parts import Hidden, hidden, part
from dasarian.core.paths import sorted_quantiles
from dasarian.core.steps import Step
from dasarian.verification.tally import Tally, lead_ranges

CONFIDENCE = 0.95
RESAMPLES, RESAMPLES_OF_TOTALS = 1000, 400
FEWEST_BLOCKS = 4
# Foresight between these is of no use or harm to anyone, however sure it is.
LEAST_GAIN, LEAST_LOSS = 0.005, 0.02
# A year has many totals, and one of them would often pass by chance, so theirs must be larger.
LEAST_FOR_TOTAL = 0.03
_NAMES = (("value", "interval"), ("foresight", "foresight_interval"))

Verdict = Literal["better", "no better", "worse", "too short to tell", "undefined"]


@part
class Judged:
    value: float | None
    """1 − pinball loss ÷ climatology's. Above 0 is better than climatology."""
    interval: tuple[float, float] | None
    """95 %, from resampling whole years."""
    foresight: float | None = None
    """The same against a smoothed climatology: what knowing the present year adds. Release 0.1.0 stored none."""
    foresight_interval: tuple[float, float] | None = None
    verdict: Verdict
    """Follows `foresight`, or `value` where that is null."""

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        fields: dict[str, Any] = {name: tuple(each) if type(each) is list else each for name, each in stored.items()}
        fields["verdict"] = verdict_of(stored["verdict"], stored["interval"])
        return cls(**fields)


def verdict_of(stored: Verdict, interval: object) -> Verdict:
    """Format 1 says "no better" of a record that is too short to tell."""
    return "too short to tell" if stored == "no better" and interval is None else stored


@part
class RangeSkill(Judged):
    leads: tuple[int, int]


@part
class Skill(RangeSkill):
    cases: int
    by_lead: tuple[RangeSkill, ...]
    _totals: Hidden[Floats | None] = hidden()

    def __hash__(self) -> int:
        return hash((self.value, self.interval))  # Every answer looks up its skill's words, so this is kept short.

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        totals = read_only(np.array(stored["_totals"], np.float32)) if "_totals" in stored else None
        return super().of({**stored, "by_lead": tuple(map(RangeSkill.of, stored["by_lead"])), "_totals": totals})

    def of_total(self, kind: int) -> Judged | None:
        """`kind` comes from `total_kind`."""
        if self._totals is None:
            return None
        judged = _judged(self._totals[kind].tolist())
        if judged["verdict"] in ("better", "worse") and abs(judged["foresight"]) < LEAST_FOR_TOTAL:
            judged["verdict"] = "no better"
        return Judged.of(judged)


def skill_of(tally: Tally, step: Step) -> dict[str, Any]:
    """Over all leads, for each range of them and for each kind of total, with intervals from resampling blocks."""
    losses = np.concatenate([tally.block_losses.sum(axis=1, keepdims=True), tally.block_losses], axis=1)
    leads, rows = [(1, step.cycle), *lead_ranges(step)], _figures(losses).tolist()
    whole, *ranges = ({"leads": list(each), **_judged(row)} for each, row in zip(leads, rows, strict=True))
    # Foresight in some of the leads can be lost in the noise of the others.
    somewhere = any(each["verdict"] == "better" for each in ranges)
    if somewhere and whole["interval"][0] > 0 and whole.get("foresight", 0) >= 2 * LEAST_GAIN:
        whole["verdict"] = "better"
    skill = whole | {"cases": int(tally.sums["count"].sum()), "by_lead": ranges}
    return (
        skill if tally.total_losses is None else skill | {"_totals": _figures(tally.total_losses, RESAMPLES_OF_TOTALS)}
    )


def _figures(losses: Floats, draws: int = RESAMPLES) -> Floats:
    """From (block, kind, forecast) losses to (kind, reference, [skill, low, high]), with NaN for the unknown."""
    sums = losses.sum(axis=0)
    figures = np.full((len(sums), sums.shape[1] - 1, 3), np.nan)
    np.divide(sums[:, :1], sums[:, 1:], out=figures[..., 0], where=sums[:, 1:] > 0)
    if (enough := np.count_nonzero(losses[..., 1], axis=0) >= FEWEST_BLOCKS).any():
        figures[enough, :, 1:] = _ratio_intervals(losses[:, enough], draws)
    return (1 - figures).round(4)


def _judged(figures: list[list[float]]) -> dict[str, Any]:
    if math.isnan(figures[0][0]):
        return {"value": None, "interval": None, "verdict": "undefined"}
    judged: dict[str, Any] = {}
    for (name, interval), (value, *ends) in zip(_NAMES, figures, strict=False):
        judged[name] = 0.0 if math.isnan(value) else round(value, 4)
        judged[interval] = None if math.isnan(ends[0]) else [round(end, 4) for end in ends]
    return judged | {"verdict": _verdict(**judged)}


def _verdict(
    value: float,
    interval: list[float] | None,
    foresight: float | None = None,
    foresight_interval: list[float] | None = None,
) -> Verdict:
    if interval is None:
        return "too short to tell"
    if foresight is None or foresight_interval is None:
        return "better" if interval[0] > 0 else "worse" if interval[1] < 0 else "no better"
    if foresight_interval[0] > 0 and foresight >= LEAST_GAIN and value > 0:
        return "better"
    return "worse" if foresight_interval[1] < 0 and foresight <= -LEAST_LOSS else "no better"


def _ratio_intervals(losses: Floats, draws: int) -> Floats:
    """(kind, reference, [high, low]) of our loss over each reference's."""
    resamples, tail = _resamples(len(losses), draws)
    sums = np.ascontiguousarray(losses.T, np.float32) @ resamples
    sums += 1e-12
    ratios = sums[0] / sums[1:]
    ratios.sort()
    return sorted_quantiles(ratios, (1 - tail, tail)).swapaxes(0, 1)


@cached_arrays
def _resamples(count: int, draws: int) -> tuple[Floats, float]:
    """How often each block is drawn, by (block, resample), and the share beyond each end of an interval."""
    from scipy.special import ndtr, stdtrit

    generator = np.random.Generator(np.random.PCG64(count))
    # With few blocks plain percentiles are too narrow; these are Hesterberg's (2015) expanded ones.
    tail = float(ndtr(np.sqrt(count / (count - 1)) * stdtrit(count - 1, (1 - CONFIDENCE) / 2)))
    return generator.multinomial(count, np.full(count, 1 / count), draws).T.astype(np.float32), tail


def outruns_backtest(step: Step, last: int, start: int) -> bool:
    """Whether a forecast starts further from the last observation than any lead that was scored."""
    return start - last > step.cycle
