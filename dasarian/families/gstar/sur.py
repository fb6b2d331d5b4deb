"""Seemingly unrelated regressions by feasible generalised least squares (Zellner 1962).

β = (Xᵀ(Σ⁻¹⊗I)X)⁻¹ Xᵀ(Σ⁻¹⊗I)y is built from blocks, never from the Kronecker product. A period in which some sites
have no value uses the inverse of the others' part of Σ, so one site's gap costs the rest nothing.
"""

from typing import NamedTuple

import numpy as np

from dasarian.core.arrays import Flags, Floats

SIGNIFICANT = 1.96


class Estimate(NamedTuple):
    """Each is (site, term), except Σ, the covariance of the OLS residuals."""

    ols: Floats
    coefficients: Floats
    standard_errors: Floats
    covariance: Floats

    @property
    def significant(self) -> Flags:
        return np.abs(self.coefficients) > SIGNIFICANT * self.standard_errors


def _invertible(matrix: Floats) -> Floats:
    """Lifts the diagonal by a trace, so that a gauge given twice or a column of zeros still has a solution."""
    diagonal = np.einsum("...ii->...i", matrix)
    diagonal += 1e-11 * diagonal.max(axis=-1, keepdims=True) + 1e-30
    return matrix


def gram(design: Floats) -> Floats:
    return _invertible(design.mT @ design)


def residual_covariance(residuals: Floats) -> Floats:
    """EᵀE/T from (period, site) residuals with gaps. Twin sites, or too few periods, leave it invertible."""
    known = ~np.isnan(residuals)
    scaled = np.where(known, residuals, 0) / np.sqrt(known.sum(axis=0))
    covariance = scaled.T @ scaled
    sd = np.sqrt(covariance.diagonal()) + 1e-9
    sizes, directions = np.linalg.eigh(covariance / np.outer(sd, sd))
    return (directions * np.maximum(sizes, 1e-4)) @ directions.T * np.outer(sd, sd)


def _precisions(covariance: Floats, known: Flags) -> tuple[Floats, list[int]]:
    """Σ⁻¹ for each pattern of gaps, with zeros for the absent sites, and the pattern of each period."""
    numbers: dict[bytes, int] = {}
    pattern_of = [numbers.setdefault(row, len(numbers)) for row in known.view(f"V{known.shape[1]}").ravel().tolist()]
    patterns = np.frombuffer(b"".join(numbers), dtype=bool).reshape(len(numbers), -1)
    both = patterns[:, :, None] & patterns[:, None, :]
    return np.linalg.inv(np.where(both, covariance, np.eye(len(covariance)))) * both, pattern_of


def sur(design: Floats, targets: Floats, kept: Flags | None = None) -> Estimate:
    """`design` is (period, site, term) and `targets` is (period, site), with NaN for a gap.

    Terms that are not `kept` get a coefficient of 0.
    """
    periods, sites, terms = design.shape
    known = np.ascontiguousarray(~np.isnan(targets))
    kept = np.ones((sites, terms), dtype=bool) if kept is None else kept
    x, y = design * (known[..., None] & kept), np.where(known, targets, 0)
    by_site = x.swapaxes(0, 1)
    ols = np.linalg.solve(gram(by_site), by_site.mT @ y.T[..., None])
    covariance = residual_covariance(targets - (by_site @ ols)[..., 0].T)

    precisions, pattern_of = _precisions(covariance, known)
    normal, right, patterns = np.empty((sites, terms, sites * terms)), np.empty((sites, terms)), np.array(pattern_of)
    for site in range(sites):
        precision = precisions[patterns, site]
        normal[site] = by_site[site].T @ (x * precision[..., None]).reshape(periods, -1)
        right[site] = np.vecdot(precision, y) @ by_site[site]
    flat = kept.ravel()
    coefficients, errors = np.zeros((2, sites, terms))
    if flat.any():
        inverse = np.linalg.inv(_invertible(normal.reshape(len(flat), -1)[flat][:, flat]))
        coefficients[kept], errors[kept] = inverse @ right[kept], np.sqrt(np.abs(inverse.diagonal()))
    return Estimate(ols[..., 0], coefficients, errors, covariance)
