"""The published analysis of one group: RT distances, T-Method 1 on an orthogonal array, and its validations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from dasarian.core.arrays import Flags, Floats
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.mts import findings, tmethod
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


@dataclass(frozen=True)
class Paper:
    """`summary` is for the answer. `rows` holds each row's values, and `space` scores new ones on `names`."""

    summary: findings.PaperAnalysis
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
    selection = [each.name for each in factors.factors if each.contribution > 0]
    summary = findings.PaperAnalysis(
        left_out=left_out,
        rt=findings.RtMethod(
            mean=dict(zip(names, space.mean.tolist(), strict=True)),
            covariance=space.covariance.tolist(),
            dry=_spread(variables[:, ~wet], distances[~wet]),
            wet=_spread(variables[:, wet], distances[wet]),
        ),
        t_method=factors,
        classic=_gains(Classic(dry_values, values.compress(wet, axis=1)), names, selection, seed),
        errors=_errors(values, distances, seed),
    )
    rows = {"time": sample.seconds, "wet": wet, "y1": variables[0], "y2": variables[1], "distance": distances}
    return Paper(summary, selection, names, space, rows | {"estimate": signal.model.estimate(values)})


def _whole_rows(sample: Sample) -> tuple[Sample, dict[str, Message]]:
    if not sample.wet.any():
        raise CannotFitError("mts.no_wet_row")
    left_out = dict(sample.unusable)
    for name, known in zip(sample.names, sample.known, strict=True):
        if any(known[kind].sum() < LEAST_COVERAGE * kind.sum() for kind in (sample.wet, ~sample.wet)):
            left_out.setdefault(name, Message("mts.mostly_gaps"))
    used = np.array([name not in left_out for name in sample.names])
    whole = Sample(list(compress(sample.names, used)), sample.seconds, sample.values[used], sample.wet)
    whole = whole.take(sample.known[used].all(axis=0))
    wet, dry = int(whole.wet.sum()), int((~whole.wet).sum())
    if not wet or dry < FEWEST_DRY_ROWS or wet + dry < FEWEST_ROWS:
        raise CannotFitError("mts.few_whole_rows", wet=wet, dry=dry, fewest_dry=FEWEST_DRY_ROWS, fewest=FEWEST_ROWS)
    return whole, left_out


def _spread(variables: Floats, distances: Floats) -> findings.Cloud:
    y1, y2 = variables.mean(axis=1).tolist()
    ends = findings.DistanceRange(min=distances.min().item(), mean=distances.mean().item(), max=distances.max().item())
    return findings.Cloud(rows=len(distances), mean_y1=y1, mean_y2=y2, distance=ends)


def _factors(signal: tmethod.Signal, array: Flags, names: Sequence[str]) -> findings.TMethod:
    both = signal.integrated_snr(np.vstack([array, ~np.eye(len(names), dtype=bool)]))
    runs, without = both[: len(array)], both[len(array) :]
    if np.isnan(runs[0]):
        raise CannotFitError("mts.no_signal")
    effects = Effects.of(array, runs)
    return findings.TMethod(
        snr=float(runs[0]),
        array=f"L{len(array)}",
        runs=floored(runs).tolist(),
        runs_without_signal=(np.flatnonzero(np.isnan(runs)) + 1).tolist(),
        factors=[
            findings.Factor(
                name=name,
                defines_label=defines_label(name),
                beta=signal.model.beta.item(at),
                eta=signal.model.eta.item(at),
                level_1=effects.level_1.item(at),
                level_2=effects.level_2.item(at),
                contribution=effects.contribution.item(at),
                drop_one=None if np.isnan(without[at]) else float(runs[0] - without[at]),
            )
            for at, name in enumerate(names)
        ],
    )


def _gains(classic: Classic, names: Sequence[str], selection: Sequence[str], seed: int) -> findings.ClassicMts:
    """The larger-the-better SNR of each method's subset, and its gain over all the parameters."""
    kept = list(compress(names, classic.kept))
    score, array = classic.scorer(), orthogonal_array(len(kept))
    runs = np.array([score(subset_of(run)) if run.any() else np.nan for run in array])
    subsets: dict[findings.Method, int] = {
        "all": subset_of(array[0]),
        "classic": subset_of(Effects.of(array, runs).contribution > 0),
        "t_method": subset_of(np.isin(kept, selection)),
        "bees": best_subset(score, len(kept), seed=seed),
    }
    return findings.ClassicMts(
        left_out={
            name: Message("mts.dependent_when_dry") if varies else Message("mts.constant_when_dry")
            for name, varies in zip(names, classic.varies, strict=True)
            if name not in kept
        },
        gains=[
            findings.Gain(
                method=method,
                parameters=[kept[position] for position in members_of(subset)],
                snr=score(subset) if subset else None,
                gain=score(subset) - score(subsets["all"]) if subset else None,
            )
            for method, subset in subsets.items()
        ],
    )


def _errors(values: Floats, distances: Floats, seed: int) -> list[findings.SplitError]:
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
            mae, rmse = float(own.sum()) / len(own), (float(own @ own) / len(own)) ** 0.5
            table.append(findings.SplitError(method=method, split=split, rows=len(own), mae=mae, rmse=rmse))
    return table
