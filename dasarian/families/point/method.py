"""A point method, and the forecast that is made from its fit and its past errors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.messages import Message
from dasarian.core.paths import Forecast
from dasarian.core.series import Key, Panel, Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families import old_hours
from dasarian.families.family import Fitted
from dasarian.families.point import errors
from dasarian.families.point.lags import departures, filled

# Hourly errors were measured up to a day ahead. The range widens by this share for each day more that the data are old.
WIDER_A_DAY = 0.015


def nothing_unusable(unit: Panel, options: Any) -> dict[Key, Message]:
    return {}


@dataclass(frozen=True, kw_only=True)
class Method:
    # The model holds "memory", the count of lags that it reads, and "findings".
    learn: Callable[[Panel, Any], Fitted]
    # From (origin, series, lag) values without gaps, and the origins, to (origin, series, lead) forecasts.
    project: Callable[[Fitted, Floats, Ints, int], Floats]
    # The most years (days, for hours) between the fits behind its errors and its backtest.
    refit_every: int
    # The series that `learn` must go on without, and why.
    unusable: Callable[[Panel, Any], Mapping[Key, Message]] = nothing_unusable


def members_of(fitted: Fitted, panel: Panel) -> list[Series]:
    by_key = {series.key: series for series in panel.series}
    return [by_key[Key(*key)] for key in fitted["keys"]]


def last_lags(members: Sequence[Series], memory: int) -> Floats:
    return np.array([filled(series, series.end - memory, series.end) for series in members])


def point_forecast(
    method: Method, model: Fitted, members: Sequence[Series], lags: Floats, origin: int, horizon: int
) -> Floats:
    """(series, lead) from the (series, lag) values before `origin`, of which those not observed are means.

    Means are smoother than any record that the method learnt from, and it may answer them with a bias. So they are
    given each earlier cycle's departures in turn, and the forecasts are averaged.
    """
    first = origin - model["memory"]
    unknown, starts = np.isnan([series.between(first, origin) for series in members]), lags[None]
    if unknown.any():
        varied = lags + unknown * np.stack([departures(series, first, origin) for series in members], axis=1)
        starts = varied.clip(*_bounds(members))
    return method.project(model, starts, np.full(len(starts), origin), horizon).mean(axis=0)


def forecast(method: Method, fitted: Fitted, panel: Panel, horizon: int) -> list[Forecast]:
    """Past the first cycle, the recursion goes on from the mean forecast, and errors are those of the last lead."""
    model, members, cycle = fitted["model"], members_of(fitted, panel), panel.step.cycle
    summaries, ahead = fitted["errors"], np.arange(horizon)
    places = (panel.end - fitted["end"] + ahead) % cycle
    lags = last_lags(members, model["memory"])
    centres = np.empty((len(members), horizon))
    for done in range(0, horizon, cycle):
        part = slice(done, min(done + cycle, horizon))
        points = point_forecast(method, model, members, lags, panel.end + done, part.stop - done)
        for row, summary in enumerate(summaries):
            centres[row, part] = points[row] + (summary["shift"][places[part], ahead[part] - done] if summary else 0)
        if part.stop < horizon:
            lags = np.hstack([lags, centres[:, part].clip(*_bounds(members))])[:, -model["memory"] :]

    forecasts, warnings = [], _gap_warnings(members, model["memory"])
    for series, summary, centre in zip(members, summaries, centres, strict=True):
        if old_hours.are_old(series):
            forecasts.append(old_hours.forecast(series, horizon))
        elif summary:
            leads = np.minimum(ahead + panel.end - 1 - (series.last_observed or 0), cycle - 1)
            values = errors.quantiles(summary, centre, places, leads)
            if panel.step is Step.HOUR and (days := (panel.end - 1 - (series.last_observed or 0)) // 24):
                values += errors.quantiles(summary, np.zeros(horizon), places, leads) * WIDER_A_DAY * days
            ranking = partial(errors.ranking, series.key, summary["blocks"], summary["cycles"], int(places[0]), leads)
            forecasts.append(Forecast(series.key, panel.step, panel.end, values, ranking, warnings))
    return forecasts


def _bounds(members: Sequence[Series]) -> Floats:
    """([low, high], series, 1)."""
    return np.transpose([VARIABLES[series.variable].bounds(series.step) for series in members])[..., None]


def _gap_warnings(members: list[Series], memory: int) -> list[Message]:
    """One for the whole unit, since each series' forecast reads the others' lags too."""
    gaps = {each.key: np.count_nonzero(np.isnan(each.between(each.end - memory, each.end))) for each in members}
    if not any(gaps.values()):
        return []
    counts = (Message("family.gaps_of", count=count, series=key) for key, count in gaps.items() if count)
    return [Message("family.gaps_filled", memory=memory, step=members[0].step, gaps=counts)]
