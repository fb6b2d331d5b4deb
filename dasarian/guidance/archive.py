"""All the guidance that there is beside all the records: what it teaches, and its backtest."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.guidance import Guidance, Issues, Stream
from dasarian.core.indices import INDICES
from dasarian.core.paths import sorted_quantiles
from dasarian.core.series import Indices, Key, Panel
from dasarian.core.steps import Step
from dasarian.families import BASELINE_FAMILY, family_named
from dasarian.families.hindcasts import DECILES, INDEX_DELAY
from dasarian.families.outlook import seasonal
from dasarian.guidance.guide import Guide, Lesson
from dasarian.guidance.hindcasts import FEWEST_YEARS, Cases, fits_at, has_hindcasts, index_cases, origins_of, site_cases
from dasarian.guidance.hints import near
from dasarian.guidance.weights import Learnt, learn, needs_hindcasts, source_of
from dasarian.verification.scores import pinball

ORIGINS = 48
# Where the ocean's streams are filed among the sites'.
OCEANS = Key("", "")


def by_series(guidance: Guidance) -> dict[Key, dict[Stream, Issues]]:
    grouped: dict[Key, dict[Stream, Issues]] = defaultdict(dict)
    for stream in sorted(guidance):
        grouped[OCEANS if stream.variable in INDICES else stream.key][stream] = guidance[stream]
    return dict(grouped)


def lead_ranges(step: Step) -> list[tuple[int, int]]:
    return [(1, 1), (2, 3), (4, 9), (10, 36)] if step is Step.DASARIAN else [(1, 1), (2, 3), (4, 6), (7, 12)]


class Archive:
    """`units` holds a panel for each series that has hindcasts. They and the `indices` stop at period `end`."""

    def __init__(self, step: Step, end: int, guidance: Guidance, units: Mapping[Key, Panel], indices: Indices) -> None:
        self.step, self.end, self.units, self.indices = step, end, units, indices
        self.guidance = by_series(guidance)
        self._learnt: dict[int, Learnt] = {}

    @cached_property
    def _cases(self) -> dict[Stream, Cases]:
        found: dict[Stream, Cases] = {}
        for key, streams in self.guidance.items():
            if long := {stream: issues for stream, issues in streams.items() if has_hindcasts(issues)}:
                if key == OCEANS:
                    found |= index_cases(self.indices, long)
                elif key in self.units:
                    found |= site_cases(replace(self.units[key], lenders={}), long)
        return found

    def learnt(self, origin: int) -> Learnt:
        """From what had come to pass when period `origin` began."""
        if origin not in self._learnt:
            self._learnt[origin] = learn(self.step, self._cases, periods.containing(self.step, origin, Step.DAY))
        return self._learnt[origin]

    def losses(self, unit: Panel) -> Floats:
        """(range of leads, [cases, guided, alone, climatology's]) pinball losses, from the days of past issues.

        The weights are learnt anew for each year, from the years before it.
        """
        (series,), cycle, baseline = unit.series, self.step.cycle, family_named(BASELINE_FAMILY)
        unit = replace(unit, lenders={})
        totals, origins = np.zeros((cycle, 4)), self._origins(unit)
        fits = fits_at(unit, origins) if origins else {}
        plain = baseline.fitter(baseline, unit, None).hindcasts(list(fits)).get(series.key) if fits else None
        for origin, usual in zip(plain.origins.tolist(), plain.values, strict=True) if plain else ():
            past, fitted = unit.until(origin, index_delay=INDEX_DELAY), fits[origin]
            today, learnt = periods.containing(self.step, origin, Step.DAY), self.learnt(origin // cycle * cycle)
            ocean, own = (
                Lesson(near([self.guidance.get(key, {})], today, is_index=key == OCEANS), learnt)
                for key in (OCEANS, series.key)
            )
            guided = Guide(self.step, origin, past.indices, ocean).forecast(fitted, past.series[0], own, cycle)
            alone = seasonal.forecast(fitted, past.series[0], past.indices, cycle)
            came = series.between(origin, origin + cycle)
            scores = [
                pinball(came, sorted_quantiles(each, DECILES), DECILES) for each in (guided.values, alone.values, usual)
            ]
            totals += np.nan_to_num(np.array([~np.isnan(came), *scores]).T)
        return np.array([totals[first - 1 : last].sum(axis=0) for first, last in lead_ranges(self.step)])

    def _origins(self, unit: Panel) -> list[int]:
        """Evenly among the issues that could have been used, whether or not they turned out to be."""
        (series,), days = unit.series, [np.empty(0, np.int64)]
        for stream, issues in (self.guidance.get(OCEANS, {}) | self.guidance.get(series.key, {})).items():
            issued = issues.days[:, 0]
            days.append(issued[issued >= issued[0] + 366 * FEWEST_YEARS * needs_hindcasts(source_of(stream))])
        origins = np.unique(origins_of(self.step, np.concatenate(days)))
        origins = origins[(series.start < origins) & (origins < (series.last_observed or series.start))]
        chosen = np.linspace(0, len(origins) - 1, min(len(origins), ORIGINS)).round().astype(int)
        return origins[np.unique(chosen)].tolist()
