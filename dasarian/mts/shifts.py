"""The whole-day shift test of whether a parameter differs between wet and dry rows.

Sliding the rain label along by whole days keeps the persistence and the daily cycle of both series and breaks only
their link. Each month of each year is shifted on its own, so neither the seasons nor a drift between years can pass
for a link, and the months' evidence adds up to any group's.

The test is made on the values, and again on their changes from row to row, where slow noise cannot hide a step.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints

DAY = 86_400
FEWEST_SHIFTS = 3
# How the level is divided between the test of the values and that of their changes (weighted Bonferroni).
LEVEL_SHARES = np.array([0.8, 0.2])
# Rows a day at the intervals that loggers use, down to five minutes.
_SLOTS = np.array([1, 2, 3, 4, 6, 8, 12, 24, 48, 72, 96, 144, 288])
# Rows that come in bursts must not make a grid that is nearly all empty.
_CELLS_PER_ROW = 8
_ROUNDING, _TIED = 1e-12, 1e-6
# A parameter that has one value half the time repeats the day before in this share of its rows.
_REPEATS_AT_REST = 0.25


@dataclass(frozen=True)
class Evidence:
    """Sums for each parameter. Three are for the test, as ([levels, changes], parameter); four are for the effect."""

    statistic: Floats  # the normal scores times the unshifted label
    variance: Floats  # of the statistic where there is no link
    uncertainty: Floats  # variance² ÷ its degrees of freedom, which adds up by Satterthwaite's rule
    product: Floats  # the anomalies times the unshifted label
    label_squares: Floats
    squares: Floats
    free_cells: Floats

    @classmethod
    def total(cls, parts: Iterable["Evidence"], parameters: int) -> "Evidence":
        sums = [*np.zeros((3, len(LEVEL_SHARES), parameters)), *np.zeros((4, parameters))]
        for part in parts:
            sums = [so_far + more for so_far, more in zip(sums, vars(part).values(), strict=True)]
        return cls(*sums)

    def test(self, chosen: Flags) -> tuple[Floats, Floats, Floats]:
        """Wet minus dry, the same in standard deviations within either, and the two-sided p-value."""
        from scipy.special import stdtr  # slow to import, and every command loads this module

        own = Evidence(*(sums[..., chosen] for sums in vars(self).values()))
        difference = own.product / own.label_squares
        within = np.maximum(own.squares - difference * own.product, _ROUNDING * own.squares) / own.free_cells
        # Where the ranks point against the means, there is no direction to report as a finding.
        with np.errstate(invalid="ignore", divide="ignore"):
            t = np.maximum(own.statistic * np.sign(difference), 0) / np.sqrt(own.variance)
            p_values = np.where(own.uncertainty > 0, 2 * stdtr(own.variance**2 / own.uncertainty, -t), 1)
        either = np.minimum((p_values / LEVEL_SHARES[:, None]).min(axis=0), 1)
        return difference, difference / np.sqrt(within), np.where(own.uncertainty[1] > 0, either, p_values[0])


def month_evidence(seconds: Ints, values: Floats, wet: Flags, *, ahead: bool) -> Evidence:
    """From one month's rows, in time order. `values` has a row for each parameter, with NaN for a gap.

    Changes are not tested against rain that lies `ahead`: they span two rows, so present rain would pass for the next.
    """
    cells, days, slots = _cells(seconds)
    if days < FEWEST_SHIFTS:
        return Evidence.total([], len(values))
    means, known = _cell_means(np.vstack([values, wet]), cells, days, slots)
    anomalies = _anomalies(means, known)
    levels = _shift_test(anomalies, known)
    changes = np.zeros_like(levels) if ahead else _shift_test(*_changes(means, known))
    statistic, variance, uncertainty = np.stack([levels, changes], axis=1)
    anomalies, label, known = anomalies[:-1], anomalies[-1], known[:-1]
    return Evidence(
        statistic,
        variance,
        uncertainty,
        product=np.einsum("kds,ds->k", anomalies, label),
        label_squares=np.einsum("kds,ds->k", known, label**2),
        squares=np.einsum("kds,kds->k", anomalies, anomalies),
        free_cells=known.sum(axis=(1, 2)) - known.any(axis=1).sum(axis=1),
    )


def _shift_test(anomalies: Floats, known: Flags) -> Floats:
    """([statistic, variance, uncertainty], parameter) from (column, day, slot) grids, of which the label's is last."""
    anomalies, label, known = anomalies[:-1], anomalies[-1], known[:-1]
    days = len(label)
    shifted = label[(np.arange(days) - np.arange(days)[:, None]) % days].reshape(days, -1)
    scores = _anomalies(_normal_scores(anomalies, known), known)
    products = scores.reshape(len(scores), -1) @ shifted.T
    # With gaps, each shift meets a different share of the label, and its product is that much larger or smaller.
    met = known.reshape(len(scores), -1).astype(float) @ (shifted**2).T
    variance = (products[:, 1:] ** 2).sum(axis=1) * met[:, 0] / np.maximum(met[:, 1:].sum(axis=1), _ROUNDING)
    # A parameter that is mostly at rest seldom meets a shower, so the shifts alone take one such meeting for a link.
    variance = np.maximum(variance, _daily_variance(scores, label, known) * _mostly_at_rest(anomalies))
    freedom = np.minimum(np.maximum(_freedom(products), 2), np.maximum(known.any(axis=2).sum(axis=1) - 2, 1))
    return np.array([products[:, 0], variance, variance**2 / freedom])


def _mostly_at_rest(anomalies: Floats) -> Flags:
    """Times of day that never vary, such as the sun's nights, have no anomaly and do not count."""
    varied = anomalies[:, 1:] != 0
    repeats = varied & (np.abs(np.diff(anomalies, axis=1)) <= _TIED * np.abs(anomalies[:, 1:]))
    return repeats.sum(axis=(1, 2)) > _REPEATS_AT_REST * varied.sum(axis=(1, 2))


def _daily_variance(scores: Floats, label: Floats, known: Flags) -> Floats:
    """The unshifted product's variance from how the days disagree about it (the cluster-robust estimate)."""
    products, weights = np.einsum("kds,ds->kd", scores, label), np.einsum("kds,ds->kd", known, label**2)
    shares = weights / np.maximum(weights.sum(axis=1, keepdims=True), _ROUNDING)
    return np.square(products - shares * products.sum(axis=1, keepdims=True)).sum(axis=1)


def _changes(means: Floats, known: Flags) -> tuple[Floats, Flags]:
    """The anomalies of each cell's change from the one before, and where both are known."""
    flat, given = means.reshape(len(means), -1), known.reshape(len(means), -1)
    both = given & np.roll(given, 1, axis=1)
    both[:, 0] = False
    changes = ((flat - np.roll(flat, 1, axis=1)) * both).reshape(means.shape)
    return _anomalies(changes, both.reshape(means.shape)), both.reshape(means.shape)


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
    from scipy.special import ndtri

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
