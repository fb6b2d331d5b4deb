"""The whole-day shift test of whether a parameter differs between wet and dry rows.

Sliding the rain label along by whole days keeps the persistence and the daily cycle of both series and breaks only
their link. Each month of each year is shifted on its own, so neither the seasons nor a drift between years can pass
for a link, and the months' evidence adds up to any group's.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np
from scipy.special import stdtr

from dasarian.arrays import Flags, Floats, Ints

DAY = 86_400
FEWEST_SHIFTS = 3
MOST_SLOTS = 288
# Rows that come in bursts must not make a grid that is nearly all empty.
_CELLS_PER_ROW = 8
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Evidence:
    """Sums for each parameter, of anomalies from the time-of-day means."""

    product: Floats  # with the unshifted label
    variance: Floats  # of that product where there is no link
    uncertainty: Floats  # variance² ÷ its degrees of freedom, which adds up by Satterthwaite's rule
    label_squares: Floats
    squares: Floats
    free_cells: Floats

    @classmethod
    def total(cls, parts: Iterable["Evidence"], parameters: int) -> "Evidence":
        nothing = np.zeros((len(fields(cls)), parameters))
        return cls(*sum((np.array(list(vars(part).values())) for part in parts), nothing))

    def test(self, chosen: Flags) -> tuple[Floats, Floats, Floats]:
        """Wet minus dry, the same in standard deviations within either, and the two-sided p-value."""
        product, variance, uncertainty, label_squares, squares, cells = (each[chosen] for each in vars(self).values())
        difference = product / label_squares
        within = np.maximum(squares - difference * product, _ROUNDING * squares) / cells
        p_value = 2 * stdtr(variance**2 / uncertainty, -np.abs(product) / np.sqrt(variance))
        return difference, difference / np.sqrt(within), p_value


def month_evidence(seconds: Ints, values: Floats, wet: Flags) -> Evidence:
    """From one month's rows, in time order. `values` has a row for each parameter, with NaN for a gap."""
    cells, days, slots = _cells(seconds)
    if days < FEWEST_SHIFTS:
        return Evidence.total([], len(values))
    anomalies, known = _anomalies(np.vstack([values, wet]), cells, days, slots)
    inputs, label, known = anomalies[:-1].reshape(len(values), -1), anomalies[-1], known[:-1]
    shifted = label[(np.arange(days) - np.arange(days)[:, None]) % days].reshape(days, -1)
    products = inputs @ shifted.T
    # With gaps, each shift meets a different share of the label, and its product is that much larger or smaller.
    met = known.reshape(len(values), -1).astype(float) @ (shifted**2).T
    variance = (products[:, 1:] ** 2).sum(axis=1) * met[:, 0] / np.maximum(met[:, 1:].sum(axis=1), _ROUNDING)
    freedom = np.minimum(np.maximum(_freedom(products), 2), np.maximum(known.any(axis=2).sum(axis=1) - 2, 1))
    free_cells = known.sum(axis=(1, 2)) - known.any(axis=1).sum(axis=1)
    squares = np.einsum("kn,kn->k", inputs, inputs)
    return Evidence(products[:, 0], variance, variance**2 / freedom, met[:, 0], squares, free_cells)


def _cells(seconds: Ints) -> tuple[Ints, int, int]:
    """Each row's place in a grid of the days that have rows by the times of day, and the grid's shape."""
    day = np.cumsum(np.diff(seconds // DAY, prepend=seconds[0] // DAY) > 0)
    days, spacing = int(day[-1]) + 1, np.median(np.diff(seconds)) if len(seconds) > 1 else DAY
    slots = max(min(round(DAY / spacing), MOST_SLOTS, _CELLS_PER_ROW * len(seconds) // days), 1)
    return day * slots + (seconds % DAY * slots + DAY // 2) // DAY % slots, days, slots


def _anomalies(values: Floats, cells: Ints, days: int, slots: int) -> tuple[Floats, Flags]:
    """Each cell's mean less that of its time of day, with 0 in empty cells, and which cells are not empty."""
    given, shape = ~np.isnan(values), (len(values), days, slots)
    places = (cells + days * slots * np.arange(len(values))[:, None])[given]
    counts = np.bincount(places, minlength=np.prod(shape)).reshape(shape)
    means = np.bincount(places, values[given], np.prod(shape)).reshape(shape) / np.maximum(counts, 1)
    known = counts > 0
    usual = means.sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    anomalies = means - usual
    return anomalies * (known & (np.abs(anomalies) > _ROUNDING * np.abs(usual))), known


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
