"""All that the page and the bulletin say of one site, gathered from the jobs' own results."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dasarian.classes import gaps
from dasarian.classes.normals import Normal
from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.series import Key, Series
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS, calendar_windows
from dasarian.core.variables import VARIABLES
from dasarian.families import old_hours
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.classify.job import classify_history
from dasarian.jobs.classify.result import SiteClasses
from dasarian.jobs.forecast.job import series_forecast
from dasarian.jobs.forecast.result import SeriesForecast
from dasarian.jobs.forecaster import Ensemble, Forecaster
from dasarian.jobs.history import SYNTHETIC, History
from dasarian.jobs.plan.job import plan_history
from dasarian.jobs.plan.parts import SitePlan

LEVELS = [0.1, 0.25, 0.5, 0.75, 0.9]
# Of a logger's many columns, these are the ones that people ask about for the next hours.
HOURLY = ("temperature", "humidity")


@dataclass(frozen=True)
class SeriesReport:
    """One series. `figures` is its part of a forecast result, with totals by month."""

    ensemble: Ensemble
    figures: SeriesForecast

    @property
    def history(self) -> Series:
        return self.ensemble.history

    def normal(self, first: int, stop: int) -> Floats:
        """Each period's smoothed mean, as in the totals' normals, or NaN where the years are too few."""
        if old_hours.are_old(self.history):
            return np.full(stop - first, np.nan)
        normal = Normal.of(gaps.mended(self.history), family=self.figures.family)
        places = np.arange(first, stop) % self.history.step.cycle
        paths = None if self.history.step is Step.HOUR else normal.smoothed(first, stop)
        means = normal.means[places] if paths is None else paths.mean(axis=0)
        return np.where(normal.counts[places] >= FEWEST_NORMAL_YEARS, means, np.nan)


def _selecting(history: History, site: str, keys: Sequence[Key]) -> History:
    return history.selecting({site: sorted(keys, key=lambda key: list(VARIABLES).index(key.variable))})


class SiteReport:
    """Each part is worked out when first asked for. Without a model, skill is measured by a backtest."""

    def __init__(self, request: BulletinRequest, history: History, site: str | None = None) -> None:
        """The default site is the first."""
        site = site or next(iter(history.selected))
        fixed = {"quantiles": LEVELS, "samples": 0, "thresholds": None, "of": "forecast", "backtest": False}
        self.request = request.model_copy(update=fixed)
        self.history = _selecting(history, site, history.site_keys(site))
        self.site, self.step, self.synthetic = history.observations.site(site), history.step, history.synthetic

    @cached_property
    def record(self) -> list[Series]:
        return [self.history.series(key).trimmed() for key in self.history.selected[self.site.name]]

    @cached_property
    def _forecast(self) -> tuple[Forecaster, dict[str, Ensemble]]:
        site, history = self.site.name, self.history
        if self.step is Step.HOUR and (keys := [key for key in history.selected[site] if key.variable in HOURLY]):
            history = _selecting(history, site, keys)
        forecaster = Forecaster(self.request.model_copy(update={"backtest": True}), history, self.request.horizon)
        # The walk is left unfinished, since a report has its own words for old data and unused indices.
        return forecaster, next(forecaster.sites())[1]

    @property
    def forecaster(self) -> Forecaster:
        return self._forecast[0]

    @cached_property
    def series(self) -> dict[str, SeriesReport]:
        """By variable."""
        forecaster, found = self._forecast
        months = []
        if self.step is not Step.HOUR:
            months = list(calendar_windows("month", self.step, self.history.start, forecaster.horizon))
        return {
            variable: SeriesReport(ensemble, series_forecast(self.request, forecaster, ensemble, months))
            for variable, ensemble in found.items()
        }

    @property
    def notes(self) -> list[Message]:
        """The forecast's warnings, but for those that a report gives a place of their own."""
        about = self.forecaster.about()
        own = (each for each in about.skipped if each.site == self.site.name)
        skipped = [Message("source.skipped", variable=each.variable, reason=each.reason) for each in own]
        elsewhere = ("guidance.scenario", "places.some_skipped")
        return [note for note in about.warnings + skipped if note != SYNTHETIC and note.code not in elsewhere]

    @cached_property
    def classes(self) -> SiteClasses:
        return classify_history(self.request, self.history).sites[0]

    @cached_property
    def plan(self) -> SitePlan | CannotFitError:
        """The site's plan, or why there is none."""
        try:
            return plan_history(self.request.model_copy(update={"brief": False}), self.history).sites[0]
        except CannotFitError as refusal:
            return refusal.with_traceback(None)  # whose frames would keep this sheet until a collection
