"""The day-ahead model: the recent daily cycle, corrected by a ridge regression on the last two days' departures."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dasarian import dependence
from dasarian.arrays import Floats, Ints
from dasarian.errors import CannotFitError
from dasarian.families import climatology
from dasarian.families.family import Fitted, NoOptions
from dasarian.paths import LEVELS, Forecast
from dasarian.series import Panel, Series
from dasarian.variables import VARIABLES

S = dict(slow=12.0, quick=3.0, ridge=30.0, local=100.0, hours=3.0, scale_life=5.0, scale_mix=0.5)
DAYS = 2 * 365
LAGS = 48
_RECENT = 6
_KNOTS = (np.arange(50) + 0.5) / 50


def _usual(days: Floats, half_life: float) -> Floats:
    """For each hour, the fading mean of that hour on the days before it. It has one more day than `days`."""
    from scipy.signal import lfilter

    known = ~np.isnan(days)
    both = np.concatenate([np.array([np.where(known, days, 0), known]), np.zeros((2, 1, 24))], axis=1)
    sums, counts = lfilter([0, 1], [1, -(0.5 ** (1 / half_life))], both, axis=1)
    return (sums / np.where(counts > 1e-200, counts, np.nan)).ravel()


class _Record:
    """The last days of a series, as departures from the usual daily cycle."""

    def __init__(self, series: Series, end: int, days: int) -> None:
        days = min(days, max(-(-(end - series.start) // 24), 3))
        self.start, values = end - 24 * days, series.between(end - 24 * days, end)
        self.usual = _usual(values.reshape(days, 24), S["slow"])
        self.lately = np.nan_to_num(_usual(values.reshape(days, 24), S["quick"]) - self.usual)
        self.departures = values - self.usual[:-24]
        self.filled = np.nan_to_num(self.departures)

    def inputs(self, origins: Ints) -> Floats:
        past = sliding_window_view(self.filled, LAGS)[origins - LAGS]
        return np.concatenate([past, sliding_window_view(self.lately, 24)[origins]], axis=1)


def fit(series: Series) -> Fitted:
    if VARIABLES[series.variable].sums:
        return climatology.fit(Panel(series.step, series.end, [series]), NoOptions())
    series = series.trimmed()
    record = _Record(series, series.end, DAYS)
    origins = np.arange(LAGS + 24, len(record.departures) - 23)
    targets = sliding_window_view(record.departures, 24)[origins]
    usable = (np.isnan(targets).sum(axis=1) <= 4) & ~np.isnan(record.departures[origins - 1])
    hours = (record.start + origins[usable]) % 24
    if len(hours) < 5 * 24:
        raise CannotFitError("outlook needs five nearly complete days in the last two years.", "series")
    inputs, targets = record.inputs(origins[usable]), np.nan_to_num(targets[usable])
    size = float(np.mean(targets**2)) + 1e-9
    weights = np.linalg.solve(inputs.T @ inputs + S["ridge"] * size * np.eye(inputs.shape[1]), inputs.T @ targets)
    errors = targets - inputs @ weights
    by_hour = np.array([np.square(errors[hours == hour]).sum(axis=0) for hour in range(24)])
    spread = (
        np.sqrt((by_hour + 10 * np.square(errors).mean(axis=0)) / (np.bincount(hours, minlength=24) + 10)[:, None])
        + 1e-6
    )
    standard = errors / spread[hours]
    return {
        "weights": weights,
        "spread": spread * np.sqrt(1 + 2 * inputs.shape[1] / len(inputs)),
        "shape": np.quantile(standard[:: max(len(standard) // 2000, 1)], LEVELS, axis=0).T.astype(np.float32),
        "correlation": standard.T @ standard / len(standard) + 1e-6 * np.eye(24),
        "size": size,
    }


def forecast(fitted: Fitted, series: Series, horizon: int) -> Forecast:
    if VARIABLES[series.variable].sums:
        return climatology.forecast(fitted, Panel(series.step, series.end, [series]), horizon)[0]
    climatology.sample(series)
    end = (series.last_observed or 0) + 1
    record = _Record(series, end, 90)
    leads = np.arange(series.end - end, series.end - end + horizon)
    near = np.minimum(leads, 23)
    shift = (record.inputs(np.array([len(record.filled)])) @ fitted["weights"])[0]
    fade = 0.5 ** (leads // 24)
    mean = record.usual[-24:][leads % 24] + shift[leads % 24] * fade
    spread = fitted["spread"][end % 24][near]
    values = mean[:, None] + spread[:, None] * fitted["shape"][near]

    def ranking() -> Floats:
        return dependence.shocks(series.key, record.filled, end, horizon)

    return Forecast(series.key, series.step, series.end, values, ranking)
