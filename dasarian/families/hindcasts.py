"""A series' forecasts from the origins of a backtest, in as little room as scoring them needs."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from dasarian.core.arrays import Floats, Ints, read_only
from dasarian.core.paths import PATHS, Forecast, sorted_quantiles
from dasarian.core.series import Series
from dasarian.core.steps import Step

# Published ocean indices run about this many months behind, and the backtest gets them no sooner.
INDEX_DELAY = 2
DECILES = tuple(level / 10 for level in range(1, 10))
MEMBERS = 100
# Of a forecast's 500 evenly spaced quantiles, every fifth makes 100 that are evenly spaced too.
EVERY_MEMBER = slice(PATHS // MEMBERS // 2, None, PATHS // MEMBERS)
# The windows whose totals are scored: each one's first month, counted from the origin, and its length in months.
# Those that begin in the first quarter come first.
_WINDOWS = [(first, length) for first in range(12) for length in (1, 3) if first + length <= 12]
WINDOW_FIRSTS, WINDOW_LENGTHS = (read_only(np.array(each)) for each in zip(*_WINDOWS, strict=True))
NEAR_MONTHS = 3
NEAR_WINDOWS = int(np.count_nonzero(WINDOW_FIRSTS < NEAR_MONTHS))


@dataclass(frozen=True)
class Totals:
    origins: Ints
    deciles: Floats  # (origin, window, decile), with NaN for a window that was not forecast


@dataclass(frozen=True)
class Hindcasts:
    """`totals` may reach back to earlier origins. There are none by the hour."""

    origins: Ints
    values: Floats  # (origin, lead, member), rising along the last axis and within the variable's bounds
    totals: Totals | None = None


class Collector:
    """Takes one series' forecasts as they are made, and keeps a tenth of each."""

    def __init__(self) -> None:
        self.origins: list[int] = []
        self._values: list[Floats] = []
        self._totals: list[Floats] = []

    def add(self, forecast: Forecast) -> None:
        self.origins.append(forecast.start)
        self._values.append(forecast.values[:, EVERY_MEMBER].astype(np.float32))
        if forecast.step is not Step.HOUR:
            self._totals.append(total_deciles(forecast.paths.T, forecast.step))

    def hindcasts(self) -> Hindcasts:
        origins = np.array(self.origins)
        return Hindcasts(
            origins, np.array(self._values), Totals(origins, np.array(self._totals)) if self._totals else None
        )


def stretches(series: Series, firsts: Ints, count: int) -> Floats:
    """(first, period): `count` periods from each of `firsts`."""
    low = int(firsts.min())
    # As `sliding_window_view` does, without the checks that take it longer than the copy.
    values = np.ascontiguousarray(series.between(low, int(firsts.max()) + count))
    return np.ndarray((len(values) - count + 1, count), values.dtype, values, strides=values.strides * 2)[firsts - low]


def window_totals(values: Floats, step: Step) -> Floats:
    """From (…, lead, member) to (…, window, member). A gap voids its windows.

    A variable that averages is summed too, since skill is a ratio.
    """
    per_month = step.cycle // 12
    months = reduce(np.add, (values[..., part::per_month, :] for part in range(per_month)))
    count = len(_WINDOWS) if months.shape[-2] == 12 else NEAR_WINDOWS
    quarters = months[..., :-2, :] + months[..., 1:-1, :] + months[..., 2:, :]
    position = WINDOW_FIRSTS + (WINDOW_LENGTHS > 1) * months.shape[-2]
    return np.concatenate([months, quarters], axis=-2).take(position[:count], axis=-2)


def total_deciles(paths: Floats, step: Step) -> Floats:
    """From (…, lead, path) to (…, window, decile). Paths that stop short of a year give only the near windows."""
    totals = window_totals(paths, step)
    totals.sort()
    deciles = np.full((*totals.shape[:-2], len(_WINDOWS), len(DECILES)), np.nan)
    deciles[..., : totals.shape[-2], :] = sorted_quantiles(totals, DECILES)
    return deciles
