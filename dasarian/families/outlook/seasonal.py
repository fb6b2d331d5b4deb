"""The year-ahead model.

A value is first made an anomaly: its departure from the site's climate, in standard deviations. An anomaly is the sum
of the oceans' effect, of memories that fade at several rates, and of noise. All three are Gaussian, so the coming
anomalies have a known mean and covariance, and the climate turns them back into values.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dasarian.core import dependence
from dasarian.core.arrays import Floats, Ints
from dasarian.core.caching import cached_arrays, cached_by_identity
from dasarian.core.paths import NORMAL_QUANTILES, Forecast
from dasarian.core.series import Indices, Key, Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families.family import Fitted
from dasarian.families.outlook import amounts, levels, memories, persistence, state
from dasarian.families.outlook.drivers import Drivers, drivers_of
from dasarian.families.outlook.records import calendar
from dasarian.families.outlook.smoothing import recency
from dasarian.families.outlook.summaries import AmountForecast

FADE_HALF_LIFE_YEARS = 0.5  # beyond a year ahead, the memories fade out at this rate
# Two series' paths move together as their records did. Recent years count most, since a young gauge has no others.
LINK_HALF_LIFE_YEARS = 8
CLIMATES = {"amounts": amounts, "levels": levels}


@cached_arrays
def memory_shares(first_lead: int, horizon: int, cycle: int) -> tuple[Floats, Floats]:
    """(lead, memory): the share of each memory that lasts to each lead, and the share that the forecast counts on."""
    leads = np.arange(first_lead, first_lead + horizon)[:, None]
    carried = memories.decay(cycle) ** leads
    return carried, carried * 0.5 ** (np.maximum(leads - cycle, 0) / (FADE_HALF_LIFE_YEARS * cycle))


@cached_arrays
def _ocean_effects(drivers: Drivers, response_bytes: bytes, end: int, start: int, horizon: int) -> tuple[Floats, ...]:
    """The oceans' effect on the years before `end`, their effect from `start` on, and the errors of that forecast.

    These do not depend on the site's observations, so requests share them.
    """
    each_driver = np.ones(drivers.values.shape[1])  # multiplying by this sums over them, faster than `sum` does
    by_place = np.frombuffer(response_bytes).reshape(-1, len(each_driver))
    cycle = len(by_place)
    _, past_places, past_months = calendar(end - state.YEARS * cycle, end, cycle)
    _, places, months = calendar(start, start + horizon, cycle)
    effects = by_place.take(places, axis=0)
    return (
        (drivers.at(past_months) * by_place.take(past_places, axis=0)) @ each_driver,
        (drivers.at(months) * effects) @ each_driver,
        np.vecdot(drivers.errors_at(months), effects[:, None]),
    )


class Oceans(NamedTuple):
    """The oceans' effect on the anomalies."""

    past: Floats | float = 0.0  # over the `state.YEARS` up to the last observation
    ahead: Floats | float = 0.0
    errors: Floats | None = None  # (lead, factor): the error of `ahead`, on independent factors


class Anomalies(NamedTuple):
    """The coming anomalies, which are Gaussian. Every array may have a first axis of several origins."""

    mean: Floats
    spread: Floats
    noise: Floats
    strength: Floats  # of the memories
    # Knowing nothing, the error would have the covariance of the memories and the noise. `left` @ `right`ᵀ corrects
    # that: it takes away what the past has shown, and adds the doubt about a jump in level and about the oceans.
    left: Floats
    right: Floats

    def covariance(self, variances: Floats, cycle: int) -> Floats:
        leads = self.mean.shape[-1]
        result = memories.covariance(variances, cycle, leads)
        result *= np.einsum("...i,...j->...ij", self.strength, self.strength)
        result += self.left @ self.right.mT
        result.reshape(*self.noise.shape[:-1], -1)[..., :: leads + 1] += self.noise
        return result


def coming(
    fitted: Fitted, past: Floats, past_places: Ints, places: Ints, shares: tuple[Floats, Floats], oceans: Oceans
) -> Anomalies:
    """`past` holds the anomalies up to the last observation, and `shares` are the `memory_shares` from there."""
    cycle, may_jump = past.shape[-1] // state.YEARS, fitted["kind"] == "levels"
    past_strength = fitted["persistence"].take(past_places) if "persistence" in fitted else None
    now = state.state_of(past - oceans.past, past_strength, fitted["variances"], cycle, may_jump=may_jump)
    # With no jump, the doubt does not depend on the values, and so a site's requests share it.
    doubt = _doubt if may_jump or past.ndim > 1 else _kept_doubt
    used, *rest = doubt(fitted, places, shares, oceans.errors, now.explained, now.from_jumps)
    return Anomalies(oceans.ahead + np.matvec(used, now.mean), *rest)


