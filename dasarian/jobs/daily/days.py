"""From a site's forecasts to its days, with the observed days before them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from dasarian.classes.normals import joined_without_gaps
from dasarian.core import periods
from dasarian.core.arrays import Floats, read_only
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.paths import PATHS
from dasarian.core.series import Key, Series
from dasarian.core.steps import Step
from dasarian.core.totals import NORMAL_YEARS
from dasarian.core.variables import EXTREMES
from dasarian.daily.site import LEAST_RANGE, Days, site_days
from dasarian.daily.span import span_of
from dasarian.jobs.forecaster import Ensemble
from dasarian.jobs.history import History

# Observed days may lead into the paths from this far before the start.
MOST_DAYS_BEFORE = 731


def first_day(history: History) -> int:
    """Of the forecast."""
    return periods.containing(history.step, history.start, Step.DAY)


def day_named(text: str, field: str) -> int:
    return periods.period_of(Step.DAY, periods.parse_moment(text, field))


def require_long_step(history: History, field: str) -> None:
    if history.step.finer_than(Step.DASARIAN):
        raise InputError("daily.too_fine", field, step=history.step)


def days_of(
    history: History, found: Mapping[str, Ensemble], paths: int = PATHS, since: int | None = None
) -> dict[str, Days]:
    """One site's first `paths`. A day `since` that lies before the forecast puts the observed days in front.

    Such a day that was not observed is made as a forecast's day is, from its period's value if that is known.
    """
    forecast = next(iter(found.values())).forecast
    site, step = history.observations.site(forecast.key.site), history.step
    records = {each.forecast.key: history.days(each.forecast.key) for each in found.values()}
    values = {name: each.forecast.paths[:paths].T for name, each in found.items()}
    ahead = site_days(site, span_of(step, forecast.start, forecast.horizon), values, records.get)
    if since is None or since >= first_day(history):
        return ahead
    first = periods.containing(Step.DAY, since, step)
    values = {name: _periods_since(first, each)[:paths].T for name, each in found.items()}
    made = site_days(site, span_of(step, first, forecast.start - first), values, records.get)
    seen = {key.variable: observed(record, since, first_day(history))[:, None] for key, record in records.items()}
    if seen.keys() >= set(EXTREMES):
        crossed = seen[EXTREMES[0]] >= seen[EXTREMES[1]]
        seen |= {name: np.where(crossed, np.nan, seen[name]) for name in EXTREMES}
    gaps = {name: np.isnan(each) for name, each in seen.items()}
    past = {name: np.where(gaps[name], each.values[since - each.first :], seen[name]) for name, each in made.items()}
    if past.keys() >= set(EXTREMES):
        # An extreme that is made up gives way to one that was observed.
        low, high = (past[name] for name in EXTREMES)
        np.minimum(low, high - LEAST_RANGE, out=low, where=gaps[EXTREMES[0]])
        np.maximum(high, low + LEAST_RANGE, out=high, where=gaps[EXTREMES[1]])
    return {
        name: replace(days, first=since, values=np.vstack([past[name], days.values], dtype=np.float32))
        for name, days in ahead.items()
    }


def _periods_since(first: int, ensemble: Ensemble) -> Floats:
    """(path, period) up to the forecast. A gap takes another year's value, or the forecast's mean if there is none."""
    forecast = ensemble.forecast
    values = joined_without_gaps(ensemble.history, forecast, first, forecast.start)
    return np.nan_to_num(values, nan=float(forecast.values.mean()))


def observed(record: Series | None, first: int, stop: int) -> Floats:
    """With NaN for the days that were not."""
    return record.between(first, stop) if record else np.full(max(stop - first, 0), np.nan)


def made_up(history: History, key: Key, since: int, stop: int) -> int:
    """How many of these days lie before the forecast and were not observed."""
    stop = min(stop, first_day(history))
    return int(np.isnan(observed(history.days(key), since, stop)).sum()) if since < stop else 0


def earlier_years(record: Series | None, first: int, count: int) -> Floats:
    """(day, year) values of `count` days from the date of the day `first`, in each earlier year, with their gaps."""
    if record is None:
        return np.empty((count, 0))
    day = np.datetime64(first, "D")
    month = day.astype("datetime64[M]")
    months = month - 12 * np.arange((first - record.start) // 365, 0, -1)
    starts = (months.astype("datetime64[D]") + (day - month)).astype(int)
    return record.between(record.start - 31, first + count)[starts - record.start + 31 + np.arange(count)[:, None]]


def whole_years(record: Series | None, first: int, count: int) -> Floats:
    """The latest of `earlier_years` that have no gap."""
    years = earlier_years(record, first, count)
    return years[:, ~np.isnan(years).any(axis=0)][:, -NORMAL_YEARS:]


def by_path(values: Floats) -> Floats:
    """From (day, path) to a result's rows."""
    return read_only(np.ascontiguousarray(values.T))


def generic_notice(days: Mapping[str, Days]) -> list[Message]:
    generic = [name for name, each in days.items() if each.source == "generic"]
    return [Message("daily.generic", variables=generic)] if generic else []
