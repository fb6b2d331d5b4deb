"""The forecast of a place or an area, from the forecasts of the gauges around it."""

import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.paths import NORMAL_QUANTILES, PATHS, Forecast, ranked_as
from dasarian.core.series import Key, Site
from dasarian.core.space.network import coordinates, km_between, unit_vectors
from dasarian.core.variables import Variable

# Half the mean squared difference between two sites' climates is a slope times their distance in km to this power.
_POWER = 0.7
# The slope where no neighbours show it: at 20 km, amounts differ by about 15 %, and the rest by 0.4 of their spread.
_USUAL_SLOPES = {True: 0.0014, False: 0.01}
_PRIOR_SITES = 3
_MOST_RELATIVE_DOUBT = 0.6
MOST_COMPARED = 24


class Source:
    """A gauge's forecast, with what blending needs of it. `level` is its record's usual one."""

    def __init__(self, site: Site, forecast: Forecast, level: float) -> None:
        self.site, self.forecast, self.level = site, forecast, level

    @cached_property
    def scores(self) -> Floats:
        """(lead, 500): the normal score of each path's rank."""
        return self.forecast.by_path(NORMAL_QUANTILES.astype(np.float32))

    @cached_property
    def noise(self) -> Floats:
        """Normal numbers for the ground around the gauge: a row for its unknown climate, then one for each lead.

        They belong to the gauge and not to a place, so two farms side by side get nearly the same. A minimum and a
        maximum share them.
        """
        seed = zlib.crc32(repr((self.site.name, self.forecast.variable.unit)).encode())
        return np.random.Generator(np.random.PCG64(seed)).standard_normal(
            (1 + self.forecast.horizon, PATHS), dtype=np.float32
        )


def doubt_at(
    points: Floats, sites: Sequence[Site], weights: Floats, levels: Floats, variable: Variable, variance: float
) -> float:
    """The standard error of the blended climate over `points`, which are unit vectors. For amounts it is a share.

    This is the estimation variance of geostatistics, 2·Σwᵢ·γ(i, points) − Σwᵢ·wⱼ·γ(i, j) − γ(points, points), with a
    variogram γ whose slope comes from how much the sites' `levels` differ. It is 0 at a gauge. `variance` is of one
    period's value.
    """
    vectors, sums = unit_vectors(*coordinates(sites)), variable.sums
    if sums:
        levels, usual = np.log(levels + 0.05 * levels.mean() + 1e-9), _USUAL_SLOPES[True]
    else:
        usual = _USUAL_SLOPES[False] * variance
    among = km_between(vectors, vectors).round(3) ** _POWER
    seen = 0.5 * float(np.square(np.subtract.outer(levels, levels)).sum()) / max(float(among.sum()), 1e-9)
    others = (len(sites) - 1) * bool(among.any())
    slope = (others * seen + _PRIOR_SITES * usual) / (others + _PRIOR_SITES)
    away = weights @ (km_between(vectors, points).round(3) ** _POWER).mean(axis=1)
    spread = 2 * away - weights @ among @ weights - (km_between(points, points).round(3) ** _POWER).mean()
    doubt = float(np.sqrt(slope * max(spread, 0)))
    return min(doubt, _MOST_RELATIVE_DOUBT) if sums else doubt


def point_forecast(key: Key, place: Site, sources: Sequence[Source], weights: Floats, shifts: Floats) -> Forecast:
    """The neighbours' mean quantiles, in the order of their mean ranks, so that path p stays the same future.

    A mean of ranks varies less than a gauge's own. Noise makes up the rest, as a place's own showers do.
    """
    first = sources[0].forecast
    values, scores = np.full(first.values.shape, weights @ shifts), np.zeros(first.values.shape, dtype=np.float32)
    noise = np.zeros((1 + first.horizon, PATHS), dtype=np.float32)
    for source, weight in zip(sources, weights.tolist(), strict=True):
        values += weight * source.forecast.values
        scores += weight * source.scores
        noise += weight**0.5 * source.noise
    if len(sources) > 1:
        scores += np.sqrt(np.maximum(1 - scores.var(axis=1, keepdims=True), 0)) * noise[1:]
    doubt = _doubt(unit_vectors(*coordinates([place])), sources, weights, shifts)
    return _forecast(key, first, ranked_as(scores, values), doubt, noise[0])


def area_forecast(key: Key, weighted: Iterable[tuple[Source, float]], points: Floats | None) -> Forecast:
    """The weighted mean on each path. `points` are spread over the area, if its gauges lie outside it."""
    few: list[tuple[Source, float]] = []
    total, noise, count, weight_sum = np.zeros(()), np.zeros(PATHS), 0, 0.0
    for source, weight in weighted:
        total, count, weight_sum = total + weight * source.forecast.paths.T, count + 1, weight_sum + weight
        if count <= MOST_COMPARED:
            few.append((source, weight))
    doubt = 0.0
    if points is not None and count <= MOST_COMPARED:  # with more gauges than that, the doubt is negligible
        weights = np.array([weight for _, weight in few]) / weight_sum
        doubt = _doubt(points, [source for source, _ in few], weights, np.zeros(count))
        noise = np.sqrt(weights) @ [source.noise[0] for source, _ in few]
    return _forecast(key, few[0][0].forecast, total / weight_sum, doubt, noise)


def _doubt(points: Floats, sources: Sequence[Source], weights: Floats, shifts: Floats) -> float:
    sites = [each.site for each in sources]
    levels = shifts + [each.level for each in sources]
    first = sources[0].forecast
    return doubt_at(points, sites, weights, levels, first.variable, float(first.values[0].var()))


def widened(paths: Floats, doubt: float, errors: Floats, variable: Variable) -> Floats:
    """Each of the (lead, path) paths is wrong about the climate by its own standard `errors`, and stays so all year."""
    return paths * np.exp(doubt * errors - doubt**2 / 2) if variable.sums else paths + doubt * errors


def _forecast(key: Key, like: Forecast, paths: Floats, doubt: float, noise: Floats) -> Forecast:
    paths = widened(paths, doubt, NORMAL_QUANTILES[noise.argsort().argsort()], like.variable)
    return Forecast.from_paths(key, like.step, like.start, paths.T)
