"""Scores of forecasts against what happened.

Losses are given for each case. A table is made from their sums, so it can be pooled over leads and sites by adding.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from dasarian.core.arrays import Flags, Floats
from dasarian.core.errors import InputError
from dasarian.core.messages import Message

# Lewis (1982), Industrial and Business Forecasting Methods: the upper ends of the classes of MAPE.
_MAPE_CLASSES = {"highly accurate": 10, "good": 20, "reasonable": 50, "inaccurate": math.inf}

Sums = dict[str, Floats]
Row = Sequence[float | None] | Floats


def pinball(actual: Floats, quantiles: Floats, levels: Sequence[float]) -> Floats:
    """The mean over levels τ (last axis) of max(τ·e, (τ − 1)·e), where e = actual − quantile."""
    error = actual[..., None] - quantiles
    shares = np.array([levels, [1] * len(levels)], error.dtype) / len(levels)
    rows = error.reshape(-1, len(levels))
    return (rows @ shares[0] - np.minimum(rows, 0) @ shares[1]).reshape(error.shape[:-1])


def crps(actual: Floats, members: Floats) -> Floats:
    """E|X − y| − ½·E|X − X′| (Gneiting and Raftery 2007), for members sorted along the last axis."""
    count = members.shape[-1]
    error = members - actual[..., None]
    spread = error @ ((2 * np.arange(count) + 1 - count) / count**2).astype(error.dtype)
    return np.abs(error, out=error) @ np.full(count, 1 / count, error.dtype) - spread


def ranked_probability_score(cumulative: Floats, reached: Flags) -> Floats:
    """Σ (P(category ≤ k) − [observed ≤ k])² (Epstein 1969). With three categories it runs from 0 to 2."""
    return ((cumulative - reached) ** 2).sum(axis=-1)


def sum_where(cases: Flags, losses: Floats | Flags) -> Floats:
    return np.where(cases, losses, 0.0).sum(axis=0, dtype=float)


def point_sums(actual: Floats, forecast: Floats) -> Sums:
    """Sums over the first axis. A case with a gap on either side is left out."""
    error = forecast - actual
    known = ~np.isnan(error)
    count = sum_where(known, known)
    # Measured from the smallest value, so that a constant record has a variation of exactly 0.
    lifted = actual - np.where(known, actual, np.inf).min(axis=0)
    with np.errstate(over="ignore"):
        relative = np.abs(error / np.where(actual == 0, np.nan, actual))
    return {
        "count": count,
        "error": sum_where(known, error),
        "squared": sum_where(known, error**2),
        "absolute": sum_where(known, np.abs(error)),
        "relative": sum_where(known & (actual != 0), relative),
        "zeros": sum_where(known, actual == 0),
        "variation": sum_where(known, (lifted - sum_where(known, lifted) / np.maximum(count, 1)) ** 2),
    }


def table(sums: Mapping[str, Any]) -> dict[str, Any]:
    """Every score that these scalar sums support. One that is undefined is None, with its reason in `undefined`."""
    count = int(sums["count"])
    scores: dict[str, Any] = {"count": count}
    undefined: dict[str, Message] = {}

    def put(name: str, total: str, divisor: float, reason: str = "no_case", *, as_skill: bool = False) -> None:
        if total not in sums:
            return
        ratio = float(sums[total]) / float(divisor) if divisor > 0 else math.nan
        scores[name] = (1 - ratio if as_skill else ratio) if math.isfinite(ratio) else None
        if scores[name] is None:
            undefined[name] = Message(f"evaluate.{reason if count else 'no_case'}")

    put("mse", "squared", count)
    put("rmse", "squared", count)
    scores["rmse"] = scores["mse"] and math.sqrt(scores["mse"])
    put("mae", "absolute", count)
    put("bias", "error", count)
    put("mape", "relative", 0 if sums["zeros"] else count / 100, "zero")
    put("r2", "squared", sums["variation"], "constant", as_skill=True)
    put("pinball", "pinball", count)
    put("crps", "crps", count)
    put("rps", "rps", sums.get("rps_count", count), "collapsed")
    put("cover", "inside", sums.get("cover_count", count), "always_dry")
    for name, loss in (("skill", "pinball"), ("mse_skill", "squared")):
        if (baseline := sums.get(f"baseline_{loss}")) is not None:
            put(name, loss, baseline, "perfect", as_skill=True)
    return scores | {"undefined": undefined}


def tercile_shares(members: Floats, terciles: Floats) -> Floats:
    """The share of members (sorted along the last axis) at or below each of the two terciles (last axis)."""
    below = members[..., None, :] <= terciles.astype(members.dtype)[..., None]
    return np.where(below[..., -1], 1, below.argmin(axis=-1) / members.shape[-1])


def compare(
    actual: Row,
    forecast: Row,
    *,
    quantiles: Mapping[float, Row] | None = None,
    samples: Sequence[Row] | None = None,
    climatology: Row | None = None,
    terciles: Mapping[str, Row] | None = None,
) -> dict[str, Any]:
    """Scores a forecast from anywhere. A case with a gap in any input is left out.

    `samples` has one row a path, and `terciles` has the normal's `lower` and `upper` ones. `cover` is the share of
    cases between the lowest and the highest of the `quantiles`.
    """
    outcome = np.array(actual, dtype=float)

    def columns(field: str, rows: Iterable[Row]) -> Floats:
        listed = list(rows)
        if wrong := [len(row) for row in listed if len(row) != len(outcome)]:
            raise InputError("evaluate.other_length", field, count=wrong[0], actual=len(outcome))
        values = np.array(listed, dtype=float).reshape(len(listed), len(outcome)).T
        outcome[np.isnan(values).any(axis=1)] = np.nan
        return values

    levels = sorted(quantiles or {})
    point = columns("forecast", [forecast])[:, 0]
    bands = columns("quantiles", [quantiles[level] for level in levels] if quantiles else [])
    members = np.sort(columns("samples", [] if samples is None else samples))
    baseline = columns("climatology", [] if climatology is None else [climatology])
    edges = np.sort(columns("terciles", (terciles or {}).values()))
    known, sums = ~np.isnan(outcome), point_sums(outcome, point)
    if levels:
        sums["pinball"] = sum_where(known, pinball(outcome, bands, levels))
    if len(levels) > 1:
        sums["inside"] = sum_where(known, (bands[:, 0] <= outcome) & (outcome <= bands[:, -1]))
    if members.size:
        sums["crps"] = sum_where(known, crps(outcome, members))
    if members.size and edges.size:
        sums["rps"] = sum_where(
            known, ranked_probability_score(tercile_shares(members, edges), outcome[:, None] <= edges)
        )
    if baseline.size:
        sums["baseline_squared"] = sum_where(known, (baseline[:, 0] - outcome) ** 2)
    scores = table(sums)
    mape = scores["mape"]
    return scores | {"mape_class": None if mape is None else next(k for k, end in _MAPE_CLASSES.items() if mape < end)}
