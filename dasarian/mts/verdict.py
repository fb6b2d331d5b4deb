"""Which parameters go with rain in a group of rows."""

from typing import Any

import numpy as np

from dasarian.core.arrays import Flags, Ints
from dasarian.mts.sample import Sample, defines_label
from dasarian.mts.shifts import DAY, Evidence, holm

LEVEL = 0.05
# With less, one odd shower or one odd day decides, and the t distribution no longer describes the shifts.
FEWEST = {"days": 10, "wet_rows": 5, "wet_days": 3, "dry_rows": 5}
_UNTESTED = dict.fromkeys(("reason", "direction", "difference", "effect_size", "p_value", "p_adjusted"))


def verdict(sample: Sample, evidence: Evidence) -> dict[str, Any]:
    day = sample.seconds // DAY
    counts = _counts(day, sample.wet)
    shortage = _shortage(counts)
    if shortage is None and not evidence.label_squares.any():
        shortage = "Within each month, rain does not differ from day to day."
    found: dict[str, dict[str, Any]] = {}
    for position, name in enumerate(sample.names):
        if defines_label(name):
            found[name] = {"status": "defines the label"}
        elif reason := sample.unusable.get(name) or shortage or _obstacle(sample, day, evidence, position):
            found[name] = {"status": "not testable", "reason": reason}
    tested = [name for name in sample.names if name not in found]
    differences, effects, p_values = evidence.test(np.array([name not in found for name in sample.names]))
    figures = np.array([differences, effects, p_values, holm(p_values)]).T.tolist()
    for name, (difference, effect, p_value, adjusted) in zip(tested, figures, strict=True):
        found[name] = {
            "status": "significant" if adjusted < LEVEL else "not significant",
            "direction": "higher" if difference > 0 else "lower",
            "difference": difference,
            "effect_size": effect,
            "p_value": p_value,
            "p_adjusted": adjusted,
        }
    return {
        "significant": [name for name in tested if found[name]["status"] == "significant"],
        "testable": bool(tested),
        "reason": None if tested else shortage or "No parameter can be tested.",
        **counts,
        "parameters": [{"name": name, "status": None, **_UNTESTED, **found[name]} for name in sample.names],
    }


def _counts(day: Ints, wet: Flags) -> dict[str, int]:
    def days(among: Ints) -> int:
        return int(np.count_nonzero(np.diff(among))) + bool(len(among))

    wet_rows = int(wet.sum())
    return {"dry_rows": len(wet) - wet_rows, "wet_rows": wet_rows, "days": days(day), "wet_days": days(day[wet])}


def _shortage(counts: dict[str, int]) -> str | None:
    for name, fewest in FEWEST.items():
        if counts[name] < fewest:
            return f"Too few {name.replace('_', ' ')}: {counts[name]}, and the test needs {fewest}."
    return None


def _obstacle(sample: Sample, day: Ints, evidence: Evidence, position: int) -> str | None:
    known = sample.known[position]
    if not known.all() and (shortage := _shortage(_counts(day[known], sample.wet[known]))):
        return f"It has gaps. {shortage}"
    if not evidence.uncertainty[0, position]:
        return "It does not differ from day to day in the months with rain."
    return None
