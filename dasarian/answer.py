"""A prediction as the answer that the API and the command line give. Rows of numbers stay numpy arrays."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from dasarian import periods
from dasarian.errors import InputError, TooLargeError
from dasarian.forecasting import Predicted, Prediction
from dasarian.paths import PATHS, checked_levels
from dasarian.steps import Step
from dasarian.totals import Grouping, NamedWindow, describe_total, windows
from dasarian.variables import variable_named

QUANTILES = (0.1, 0.5, 0.9)
MAX_NUMBERS = 20_000_000
DECIMALS = 2
# A window's entry takes about as much time and space as this many plain numbers.
_WINDOW_COST = 100


class Summary:
    """What is asked of each series of a prediction.

    `thresholds` gives, by variable, the amounts whose chance of being exceeded each total reports.
    """

    def __init__(
        self,
        prediction: Prediction,
        *,
        quantiles: Sequence[float] = QUANTILES,
        samples: int = 0,
        totals: Sequence[Grouping | NamedWindow] = (),
        thresholds: Mapping[str, Sequence[float]] | None = None,
    ) -> None:
        self.prediction, self.samples, self.thresholds = prediction, samples, thresholds or {}
        self.levels = checked_levels(quantiles)
        if not 0 <= samples <= PATHS:
            raise InputError(f"A forecast has {PATHS} paths.", "samples", f"Use 0 to {PATHS}.")
        for variable, amounts in self.thresholds.items():
            variable_named(variable, "thresholds")
            if not np.isfinite(amounts).all():
                raise InputError(f"An amount of {variable} is not a number.", "thresholds")
        if thresholds and not totals:
            raise InputError("Thresholds apply to totals.", "thresholds", "Ask for totals too, by period if need be.")
        self.windows = windows(totals, prediction.history.step, prediction.history.start, prediction.horizon)

    @property
    def series_count(self) -> int:
        return sum(map(len, self.prediction.history.selected.values()))

    def check_size(self, most: int = MAX_NUMBERS) -> None:
        """For what is built in memory. A file that is written series by series needs no limit."""
        per_window = _WINDOW_COST + len(self.levels) + 10 * max(map(len, self.thresholds.values()), default=0)
        per_period = 2 + len(self.levels) + self.samples
        numbers = self.series_count * (self.prediction.horizon * per_period + len(self.windows) * per_window)
        if numbers > most:
            problem = f"The answer would hold about {numbers:,} numbers, and the limit is {most:,}."
            raise TooLargeError(problem, "samples", "Ask for fewer paths or totals, or for some sites with `only`.")

    def answer(self) -> dict[str, Any]:
        self.check_size()
        entries = list(self.entries())
        latest = max(filter(None, [entry["last_observation"] for entry in entries]), default=None)
        return self.prediction.about() | {"last_observation": latest, "forecasts": entries}

    def entries(self) -> Iterator[dict[str, Any]]:
        """One for each series, made as they are asked for."""
        for _, by_variable in self.prediction.sites():
            yield from map(self.entry, by_variable.values())

    def entry(self, predicted: Predicted) -> dict[str, Any]:
        history, forecast = predicted.history, predicted.forecast
        family, levels, last = self.prediction.family.name, self.levels, history.last_observed
        rows = np.empty((1 + len(levels), forecast.horizon))
        rows[0], rows[1:] = forecast.mean(), forecast.quantiles(levels)
        mean, *quantiles = rows.round(DECIMALS, out=rows)
        thresholds = self.thresholds.get(forecast.key.variable, ())
        return {
            "site": forecast.key.site,
            "variable": forecast.key.variable,
            "unit": forecast.variable.unit,
            "family": family,
            "last_observation": None if last is None else periods.label(forecast.step, last),
            "skill": self.prediction.stated_skill(predicted),
            "dates": _dates(forecast.step, forecast.start, forecast.horizon),
            "mean": mean,
            "quantiles": dict(zip(map(str, levels), quantiles, strict=True)),
            "samples": np.ascontiguousarray(forecast.paths[: self.samples].round(DECIMALS)) if self.samples else [],
            "totals": [describe_total(history, forecast, window, levels, thresholds) for window in self.windows],
        }


def forecast_answer(prediction: Prediction, **asked: Any) -> dict[str, Any]:
    """The whole answer. `asked` are the options of `Summary`."""
    return Summary(prediction, **asked).answer()


@lru_cache(maxsize=64)
def _dates(step: Step, start: int, horizon: int) -> tuple[str, ...]:
    return tuple(periods.labels(step, start, horizon))
