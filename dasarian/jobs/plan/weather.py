"""A site's record and forecasts, as the field that crops are grown in."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from dasarian.classes.normals import joined_without_gaps
from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import InputError
from dasarian.core.paths import PATHS
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.core.variables import EXTREMES
from dasarian.crops import estimate
from dasarian.crops.calendar import YEAR
from dasarian.crops.choice import COMPUTED
from dasarian.crops.field import SPIN_UP, Field, recorded_false_starts
from dasarian.crops.reference import Method, method_for, reference_et
from dasarian.crops.warmth import Warmth
from dasarian.daily import months
from dasarian.jobs.forecaster import Ensemble
from dasarian.jobs.history import History
from dasarian.jobs.plan.request import FieldRequest
from dasarian.jobs.request import HistoryRequest

# °C by which the afternoon is taken to pass the day's mean, at a site that records no maximum.
_AFTERNOON = 5


def horizon_for(step: Step) -> int:
    """The periods to forecast. A month more lets a monthly record's plan begin within a month."""
    if step.finer_than(Step.DASARIAN):
        raise InputError("field.fine_step", "step", step=step)
    return COMPUTED if step is Step.DASARIAN else COMPUTED // 3 + 1


def first_date(request: HistoryRequest, history: History) -> int:
    """The dasarian that advice begins in: that of the history's start, or today's if it lies in the same month."""
    first = periods.containing(history.step, history.start, Step.DASARIAN)
    if history.step is Step.MONTH and request.start is None:
        today = periods.period_of(Step.DASARIAN, history.local_now())
        return today if today // 3 == history.start else first
    return first


class Weather:
    """By dasarian. Before the forecast it is the record, and past the forecast its last year comes round again.

    Raises CannotFitError if the site's ET0 cannot be had.
    """

    def __init__(self, site: Site, found: Mapping[str, Ensemble], request: FieldRequest) -> None:
        self.site, self.conditions, given = site, request.conditions, request.et0_of(site.name)
        self.method = Method("given", given=given) if given else method_for(site, set(found), self.conditions)
        used = {"rain", "temperature", *EXTREMES, *self.method.inputs}
        self._series = {name: (each.history, each.forecast) for name, each in found.items() if name in used}
        self._by_dasarian = found["rain"].history.step is Step.DASARIAN
        if not self._by_dasarian:
            self._series = {name: months.by_dasarian(*pair) for name, pair in self._series.items()}
        self.record, self.forecast = self._series["rain"]
        self._paths: dict[str, Floats] = {}

    @cached_property
    def usual_rain(self) -> Floats:
        """By place in the year. It is the forecast's last year, which knows least of the present one."""
        return np.roll(self.forecast.mean()[-YEAR:], self.forecast.end)

    def field(self, start: int, dates: int, reach: int) -> Field:
        """For planting in the `dates` dasarians from `start`, with weather for `reach` of them."""
        dasarians = self._within(start + np.arange(max(reach, dates + 3, YEAR)))
        # ET0 is the dear part, so it is worked out once for a dasarian that comes round again.
        distinct, places = np.unique(dasarians, return_inverse=True)
        inputs = {name: self._values(name, distinct) for name in self.method.inputs}
        et0 = reference_et(self.method, self.site, distinct, inputs, self.conditions, self.usual_rain)
        rain, earlier = self._values("rain", dasarians), self._values("rain", start + np.arange(-SPIN_UP, 0))
        warmth = self._warmth(dasarians)
        # The record speaks only for dates to come, and only if it has dasarians of its own.
        shares = recorded_false_starts(self.record) if self._by_dasarian and start >= self.forecast.start else None
        return Field(start, dates, rain, et0.astype(np.float32)[places], earlier, self.conditions, warmth, shares)

    def _within(self, dasarians: Ints) -> Ints:
        end = self.forecast.end
        return np.where(dasarians < end, dasarians, end - YEAR + (dasarians - end) % YEAR)

    def _values(self, name: str, dasarians: Ints) -> Floats:
        """(dasarian, path). Single precision halves the time of the balance, and is good to a thousandth of a mm."""
        record, forecast = self._series[name]
        if name not in self._paths:
            # Wind moves ET0 by a few per cent between years, which is not worth the time of ordering its paths.
            paths = (
                np.broadcast_to(forecast.mean(), (PATHS, forecast.horizon)) if name == "wind_speed" else forecast.paths
            )
            self._paths[name] = paths.T.astype(np.float32, order="C")
        leads = dasarians - forecast.start
        values = self._paths[name][np.where(leads < 0, leads % YEAR, leads)]
        if past := int(np.count_nonzero(leads < 0)):
            observed = joined_without_gaps(record, forecast, int(dasarians[0]), forecast.start).T[:past]
            # What no year of the record fills keeps the forecast of a year later.
            np.copyto(values[:past], observed, casting="same_kind", where=~np.isnan(observed))
        return values

    def _warmth(self, dasarians: Ints) -> Warmth | None:
        known = self._series.keys()
        high = self._values("temperature_max", dasarians) if "temperature_max" in known else None
        if high is not None and "temperature_min" in known:
            return Warmth((self._values("temperature_min", dasarians) + high) / 2, high)
        if "temperature" in known:
            mean = self._values("temperature", dasarians)
            return Warmth(mean, mean + _AFTERNOON if high is None else high)
        if self.site.latitude is None:
            return None
        extremes = estimate.extremes(self.site, self.usual_rain, coastal=self.conditions.coastal)
        mean, *rest = np.array([estimate.temperature(self.site), *extremes], np.float32)[:, dasarians % YEAR, None]
        return Warmth(mean, doubt=estimate.temperature_doubt(self.site), extremes=tuple(rest))
