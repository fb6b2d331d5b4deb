"""Consecutive dry days (BMKG's hari tanpa hujan), counted back from a day."""

from dataclasses import dataclass

import numpy as np

from dasarian.classes.scales import SLACK, Scale
from dasarian.core.series import Series

DRY_DAYS = Scale(
    "raining",
    ("very_short", "from", 1),
    ("short", "from", 6),
    ("medium", "from", 11),
    ("long", "from", 21),
    ("very_long", "from", 31),
    ("extreme", "from", 61),
)


@dataclass(frozen=True)
class DryRun:
    """The `days` since the last recorded rain, of which `missing` have no reading. The last `unbroken` are all dry.

    `last_rain` is None if the record has none, and the run then begins with the record.
    """

    days: int
    missing: int
    unbroken: int
    last_rain: int | None


def dry_run(rain: Series, last_day: int, wet_from: float) -> DryRun:
    values = rain.trimmed().until(last_day + 1).values
    wet = np.flatnonzero(values >= wet_from - SLACK)
    run = values[wet[-1] + 1 :] if len(wet) else values
    gaps = np.flatnonzero(np.isnan(run))
    unbroken = len(run) - (int(gaps[-1]) + 1 if len(gaps) else 0)
    return DryRun(len(run), len(gaps), unbroken, last_day - len(run) if len(wet) else None)
