"""The yearly cycle of a record laid out as (year, place in the year), smoothed as much as its noise calls for."""

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.caching import cached_arrays
from dasarian.core.errors import CannotFitError
from dasarian.core.series import Series
from dasarian.families.outlook.smoothing import chances

POWER_SLOPE = 3.5  # the true cycle's power is taken to fall as the harmonic to the minus this
_UNSHRUNK = 4  # the annual and half-yearly waves
_HEIGHTS = np.geomspace(1e-1, 1e7, 33)[:, None]


def by_year(series: Series) -> Floats:
    """One row a calendar year."""
    cycle = series.step.cycle
    grid = series.between(series.start // cycle * cycle, -(-series.end // cycle) * cycle).reshape(-1, cycle)
    empty = np.isnan(grid).all(axis=0)
    if empty.sum() > cycle // 6:
        when = periods.label(series.step, int(empty.argmax()))[5:]
        raise CannotFitError(
            "family.season_unseen", "series", count=empty.sum(), cycle=cycle, step=series.step, date=when
        )
    return grid


def place_means(values: Floats, weights: Floats) -> Floats:
    """The weighted mean at each place. One that was never observed lies between its neighbours."""
    sums, totals = (values * weights).sum(axis=0), weights.sum(axis=0)
    if totals.all():
        return sums / totals
    seen = np.flatnonzero(totals)
    return np.interp(np.arange(len(totals)), seen, sums[seen] / totals[seen], period=len(totals))


@cached_arrays
def _fourier(cycle: int) -> tuple[Floats, Floats, Floats]:
    """Orthonormal waves as columns, their prior power, and a kernel that averages over like waves."""
    order = np.arange(cycle - 1)
    harmonics = order // 2 + 1
    waves = np.cos(2 * np.pi * np.outer(np.arange(cycle), harmonics) / cycle - order % 2 * np.pi / 2)
    kernel = np.exp(-0.5 * (np.subtract.outer(order, order) / 8) ** 2)
    return waves / np.linalg.norm(waves, axis=0), harmonics**-POWER_SLOPE, kernel / kernel.sum(axis=1, keepdims=True)


def smooth_mean(values: Floats, weights: Floats) -> tuple[Floats, float]:
    """The mean cycle, and the variance of its error. `values` has no NaN; a gap has weight 0.

    This is a Wiener filter. A wave's noise is how much it differs between years, and the height of the signal's
    spectrum is averaged over by its evidence.
    """
    waves, power, kernel = _fourier(values.shape[1])
    means = place_means(values, weights)
    shares = weights / np.maximum(weights.sum(axis=0), 1e-300)
    own_share = min(float(np.square(shares).sum()) / len(means), 0.6)
    noise = kernel @ np.square(((values - means) * shares) @ waves).sum(axis=0) / (1 - own_share) + 1e-12
    amplitudes, signal = means @ waves, _HEIGHTS * (noise.mean() * power)
    both = signal + noise
    kept = chances(-0.5 * (np.log(both) + amplitudes**2 / both).sum(axis=1)) @ (signal / both)
    kept[:_UNSHRUNK] = 1
    return means.mean() + waves @ (kept * amplitudes), float(kept @ noise) / len(means)
