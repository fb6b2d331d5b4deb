"""The climate of a variable that averages, such as temperature: a mean, a spread and a shape around the year.

An anomaly is a standardised departure, so a warming record can run past its own highest value.
"""

import numpy as np
from scipy.ndimage import uniform_filter1d

from dasarian.arrays import Floats, Ints
from dasarian.families.family import Fitted
from dasarian.families.outlook import cycle as yearly
from dasarian.paths import NORMAL_QUANTILES

S = dict(
    half_life=20.0,
    level_life=10.0,
    slope=3.0,
    months=1.0,
    flat=10.0,
    spread_life=15.0,
    widen=2.0,
    gamma=0.7,
    skew=0.7,
    skew_months=2.0,
    skew_n=60.0,
)


def fit(grid: Floats) -> Fitted:
    years, cycle = grid.shape
    known = ~np.isnan(grid)
    values = np.where(known, grid, 0)
    weights = known * yearly.recency(years, S["half_life"])
    # The drifting level is set aside first, so that it bends neither the cycle nor the spread.
    departures = (values - yearly.place_means(values, weights)) * known
    sums, counts = uniform_filter1d(np.array([departures.ravel(), known.ravel()]), 2 * cycle + 1, mode="constant")
    drift = (sums / np.maximum(counts, 1e-6)).reshape(grid.shape)
    mean, error = yearly.smooth_mean(values - drift, weights, S["slope"])
    recent = known * yearly.recency(years, S["level_life"])

    residuals = values - drift - mean
    weights = known * yearly.recency(years, S["spread_life"])
    kernel, totals, squares = yearly.ring_kernel(cycle, S["months"]), weights.sum(axis=0), weights * residuals**2
    overall = squares.sum() / totals.sum() + 1e-8
    flat = S["flat"] * cycle / 36
    relative = np.sqrt((kernel @ squares.sum(axis=0) / overall + flat) / (kernel @ totals + flat))
    standard = (residuals / (relative * np.sqrt(overall))).clip(-3.5, 3.5)
    kernel = yearly.ring_kernel(cycle, S["skew_months"])
    skew = kernel @ (weights * standard * standard * standard).sum(axis=0) / (kernel @ totals + S["skew_n"])
    return {
        "mean": mean + (drift * recent).sum() / recent.sum(),
        "scale": np.sqrt(overall) * relative ** S["gamma"],
        "noise": relative ** (2 - 2 * S["gamma"]),
        "skew": (S["skew"] * skew).clip(-0.9, 0.9),
        "error": S["widen"] * error / overall,
    }


def anomalies(climate: Fitted, values: Floats, places: Ints) -> Floats:
    return (values - climate["mean"][places]) / climate["scale"][places]


# The Cornish-Fisher expansion: it keeps rising over these quantiles while the skew is within ±0.9.
_TERMS = np.array([np.ones_like(NORMAL_QUANTILES), NORMAL_QUANTILES, (NORMAL_QUANTILES**2 - 1) / 6])


def quantiles(climate: Fitted, places: Ints, mean: Floats, spread: Floats) -> Floats:
    """(lead, 500) values for anomalies of this mean and standard deviation."""
    scale = climate["scale"][places]
    width = scale * spread
    return np.array([climate["mean"][places] + scale * mean, width, width * climate["skew"][places]]).T @ _TERMS
