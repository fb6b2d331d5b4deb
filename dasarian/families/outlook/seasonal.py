"""The year-ahead model: anomaly = the oceans' part + fading memories + noise, mapped back through the climate."""

import numpy as np

from dasarian import dependence
from dasarian.arrays import Floats
from dasarian.families.family import Fitted
from dasarian.families.outlook import amounts, levels, memories, response, state
from dasarian.families.outlook.drivers import drivers_of
from dasarian.paths import Forecast
from dasarian.series import Indices, Series
from dasarian.variables import VARIABLES

YEARS = 100
FADE_HALF_LIFE_YEARS = 0.5  # past a year, towards climatology
_CLIMATES = {"amounts": amounts, "levels": levels}


def fit(series: Series, indices: Indices) -> Fitted:
    series, cycle = series.trimmed(), series.step.cycle
    series = series.with_values(max(series.start, series.end - YEARS * cycle), series.values[-YEARS * cycle :])
    kind = "amounts" if VARIABLES[series.variable].sums else "levels"
    climate, span = _CLIMATES[kind].fit(series), np.arange(series.start, series.end)
    places = span % cycle
    anomalies = _CLIMATES[kind].anomalies(climate, series.values, span, places)
    fitted, from_oceans = {"kind": kind, "climate": climate, "indices": sorted(indices)}, np.zeros(cycle)
    if drivers := drivers_of(indices, sorted(indices)):
        observed = drivers.at(span // (cycle // 12))
        fitted["response"] = response.fit(observed, anomalies, places, cycle, kind)
        effect = np.einsum("pd,pd->p", observed, fitted["response"].take(places, axis=0))
        from_oceans = np.bincount(places, effect**2, cycle) * cycle / len(span)
        anomalies = anomalies - effect
    variances = memories.fit(anomalies, cycle, kind)
    return fitted | {"variances": variances, "noise": _CLIMATES[kind].noise(variances, from_oceans) + climate["error"]}


def forecast(fitted: Fitted, series: Series, indices: Indices, horizon: int) -> Forecast:
    cycle, variances, marginal = series.step.cycle, fitted["variances"], _CLIMATES[fitted["kind"]]
    end = series.end if (last := series.last_observed) is None else last + 1
    first = min(max(series.start, end - state.YEARS * cycle), end - 1)
    past, ahead = np.arange(first, end), np.arange(series.end, series.end + horizon)
    past_places, places = past % cycle, ahead % cycle
    anomalies = marginal.anomalies(fitted["climate"], series.between(first, end), past, past_places)

    own, mean, variance = anomalies, np.zeros(horizon), fitted["noise"].take(places)
    ocean_errors = np.zeros((horizon, 0))
    if "response" in fitted:
        before, coming = (fitted["response"].take(each, axis=0) for each in (past_places, places))
        if drivers := drivers_of(indices, fitted["indices"]):
            months = ahead // (cycle // 12)
            own = anomalies - np.einsum("pd,pd->p", drivers.at(past // (cycle // 12)), before)
            mean = np.einsum("pd,pd->p", drivers.at(months), coming)
            ocean_errors = np.einsum("pdf,pd->pf", drivers.errors_at(months), coming)
        else:
            ocean_errors = coming

    now = state.state_of(own, variances, cycle, may_jump=marginal is levels)
    leads = (ahead - end + 1)[:, None]
    carried = memories.decay(cycle) ** leads
    kept = 0.5 ** (np.maximum(leads - cycle, 0) / (FADE_HALF_LIFE_YEARS * cycle))
    faded = kept * carried
    # Against the memories' prior covariance, the error's changes by `change` @ `basis`ᵀ.
    explained = carried @ now.explained
    basis = np.hstack([carried, faded, ocean_errors])
    change = np.hstack([-kept * explained, (kept - 1) * explained + faded @ now.from_jumps, ocean_errors])
    spread = np.sqrt(variance + variances[1:].sum() + np.einsum("pk,pk->p", change, basis))
    values = marginal.quantiles(fitted["climate"], ahead, places, mean + faded @ now.mean, spread)

    def ranking() -> Floats:
        draws = dependence.shocks(series.key, memories.whitened(anomalies, variances, cycle), end, horizon)
        covariance = memories.covariance(variances, cycle, horizon) + change @ basis.T + np.diag(variance)
        return dependence.with_covariance(draws, covariance)

    return Forecast(series.key, series.step, series.end, values, ranking)
