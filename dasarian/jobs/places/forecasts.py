"""The forecasts of places and areas, from those of their gauges."""

from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import cast

from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.paths import PATHS, Forecast
from dasarian.core.series import Key
from dasarian.core.space.between import Source, area_forecast, point_forecast
from dasarian.families import DEFAULT_FAMILY
from dasarian.jobs.forecaster import Ensemble, Forecaster
from dasarian.jobs.places.gauges import Gauges
from dasarian.jobs.places.history import PlaceHistory
from dasarian.verification.left_out import left_out_skill
from dasarian.verification.skill import Skill

BYTES_IN_MEMORY = 200_000_000
_BYTES_FOR_VALUE = 32  # a gauge's quantile, path, score and noise, and what ranks them
AT_GAUGE_KM = 0.1


class PlaceForecaster:
    """Recent gauges' forecasts are kept, so that each is made once for all the places around it."""

    def __init__(self, outer: Forecaster) -> None:
        history = cast("PlaceHistory", outer.history)
        self.history, self.request, self.warnings = history, outer.request, outer.warnings
        self.gauges = Forecaster(
            outer.request.model_copy(update={"backtest": False}), history.gauges.history, outer.horizon
        )
        room = max(BYTES_IN_MEMORY // (_BYTES_FOR_VALUE * PATHS * outer.horizon), 16)
        # A cache of a bound method would be a cycle, and a bulletin would keep every sheet's paths until a collection.
        self._source = lru_cache(room)(partial(_source, self.gauges, history.gauges, self.warnings))
        self._left_out = cache(partial(_skill_of_leaving_out, history.gauges, self.request.backtest))

    def ensemble(self, key: Key) -> Ensemble:
        place, (keys, weights, shifts) = self.history.by_name[key.site], self.history.behind(key)
        forecast: Forecast
        if place.kind == "area":
            weighted = ((source, float(weights[at])) for at, source in self._sources(keys))
            forecast = area_forecast(key, weighted, place.points)
        else:
            found = dict(self._sources(keys))
            site, shares = self.history.observations.site(key.site), weights[list(found)]
            forecast = point_forecast(key, site, list(found.values()), shares / shares.sum(), shifts[list(found)])
        return Ensemble(self.history.series(key), forecast, self._skill(key))

    def _sources(self, keys: list[Key]) -> Iterator[tuple[int, Source]]:
        """Those that have a forecast, with their positions. If none has, the last one's reason is raised."""
        found = False
        for at, source in enumerate(map(self._source, keys)):
            if isinstance(source, Source):
                found = True
                yield at, source
        if not found and isinstance(source, CannotFitError):
            raise CannotFitError(source.message)

    def _skill(self, key: Key) -> Skill | None:
        """That of gauges that were left out, unless the place is further from a gauge than any of those was."""
        place, model, family = self.history.by_name[key.site], self.history.model, self.request.family
        if place.kind == "area":
            return None
        nearest = place.sources[key.variable][0]
        own = Key(nearest.site, key.variable)
        if model and nearest.distance_km <= AT_GAUGE_KM and model.fit(family, own):
            return model.skill(family, own)
        km, skill = self._left_out(key.variable) if family == DEFAULT_FAMILY else (0, None)
        return skill if nearest.distance_km <= km else None


def _source(forecaster: Forecaster, gauges: Gauges, warnings: list[Message], key: Key) -> Source | CannotFitError:
    try:
        return Source(gauges.history.observations.site(key.site), forecaster.predict(key).forecast, gauges.level(key))
    except CannotFitError as error:
        warnings.append(Message("places.gauge_unused", **key._asdict(), reason=error.message))
        return error.with_traceback(None)  # whose frames would keep every source until a collection


def _skill_of_leaving_out(gauges: Gauges, backtest: bool, variable: str) -> tuple[float, Skill | None]:
    found = None
    if model := gauges.history.model:
        found = (model.extra("left-out") or {}).get(variable)
    elif backtest:
        found = left_out_skill(gauges.sites[variable], variable, lambda key: gauges.history.panel([key]), gauges.count)
    return (found["km"], Skill.of(found["skill"])) if found else (0.0, None)
