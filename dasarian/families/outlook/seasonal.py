"""The year-ahead model.

A value is first made an anomaly: its departure from the site's climate, in standard deviations. An anomaly is the sum
of the oceans' effect, of memories that fade at several rates, and of noise. All three are Gaussian, so the coming
anomalies have a known mean and covariance, and the climate turns them back into values.
"""

import numpy as np

from dasarian.core import dependence
from dasarian.core.arrays import Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.core.paths import Forecast
from dasarian.core.series import Indices, Series
from dasarian.core.variables import VARIABLES
from dasarian.families.family import Fitted
from dasarian.families.outlook import amounts, levels, memories, response, state
from dasarian.families.outlook.drivers import Drivers, drivers_of
from dasarian.families.outlook.smoothing import recency

YEARS = 100
INDEX_MONTHS = 60  # an index is used if it covers this much of the record, or half of a shorter record
FADE_HALF_LIFE_YEARS = 0.5  # beyond a year ahead, the memories fade out at this rate
# Two series' paths move together as their records did. Recent years count most, since a young gauge has no others.
LINK_HALF_LIFE_YEARS = 8
_CLIMATES = {"amounts": amounts, "levels": levels}
_EACH_DRIVER = np.ones(3)  # multiplying by this sums over the drivers, faster than `sum` does


def fit(series: Series, indices: Indices) -> Fitted:
    series, cycle = series.trimmed(), series.step.cycle
    series = series.with_values(max(series.start, series.end - YEARS * cycle), series.values[-YEARS * cycle :])
    kind = "amounts" if VARIABLES[series.variable].sums else "levels"
    climate = _CLIMATES[kind].fit(series)
    span, places, months = _calendar(series.start, series.end, cycle)
    anomalies = _CLIMATES[kind].anomalies(climate, series.values, span, places)
    needed = min(INDEX_MONTHS, (months[-1] - months[0]) / 2)
    names = sorted(name for name, index in indices.items() if _overlap(index, months) >= needed)
    fitted, from_oceans = {"kind": kind, "climate": climate, "indices": names}, np.zeros(cycle)
    if drivers := drivers_of(indices, names):
        observed = drivers.at(months)
        fitted["response"] = response.fit(observed, anomalies, places, cycle, kind)
        effect = (observed * fitted["response"].take(places, axis=0)) @ _EACH_DRIVER
        from_oceans = np.bincount(places, effect**2, cycle) * cycle / len(span)
        anomalies = anomalies - effect
    variances = memories.fit(anomalies, cycle, kind)
    return fitted | {"variances": variances, "noise": _CLIMATES[kind].noise(variances, from_oceans) + climate["error"]}


def _overlap(index: Series, months: Ints) -> int:
    return int(np.count_nonzero(~np.isnan(index.between(int(months[0]), int(months[-1]) + 1))))


@cached_arrays
def _calendar(first: int, stop: int, cycle: int) -> tuple[Ints, Ints, Ints]:
    """These periods, their places in the year and their months."""
    span = np.arange(first, stop)
    return span, span % cycle, span // (cycle // 12)


@cached_arrays
def _memory_shares(first_lead: int, horizon: int, cycle: int) -> tuple[Floats, Floats]:
    """(lead, memory): the share of each memory that lasts to each lead, and the share that the forecast counts on."""
    leads = np.arange(first_lead, first_lead + horizon)[:, None]
    carried = memories.decay(cycle) ** leads
    return carried, carried * 0.5 ** (np.maximum(leads - cycle, 0) / (FADE_HALF_LIFE_YEARS * cycle))


@cached_arrays
def _ocean_effects(drivers: Drivers, response_bytes: bytes, end: int, start: int, horizon: int) -> tuple[Floats, ...]:
    """The oceans' effect on the years before `end`, their effect from `start` on, and the errors of that forecast.

    These do not depend on the site's observations, so requests share them.
    """
    by_place = np.frombuffer(response_bytes).reshape(-1, len(_EACH_DRIVER))
    cycle = len(by_place)
    _, past_places, past_months = _calendar(end - state.YEARS * cycle, end, cycle)
    _, places, months = _calendar(start, start + horizon, cycle)
    effects = by_place.take(places, axis=0)
    return (
        (drivers.at(past_months) * by_place.take(past_places, axis=0)) @ _EACH_DRIVER,
        (drivers.at(months) * effects) @ _EACH_DRIVER,
        np.vecdot(drivers.errors_at(months), effects[:, None]),
    )


def forecast(fitted: Fitted, series: Series, indices: Indices, horizon: int) -> Forecast:
    cycle, variances, marginal = series.step.cycle, fitted["variances"], _CLIMATES[fitted["kind"]]
    end = series.end if (last := series.last_observed) is None else last + 1

    def anomalies(count: int) -> Floats:
        span, places, _ = _calendar(end - count, end, cycle)
        return marginal.anomalies(fitted["climate"], series.between(end - count, end), span, places)

    ahead, places, _ = _calendar(series.end, series.end + horizon, cycle)
    own, noise = anomalies(state.YEARS * cycle), fitted["noise"].take(places)
    from_oceans: Floats = np.zeros(horizon)
    ocean_errors: Floats = np.zeros((horizon, 0))
    if "response" in fitted:
        if drivers := drivers_of(indices, fitted["indices"]):
            past, from_oceans, ocean_errors = _ocean_effects(
                drivers, fitted["response"].tobytes(), end, series.end, horizon
            )
            own -= past
        else:  # With no index, the oceans may be in any state, and their whole effect is an error.
            ocean_errors = fitted["response"].take(places, axis=0)

    now = state.state_of(own, variances, cycle, may_jump=marginal is levels)
    carried, used = _memory_shares(series.end - end + 1, horizon, cycle)
    # Knowing nothing, the error would have the covariance of the memories and the noise. `left` @ `right`ᵀ corrects
    # that: it takes away what the past has shown, and adds the doubt about a jump in level and about the oceans.
    learnt = used @ now.explained
    left = np.concatenate([-learnt, learnt - carried @ now.explained + used @ now.from_jumps, ocean_errors], axis=1)
    right = np.concatenate([carried, used, ocean_errors], axis=1)
    spread = np.sqrt(noise + variances[1:].sum() + np.vecdot(left, right))
    values = marginal.quantiles(fitted["climate"], ahead, places, from_oceans + used @ now.mean, spread)

    def ranking() -> Floats:
        innovations = memories.whitened(anomalies(dependence.MEMORY), variances, cycle)
        innovations *= np.sqrt(recency(dependence.MEMORY, LINK_HALF_LIFE_YEARS * cycle))
        covariance = memories.covariance(variances, cycle, horizon) + np.diag(noise) + left @ right.T
        return dependence.with_covariance(dependence.shocks(series.key, innovations, end, horizon), covariance)

    return Forecast(series.key, series.step, series.end, values, ranking)
