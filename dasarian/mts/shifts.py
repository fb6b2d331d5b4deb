"""The whole-day shift test of whether a parameter differs between wet and dry rows.

Sliding the rain label along by whole days keeps the persistence and the daily cycle of both series and breaks only
their link. Each month of each year is shifted on its own, so neither the seasons nor a drift between years can pass
for a link, and the months' evidence adds up to any group's.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np
from scipy.special import ndtri, stdtr

from dasarian.arrays import Flags, Floats, Ints

DAY = 86_400
FEWEST_SHIFTS = 3
# Rows a day at the intervals that loggers use, down to five minutes.
_SLOTS = np.array([1, 2, 3, 4, 6, 8, 12, 24, 48, 72, 96, 144, 288])
# Rows that come in bursts must not make a grid that is nearly all empty.
_CELLS_PER_ROW = 8
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Evidence:
    """Sums for each parameter. Three are for the test, and four for the size of the effect."""

    statistic: Floats  # the normal scores times the unshifted label
    variance: Floats  # of the statistic where there is no link
    uncertainty: Floats  # variance² ÷ its degrees of freedom, which adds up by Satterthwaite's rule
    product: Floats  # the anomalies times the unshifted label
    label_squares: Floats
    squares: Floats
    free_cells: Floats

    @classmethod
    def total(cls, parts: Iterable["Evidence"], parameters: int) -> "Evidence":
        nothing = np.zeros((len(fields(cls)), parameters))
        return cls(*sum((np.array(list(vars(part).values())) for part in parts), nothing))

    def test(self, chosen: Flags) -> tuple[Floats, Floats, Floats]:
        """Wet minus dry, the same in standard deviations within either, and the two-sided p-value."""
        own = Evidence(*(sums[chosen] for sums in vars(self).values()))
        difference = own.product / own.label_squares
        within = np.maximum(own.squares - difference * own.product, _ROUNDING * own.squares) / own.free_cells
        # Where outliers turn the means against the ranks, there is no direction to report as a finding.
        t = np.maximum(own.statistic * np.sign(difference), 0) / np.sqrt(own.variance)
        return difference, difference / np.sqrt(within), 2 * stdtr(own.variance**2 / own.uncertainty, -t)


def month_evidence(seconds: Ints, values: Floats, wet: Flags) -> Evidence:
    """From one month's rows, in time order. `values` has a row for each parameter, with NaN for a gap."""
    cells, days, slots = _cells(seconds)
    if days < FEWEST_SHIFTS:
        return Evidence.total([], len(values))
    means, known = _cell_means(np.vstack([values, wet]), cells, days, slots)
    anomalies = _anomalies(means, known)
    anomalies, label, known = anomalies[:-1], anomalies[-1], known[:-1]
    shifted = label[(np.arange(days) - np.arange(days)[:, None]) % days].reshape(days, -1)
    scores = _anomalies(_normal_scores(anomalies, known), known)
    products = scores.reshape(len(values), -1) @ shifted.T
    # With gaps, each shift meets a different share of the label, and its product is that much larger or smaller.
    met = known.reshape(len(values), -1).astype(float) @ (shifted**2).T
    variance = (products[:, 1:] ** 2).sum(axis=1) * met[:, 0] / np.maximum(met[:, 1:].sum(axis=1), _ROUNDING)
    freedom = np.minimum(np.maximum(_freedom(products), 2), np.maximum(known.any(axis=2).sum(axis=1) - 2, 1))
    free_cells = known.sum(axis=(1, 2)) - known.any(axis=1).sum(axis=1)
    product, squares = np.einsum("kds,ds->k", anomalies, label), np.einsum("kds,kds->k", anomalies, anomalies)
    return Evidence(products[:, 0], variance, variance**2 / freedom, product, met[:, 0], squares, free_cells)


def _cells(seconds: Ints) -> tuple[Ints, int, int]:
    """Each row's place in a grid of the days that have rows by the times of day, and the grid's shape."""
    day = np.cumsum(np.diff(seconds // DAY, prepend=seconds[0] // DAY) > 0)
    days, spacing = int(day[-1]) + 1, np.median(np.diff(seconds)) if len(seconds) > 1 else DAY
    wanted = min(DAY / spacing, _CELLS_PER_ROW * len(seconds) / days)
    slots = int(_SLOTS[np.abs(np.log(_SLOTS / wanted)).argmin()])
    return day * slots + (seconds % DAY * slots + DAY // 2) // DAY % slots, days, slots


def _cell_means(values: Floats, cells: Ints, days: int, slots: int) -> tuple[Floats, Flags]:
    """With 0 in empty cells, and flags for those that are not empty."""
    given, shape = ~np.isnan(values), (len(values), days, slots)
    places = (cells + days * slots * np.arange(len(values))[:, None])[given]
    counts = np.bincount(places, minlength=np.prod(shape)).reshape(shape)
    means = np.bincount(places, values[given], np.prod(shape)).reshape(shape) / np.maximum(counts, 1)
    return means, counts > 0


def _anomalies(means: Floats, known: Flags) -> Floats:
    """Each cell less the mean of its time of day. Empty cells stay 0."""
    usual = means.sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    anomalies = means - usual
    return anomalies * (known & (np.abs(anomalies) > _ROUNDING * np.abs(usual)))


def _normal_scores(anomalies: Floats, known: Flags) -> Floats:
    """The normal quantile of each cell's rank. Without this, a skewed parameter's rare peaks make false calls."""
    scores = np.zeros_like(anomalies)
    for own, values, given in zip(scores, anomalies, known, strict=True):
        if largest := np.abs(values).max():
            # Rounded, so that ties stay ties in any unit.
            _, places, ties = np.unique((values[given] / largest).round(10), return_inverse=True, return_counts=True)
            own[given] = ndtri((np.cumsum(ties) - (ties - 1) / 2) / (len(places) + 1))[places]
    return scores


def _freedom(products: Floats) -> Floats:
    """2(D − 1) ÷ Σρ² − 1, with ρ the circular autocorrelation of the D products: shifts that are alike count once."""
    days = products.shape[1]
    power = np.abs(np.fft.fft(products, axis=1)) ** 2
    total = power.sum(axis=1, keepdims=True)
    shares = power / np.where(total > 0, total, 1)
    return 2 * (days - 1) / np.maximum(days * (shares**2).sum(axis=1), 1) - 1


def holm(p_values: Floats) -> Floats:
    """Adjusted so that the chance of any false call among them is at most the level."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
