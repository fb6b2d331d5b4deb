"""What a reading gives: series, records, sites and the report."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats, Times, runs_of
from dasarian.core.series import Key, Records, Series, Site
from dasarian.core.space.grid import Grid
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.quality.plausibility import Span, without
from dasarian.quality.track import Track
from dasarian.reading.options import ReadOptions
from dasarian.reading.report import Coverage, Gap, Report

MOST_GAPS = 5


@dataclass(frozen=True, repr=False)
class Reading:
    """`tracks` are the checked readings at their own times, and `own_series` the same by period, each at its own step.

    Both still hold the `left_out` spans, in periods of that step. `series` and `records` do not. `files` are
    those that the tracks' rows count in.
    """

    sites: dict[str, Site]
    report: Report
    tracks: Sequence[Track]
    own_series: Sequence[Series]
    left_out: Mapping[Key, Sequence[Span]] = field(default_factory=dict)
    indices: Mapping[str, Series] = field(default_factory=dict)
    grid: Grid | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    files: Sequence[str] = ()
    # The names of the files as they were given, which no output may replace.
    inputs: Sequence[str] = ()
    # The sites that nobody named, so that a sheet, file or folder gave its own name; each with a file of it.
    guessed_sites: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return self.report.text()

    def to_pandas(self, step: Step | str | None = None) -> pd.DataFrame:
        """The tidy table: `site`, `variable`, `date` and `value`, with NaN for a gap."""
        keys, times, values = zip(*self.dated_values(Step(step) if step else None), strict=True)
        table = pd.DataFrame(keys, columns=["site", "variable"]).take(np.repeat(range(len(keys)), [*map(len, values)]))
        return table.assign(date=np.concatenate(times, dtype="M8[s]"), value=np.concatenate(values)).reset_index(
            drop=True
        )

    def dated_values(self, step: Step | None = None) -> Iterator[tuple[Key, Times, Floats]]:
        """Without `step`, each series is at its own, and a logger's rows are at their own times. Indices come last."""
        for track, series in zip(self.tracks, self.series(step) if step else self.plausible_series, strict=True):
            own_times = step is None and track.is_log
            yield (series.key, track.times, self._plausible_readings(track)) if own_times else _dated(series)
        yield from map(_dated, self.indices.values())

    @cached_property
    def step(self) -> Step:
        """The finest step that every series can fill."""
        steps = {series.step for series in self.own_series}
        return next((step for step in reversed(Step) if step in steps), Step.MONTH)

    @cached_property
    def is_log(self) -> bool:
        """Whether some rows are closer together than any step, as a logger's are."""
        return any(track.is_log for track in self.tracks)

    def whole(self) -> "Reading":
        """With the implausible spans kept."""
        return replace(self, left_out={})

    def series(self, step: Step | None = None) -> list[Series]:
        return [aggregate(series, step or self.step) for series in self.plausible_series]

    @property
    def plausible_series(self) -> list[Series]:
        """Each at its own step."""
        return [without(series, self.left_out.get(series.key, ())) for series in self.own_series]

    @cached_property
    def records(self) -> list[Records]:
        """Each site's rows at their own times."""
        by_site = defaultdict(list)
        for track in self.tracks:
            by_site[track.site].append(track)
        return [self._records(site, tracks) for site, tracks in by_site.items()]

    def _records(self, site: str, tracks: list[Track]) -> Records:
        times = tracks[0].times
        if not all(np.array_equal(times, track.times) for track in tracks[1:]):
            times = np.unique(np.concatenate([track.times for track in tracks]))
        columns = {}
        for track in tracks:
            column = columns[track.variable] = np.full(len(times), np.nan)
            column[np.searchsorted(times, track.times)] = self._plausible_readings(track)
        return Records(site, times, columns)

    def _plausible_readings(self, track: Track) -> Floats:
        values = track.values.copy()
        for span in self.left_out.get(Key(track.site, track.variable), ()):
            values[slice(*np.searchsorted(track.times, periods.starts_of(track.step, span)))] = np.nan
        return values


def _dated(series: Series) -> tuple[Key, Times, Floats]:
    times = periods.starts_of(series.step, np.arange(series.start, series.end))
    return series.key, times if series.step is Step.HOUR else times.astype("datetime64[D]"), series.values


def coverage_of(track: Track, series: Series) -> Coverage:
    step, absent, count = series.step, np.isnan(series.values), len(series.values)
    gaps: tuple[Gap, ...] = ()
    firsts = np.empty(0, dtype=int)
    if absent.any():
        firsts, stops = series.start + runs_of(absent).T
        longest = np.argsort(firsts - stops, kind="stable")[:MOST_GAPS]
        spans = zip(firsts[longest].tolist(), stops[longest].tolist(), strict=True)
        gaps = tuple(Gap(periods.label(step, one), periods.last_day(step, stop - 1), stop - one) for one, stop in spans)
    return Coverage(
        site=series.site,
        variable=series.variable,
        unit=VARIABLES[series.variable].unit,
        step=step,
        start=periods.label(step, series.start),
        end=periods.last_day(step, max(series.end - 1, series.start)),
        periods=count,
        readings=len(track.values) - int(np.count_nonzero(np.isnan(track.values))),
        completeness=(count - int(np.count_nonzero(absent))) / max(count, 1),
        gaps=len(firsts),
        longest_gaps=gaps,
    )
