"""The months whose lean comes from the years before the normal's, and so is no news of the coming one."""

from collections.abc import Iterator

import numpy as np

from dasarian.classes.normals import Normal
from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.messages import Message
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.families import BASELINE_FAMILY
from dasarian.jobs.forecast.result import SeriesForecast

# A third's chance from which a reader sees a lean, and the share by which the earlier years must differ to explain it.
_LEAN, _DIFFERENT = 0.4, 0.05
_FEWEST_EARLIER_YEARS = 5


def lean_in_words(figures: SeriesForecast, history: Series) -> Iterator[Message]:
    """A forecast learns from the whole record, and the normal that it is set against from the last 30 years."""
    if figures.variable != "rain" or figures.family == BASELINE_FAMILY or history.step is Step.HOUR:
        return
    normal = Normal.of(aggregate(history.trimmed(), Step.MONTH))
    earlier = Normal(normal.series, normal.first - 12 * len(range(normal.series.start, normal.first, 12)), normal.first)
    differ = np.where(earlier.counts >= _FEWEST_EARLIER_YEARS, earlier.means - normal.means, 0)
    for side, sign in (("above", 1), ("below", -1)):
        places = (
            periods.parse_period(Step.MONTH, total.start) % 12
            for total in figures.totals
            if total.kind == "month" and total.terciles and getattr(total.terciles, side) >= _LEAN
        )
        if months := [each for each in dict.fromkeys(places) if sign * differ[each] > _DIFFERENT * normal.means[each]]:
            names = [Message(f"skill.month_{each + 1}") for each in months]
            yield Message(f"tercile.earlier_{side}", months=names, year=str(1970 + normal.first // 12))
