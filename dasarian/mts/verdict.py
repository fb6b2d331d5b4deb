"""Which parameters go with rain in a group of rows."""

import numpy as np

from dasarian.core.arrays import Flags, Ints
from dasarian.core.messages import Message
from dasarian.mts.findings import Finding, Verdict
from dasarian.mts.sample import Sample, defines_label
from dasarian.mts.shifts import DAY, Evidence, holm

LEVEL = 0.05
# With less, one odd shower or one odd day decides, and the t distribution no longer describes the shifts.
FEWEST = {"days": 10, "wet_rows": 5, "wet_days": 3, "dry_rows": 5}


def verdict(sample: Sample, evidence: Evidence) -> Verdict:
    day = sample.seconds // DAY
    counts = _counts(day, sample.wet)
    shortage = _shortage(counts)
    if shortage is None and not evidence.label_squares.any():
        shortage = Message("mts.steady_rain")
    found: dict[str, Finding] = {}
    for position, name in enumerate(sample.names):
        if defines_label(name):
            found[name] = Finding(name=name, status="defines the label")
        elif reason := sample.unusable.get(name) or shortage or _obstacle(sample, day, evidence, position):
            found[name] = Finding(name=name, status="not testable", reason=reason)
    tested = [name for name in sample.names if name not in found]
    differences, effects, p_values = evidence.test(np.array([name not in found for name in sample.names]))
    figures = np.array([differences, effects, p_values, holm(p_values)]).T.tolist()
    for name, (difference, effect, p_value, adjusted) in zip(tested, figures, strict=True):
        found[name] = Finding(
            name=name,
            status="significant" if adjusted < LEVEL else "not significant",
            direction="higher" if difference > 0 else "lower",
            difference=difference,
            effect_size=effect,
            p_value=p_value,
            p_adjusted=adjusted,
        )
    return Verdict(
        significant=[name for name in tested if found[name].status == "significant"],
        testable=bool(tested),
        reason=None if tested else shortage or Message("mts.nothing_testable"),
        parameters=[found[name] for name in sample.names],
        **counts,
    )


def _counts(day: Ints, wet: Flags) -> dict[str, int]:
    def days(among: Ints) -> int:
        return int(np.count_nonzero(np.diff(among))) + bool(len(among))

    wet_rows = int(wet.sum())
    return {"dry_rows": len(wet) - wet_rows, "wet_rows": wet_rows, "days": days(day), "wet_days": days(day[wet])}


def _shortage(counts: dict[str, int]) -> Message | None:
    for name, fewest in FEWEST.items():
        if counts[name] < fewest:
            return Message("mts.too_few", what=name, count=counts[name], fewest=fewest)
    return None


def _obstacle(sample: Sample, day: Ints, evidence: Evidence, position: int) -> Message | None:
    known = sample.known[position]
    if not known.all() and (shortage := _shortage(_counts(day[known], sample.wet[known]))):
        return Message("mts.gaps", shortage=shortage)
    if not evidence.uncertainty[0, position]:
        return Message("mts.steady")
    return None
