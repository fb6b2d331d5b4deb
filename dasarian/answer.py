"""A prediction as the answer that the API and the command line give. Rows of numbers stay numpy arrays."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from dasarian import periods
from dasarian.errors import InputError, TooLargeError
from dasarian.forecasting import Predicted, Prediction
from dasarian.paths import PATHS
from dasarian.skill import in_words
from dasarian.steps import Step
from dasarian.totals import Grouping, NamedWindow, describe_total, windows
from dasarian.variables import variable_named

QUANTILES = (0.1, 0.5, 0.9)
MAX_NUMBERS = 20_000_000
DECIMALS = 2
# A window's entry takes about as much time and space as this many plain numbers.
_WINDOW_COST = 100


def forecast_answer(
    prediction: Prediction,
    *,
    quantiles: Sequence[float] = QUANTILES,
    samples: int = 0,
    totals: Sequence[Grouping | NamedWindow] = (),
    thresholds: Mapping[str, Sequence[float]] | None = None,
) -> dict[str, Any]:
    """`thresholds` gives, by variable, the amounts whose chance of being exceeded each total reports."""
    history, thresholds = prediction.history, thresholds or {}
    levels = sorted(set(quantiles))
    if not all(0 < level < 1 for level in levels):
        raise InputError("A level is out of range.", "quantiles", "Use levels between 0 and 1, such as 0.9.")
    if not 0 <= samples <= PATHS:
        raise InputError(f"A forecast has {PATHS} paths.", "samples", f"Use 0 to {PATHS}.")
    for variable in thresholds:
        variable_named(variable, "thresholds")
    if thresholds and not totals:
        raise InputError("Thresholds apply to totals.", "thresholds", "Ask for totals too, by period if need be.")
    spans = windows(totals, history.step, history.start, prediction.horizon)
    per_window = _WINDOW_COST + len(levels) + 10 * max(map(len, thresholds.values()), default=0)
    _check_size(prediction, prediction.horizon * (2 + len(levels) + samples) + len(spans) * per_window)

    entries, latest = [], []
    for _, by_variable in prediction.sites():
        for variable, predicted in by_variable.items():
            entry = _entry(predicted, prediction.family.name, levels, samples)
            entry["totals"] = [
                describe_total(predicted.history, predicted.forecast, window, levels, thresholds.get(variable, ()))
                for window in spans
            ]
            entries.append(entry)
            latest.append(entry["last_observation"])
    return prediction.about() | {"last_observation": max(filter(None, latest), default=None), "forecasts": entries}


def _check_size(prediction: Prediction, per_series: int) -> None:
    numbers = per_series * sum(map(len, prediction.history.selected.values()))
    if numbers > MAX_NUMBERS:
        problem = f"The answer would hold about {numbers:,} numbers, and the limit is {MAX_NUMBERS:,}."
        raise TooLargeError(problem, "samples", "Ask for fewer paths or totals, or for some sites with `only`.")


def _entry(predicted: Predicted, family: str, levels: Sequence[float], samples: int) -> dict[str, Any]:
    forecast, skill, last = predicted.forecast, predicted.skill, predicted.history.last_observed
    rows = np.empty((1 + len(levels), forecast.horizon))
    rows[0], rows[1:] = forecast.mean(), forecast.quantiles(levels)
    mean, *quantiles = rows.round(DECIMALS, out=rows)
    return {
        "site": forecast.key.site,
        "variable": forecast.key.variable,
        "unit": forecast.variable.unit,
        "family": family,
        "last_observation": None if last is None else periods.label(forecast.step, last),
        "skill": skill and skill | {"summary": in_words(skill, family, forecast.step)},
        "dates": _dates(forecast.step, forecast.start, forecast.horizon),
        "mean": mean,
        "quantiles": dict(zip(map(str, levels), quantiles, strict=True)),
        "samples": np.ascontiguousarray(forecast.paths[:samples].round(DECIMALS)) if samples else [],
    }


@lru_cache(maxsize=64)
def _dates(step: Step, start: int, horizon: int) -> tuple[str, ...]:
    return tuple(periods.labels(step, start, horizon))
