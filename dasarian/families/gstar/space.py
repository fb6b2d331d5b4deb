"""The space in which a GSTAR model works, and the way there and back.

With z the transformed, perhaps differenced, values centred by site, site i at lag k has two terms: its own zᵢ(t − k),
and its neighbours' Σⱼ wᵢⱼ·zⱼ(t − k).
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dasarian.core.arrays import Floats
from dasarian.families.family import Fitted
from dasarian.families.gstar.stationarity import TRANSFORMS
from dasarian.families.point.lags import recurse


def to_z(space: Fitted, values: Floats) -> Floats:
    """`values` is (..., site, period). Differencing drops the first period."""
    return np.diff(TRANSFORMS[space["transform"]].forward(values), space["differences"]) - space["means"][:, None]


def terms(space: Fitted, windows: Floats) -> Floats:
    """From (..., site, period) z to (..., site, term) for the next period: own and neighbours, lag by lag."""
    own = windows[..., -np.asarray(space["lags"])]
    return np.stack([own, space["weights"] @ own], axis=-1).reshape(*own.shape[:-1], -1)


def windows_before(z: Floats, length: int) -> Floats:
    """(target, site, period): the `length` values before each period of `z` that has as many."""
    return sliding_window_view(z[:, :-1], length, axis=1).swapaxes(0, 1)


def project(space: Fitted, predict: Callable[[Floats], Floats], lags: Floats, horizon: int) -> Floats:
    """Recursion with `predict`, from `terms` to z. It runs on the transformed levels, which have the bounds."""
    transform, differences, means = TRANSFORMS[space["transform"]], space["differences"], space["means"]

    def next_level(levels: Floats, lead: int) -> Floats:
        z = predict(terms(space, np.diff(levels, differences) - means[:, None]))
        return z + means + (levels[..., -1] if differences else 0)

    # Only what is served is held within reach, so that the linear model's recursion stays exact.
    levels = recurse(next_level, transform.forward(lags), horizon, -np.inf, np.inf)
    low, high = transform.forward(space["reach"]).T[..., None]
    return transform.back(levels.clip(low, high))


def largest_root(space: Fitted, coefficients: Floats) -> float:
    """The largest modulus among the eigenvalues of the companion matrix. The model is stable below 1."""
    sites = len(coefficients)
    companion = np.eye(sites * max(space["lags"]), k=-sites)
    for lag, own, neighbours in zip(space["lags"], coefficients.T[::2], coefficients.T[1::2], strict=True):
        companion[:sites, (lag - 1) * sites : lag * sites] = np.diag(own) + neighbours[:, None] * space["weights"]
    return float(np.abs(np.linalg.eigvals(companion)).max())
