"""The climate of an amount such as rain: a table of quantiles for each place in the year.

Values are divided by the smoothed cycle and pooled over nearby places of like wetness, which keeps the dry spells and
the skew. An anomaly is the normal score of a value in that table.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from dasarian.arrays import Floats, Ints
from dasarian.families.family import Fitted
from dasarian.families.outlook import cycle as yearly
from dasarian.paths import NORMAL_QUANTILES

S = dict(half_life=40.0, slope=3.0, months=1.5, wet=0.3, floor=0.03, widen=1.0, power=0.5)
_BINS, _PER_UNIT = 160, 44.0
_EDGES = np.arange(_BINS) / _PER_UNIT
_REACH, _KNOTS = 3.5, 57
_SCORES = np.linspace(-_REACH, _REACH, _KNOTS)
_PROBABILITIES = ndtr(_SCORES)
_SPACING = 2 * _REACH / (_KNOTS - 1)


def fit(grid: Floats) -> Fitted:
    years, cycle = grid.shape
    known = ~np.isnan(grid)
    roots = np.where(known, grid, 0) ** S["power"]
    weights = known * yearly.recency(years, S["half_life"])
    mean, error = yearly.smooth_mean(roots, weights, S["slope"])
    scale = np.maximum(mean, 0) + S["floor"] * mean.mean() + 1e-9

    # Bin 0 holds the zeros.
    bins = np.minimum(np.ceil(np.log1p(2 * roots / scale) * _PER_UNIT), _BINS - 1).astype(np.intp)
    counts = np.bincount((bins + _BINS * np.arange(cycle)).ravel(), weights.ravel(), cycle * _BINS)
    wetness = np.log(scale)
    alike = np.exp(-0.5 * (np.subtract.outer(wetness, wetness) / S["wet"]) ** 2) + 1e-9
    below = (yearly.ring_kernel(cycle, S["months"]) * alike) @ counts.reshape(cycle, _BINS).cumsum(axis=1)
    below /= below[:, -1:]

    # Each row is lifted above the last, so that one interpolation inverts them all.
    lift = 2.0 * np.arange(cycle)[:, None]
    ends = np.concatenate([np.zeros((cycle, 1)), below], axis=1) + lift
    edges = np.interp(_PROBABILITIES + lift, ends.ravel(), np.tile(np.append(0, _EDGES), cycle))
    table = (np.expm1(edges) / 2 * scale[:, None]) ** (1 / S["power"])
    table[_always_dry(roots, known)] = 0
    middles = below - 0.5 * np.diff(below, axis=1, prepend=0)
    return {
        "scale": scale,
        "table": table.astype(np.float32),
        "scores": ndtri(middles.clip(0.003, 0.997)).astype(np.float32),
        "error": S["widen"] / max(known.sum() / cycle, 1),
    }


def _always_dry(roots: Floats, known: np.ndarray) -> np.ndarray:
    """The places in calendar months that have had no rain in two years or more."""
    per_month = roots.shape[1] // 12
    wet, seen = (each.sum(axis=0).reshape(12, per_month).sum(axis=1) for each in (roots, known))
    return np.repeat((wet == 0) & (seen >= 2 * per_month), per_month)


def anomalies(climate: Fitted, values: Floats, places: Ints) -> Floats:
    position = np.ceil(np.log1p(2 * values ** S["power"] / climate["scale"][places]) * _PER_UNIT)
    bins = np.fmin(position, _BINS - 1).astype(np.intp)
    return climate["scores"].ravel()[places * _BINS + bins] + 0 * values


def quantiles(climate: Fitted, places: Ints, mean: Floats, spread: Floats) -> Floats:
    """(lead, 500) values for anomalies of this mean and standard deviation."""
    position = np.multiply.outer(spread / _SPACING, NORMAL_QUANTILES)
    position += ((mean + _REACH) / _SPACING)[:, None]
    position.clip(0, _KNOTS - 1, out=position)
    position += (places * _KNOTS)[:, None]
    table = climate["table"].ravel()
    return np.interp(position, np.arange(len(table)), table)
