"""The checks that a series is stationary in variance and in mean, and the transforms that make it so."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dasarian.core.arrays import Floats

_POWERS = np.arange(-20, 41) / 20
_CHI_SQUARE_95 = 3.841


class Transform(NamedTuple):
    power: float
    forward: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]


# The members of the Box-Cox family that can take a zero.
TRANSFORMS = {
    "none": Transform(1, np.positive, np.positive),
    "sqrt": Transform(0.5, np.sqrt, np.square),
    "log": Transform(0, np.log1p, np.expm1),
}


def box_cox(sites: Floats) -> tuple[float, bool]:
    """The likeliest λ for the positive values of all sites (Box and Cox 1964), and whether λ = 1 is rejected at 5 %."""
    likelihood = np.zeros(len(_POWERS))
    for values in sites:
        logs = np.log(values[values > 0])
        if len(logs) and np.ptp(logs) > 0:
            # Dividing by the geometric mean takes the Jacobian out of the likelihood.
            logs -= logs.mean()
            powered = [np.expm1(power * logs) / power if power else logs for power in _POWERS]
            likelihood -= len(logs) / 2 * np.log(np.var(powered, axis=1))
    return float(_POWERS[likelihood.argmax()]), bool(
        2 * (likelihood.max() - likelihood[_POWERS == 1][0]) > _CHI_SQUARE_95
    )


def nearest_transform(power: float) -> str:
    return min(TRANSFORMS, key=lambda name: abs(TRANSFORMS[name].power - power))


class UnitRootTest(NamedTuple):
    statistic: float
    critical_value: float
    stationary: bool


def dickey_fuller(values: Floats, lags: int = 3) -> UnitRootTest:
    """The augmented test with a constant, at 5 % (MacKinnon 2010), on the stretches that have no gap."""
    windows = sliding_window_view(values, lags + 2)
    windows = windows[~np.isnan(windows).any(axis=1)]
    count, changes = len(windows), np.diff(windows)
    if count < 4 * (lags + 2):
        return UnitRootTest(np.nan, np.nan, True)
    design = np.column_stack([windows[:, -2] - windows[:, -2].mean(), changes[:, :-1], np.ones(count)])
    inverse = np.linalg.pinv(design)
    coefficients = inverse @ changes[:, -1]
    variance = np.square(changes[:, -1] - design @ coefficients).sum() / (count - lags - 2)
    statistic = float(coefficients[0] / max(np.sqrt(variance * inverse[0] @ inverse[0]), 1e-12))
    critical = -2.86154 - 2.8903 / count - 4.234 / count**2 - 40.04 / count**3
    return UnitRootTest(statistic, critical, statistic < critical)
