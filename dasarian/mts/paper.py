"""The published analysis of one group: RT distances, T-Method 1 on an orthogonal array, and its validations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from dasarian.core.arrays import Flags, Floats
from dasarian.core.errors import CannotFitError
from dasarian.mts import tmethod
from dasarian.mts.bees import best_subset
from dasarian.mts.classic import Classic, members_of, subset_of
from dasarian.mts.orthogonal import Effects, floored, orthogonal_array
from dasarian.mts.rt import UnitSpace
from dasarian.mts.sample import Sample, defines_label

FEWEST_DRY_ROWS = 10
FEWEST_ROWS = 20
# Only whole rows are analysed, so a column with many gaps would cost the others their rows.
LEAST_COVERAGE = 0.5
SPLITS = {"training": 0.49, "testing": 0.21, "validation": 0.30}
TMBE_NOTE = "Ta stands in for Tmbe, which the paper never defines."


@dataclass(frozen=True)
class Paper:
    """`summary` is for the answer. `rows` holds each row's values, and `space` scores new ones on `names`."""

    summary: dict[str, Any]
    selection: list[str]
    names: list[str]
    space: UnitSpace
    rows: dict[str, Any]


def paper_analysis(sample: Sample, seed: int) -> Paper:
    """Raises CannotFitError where the rows do not support it."""
    sample, left_out = _whole_rows(sample)
    names, values, wet = list(sample.names), sample.values, sample.wet
    dry_values = values.compress(~wet, axis=1)
    space = UnitSpace.of(dry_values)
    variables = space.variables(values)
    distances = space.distances(variables)
    signal, array = tmethod.t1(values, distances), orthogonal_array(len(names))
    factors = _factors(signal, array, names)
    selection = [each["name"] for each in factors["factors"] if each["contribution"] > 0]
    summary = {
        "left_out": left_out,
        "rt": {
            "mean": dict(zip(names, space.mean.tolist(), strict=True)),
            "covariance": space.covariance.tolist(),
            "dry": _spread(variables[:, ~wet], distances[~wet]),
            "wet": _spread(variables[:, wet], distances[wet]),
        },
        "t_method": factors,
        "classic": _gains(Classic(dry_values, values.compress(wet, axis=1)), names, selection, seed),
        "errors": _errors(values, distances, seed),
    }
    rows = {"time": sample.seconds, "wet": wet, "y1": variables[0], "y2": variables[1], "distance": distances}
    return Paper(summary, selection, names, space, rows | {"estimate": signal.model.estimate(values)})


def _whole_rows(sample: Sample) -> tuple[Sample, dict[str, str]]:
    if not sample.wet.any():
        raise CannotFitError("There is no wet row.")
    left_out = dict(sample.unusable)
    for name, known in zip(sample.names, sample.known, strict=True):
        if any(known[kind].sum() < LEAST_COVERAGE * kind.sum() for kind in (sample.wet, ~sample.wet)):
            left_out.setdefault(name, "Most of its wet or dry rows are gaps.")
    used = np.array([name not in left_out for name in sample.names])
    whole = Sample(list(compress(sample.names, used)), sample.seconds, sample.values[used], sample.wet)
    whole = whole.take(sample.known[used].all(axis=0))
    wet, dry = int(whole.wet.sum()), int((~whole.wet).sum())
    if not wet or dry < FEWEST_DRY_ROWS or wet + dry < FEWEST_ROWS:
        raise CannotFitError(
            f"{wet} wet and {dry} dry rows are without gaps; it needs 1 wet, {FEWEST_DRY_ROWS} dry "
            f"and {FEWEST_ROWS} in all."
        )
    return whole, left_out


def _spread(variables: Floats, distances: Floats) -> dict[str, Any]:
    y1, y2 = variables.mean(axis=1).tolist()
    summary = {"min": float(distances.min()), "mean": float(distances.mean()), "max": float(distances.max())}
    return {"rows": len(distances), "mean_y1": y1, "mean_y2": y2, "distance": summary}


def _factors(signal: tmethod.Signal, array: Flags, names: Sequence[str]) -> dict[str, Any]:
    both = signal.integrated_snr(np.vstack([array, ~np.eye(len(names), dtype=bool)]))
    runs, without = both[: len(array)], both[len(array) :]
    if np.isnan(runs[0]):
        raise CannotFitError("No parameter follows the RT distance, so T-Method 1 has no signal.")
    effects = Effects.of(array, runs)
    columns = {
        "name": names,
        "defines_label": list(map(defines_label, names)),
        "beta": signal.model.beta.tolist(),
        "eta": signal.model.eta.tolist(),
        "level_1": effects.level_1.tolist(),
        "level_2": effects.level_2.tolist(),
        "contribution": effects.contribution.tolist(),
        "drop_one": [None if np.isnan(each) else each for each in (runs[0] - without).tolist()],
    }
    return {
        "snr": float(runs[0]),
        "array": f"L{len(array)}",
        "runs": floored(runs).tolist(),
        "runs_without_signal": (np.flatnonzero(np.isnan(runs)) + 1).tolist(),
        "factors": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)],
    }


def _gains(classic: Classic, names: Sequence[str], selection: Sequence[str], seed: int) -> dict[str, Any]:
    """The larger-the-better SNR of each method's subset, and its gain over all the parameters."""
    kept = list(compress(names, classic.kept))
    score, array = classic.scorer(), orthogonal_array(len(kept))
    runs = np.array([score(subset_of(run)) if run.any() else np.nan for run in array])
    subsets = {
        "all": subset_of(array[0]),
        "classic": subset_of(Effects.of(array, runs).contribution > 0),
        "t_method": subset_of(np.isin(kept, selection)),
        "bees": best_subset(score, len(kept), seed=seed),
    }
    reasons = {False: "It is constant among the dry rows.", True: "Among the dry rows it follows from the others."}
    return {
        "left_out": {
            name: reasons[bool(varies)] for name, varies in zip(names, classic.varies, strict=True) if name not in kept
        },
        "gains": [
            {
                "method": method,
                "parameters": [kept[position] for position in members_of(subset)],
                "snr": score(subset) if subset else None,
                "gain": score(subset) - score(subsets["all"]) if subset else None,
            }
            for method, subset in subsets.items()
        ],
    }


def _errors(values: Floats, distances: Floats, seed: int) -> list[dict[str, Any]]:
    """How well each method, fitted on the training rows, estimates the distance on each split."""
    order = np.random.default_rng(seed).permutation(len(distances))
    edges = np.rint(np.cumsum(list(SPLITS.values()))[:-1] * len(order)).astype(int)
    parts = dict(zip(SPLITS, np.split(order, edges), strict=True))
    training = values.take(parts["training"], axis=1), distances[parts["training"]]
    models = {"T1": tmethod.t1(*training).model, "Ta": tmethod.ta(*training), "Tb": tmethod.tb(*training)}
    table = []
    for method, model in models.items():
        misses = np.abs(model.estimate(values) - distances)
        for split, rows in parts.items():
            own = misses[rows]
            scores = {"mae": float(own.sum()) / len(own), "rmse": (float(own @ own) / len(own)) ** 0.5}
            table.append({"method": method, "split": split, "rows": len(own), **scores})
    return table
