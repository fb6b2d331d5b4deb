"""All that the page and the bulletin say of one site, gathered from the library's own answers."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dasarian.answer import Summary
from dasarian.arrays import Floats
from dasarian.classes import classify
from dasarian.crops.answer import plan
from dasarian.crops.catalog import DEFAULT_CROPS, CropGiven
from dasarian.crops.conditions import Conditions
from dasarian.errors import CannotFitError
from dasarian.families import DEFAULT_FAMILY
from dasarian.forecasting import SYNTHETIC, Predicted, Prediction
from dasarian.history import History
from dasarian.series import Key, Series
from dasarian.steps import Step
from dasarian.totals import FEWEST_NORMAL_YEARS, Window, past_totals
from dasarian.variables import VARIABLES

LEVELS = (0.1, 0.25, 0.5, 0.75, 0.9)
# Of a logger's many columns, these are the ones that people ask about for the next hours.
HOURLY = ("temperature", "humidity")


@dataclass(frozen=True)
class Outlook:
    """One series. `entry` is its part of a forecast answer, with totals by month."""

    predicted: Predicted
    entry: dict[str, Any]

    @property
    def history(self) -> Series:
        return self.predicted.history

    def normal(self, first: int, stop: int) -> Floats:
        """Each period's mean over the years that the totals' normals use, or NaN where they are too few."""
        spans = (Window("period", "", period, period + 1) for period in range(first, stop))
        pasts = (past_totals(self.history, self.predicted.forecast, span)[0] for span in spans)
        return np.array([past.mean() if len(past) >= FEWEST_NORMAL_YEARS else np.nan for past in pasts])


def _selecting(history: History, site: str, keys: Sequence[Key]) -> History:
    narrowed = copy(history)
    narrowed.selected = {site: sorted(keys, key=lambda key: list(VARIABLES).index(key.variable))}
    return narrowed


class Briefing:
    """Each part is worked out when first asked for. Without a model, skill is measured by a backtest."""

    def __init__(
        self,
        history: History,
        site: str,
        *,
        family: str = DEFAULT_FAMILY,
        crops: Sequence[CropGiven] = DEFAULT_CROPS,
        conditions: Conditions | None = None,
    ) -> None:
        self.history = _selecting(history, site, history.site_keys(site))
        self.site, self.step, self.family = history.observations.site(site), history.step, family
        self.synthetic = bool(history.model and history.model.manifest["synthetic"])
        self.crops, self._conditions = crops, conditions

    @cached_property
    def record(self) -> list[Series]:
        return [self.history.series(key).trimmed() for key in self.history.selected[self.site.name]]

    @cached_property
    def _forecast(self) -> tuple[Prediction, dict[str, Predicted]]:
        site, history = self.site.name, self.history
        if self.step is Step.HOUR and (keys := [key for key in history.selected[site] if key.variable in HOURLY]):
            history = _selecting(history, site, keys)
        prediction = Prediction(history, family=self.family, backtest=True)
        # The walk is left unfinished: its closing warnings, of old data and unused indices, are in the catalogue.
        return prediction, next(prediction.sites())[1]

    @property
    def prediction(self) -> Prediction:
        return self._forecast[0]

    @cached_property
    def outlooks(self) -> dict[str, Outlook]:
        prediction, found = self._forecast
        summary = Summary(prediction, quantiles=LEVELS, totals=[] if self.step is Step.HOUR else ["month"])
        return {variable: Outlook(predicted, summary.entry(predicted)) for variable, predicted in found.items()}

    @property
    def notes(self) -> list[str]:
        """The library's warnings, but for those that have their own words in the catalogue."""
        skipped = [f"{each.variable}: {each.reason}" for each in self.prediction.skipped]
        return [note for note in dict.fromkeys(self.prediction.warnings + skipped) if note != SYNTHETIC]

    @cached_property
    def classes(self) -> dict[str, Any]:
        return classify(self.history, of="forecast", family=self.family)["sites"][0]

    @cached_property
    def plan(self) -> dict[str, Any] | CannotFitError:
        """The site's plan with the answer's `conditions`, or why there is none."""
        try:
            answer = plan(self.history, self.crops, self._conditions, family=self.family)
        except CannotFitError as refusal:
            return refusal
        return answer["sites"][0] | {"conditions": answer["conditions"]}
