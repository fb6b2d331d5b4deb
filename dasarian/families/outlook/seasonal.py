"""The year-ahead model: anomaly = the oceans' part + fading memories + noise, mapped back through the climate."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from dasarian import dependence
from dasarian.arrays import Floats
from dasarian.families.family import Fitted
from dasarian.families.outlook import amounts, levels, ocean, persistence
from dasarian.families.outlook import cycle as yearly
from dasarian.paths import Forecast
from dasarian.series import Indices, Series
from dasarian.variables import VARIABLES

CLIMATES = {"amounts": amounts, "levels": levels}
S = dict(high=6.0, spread=1.0, l_spread=1.0)


def fit(series: Series, indices: Indices) -> Fitted:
    series, cycle = series.trimmed(), series.step.cycle
    kind = "amounts" if VARIABLES[series.variable].sums else "levels"
    climate = CLIMATES[kind].fit(yearly.by_year(series))
    span = np.arange(max(series.start, series.end - yearly.YEARS * cycle), series.end)
    places = span % cycle
    anomalies = CLIMATES[kind].anomalies(climate, series.values[-len(span) :], places)
    fitted = {"kind": kind, "climate": climate, "indices": sorted(indices), "response": np.zeros((cycle, 3))}
    fitted["explained"] = np.zeros(cycle)
    if state := ocean.drivers(indices, fitted["indices"]):
        inputs = ocean.at(state, span, cycle)
        known = ~np.isnan(anomalies)
        sums, counts = uniform_filter1d(
            np.array([np.where(known, anomalies, 0), known]), int(S["high"] * cycle), mode="constant"
        )
        fitted["response"] = ocean.response(inputs, anomalies - sums / np.maximum(counts, 1e-6), places, cycle, kind)
        effect = (inputs * fitted["response"][places]).sum(axis=1)
        fitted["explained"] = np.bincount(places, effect**2, cycle) / np.maximum(
            np.bincount(places, minlength=cycle), 1
        )
        anomalies = anomalies - effect
    fitted["variances"] = persistence.fit(anomalies, cycle, kind)
    return fitted


def forecast(fitted: Fitted, series: Series, indices: Indices, horizon: int) -> Forecast:
    cycle, kind, climate, variances = series.step.cycle, fitted["kind"], fitted["climate"], fitted["variances"]
    last = series.last_observed
    end = series.end if last is None else last + 1
    span = np.arange(end - 40 * cycle, end)[-max(end - series.start, 1) :]
    ahead = np.arange(series.end, series.end + horizon)
    places, coming = span % cycle, ahead % cycle
    anomalies = CLIMATES[kind].anomalies(climate, series.between(int(span[0]), end), places)
    own, mean, factors = anomalies, np.zeros(horizon), np.zeros((horizon, 1))
    noise = (
        variances[0] * climate["noise"][coming]
        if kind == "levels"
        else np.maximum(1 - variances[1:].sum(), 0.2) * np.ones(horizon)
    )
    if state := ocean.drivers(indices, fitted["indices"]):
        response = fitted["response"]
        own = anomalies - (ocean.at(state, span, cycle) * response[places]).sum(axis=1)
        mean = (ocean.at(state, ahead, cycle) * response[coming]).sum(axis=1)
        errors = state.errors.take(ahead // (cycle // 12) - state.first_unknown, axis=0, mode="clip")
        factors = (response[coming][:, None, :] @ errors)[:, 0]
        if kind == "amounts":
            noise = np.maximum(noise - fitted["explained"][coming], 0.2)
    memories, explained = persistence.state(own, variances, cycle)
    leads = ahead - end + 1
    carried = persistence.decay(cycle) ** leads[:, None]
    mean = mean + carried @ memories
    noise = noise + climate["error"]
    variance = noise + variances[1:].sum() - ((carried @ explained) * carried).sum(axis=1) + (factors**2).sum(axis=1)
    values = CLIMATES[kind].quantiles(
        climate, coming, mean, np.sqrt(variance) * S["l_spread" if kind == "levels" else "spread"]
    )

    def ranking() -> Floats:
        apart = np.abs(np.subtract.outer(leads, leads))
        shared = (variances[1:] @ persistence.decay(cycle)[:, None] ** np.arange(horizon))[apart]
        covariance = shared - carried @ explained @ carried.T + factors @ factors.T + np.diag(noise)
        draws = dependence.shocks(series.key, persistence.whitened(anomalies, variances, cycle), end, horizon)
        return dependence.with_covariance(draws, covariance)

    return Forecast(series.key, series.step, series.end, values, ranking)
