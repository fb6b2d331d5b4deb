"""Full-batch training on the mean squared error, with the constants of MATLAB's `trainrp` and `trainlm`.

A trainer changes `weights` in place. It yields the training error before each epoch, and ends when it can do no more.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from dasarian.core.arrays import Floats
from dasarian.families.neural.network import Network, Pass


class Rows(NamedTuple):
    inputs: Any  # as `with_ones` gives them
    targets: Floats


Trainer = Callable[[Network, Floats, Rows], Iterator[float]]


def mean_square(errors: Floats) -> float:
    return float(errors @ errors) / len(errors)


def rprop(network: Network, weights: Floats, rows: Rows) -> Iterator[float]:
    """Riedmiller and Braun (1993), without backtracking: each weight moves by its own step against its gradient."""
    run = Pass(network, weights, rows.inputs)
    steps, before = np.full_like(weights, 0.07), np.zeros_like(weights)
    while True:
        errors = run.forward() - rows.targets
        yield mean_square(errors)
        gradient = run.gradient(errors)
        if 2 * np.sqrt(gradient @ gradient) < 1e-5 * len(errors):
            return
        signs = np.subtract(gradient > 0, gradient < 0, dtype=weights.dtype)
        # 1.2 where the sign held, 0.5 where it flipped and 1 where either is 0, without a branch.
        held = signs * before
        steps *= 1 + held * (0.35 - 0.15 * held)
        # The floor is far below any weight's precision, and keeps a step from vanishing for good.
        steps.clip(1e-12, 50, out=steps)
        weights -= steps * signs
        before = signs


def damped_steps(run: Pass, errors: Floats) -> Callable[[float], Floats]:
    """μ → (JᵀJ + μI)⁻¹Jᵀe, which equals Jᵀ(JJᵀ + μI)⁻¹e. Whichever system is smaller is solved."""
    pairs = list(zip(run.deltas(np.ones_like(errors)), run.inputs, strict=True))

    def solve(matrix: Floats, damping: float, right: Floats) -> Floats:
        damped = matrix.copy()
        damped.flat[:: len(matrix) + 1] += damping
        return cho_solve(cho_factor(damped.T, overwrite_a=True, check_finite=False), right, check_finite=False)

    if len(errors) <= sum(layer.size for layer in run.layers):
        # A layer's part of J is an outer product in each row, so JJᵀ needs no J.
        by_rows = reduce(np.add, ((delta.T @ delta) * (below.T @ below) for delta, below in pairs))
        return lambda damping: run.gradient(solve(by_rows, damping, errors))
    transposed = np.concatenate([(delta[:, None] * below).reshape(-1, len(errors)) for delta, below in pairs])
    by_weights, right = transposed @ transposed.T, transposed @ errors
    return lambda damping: solve(by_weights, damping, right)


def levenberg_marquardt(network: Network, weights: Floats, rows: Rows) -> Iterator[float]:
    """Hagan and Menhaj (1994). It needs double precision."""
    run, damping = Pass(network, weights, rows.inputs), 0.001
    errors = rows.targets - run.forward()
    while True:
        yield (loss := mean_square(errors))
        if 2 * np.linalg.norm(run.gradient(errors)) < 1e-7 * len(errors):
            return
        # The steps read `run` as it is now, so trials take a pass of their own.
        step, trial = damped_steps(run, errors), weights.copy()
        tried = Pass(network, trial, rows.inputs)
        while True:
            try:
                trial[:] = weights + step(damping)
                if mean_square(rows.targets - tried.forward()) < loss:
                    break
            except LinAlgError:
                pass  # Too little damping for this matrix, like any other failed trial.
            if (damping := damping * 10) > 1e10:
                return
        weights[:], damping = trial, max(damping * 0.1, 1e-20)
        errors = rows.targets - run.forward()


@dataclass(frozen=True)
class Outcome:
    weights: Floats
    epochs: int  # behind these weights
    stopped_by: str
    training_mse: float
    validation_mse: float | None


def train(
    trainer: Trainer,
    network: Network,
    start: Floats,
    rows: Rows,
    *,
    epochs: int,
    goal: float = 0.0,
    validation: Rows | None = None,
    patience: int = 6,
) -> Outcome:
    """With `validation`, keeps the weights that were best on it, and stops `patience` epochs after them."""
    weights = start.astype(rows.targets.dtype)
    held_out = validation and Pass(network, weights, validation.inputs)
    best: tuple[Floats, int, float, float | None] = (weights, 0, np.inf, None)
    stopped_by = "no progress"
    for epoch, loss in enumerate(trainer(network, weights, rows)):
        score = mean_square(held_out.forward() - validation.targets) if held_out and validation else None
        if score is None or best[3] is None or score < best[3]:
            best = (weights.copy(), epoch, loss, score)
        stops = {"goal": loss <= goal, "validation": epoch - best[1] >= patience, "epochs": epoch >= epochs}
        if any(stops.values()):
            stopped_by = next(reason for reason, reached in stops.items() if reached)
            break
    return Outcome(best[0], best[1], stopped_by, best[2], best[3])
