"""The climate of a variable that averages, such as temperature: a mean, a spread and a skew around the year.

An anomaly is a standardised departure, so a warming record can run past its own highest value.
"""

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.variables import VARIABLES
from dasarian.families.family import Fitted
from dasarian.families.outlook import yearly
from dasarian.families.outlook.records import Records, year_sums
from dasarian.families.outlook.smoothing import moving_mean, recency, ring_kernel, scaled

HALF_LIFE_YEARS = 20
LEVEL_HALF_LIFE_YEARS = 5
SPREAD_MONTHS, SKEW_MONTHS = 0.7, 2.0
WARMING = 0.015  # °C a year; one station's record is too noisy to give its own rate

_MOST_SKEW = 0.9  # within this, the Cornish-Fisher expansion keeps rising over the 500 quantiles


def fit(records: Records) -> Fitted:
    cycle, seen = records.cycle, records.seen
    in_degrees = np.array([VARIABLES[each.variable].unit == "°C" for each in records.members])
    varies = np.fmin.reduce(records.values, axis=1) < np.fmax.reduce(records.values, axis=1)
    trend = (WARMING / cycle * (in_degrees & varies))[:, None]
    values = records.by_year(np.where(records.known, records.values - trend * records.span, 0))
    weights, recent = (
        seen * recency(seen.shape[1], each)[:, None] for each in (HALF_LIFE_YEARS, LEVEL_HALF_LIFE_YEARS)
    )
    # The drifting level is set aside first, so that it bends neither the cycle nor the spread.
    departures = (values - yearly.place_means(values, weights)[:, None]).reshape(len(values), -1)
    drift = moving_mean(departures, seen.reshape(len(seen), -1), cycle).reshape(values.shape)
    values -= drift
    mean, error = yearly.smooth_mean(values, weights)

    residuals, totals = values - mean[:, None], year_sums(weights)
    squares = year_sums(weights * residuals**2)
    overall = (squares.sum(axis=1) / totals.sum(axis=1) + 1e-8)[:, None]
    # The added counts draw a short record towards an even spread and no skew.
    kernel, added = ring_kernel(cycle, SPREAD_MONTHS * cycle / 12), cycle / 9
    scale = np.sqrt((squares @ kernel + added * overall) / (totals @ kernel + added))
    standard, kernel = (residuals / scale[:, None]).clip(-3.5, 3.5), ring_kernel(cycle, SKEW_MONTHS * cycle / 12)
    skew = 0.9 * year_sums(weights * standard * standard * standard) @ kernel / (totals @ kernel + 60)
    return {
        "mean": mean + ((drift * recent).sum(axis=(1, 2)) / recent.sum(axis=(1, 2)))[:, None],
        "trend": trend,
        "scale": scale,
        "skew": skew.clip(-_MOST_SKEW, _MOST_SKEW),
        # Extra variance for not knowing the true cycle. The cycle's own error counts 3.5 times: once for itself, once
        # because fitting made the residuals too small, and the rest because the cycle changes over the years.
        "error": 3.5 * error[:, None] / overall,
    }


def anomalies(climate: Fitted, values: Floats, span: Ints, places: Ints) -> Floats:
    return (values - climate["mean"].take(places) - climate["trend"] * span) / climate["scale"].take(places)


def values_at(climate: Fitted, span: Ints, places: Ints, mean: Floats, spread: Floats, scores: Floats) -> Floats:
    """(…, lead, member) values for anomalies of this mean and standard deviation, at these normal `scores`."""
    scale = climate["scale"].take(places)
    centre, width = climate["mean"].take(places) + climate["trend"] * span + scale * mean, scale * spread
    skew = width * climate["skew"].take(places) / 6
    if scores.ndim == 1:
        return np.array([(centre - skew).T, width.T, skew.T]).T @ np.array([np.ones(len(scores)), scores, scores**2])
    return scaled(centre - skew, width, scores) + skew.astype(scores.dtype)[..., None] * scores**2
