"""A period's rain as days.

The amounts are those of an observed span of the same season with a like total, scaled to the path's total. They are
put in the order of the rain in the year that the path follows, which runs on across the periods' edges.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dasarian.core.arrays import Floats, Ints
from dasarian.core.paths import PATHS
from dasarian.core.series import Series
from dasarian.daily.span import Span
from dasarian.daily.years import YEAR, Years

# Spans begin within this many days of the period's date.
SEASON = 25
# Totals that differ by up to this share are alike. Where the season has none within twice that, any season serves.
LIKE = 0.1
FEWEST_WET_SPANS = 30
# A dry day close to rain is likelier to turn wet than one deep in a dry spell.
_NEARBY = 0.5 ** np.abs(np.arange(-5, 6))


def has_wet_spans(record: Series, length: int) -> bool:
    return int(np.count_nonzero(_totals(record.values, length) > 0)) >= FEWEST_WET_SPANS


def rain_days(totals: Floats, span: Span, record: Series, years: Years) -> Floats:
    """From (period, path) totals. Days are in whole hundredths of a mm, and add up to the totals rounded likewise."""
    record, paths = years.of(record), totals.shape[1]
    wetness = np.sqrt(years.ring(record.values))
    wetness += 0.05 * np.convolve(wetness, _NEARBY, "same") + 0.2 * years.shared_noise()
    order = years.followed(np.rint(1000 * wetness), span.days, paths).astype(np.int32)
    # Period by period, so that a longer horizon leaves the earlier draws as they were.
    draws = np.random.default_rng(11).random((len(totals), PATHS))[:, :paths]
    wanted = totals * (1 + LIKE * (2 * draws - 1))
    days = np.empty(order.shape, dtype=np.float32)
    for length in set(span.lengths.tolist()):
        own = np.flatnonzero(span.lengths == length)
        firsts = _like_spans(record, length, span.first + span.offsets[own], wanted[own])
        amounts = _scaled(sliding_window_view(record.values.astype(np.float32), length)[firsts], totals[own])
        places = span.offsets[own] + np.arange(length)[:, None]
        days[places] = amounts.take(_ranks(order[places]) + length * np.arange(firsts.size).reshape(firsts.shape))
    return days


def _totals(values: Floats, length: int) -> Floats:
    """Of the span from each day. One with a gap has NaN."""
    return np.convolve(values, np.ones(length), "valid")


def _like_spans(record: Series, length: int, dates: Ints, wanted: Floats) -> Ints:
    """Where in the record each (period, path) finds its span. `dates` are the periods' first days."""
    totals = _totals(record.values, length)
    wet = np.flatnonzero(totals > 0)
    # Gauges that read whole mm give many equal totals, and each must have its turn.
    totals = totals[wet] * (1 + 0.02 * (wet * 0.618 % 1 - 0.5))
    order = totals.argsort()
    wet, totals = wet[order], totals[order]
    seasons = ((record.start + wet) % YEAR).astype(np.float32)
    chosen = np.empty(wanted.shape, dtype=np.intp)
    for row, aims, date in zip(chosen, wanted, (dates % YEAR).tolist(), strict=True):
        pool = np.flatnonzero(np.abs(np.abs(seasons - date) - YEAR / 2) >= YEAR / 2 - SEASON)
        row[:] = pool[_nearest(totals[pool], aims)] if len(pool) else 0
    unlike = (np.abs(totals[chosen] - wanted) > 2 * LIKE * wanted) & (wanted > 0)
    chosen[unlike] = _nearest(totals, wanted[unlike])
    return wet[chosen]


def _nearest(rising: Floats, aims: Floats) -> Ints:
    return ((rising[:-1] + rising[1:]) / 2).searchsorted(aims)


def _scaled(amounts: Floats, totals: Floats) -> Floats:
    """(period, path, day) amounts, rising along the days. The wettest takes what rounding leaves over."""
    amounts.sort(axis=-1)
    ones, hundredths = np.ones(amounts.shape[-1], dtype=np.float32), np.rint(100 * totals).astype(np.float32)
    scaled = amounts * (hundredths / (amounts @ ones))[..., None]
    np.floor(scaled + 0.01, out=scaled)
    scaled[..., -1] += hundredths - scaled @ ones
    return np.divide(scaled, 100, out=scaled)


def _ranks(keys: Ints) -> Ints:
    """Along the first axis, which is so short that comparing all pairs is quicker than sorting."""
    distinct = keys * len(keys) + np.arange(len(keys), dtype=keys.dtype)[:, None, None]
    ranks = np.zeros(keys.shape, dtype=np.uint8)
    for each in distinct:
        ranks += (each < distinct).view(np.uint8)
    return ranks
