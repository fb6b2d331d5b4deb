"""The parts that the answers of classify and plan share."""

from collections.abc import Sequence
from typing import Any

from dasarian import periods
from dasarian.forecasting import Predicted, Prediction
from dasarian.series import Series
from dasarian.skill import in_words


def rain_skill(prediction: Prediction, rain: Predicted | None) -> dict[str, Any] | None:
    if rain is None or rain.skill is None:
        return None
    return rain.skill | {"summary": in_words(rain.skill, prediction.family.name, rain.history.step)}


def last_observation(series: Sequence[Series]) -> str | None:
    observed = [last for each in series if (last := each.last_observed) is not None]
    return periods.label(series[0].step, max(observed)) if observed else None
