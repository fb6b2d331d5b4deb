"""A forecast by month as one by dasarian, so that a monthly record can be planned from."""

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.steps import Step

# At ten tropical gauges, a month's three shares scatter like a Dirichlet draw whose parameter is the total ÷ this.
_EVEN_MM = 150
_LEAST_PARAMETER = 0.1


def by_dasarian(record: Series, forecast: Forecast) -> tuple[Series, Forecast]:
    """The record only sets the soil's first moisture, so its months are spread evenly."""
    values = record.values.repeat(3)
    if forecast.variable.sums:
        values *= _even_shares(np.arange(record.start, record.end)).ravel()
        paths = split(forecast.paths, forecast.start)
    else:
        paths = forecast.paths.repeat(3, axis=1)
    return (
        Series(*record.key, Step.DASARIAN, 3 * record.start, values),
        Forecast.from_paths(forecast.key, Step.DASARIAN, 3 * forecast.start, paths),
    )


def split(totals: Floats, first: int) -> Floats:
    """From (path, month) mm to (path, dasarian). The drier a month, the more of its rain falls in one dasarian.

    An even split would hide the dry spells that fail a crop.
    """
    parameters = np.maximum(totals / _EVEN_MM, _LEAST_PARAMETER)[..., None]
    even = _even_shares(first + np.arange(totals.shape[1]))
    # Month by month, so that a longer horizon leaves the earlier draws as they were.
    draws = np.random.default_rng(0).standard_gamma((3 * even * parameters).swapaxes(0, 1)).swapaxes(0, 1)
    return (totals[..., None] * draws / draws.sum(axis=-1, keepdims=True)).reshape(len(totals), -1)


def _even_shares(months: Ints) -> Floats:
    days = periods.days_in(Step.DASARIAN, (3 * months[:, None] + np.arange(3)).ravel()).reshape(-1, 3)
    return days / days.sum(axis=1, keepdims=True)
