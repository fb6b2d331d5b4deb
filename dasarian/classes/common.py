"""The parts that the answers of classify and plan share."""

from collections.abc import Sequence

from dasarian.core import periods
from dasarian.core.series import Series


def last_observation(series: Sequence[Series]) -> str | None:
    observed = [last for each in series if (last := each.last_observed) is not None]
    return periods.label(series[0].step, max(observed)) if observed else None
