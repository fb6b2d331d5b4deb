"""What each source adds to outlook, learnt by lead from all sites' hindcasts together and shrunk towards none.

A source's forecast is first made a departure from its own normal at that site, season and lead, which takes out any
bias and scale. What merely repeats outlook's own forecast is taken out too. The rest is its news, and its weight is the
correlation of that news with outlook's miss.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.guidance import Kind, Stream
from dasarian.core.indices import INDICES
from dasarian.core.steps import Step
from dasarian.families.outlook.smoothing import ring_kernel
from dasarian.guidance.hindcasts import FEWEST_YEARS, Cases
from dasarian.guidance.targets import GROUPS

# What needs no hindcasts is taken at its word until there are enough of them to judge it.
YEARS_TO_OVERRULE = 10
SMALLEST_WEIGHT = 0.08
WILDEST = 3.0  # standard deviations
USUAL_LIKENESS = 0.7  # of two sources' news
_POOLED_MONTHS, _SPREAD_MONTHS = 0.25, 0.45
_WEIGHTS = np.linspace(0.01, 0.95, 48)
_FIRST_WEEKS, _LATER, _OF_INDEX = (0.3, 0.25), (0.0, 0.25), (0.55, 0.25)  # a useful source's weight: mean and spread


class Weight(NamedTuple):
    """The news in a departure x is (x − `repeated` × outlook's own departure) ÷ `size`."""

    value: float
    repeated: float
    size: float
    years: int


class Source(NamedTuple):
    name: str
    variable: str
    kind: Kind


# By group: the source's mean, its standard deviation and outlook's mean, for each place in the year. NaN if unknown.
Normals = Mapping[int, Floats]


@dataclass(frozen=True, eq=False)
class Learnt:
    weights: Mapping[Source, Mapping[int, Weight]] = field(default_factory=dict)  # by group
    # The correlation of two sources' news, by variable and their names in order.
    likeness: Mapping[tuple[str, str, str], float] = field(default_factory=dict)
    normals: Mapping[Stream, Normals] = field(default_factory=dict)


class _Sample(NamedTuple):
    departure: Floats
    own: Floats
    miss: Floats
    year: Ints
    span: Ints  # the same number for the same site and periods
    target: Ints  # and for the same group too


def source_of(stream: Stream) -> Source:
    return Source(stream.source, stream.variable, stream.kind)


def needs_hindcasts(source: Source) -> bool:
    return source.kind == "members" and source.variable not in INDICES


def learn(step: Step, every: Mapping[Stream, Cases], today: int) -> Learnt:
    """From the cases whose outcome was known by `today`."""
    normals: dict[Stream, dict[int, Floats]] = defaultdict(dict)
    samples: dict[Source, dict[int, list[_Sample]]] = defaultdict(lambda: defaultdict(list))
    sites = {site: number for number, site in enumerate(sorted({stream.site for stream in every}))}
    for stream in sorted(every):
        cycle, past = 12 if stream.variable in INDICES else step.cycle, every[stream].known <= today
        for group in np.unique(every[stream].group[past]).tolist():
            cases = every[stream].where(past & (every[stream].group == group))
            normals[stream][group] = _normals(cases, cycle)
            mean, spread, own_mean = normals[stream][group][:, cases.first % cycle]
            span = (sites[stream.site] << 32) + (cases.first << 8) + cases.stop - cases.first
            departure = ((cases.centre - mean) / spread).clip(-WILDEST, WILDEST)
            usable = ~np.isnan(departure + cases.miss)
            whole = departure, cases.own - own_mean, cases.miss, cases.first // cycle, span, span * 25 + group % GROUPS
            samples[source_of(stream)][group].append(_Sample(*(each[usable] for each in whole)))
    weights, news = {}, {}
    for source, by_group in samples.items():
        pooled = {group: _Sample(*map(np.concatenate, zip(*parts, strict=True))) for group, parts in by_group.items()}
        if found := _weights(source, pooled):
            weights[source] = found
            if used := [(pooled[group], each) for group, each in found.items() if each.value]:
                targets = np.concatenate([sample.target for sample, _ in used])
                news[source] = targets, np.concatenate([_news(sample, each) for sample, each in used])
    return Learnt(weights, _likeness(news), dict(normals))


def _normals(cases: Cases, cycle: int) -> Floats:
    """Neighbouring dasarians help a little, but only a place with years of its own has a normal."""
    places, kernel = cases.first % cycle, ring_kernel(cycle, _POOLED_MONTHS * cycle / 12)
    years = np.bincount(np.unique(cases.first) % cycle, minlength=cycle)

    def mean_of(values: Floats, kernel: Floats = kernel) -> Floats:
        known = ~np.isnan(values)
        sums, counts = (kernel @ np.bincount(places[known], each, cycle) for each in (values[known], None))
        return np.where(counts > 0.1, sums / np.maximum(counts, 0.1), np.nan)

    mean, seen = mean_of(cases.centre), np.maximum(kernel @ years, 2)
    # A new forecast had no part in the mean, and so strays further from it than the hindcasts do.
    variance = mean_of((cases.centre - mean[places]) ** 2, ring_kernel(cycle, _SPREAD_MONTHS * cycle / 12))
    spread = np.sqrt(variance * (seen + 1) / (seen - 1))
    spread[~(spread > 1e-6 * np.abs(mean) + 1e-12)] = np.inf
    nearby = np.max([np.roll(years, by) for by in range(-(cycle // 36), cycle // 36 + 1)], axis=0)
    return np.where(nearby >= FEWEST_YEARS, [mean, spread, mean_of(cases.own)], np.nan)


def _news(sample: _Sample, weight: Weight) -> Floats:
    return (sample.departure - weight.repeated * sample.own) / weight.size


def _weights(source: Source, samples: Mapping[int, _Sample]) -> dict[int, Weight]:
    """A weight counts in proportion to the evidence that the source is of any use, over all its leads."""
    found, evidence = {}, {}
    for group, sample in samples.items():
        years = len(np.unique(sample.year))
        if years >= (FEWEST_YEARS if needs_hindcasts(source) else YEARS_TO_OVERRULE):
            repeated = float(sample.departure @ sample.own / (sample.own @ sample.own + 1e-9))
            # Where little is left, it is mostly noise, which must not be blown up.
            size = max(float(np.sqrt(np.mean((sample.departure - repeated * sample.own) ** 2))), 0.3)
            weight = Weight(0.0, repeated, size, years)
            prior = _OF_INDEX if source.variable in INDICES else _FIRST_WEEKS if group < 2 else _LATER
            value, evidence[group] = _posterior(_news(sample, weight), sample, years, *prior)
            found[group] = weight._replace(value=value * min(evidence[group], 1))
    trust = 1 - 1 / max(float(np.mean([*evidence.values()] or 0)), 1)
    values = {group: round(trust * each.value, 4) for group, each in found.items()}
    return {group: found[group]._replace(value=value * (value >= SMALLEST_WEIGHT)) for group, value in values.items()}


def _posterior(news: Floats, sample: _Sample, years: int, centre: float, width: float) -> tuple[float, float]:
    """The weight if the source is useful, and the Bayes factor of that against its being useless."""
    miss = sample.miss.clip(-WILDEST - 1, WILDEST + 1)
    miss = miss / max(float(np.sqrt(np.mean(miss**2))), 1)
    total = float(news @ news) + 1e-9
    slope = float(news @ miss) / total
    left = miss - slope * news
    # Sites and issues of one year are no independent evidence. Few years can agree by luck, so the error is at least
    # that of the distinct spans.
    by_year = np.bincount(sample.year - sample.year.min(), news * left)
    alone = (left @ left) / total / len(np.unique(sample.span))
    variance = max(by_year @ by_year / total**2, alone, 1e-4) * years / (years - 3)
    prior = np.exp(-0.5 * ((_WEIGHTS - centre) / width) ** 2)
    gains = (slope * _WEIGHTS - _WEIGHTS**2 / 2) / variance
    chances = prior / prior.sum() * np.exp(gains - gains.max())
    return float(chances @ _WEIGHTS / chances.sum()), float(chances.sum() * np.exp(np.clip(gains.max(), -50, 50)))


def _likeness(news: Mapping[Source, tuple[Ints, Floats]]) -> dict[tuple[str, str, str], float]:
    found = {}
    for one, other in combinations(sorted(news), 2):
        if one.variable == other.variable:
            shared, ours, theirs = np.intersect1d(news[one][0], news[other][0], return_indices=True)
            a, b = news[one][1][ours], news[other][1][theirs]
            if len(shared) >= FEWEST_YEARS:
                measured = float(a @ b / np.sqrt((a @ a) * (b @ b) + 1e-12))
                leaning = (len(shared) * measured + FEWEST_YEARS * USUAL_LIKENESS) / (len(shared) + FEWEST_YEARS)
                found[one.variable, one.name, other.name] = round(max(measured, leaning, 0.2), 4)
    return found
