"""A radial basis function network: Gaussian units at k-means centres, and a linear output."""

import numpy as np

from dasarian.core.arrays import Floats

LEARNING_RATE = 0.1
MOST_EPOCHS = 20_000
# Training ends when no weight changes by this much in an epoch.
TOLERANCE = 0.001


def squared_distances(rows: Floats, centres: Floats) -> Floats:
    return np.maximum(np.vecdot(rows, rows)[:, None] - 2 * rows @ centres.T + np.vecdot(centres, centres), 0)


def k_means(rows: Floats, count: int, seed: int) -> Floats:
    """Lloyd's algorithm from randomly picked rows. There are fewer centres if there are fewer distinct rows."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    distinct, repeats = np.unique(rows, axis=0, return_counts=True)
    # More threads would add up in another order, and change the last bits.
    with threadpool_limits(1, "openmp"):
        means = KMeans(min(count, len(distinct)), init="random", n_init=1, random_state=seed)
        return means.fit(distinct, sample_weight=repeats).cluster_centers_


def widths(centres: Floats, nearest: int) -> Floats:
    """σᵢ = √(mean squared distance to the `nearest` other centres, or to all of them if there are fewer)."""
    others = np.sort(squared_distances(centres, centres), axis=1)[:, 1 : nearest + 1]
    return np.sqrt(others.mean(axis=1)) + 1e-9 if others.size else np.ones(1)


def hidden_layer(rows: Floats, centres: Floats, sigmas: Floats) -> Floats:
    """exp(−‖x − μ‖² ÷ 2σ²) for each unit, and a column of ones."""
    return np.column_stack([np.exp(squared_distances(rows, centres) / (-2 * sigmas**2)), np.ones(len(rows))])


def least_squares(hidden: Floats, targets: Floats) -> Floats:
    return np.linalg.lstsq(hidden, targets, rcond=1e-7)[0]


def mini_batches(hidden: Floats, targets: Floats, size: int, seed: int) -> tuple[Floats, int]:
    """The delta rule w ← w + η·mean((y − ŷ)·h) over batches of shuffled rows, and the epochs that it took.

    Each batch is an affine map of w, so their product over an epoch is formed once and then only applied.
    """
    order, units = np.random.default_rng(seed).permutation(len(targets)), hidden.shape[1]
    # The rule diverges once η·‖h‖² passes 2, which many wide units would bring about.
    rate = min(LEARNING_RATE, 1.9 / units)
    epoch = np.eye(units, units + 1)
    for start in range(0, len(order), size):
        batch = order[start : start + size]
        errors = -hidden[batch] @ epoch
        errors[:, -1] += targets[batch]
        epoch += rate / len(batch) * hidden[batch].T @ errors
    weights, epochs, change = np.zeros(units), 0, np.inf
    while change >= TOLERANCE and epochs < MOST_EPOCHS:
        updated = epoch[:, :-1] @ weights + epoch[:, -1]
        weights, epochs, change = updated, epochs + 1, np.abs(updated - weights).max()
    return weights, epochs