def _doubt(
    fitted: Fitted,
    places: Ints,
    shares: tuple[Floats, Floats],
    of_oceans: Floats | None,
    explained: Floats,
    from_jumps: Floats | None,
) -> tuple[Floats, ...]:
    """What each memory now adds to each lead, and then the fields of `Anomalies` from `spread` on."""
    variances, noise, (carried, used) = fitted["variances"], fitted["noise"].take(places), shares
    errors = [] if of_oceans is None else [of_oceans]
    if "persistence" in fitted:
        errors.append(persistence.MISSED**0.5 * fitted["ocean_spread"].take(places)[..., None])
        strength = fitted["persistence"].take(places)
        carried, used = carried * strength[..., None], used * strength[..., None]
    else:
        strength = np.ones(places.shape)
    learnt = used @ explained
    unlearnt = learnt - carried @ explained
    left = np.concatenate([-learnt, unlearnt if from_jumps is None else unlearnt + used @ from_jumps, *errors], axis=-1)
    right = np.concatenate([carried, used, *errors], axis=-1)
    unknowing = noise + strength * strength * variances[..., 1:].sum(axis=-1, keepdims=True)
    return used, np.sqrt(unknowing + np.vecdot(left, right)), noise, strength, left, right


_kept_doubt = cached_by_identity(_doubt)


def usual(fitted: Fitted, places: Ints) -> Anomalies:
    """What the model expects when it knows nothing of the present year."""
    noise, oceans, strength = fitted["noise"].take(places), fitted["ocean_spread"].take(places), np.ones(places.shape)
    if "persistence" in fitted:
        strength, oceans = fitted["persistence"].take(places), oceans * (1 + persistence.MISSED) ** 0.5
    spread = np.sqrt(noise + strength**2 * fitted["variances"][..., 1:].sum(axis=-1, keepdims=True) + oceans**2)
    return Anomalies(np.zeros(places.shape), spread, noise, strength, oceans[..., None], oceans[..., None])


def ordinary_amounts(fitted: Fitted, key: Key, step: Step, start: int, years: int) -> Forecast:
    """The forecast of whole years that knows nothing of the present, and so is the same in each."""
    cycle = step.cycle
    span, places, _ = calendar(start, start + years * cycle, cycle)
    expected, year = usual(fitted, places), slice(cycle)
    values = amounts.values_at(
        fitted["climate"], span[year], places[year], expected.mean[year], expected.spread[year], NORMAL_QUANTILES
    )
    covariance = expected.covariance(fitted["variances"], cycle)
    return Forecast(key, step, start, np.tile(values, (years, 1)), lambda: dependence.unlinked(key, covariance))


def forecast(
    fitted: Fitted,
    series: Series,
    indices: Indices,
    horizon: int,
    drivers: Drivers | None = None,
    steer: Callable[[Anomalies], Anomalies] | None = None,
) -> Forecast:
    """Guidance gives `drivers` in place of the indices' own forecast, and may `steer` the coming anomalies."""
    cycle, variances, marginal = series.step.cycle, fitted["variances"], CLIMATES[fitted["kind"]]
    end = series.end if (last := series.last_observed) is None else last + 1

    def anomalies(count: int) -> Floats:
        span, places, _ = calendar(end - count, end, cycle)
        return marginal.anomalies(fitted["climate"], series.between(end - count, end), span, places)

    ahead, places, _ = calendar(series.end, series.end + horizon, cycle)
    oceans = Oceans()
    if "response" in fitted:
        if drivers := drivers or drivers_of(indices, fitted["indices"]):
            oceans = Oceans(*_ocean_effects(drivers, fitted["response"].tobytes(), end, series.end, horizon))
        else:  # With no index, the oceans may be in any state, and their whole effect is an error.
            oceans = Oceans(errors=fitted["response"].take(places, axis=0))
    past_places = calendar(end - state.YEARS * cycle, end, cycle)[1]
    shares = memory_shares(series.end - end + 1, horizon, cycle)
    expected = coming(fitted, anomalies(state.YEARS * cycle), past_places, places, shares, oceans)
    expected = steer(expected) if steer else expected

    def ranking() -> Floats:
        innovations = memories.whitened(anomalies(dependence.MEMORY), variances, cycle)
        innovations *= np.sqrt(recency(dependence.MEMORY, LINK_HALF_LIFE_YEARS * cycle))
        return dependence.correlated(series.key, innovations, end, expected.covariance(variances, cycle))

    climate, key = fitted["climate"], series.key
    if marginal is amounts and max(climate["table"][:, -1].tolist()) <= VARIABLES[key.variable].bounds(series.step)[1]:
        return AmountForecast(key, series.step, climate, (ahead, places), (expected.mean, expected.spread), ranking)
    values = marginal.values_at(climate, ahead, places, expected.mean, expected.spread, NORMAL_QUANTILES)
    return Forecast(key, series.step, series.end, values, ranking)
