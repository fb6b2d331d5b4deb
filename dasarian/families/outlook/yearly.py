"""The yearly cycles of records laid out as (series, year, place), each smoothed as much as its noise calls for."""

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.caching import cached_arrays
from dasarian.families.outlook.records import year_sums
from dasarian.families.outlook.smoothing import chances

POWER_SLOPE = 3.5  # the true cycle's power is taken to fall as the harmonic to the minus this
_UNSHRUNK = 4  # the annual and half-yearly waves
_HEIGHTS = np.geomspace(1e-1, 1e7, 33)[:, None]


def place_means(values: Floats, weights: Floats) -> Floats:
    """The weighted mean at each (series, place). One that was never observed lies between its neighbours."""
    sums, totals = year_sums(values * weights), year_sums(weights)
    if totals.all():
        return sums / totals
    places = np.arange(sums.shape[-1])
    return np.array(
        [
            np.interp(places, places[total > 0], own[total > 0] / total[total > 0], period=len(places))
            for own, total in zip(sums, np.broadcast_to(totals, sums.shape), strict=True)
        ]
    )


@cached_arrays
def _fourier(cycle: int) -> tuple[Floats, Floats, Floats]:
    """Orthonormal waves as columns, their prior power, and a kernel that averages over like waves."""
    order = np.arange(cycle - 1)
    harmonics = order // 2 + 1
    waves = np.cos(2 * np.pi * np.outer(np.arange(cycle), harmonics) / cycle - order % 2 * np.pi / 2)
    kernel = np.exp(-0.5 * (np.subtract.outer(order, order) / 8) ** 2)
    return waves / np.linalg.norm(waves, axis=0), harmonics**-POWER_SLOPE, kernel / kernel.sum(axis=1, keepdims=True)


def smooth_mean(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each mean cycle, and the variance of its error. `values` has no NaN; a gap has weight 0.

    This is a Wiener filter. A wave's noise is how much it differs between years, and the height of the signal's
    spectrum is averaged over by its evidence.
    """
    cycle = values.shape[-1]
    (waves, power, kernel), means = _fourier(cycle), place_means(values, weights)
    shares = weights / np.maximum(year_sums(weights), 1e-300)[:, None]
    own_share = np.minimum(np.square(shares).sum(axis=(1, 2)) / cycle, 0.6)[:, None]
    noise = year_sums(np.square(((values - means[:, None]) * shares) @ waves)) @ kernel.T / (1 - own_share) + 1e-12
    amplitudes = means @ waves
    signal = _HEIGHTS * (noise.sum(axis=1, keepdims=True) * (power / len(power)))[:, None]
    both = signal + noise[:, None]
    evidence = (np.log(both) + np.square(amplitudes)[:, None] / both) @ np.full(len(power), -0.5)
    kept = np.vecmat(chances(evidence), signal / both)
    kept[:, :_UNSHRUNK] = 1
    return means.sum(axis=1, keepdims=True) / cycle + (kept * amplitudes) @ waves.T, np.vecdot(kept, noise) / cycle
