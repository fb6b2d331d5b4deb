"""What the latest issues say of the periods to come, and why a source says nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import isnan
from typing import NamedTuple

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.guidance import LONGEST_LEAD, Guidance, Issues, Stream, layered
from dasarian.core.indices import INDICES, LARGEST_ANOMALY
from dasarian.core.steps import Step
from dasarian.guidance.targets import centres, spreads, targets_of
from dasarian.guidance.weights import USUAL_LIKENESS, WILDEST, Learnt, Weight, needs_hindcasts, source_of

# Past this many standard deviations, a forecast is not in the unit of its hindcasts.
_UNBELIEVABLE = 12
# An index runs behind, so a forecast of the last days before today may still be news.
_INDEX_LAG = 92


class Hint(NamedTuple):
    """One source on periods `first` up to `stop`.

    With a `weight`, `centre` is the departure from the source's own normal. Without, it is taken at its word.
    """

    stream: Stream
    issued: int
    first: int
    stop: int
    centre: float
    spread: float = 0.0
    weight: Weight | None = None
    own_mean: float = 0.0

    def news(self, own: float) -> float:
        """`own` is what outlook expects of the same periods."""
        assert self.weight
        repeated = 0 if isnan(self.own_mean) else self.weight.repeated * (own - self.own_mean)
        return min(max((self.centre - repeated) / self.weight.size, -WILDEST), WILDEST)


class Unused(NamedTuple):
    """`reason` ends the code of a message."""

    stream: Stream
    issued: int
    reason: str


def near(layers: Iterable[Guidance], today: int, *, is_index: bool = False) -> Guidance:
    """Only the rows that can bear on the day `today`. A stream with none keeps one row, which tells why."""
    reach, current, nearest = today - _INDEX_LAG * is_index, defaultdict(list), {}
    for stream, issues in (each for layer in layers for each in layer.items()):
        days = issues.days
        first, count = days[:, 0].searchsorted((reach - LONGEST_LEAD, today + 1)).tolist()
        if first < count and len(kept := (days[first:count, 2] >= reach).nonzero()[0]):
            current[stream].append(issues if len(kept) == len(days) else issues.where(first + kept))
        else:
            nearest[stream] = issues.where(slice(count, count + 1) if count < len(days) else slice(-1, None))
    return nearest | {stream: layered(each) for stream, each in current.items()}


def hints_of(step: Step, stream: Stream, issues: Issues, learnt: Learnt, start: int, today: int) -> list[Hint] | Unused:
    """For each span that reaches period `start` or beyond, the latest issue up to the day `today`."""
    days, reach = issues.days.tolist(), periods.containing(step, start, Step.DAY)
    if not (current := [at for at, (issued, _, end) in enumerate(days) if issued <= today and end >= reach]):
        return Unused(stream, days[-1][0], "later" if days[-1][0] > today else "ended")
    if len(current) < len(days):
        issues = issues.where(np.array(current))
    targets, source = targets_of(step, issues), source_of(stream)
    weights, normals = learnt.weights.get(source, {}), learnt.normals.get(stream, {})
    means = targets.of_rows(centres(stream, issues)).tolist()
    widths = means if needs_hindcasts(source) else targets.of_rows(spreads(stream, issues)).tolist()
    spans = zip(targets.first.tolist(), targets.stop.tolist(), strict=True)
    latest = {span: at for at, span in enumerate(spans) if span[1] > start}
    found, reasons = [], []
    for (first, stop), at in latest.items():
        group, day = int(targets.group[at]), int(targets.issued[at])
        mean, spread, own_mean = normals[group][:, first % step.cycle].tolist() if group in normals else [np.nan] * 3
        if group not in weights or isnan(mean):
            # An index of 28 is a sea's temperature, and no anomaly.
            if not needs_hindcasts(source) and not (stream.variable in INDICES and abs(means[at]) > LARGEST_ANOMALY):
                found.append(Hint(stream, day, first, stop, means[at], widths[at]))
            reasons.append("other_season" if weights and normals else "no_hindcasts")
        elif not weights[group].value:
            reasons.append("no_skill")
        elif abs(departure := (means[at] - mean) / spread) > _UNBELIEVABLE:
            reasons.append("unlike_hindcasts")
        else:
            found.append(Hint(stream, day, first, stop, departure, 0.0, weights[group], own_mean))
    return found or Unused(stream, days[current[-1]][0], reasons[0] if reasons else "too_little")


def likeness_of(hints: Sequence[Hint], learnt: Learnt) -> Floats | float:
    """(hint, hint): how far their sources say the same. Sources that are taken at their word are averaged."""
    if all(each.stream is hints[0].stream for each in hints):
        return 1.0

    names = [each.stream.source if each.weight else "" for each in hints]
    sources, variable = sorted(set(names)), hints[0].stream.variable
    table = np.ones((len(sources), len(sources)))
    for (i, one), (j, other) in combinations(enumerate(sources), 2):
        table[i, j] = table[j, i] = learnt.likeness.get((variable, one, other), USUAL_LIKENESS) if one else 1
    numbers = [sources.index(name) for name in names]
    return table[np.ix_(numbers, numbers)]


def own_shares(strengths: Floats, overlaps: Floats) -> Floats:
    """The part of each hint that no other repeats: 1 for one that stands alone, and a half for each of two alike."""
    return strengths / (overlaps @ strengths)
