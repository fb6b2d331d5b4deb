"""The day-ahead model: the recent daily cycle, corrected by a ridge regression on how the last days departed from it.

One regression is shared by all hours of issue, and each hour gets a strongly shrunk correction of its own.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dasarian.core import dependence
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import LEVELS, Forecast
from dasarian.core.series import Series
from dasarian.core.variables import VARIABLES
from dasarian.families.family import Fitted
from dasarian.families.outlook.smoothing import fading_sums, recency, ring_kernel

FIT_DAYS, FORECAST_DAYS, LAGS = 730, 90, 48
USUAL_HALF_LIFE_DAYS, LATELY_HALF_LIFE_DAYS, UNREST_HALF_LIFE_DAYS = 15, 2, 5
SHARED_RIDGE, HOURLY_RIDGE, POOLED_HOURS = 100.0, 2000.0, 1.5
FEWEST_ORIGINS = 5 * 24
_AGES = (0, 2, 4, 8, 16, 32, 64, 128)  # days


def mostly_zeros(series: Series) -> bool:
    """By the hour, which a linear model would smear into drizzle."""
    return VARIABLES[series.variable].sums or series.variable == "rain_rate"


class _Record:
    """The days before period `end`, as departures from the usual cycle of the days before each.

    `fallback` is a cycle by hour of the day, for hours that have not been seen in these days.
    """

    def __init__(self, series: Series, end: int, days: int, fallback: Floats) -> None:
        days = min(days, max(-(-(end - series.start) // 24), 3))
        self.start = end - 24 * days
        values = series.between(self.start - 24, end).reshape(-1, 24).T
        known = ~np.isnan(values)
        both = np.array([np.where(known, values, 0), known])

        def cycle(half_life: float, otherwise: Floats) -> Floats:
            sums, counts = fading_sums(both, half_life)
            return (sums + 1e-3 * otherwise) / (counts + 1e-3)

        usual = cycle(USUAL_HALF_LIFE_DAYS, np.roll(fallback, -end % 24)[:, None])
        self.usual, self.lately = usual.T.ravel(), (cycle(LATELY_HALF_LIFE_DAYS, usual) - usual).T.ravel()
        self.departures = values.T.ravel()[24:] - self.usual[:-24]
        self.filled = np.nan_to_num(self.departures)

    def inputs(self, origins: Ints) -> Floats:
        return np.hstack(
            [self.filled[origins[:, None] + np.arange(-LAGS, 0)], self.lately[origins[:, None] + np.arange(24)]]
        )


def fit(series: Series) -> Fitted:
    series = series.trimmed()
    record = _Record(series, series.end, FIT_DAYS, np.full(24, np.nanmean(series.values)))
    origins = np.arange(LAGS, len(record.departures) - 23)
    targets = sliding_window_view(record.departures, 24)[origins]
    usable = (np.isnan(targets).sum(axis=1) <= 4) & ~np.isnan(record.departures[origins - 1])
    if usable.sum() < FEWEST_ORIGINS:
        raise CannotFitError("family.few_days", "series")
    inputs, targets = record.inputs(origins[usable]), np.nan_to_num(targets[usable])
    hours = (record.start + origins[usable]) % 24
    by_hour = [np.flatnonzero(hours == hour) for hour in range(24)]
    grams = np.array([inputs[rows].T @ inputs[rows] for rows in by_hour])
    crosses = np.array([inputs[rows].T @ targets[rows] for rows in by_hour])
    ridge = (np.mean(targets**2) + 1e-9) * np.eye(inputs.shape[1])
    shared = np.linalg.solve(grams.sum(axis=0) + SHARED_RIDGE * ridge, crosses.sum(axis=0))
    grams, crosses = (np.tensordot(ring_kernel(24, POOLED_HOURS), each, 1) for each in (grams, crosses))
    weights = shared + np.linalg.solve(grams + HOURLY_RIDGE * ridge, crosses - grams @ shared)

    errors = np.empty_like(targets)
    for hour, rows in enumerate(by_hour):
        errors[rows] = targets[rows] - inputs[rows] @ weights[hour]
    # Ten added cases of the overall size steady the hours of a short record.
    overall = np.square(errors).mean(axis=0) + 1e-12
    spread = np.sqrt([(np.square(errors[rows]).sum(axis=0) + 10 * overall) / (len(rows) + 10) for rows in by_hour])
    standard = errors / spread[hours]
    ordered = np.sort(standard.T)
    return {
        "weights": weights.astype(np.float32),
        # Errors on the training days are smaller than those to come.
        "spread": spread * np.sqrt(1.05 + 3 * inputs.shape[1] / len(inputs)),
        "shape": (ordered[:, (LEVELS * len(standard)).astype(np.intp)] - standard.mean(axis=0)[:, None]).astype(
            np.float32
        ),
        "correlation": standard.T @ standard / len(standard) + 1e-6 * np.eye(24),
        "unrest": float(np.abs(targets).mean()) + 1e-9,
        "usual": np.roll(record.usual[-24:], series.end % 24),
        "wander": _wander(record),
    }


def _wander(record: _Record) -> Floats:
    """At each of `_AGES`, the variance that the weather's slow wandering and the seasons add to a day-old cycle's."""
    usual = record.usual[:-24].reshape(-1, 24)
    values = usual + record.departures.reshape(-1, 24)
    variances: list[float] = []
    for age in _AGES:
        later = values[3 + age :]  # the first days have no usual cycle yet
        errors = later - usual[3 : 3 + len(later)]
        if np.count_nonzero(~np.isnan(errors)) >= 24 * max(age, 3):
            variances.append(float(np.nanmean(errors**2)))
        else:  # Past what the record shows, each doubling of the age adds half.
            variances.append(1.5 * variances[-1] if variances else 0.0)
    return np.maximum.accumulate(variances) - variances[0]


def forecast(fitted: Fitted, series: Series, horizon: int) -> Forecast:
    end = series.end if (last := series.last_observed) is None else last + 1
    record = _Record(series, end, FORECAST_DAYS, fitted["usual"])
    days, hours = np.divmod(np.arange(series.end - end, series.end - end + horizon), 24)
    shift = (record.inputs(np.array([len(record.filled)])) @ fitted["weights"][end % 24])[0]
    mean = record.usual[-24:][hours] + shift[hours] * 0.5**days

    # Past the first day, an hour has the spread of its 24-hour forecast, growing by up to a third.
    lead = np.where(days, 23, hours)
    spread = fitted["spread"][(end + hours - lead) % 24, lead] * (4 - 0.7**days) / 3
    weights = recency(len(record.filled), 24 * UNREST_HALF_LIFE_DAYS) * ~np.isnan(record.departures)
    unrest = (np.abs(record.filled) @ weights / fitted["unrest"] + 12) / (weights.sum() + 12)
    spread = np.sqrt(spread**2 * unrest + np.interp(days, _AGES, fitted["wander"]))
    values = mean[:, None] + spread[:, None] * fitted["shape"][lead]
    if series.variable in ("sunshine", "solar_radiation"):
        values[record.usual[-24:][hours] < 0.01 * record.usual[-24:].max()] = 0  # night

    def ranking() -> Floats:
        covariance = fitted["correlation"][np.ix_(hours, hours)] * 0.5 ** np.abs(np.subtract.outer(days, days))
        return dependence.correlated(series.key, record.filled, end, covariance)

    return Forecast(series.key, series.step, series.end, values, ranking)
