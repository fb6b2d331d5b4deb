"""The climate of an amount such as rain: a table of quantiles for each place in the year.

Square roots are divided by their smoothed cycle and pooled over nearby places of like wetness, which keeps the dry
spells and the skew. An anomaly is the normal score of a value in that table.
"""

import math

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.families.family import Fitted
from dasarian.families.outlook import yearly
from dasarian.families.outlook.records import Records, year_sums
from dasarian.families.outlook.smoothing import recency, ring_kernel, scaled

HALF_LIFE_YEARS = 35
POOLED_MONTHS = 1.5
POOLED_WETNESS = 0.25  # in the logarithm of the scale, for 28 years; a shorter record pools more widely

# Ratios are counted in bins of log(1 + 2·ratio). Bin 0 holds the zeros.
_BINS, _BINS_PER_UNIT, _LARGEST_RATIO = 160, 44, 18
_BIN_EDGES = np.append(0, np.arange(_BINS) / _BINS_PER_UNIT)
# The table holds the quantiles at evenly spaced normal scores.
_REACH, _KNOTS = 3.5, 57
KNOT_SCORES = np.linspace(-_REACH, _REACH, _KNOTS)
_SHARES = 2**16
_KNOT_NUMBERS = np.arange(_KNOTS, dtype=np.float32)
_KNOTS_PER_UNIT = (_KNOTS - 1) / (2 * _REACH)


def fit(records: Records) -> Fitted:
    cycle, roots = records.cycle, records.by_year(np.sqrt(np.fmax(records.values, 0)))
    years = records.counts.sum(axis=1)[:, None] / cycle
    weights = records.seen * recency(roots.shape[1], HALF_LIFE_YEARS)[:, None]
    mean, _ = yearly.smooth_mean(roots, weights)
    # The floor keeps a dry season's or a desert's rare storm inside the bins.
    floor = np.maximum(0.2 / cycle * mean.sum(axis=1), roots.max(axis=(1, 2)) / _LARGEST_RATIO)
    scale = np.maximum(mean, 0) + np.maximum(floor, 1e-9)[:, None]
    below = _shares_below(_bins(roots / scale[:, None]), weights, scale, years)

    # Each row is lifted above the last, so that one interpolation inverts all of a series' rows.
    lift, used = 2.0 * np.arange(cycle)[:, None], below.shape[-1] - 1
    (knot_shares, score_of_share), bin_edges = _normal_tables(), _tiled_edges(used, cycle)
    wanted = knot_shares + lift
    edges = np.array([np.interp(wanted, (each + lift).ravel(), bin_edges) for each in below])
    table = np.square(np.expm1(edges) * (scale / 2 * ~_always_dry(roots, records.counts))[..., None])
    middles = below[..., 1:] + below[..., :-1]
    middles *= _SHARES / 2
    middles += 0.5
    scores = np.full((*scale.shape, _BINS), score_of_share[-1])
    scores[..., :used] = score_of_share.take(middles.astype(np.intp), mode="wrap")
    return {"scale": scale, "table": table.astype(np.float32), "scores": scores, "error": 0.7 / years}


def _shares_below(bins: Ints, weights: Floats, scale: Floats, years: Floats) -> Floats:
    """(series, place, edge of a bin), over the pooled places, up to the last bin that holds a value."""
    cycle, edges = scale.shape[1], int(bins.max()) + 2
    bins += edges * np.arange(scale.size).reshape(len(scale), 1, cycle) + 1
    counts = np.bincount(bins.ravel(), (weights + np.zeros(bins.shape)).ravel(), scale.size * edges)
    running = counts.reshape(*scale.shape, edges).cumsum(axis=-1)
    wetness = np.log(scale) / (np.sqrt(2) * POOLED_WETNESS * (28 / years) ** 0.25)
    pooling = np.exp(-np.square(wetness[..., None] - wetness[:, None]))
    pooling += 1e-9
    pooling *= ring_kernel(cycle, POOLED_MONTHS * cycle / 12)
    pooling /= pooling @ running[..., -1:]
    return pooling @ running


@cached_arrays
def _tiled_edges(used: int, cycle: int) -> Floats:
    return np.tile(_BIN_EDGES[: used + 1], cycle)


def _share_below(scores: Floats) -> Floats:
    """The normal distribution. A forecast's normal is fitted on the spot, and scipy takes too long to import."""
    return np.array([0.5 * math.erfc(each) for each in (scores / -math.sqrt(2)).tolist()])


@cached_arrays
def _normal_tables() -> tuple[Floats, Floats]:
    """The share below each knot, and the normal score of each of `_SHARES` + 1 evenly spaced shares."""
    scores, shares = np.linspace(-2.75, 2.75, 2**12 + 1), np.linspace(0, 1, _SHARES + 1).clip(0.003, 0.997)
    return _share_below(KNOT_SCORES), np.interp(shares, _share_below(scores), scores).astype(np.float32)


def _bins(ratios: Floats) -> Ints:
    return np.fmin(np.ceil(np.log1p(2 * ratios) * _BINS_PER_UNIT), _BINS - 1).astype(np.intp)


def _always_dry(roots: Floats, counts: Floats) -> Flags:
    """The places in calendar months that have never had rain, over two years or more."""
    per_month = roots.shape[-1] // 12
    wet, seen = (each.reshape(-1, 12, per_month).sum(axis=-1) for each in (year_sums(roots), counts))
    return ((wet == 0) & (seen >= 2 * per_month)).repeat(per_month, axis=1)


def anomalies(climate: Fitted, values: Floats, span: Ints, places: Ints) -> Floats:
    scores = climate["scores"].take(places * _BINS + _bins(np.sqrt(values) / climate["scale"].take(places)))
    return scores + 0 * values  # a gap stays NaN


def noise(from_memories: Floats, from_oceans: Floats) -> Floats:
    """A score's variance is 1, though tied dry values hide some of it, so the noise is what the rest leaves."""
    return np.maximum(1 - from_memories - from_oceans, 0.2)


def values_at(climate: Fitted, span: Ints, places: Ints, mean: Floats, spread: Floats, scores: Floats) -> Floats:
    """(…, lead, member) values for anomalies of this mean and standard deviation, at these normal `scores`.

    They have the precision of the scores.
    """
    table = climate["table"].astype(scores.dtype)
    # Between two knots a value is a + b·position, and past the outer ones it is flat.
    slope = np.zeros(table.shape, table.dtype)
    np.subtract(table[:, 1:], table[:, :-1], out=slope[:, :-1])
    table -= slope * _KNOT_NUMBERS
    position = scaled(_KNOTS_PER_UNIT * (mean + _REACH), _KNOTS_PER_UNIT * spread, scores)
    if scores.ndim > 1 or np.count_nonzero(np.abs(mean) + spread * scores[-1] >= _REACH):
        position.clip(0, _KNOTS - 1, out=position)
    knot = position.astype(np.intp)
    knot += (places * _KNOTS)[..., None]
    position *= slope.take(knot, mode="wrap")  # the fastest mode; nothing wraps
    position += table.take(knot, mode="wrap")
    return position
