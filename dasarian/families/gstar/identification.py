"""Correlations between sites at each lag, and the order of autoregression that they suggest.

`z` is (site, period) and centred by site.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from dasarian.core.arrays import Floats
from dasarian.families.gstar.sur import gram, residual_covariance


def cross_covariance(z: Floats, lag: int) -> Floats:
    """γᵢⱼ = Σ zᵢ(t)·zⱼ(t − lag) ÷ √(nᵢnⱼ). A gap adds nothing, so sites that overlap little count for little."""
    scaled = np.nan_to_num(z) / np.sqrt(np.count_nonzero(~np.isnan(z), axis=1, keepdims=True))
    return scaled[:, lag:] @ scaled[:, : z.shape[1] - lag].T


def cross_correlation(z: Floats, lag: int) -> Floats:
    """The MACF at `lag`. Off the diagonal, (i, j) is the CCF of sites i and j at `lag`, and (j, i) at −`lag`."""
    sd = np.sqrt(np.nanmean(z**2, axis=1)) + 1e-12
    return cross_covariance(z, lag) / np.outer(sd, sd)


class Partial(NamedTuple):
    """Least-squares VARs of order 1 and up, on one sample."""

    matrices: Floats  # (lag, site, site): the MPACF, which is each VAR's last coefficient matrix
    standard_errors: Floats
    aic: Floats
    bic: Floats


def partial_autoregression(lagged: Floats, targets: Floats) -> Partial:
    """`lagged` is (period, lag, site) from lag 1, and `targets` is (period, site), with NaN for a gap."""
    periods, orders, sites = lagged.shape
    design, known = lagged.reshape(periods, -1), ~np.isnan(targets)
    matrices, errors = np.empty((2, orders, sites, sites))
    residuals = np.full((orders, periods, sites), np.nan)
    for site, rows in enumerate(known.T):
        # The leading blocks of one triangular factor solve every smaller VAR too.
        inverse = solve_triangular(np.linalg.cholesky(gram(design[rows])), np.eye(orders * sites), lower=True)
        projection = inverse @ (design[rows].T @ targets[rows, site])
        for order in range(orders):
            width = (order + 1) * sites
            coefficients = projection[:width] @ inverse[:width, :width]
            residuals[order, rows, site] = left = targets[rows, site] - design[rows, :width] @ coefficients
            last = inverse[width - sites : width, width - sites : width]
            matrices[order, site] = coefficients[-sites:]
            errors[order, site] = np.sqrt(left @ left / max(len(left) - width, 1) * np.square(last).sum(axis=0))
    count = known.sum() / sites
    fit = np.array([np.linalg.slogdet(residual_covariance(each))[1] for each in residuals])
    penalty = np.arange(1, orders + 1) * sites**2 / count
    return Partial(matrices, errors, fit + 2 * penalty, fit + np.log(count) * penalty)


def marks(matrix: Floats, standard_errors: Floats | float) -> list[str]:
    """A row of signs for each site: + or - beyond two standard errors, and . within them."""
    symbols = np.where(np.abs(matrix) > 2 * standard_errors, np.where(matrix > 0, "+", "-"), ".")
    return ["".join(row) for row in symbols]
