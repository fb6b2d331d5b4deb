"""The yearly cycle of a record laid out as (year, place in the year), smoothed as much as its noise calls for."""

from functools import cache

import numpy as np

from dasarian import periods
from dasarian.arrays import Floats
from dasarian.errors import CannotFitError
from dasarian.series import Series

YEARS = 100
S = dict(slope=3.0, nb=0.0)
_AMPLITUDES = np.geomspace(1e-1, 1e6, 29)[:, None]


def by_year(series: Series) -> Floats:
    """One row a calendar year, up to the year of the last value."""
    cycle = series.step.cycle
    stop = -(-series.end // cycle) * cycle
    grid = series.between(max(series.start // cycle * cycle, stop - YEARS * cycle), stop).reshape(-1, cycle)
    empty = np.isnan(grid).all(axis=0)
    if empty.sum() > cycle // 6:
        when = periods.label(series.step, int(empty.argmax()))[5:]
        problem = f"{empty.sum()} of the year's {cycle} {series.step}s were never observed, the first on {when}."
        raise CannotFitError(problem, "series", "Give a history that covers the whole year.")
    return grid


def recency(years: int, half_life: float) -> Floats:
    return 0.5 ** (np.arange(years - 1, -1, -1.0) / half_life)[:, None]


def place_means(values: Floats, weights: Floats) -> Floats:
    """The weighted mean at each place. One that was never observed lies between its neighbours."""
    totals = weights.sum(axis=0)
    sums = (values * weights).sum(axis=0)
    if totals.all():
        return sums / totals
    seen = np.flatnonzero(totals)
    return np.interp(np.arange(len(totals)), seen, sums[seen] / totals[seen], period=len(totals))


@cache
def _fourier(cycle: int) -> tuple[Floats, Floats]:
    """An orthonormal basis without the constant, one wave a column, and each wave's harmonic."""
    harmonics = np.repeat(np.arange(1, cycle // 2 + 1), 2)[:-1]
    waves = np.cos(2 * np.pi * np.outer(np.arange(cycle), harmonics) / cycle - np.arange(cycle - 1) % 2 * np.pi / 2)
    return waves / np.linalg.norm(waves, axis=0), harmonics.astype(float)


def smooth_mean(values: Floats, weights: Floats, slope: float) -> tuple[Floats, float]:
    """The mean cycle, and the variance of its error. `values` has no NaN; a gap has weight 0.

    Each harmonic k is shrunk as if the true cycle's power fell as k to the −`slope`, from a height that the evidence
    sets. The noise in a harmonic is how much it differs between years.
    """
    waves, harmonics = _fourier(values.shape[1])
    means = place_means(values, weights)
    totals = weights.sum(axis=0)
    shares = weights / np.maximum(totals, 1e-12)
    repeats = min(float(np.square(shares).sum() / len(totals)), 0.6)
    noise = np.square(((values - means) * shares) @ waves).sum(axis=0) / (1 - repeats) + 1e-12
    noise = _neighbours(len(noise), 4.0) @ noise
    strengths = means @ waves
    signal = _AMPLITUDES * noise.mean() * harmonics**-slope
    both = signal + noise
    evidence = -0.5 * (np.log(both) + strengths**2 / both)[:, 2:].sum(axis=1)
    chance = np.exp(evidence - evidence.max())
    kept = chance @ (signal / both) / chance.sum()
    kept = np.maximum(kept, 1 - (2 + S["nb"]) * noise / (strengths**2 + 1e-18) * 2)
    return means.mean() + waves @ (kept * strengths), float(kept @ noise / len(means))


@cache
def _neighbours(count: int, width: float) -> Floats:
    kernel = np.exp(-0.5 * (np.subtract.outer(np.arange(count), np.arange(count)) / width) ** 2)
    return kernel / kernel.sum(axis=1, keepdims=True)


@cache
def ring_kernel(cycle: int, months: float) -> Floats:
    """(place, place) Gaussian weights around the year, with a standard deviation in months."""
    apart = np.abs(np.subtract.outer(np.arange(cycle), np.arange(cycle)))
    return np.exp(-0.5 * (np.minimum(apart, cycle - apart) * 12 / cycle / months) ** 2)
