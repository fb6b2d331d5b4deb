"""The parts that the answers of classify and plan share."""

from collections.abc import Sequence
from typing import Any

from dasarian import periods
from dasarian.errors import InputError
from dasarian.forecasting import Predicted, Prediction
from dasarian.series import Series
from dasarian.skill import in_words


def checked_levels(quantiles: Sequence[float]) -> list[float]:
    levels = sorted(set(quantiles))
    if not all(0 < level < 1 for level in levels):
        raise InputError("A level is out of range.", "quantiles", "Use levels between 0 and 1, such as 0.9.")
    return levels


def rain_skill(prediction: Prediction, rain: Predicted | None) -> dict[str, Any] | None:
    if rain is None or rain.skill is None:
        return None
    return rain.skill | {"summary": in_words(rain.skill, prediction.family.name, rain.history.step)}


def last_observation(series: Sequence[Series]) -> str | None:
    observed = [last for each in series if (last := each.last_observed) is not None]
    return periods.label(series[0].step, max(observed)) if observed else None
