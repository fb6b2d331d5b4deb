"""What a caller brings to a job, as checked series of one step."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import aggregate, days_behind
from dasarian.core.arrays import Floats
from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.indices import index_series
from dasarian.core.messages import Message
from dasarian.core.series import Key, Series, Site
from dasarian.core.steps import Step, default_step
from dasarian.core.variables import VARIABLES, variable_named
from dasarian.quality.findings import Findings, Note
from dasarian.quality.gate import Gate, first_unobserved, is_long_past, today_at
from dasarian.quality.known import KnownRecord
from dasarian.quality.ledger import Ledger
from dasarian.quality.neighbours import FEWEST, against_neighbours
from dasarian.quality.plausibility import Span, review, without
from dasarian.quality.posted import column_track, series_track
from dasarian.quality.record import spans_against
from dasarian.quality.rows import records_of
from dasarian.quality.track import Track

MAX_VALUES = 30_000_000
# What stands for the site of data that name none, and of a file whose name is only a date.
UNNAMED = UNNAMED_SITE, UNNAMED_FILE = "station", "site"


@dataclass
class Observations:
    """`model` is the trained model that they extend, if any. Add the data, and then `admit` them through the gate.

    Where a date is given twice, `records` replace `series`, and both replace what was read from files.
    """

    step: Step
    model: KnownRecord | None = None
    keep_implausible: bool = False
    allow_future: bool = False
    series: dict[Key, Series] = field(default_factory=dict)
    sites: dict[str, Site] = field(default_factory=dict)
    indices: dict[str, Series] = field(default_factory=dict)
    warnings: list[Message] = field(default_factory=list)
    # What was assumed, changed or left out.
    notes: list[Note] = field(default_factory=list)
    # Each series at the steps in which it was given, each replacing those before it.
    given: dict[Key, list[Series]] = field(default_factory=dict)
    # The daily record of each series that was given by day or finer, where the job's step is coarser.
    days: dict[Key, Series] = field(default_factory=dict)
    # Coordinates that the request gives for every site.
    everywhere: Site | None = None
    # For a batch that `dasarian add` keeps.
    ledger: Ledger | None = None
    _findings: Findings = field(default_factory=Findings)
    _posted: dict[Key, Track] = field(default_factory=dict)
    _rows: list[Track] = field(default_factory=list)

    @classmethod
    def at(cls, step: Step | None = None, model: KnownRecord | None = None, **options: Any) -> "Observations":
        """Empty, at the given step, or else the model's, or else by dasarian."""
        if model and step not in (None, model.step):
            raise InputError("history.other_step", "step", model=model.name, step=model.step)
        return cls(model.step if model else step or default_step(()), model, **options)

    def site(self, name: str) -> Site:
        stored = self.model.site(name) if self.model else Site(name)
        return stored.updated(self.sites[name]) if name in self.sites else stored

    def add_site(self, site: Site, field: str = "sites") -> None:
        self._require_site(site.name, field)
        self.sites[site.name] = self.sites[site.name].updated(site) if site.name in self.sites else site

    def own_name(self, site: str) -> str:
        """Data that name no site are of a model's only one."""
        if not self.model or len(names := self.model.site_names) > 1:
            return site
        if site not in (*UNNAMED, names[0]):
            raise InputError("history.other_site", site=site, model=self.model.name, own=names[0])
        return names[0]

    def add_read(self, series: Iterable[Series], notes: Iterable[Note] = ()) -> None:
        """Takes series that have been through the gate, each at its own step."""
        for each in series:
            self.given[each.key] = [each]
        self.notes += notes

    def rechecked(self, tracks: Iterable[Track], files: Sequence[str]) -> list[Track]:
        """What was read, through the gate again, now that the model or the request has told more of its sites."""
        findings = Findings(list(files))
        tracks = Gate(findings, self._located, self._stored, allow_future=True).checked(tracks)
        self.notes += findings.merged_notes()
        return tracks

    def add_values(
        self,
        site: str,
        variable: str,
        start: str,
        values: Sequence[float | None] | Floats,
        *,
        step: Step | None = None,
        unit: str | None = None,
        field: str = "series",
    ) -> None:
        """Takes consecutive values from the period that begins on `start`. None is a gap."""
        key, own, numbers = Key(site, variable), step or self.step, np.array(values, dtype=float)
        if self.step.finer_than(own):
            raise InputError("posted.too_coarse", f"{field}.step", own=own, step=self.step)
        self._require_site(site, f"{field}.site")
        variable_named(variable, f"{field}.variable")
        first = periods.parse_period(own, start, f"{field}.start")
        periods.check_range(own, first + len(numbers), f"{field}.values")
        if key in self._posted:
            raise InputError("posted.twice", field, name=key)
        rows = self._findings.posted_origins(f"{field}.values[{{}}]", np.arange(len(numbers)))
        self._posted[key] = track = series_track(key, own, first, numbers, rows, unit, field)
        self._enter(track)
        if len(numbers) and is_long_past(track):
            return
        limit = np.inf if self.allow_future else first_unobserved(own, today_at(self._located(site)))
        # Days that are taken for dasarians are all wrong, and not only those that run past today.
        runs_ahead = not step and len(numbers) and track.seconds[-1] >= limit
        if runs_ahead and np.count_nonzero(ahead := (track.seconds >= limit) & (abs(numbers) > 0)) > 1:
            place, last = self._findings.place(rows[ahead.argmax()]).named, periods.label(own, first + len(numbers) - 1)
            raise InputError("posted.runs_ahead", field, step=own, last=last, place=place, yes=True)
        if not len(numbers) or (track.seconds[0] >= limit and np.isnan(numbers).all()):  # it only selects the series
            latest = first if self.allow_future else periods.period_of(own, today_at(self._located(site)))
            self.given.setdefault(key, [Series(*key, own, min(first, latest), np.empty(0))])
            self._posted[key] = track.only(slice(0))

    def add_network(
        self, start: str, sites: Sequence[str], rows: Sequence[Sequence[float | None]], **details: Any
    ) -> None:
        """Takes rain with one row a period and one column a site. `details` are `step` and `unit`."""
        for position, row in enumerate(rows):
            if len(row) != len(sites):
                raise InputError("posted.ragged", f"network.values[{position}]", count=len(row), sites=len(sites))
        columns = np.array(rows, dtype=float).reshape(len(rows), len(sites)).T
        for position, (site, column) in enumerate(zip(sites, columns, strict=True)):
            self._require_site(site, f"network.sites[{position}]")
            self.add_values(site, "rain", start, column, field="network", **details)

    def add_records(self, rows: Sequence[Mapping[str, Any]], units: Mapping[str, str]) -> list[Step]:
        """Takes rows of `time`, an optional `site` and a number for each variable. Returns their own steps."""
        only = self.model.site_names if self.model else list(self.sites) or [UNNAMED_SITE]
        for records, positions in records_of(rows, self.site, only[0] if len(only) == 1 else None, self.warnings):
            self._require_site(records.site, "records.site")
            if not (names := [name for name in records.columns if name in VARIABLES]):
                raise InputError("posted.no_variable", "records", site=records.site, allowed=VARIABLES)
            if unused := sorted(records.columns.keys() - names):
                self.warnings.append(Message("posted.unknown_columns", names=unused))
            for name in names:
                origins = self._findings.posted_origins(f"records[{{}}].{name}", positions)
                self._rows.append(self._as_correction(column_track(records, name, origins, units.get(name), self.step)))
                self._enter(self._rows[-1])
        return [track.step for track in self._rows]

    def _enter(self, track: Track) -> None:
        if self.ledger and len(track.rows):
            self.ledger.enter(track, *self._findings.posted_places(track.rows))

    def _as_correction(self, track: Track) -> Track:
        """A row or two do not show their step. Those that mend a series which is given too are at its step."""
        mended = self._posted.get(track.key) or next(iter(self.given.get(track.key, ())), None)
        if not mended or len(track.times) > 2 or not Step.DAY.finer_than(mended.step):
            return track
        starts = periods.starts_of(mended.step, periods.periods_of(mended.step, track.times))
        return replace(track, step=mended.step) if (starts == track.times).all() else track

    def add_index(self, name: str, start: str, values: Sequence[float | None], field: str = "indices") -> None:
        if name in self.indices:
            raise InputError("posted.twice", field, name=name)
        first = periods.parse_period(Step.MONTH, start, f"{field}.start")
        periods.check_range(Step.MONTH, first + len(values), f"{field}.values")
        self.indices[name] = index_series(name, first, np.array(values, dtype=float), f"{field}.values")

    def admit(self) -> None:
        """Checks what was added, and fills `series`."""
        gate, size = Gate(self._findings, self._located, self._stored, self.allow_future, self.ledger), 0
        posted = [track for track in self._posted.values() if len(track.times)]
        for track in (*gate.checked(posted), *(gate.checked(self._rows) if self._rows else ())):
            size += track.span
            self._check_size(size)
            self._join(track)
        for track in (track for track in (*posted, *self._rows) if track.key not in self.given):
            if self.ledger:
                self.given[track.key] = [
                    Series(*track.key, track.step, int(periods.periods_of(track.step, track.times[0])), np.empty(0))
                ]
                continue
            cause = next(note for note in self._findings.notes if (note.site, note.variable) == track.key)
            raise InputError("posted.all_future", cause.places[0].named, series=track.key, cause=cause.message)
        self._review({track.key for track in (*posted, *self._rows)})
        size = 0
        for key, members in self.given.items():
            if self.ledger:
                self.ledger.passed[key] = _only_one(members)
            for each in map(self._aggregated, members):
                self.series[key] = self.series[key].updated(each) if key in self.series else each
            self._check_size(size := size + len(self.series[key].values))
        if self.notes or self._findings.notes:
            self.notes = list(dict.fromkeys(self.notes + self._findings.merged_notes()))

    def _check_size(self, size: int) -> None:
        if size > MAX_VALUES:
            raise TooLargeError("posted.too_long", "series", most=MAX_VALUES)

    def _join(self, track: Track) -> None:
        series, members = track.series(), self.given.setdefault(track.key, [])
        if series.last_observed is None and not np.isnan(track.values).all():
            self.warnings.append(Message("posted.too_patchy", series=track.key, step=track.step))
        if members and members[-1].step is series.step and len(members[-1].values):
            series = members.pop().updated(series)
        members.append(series)

    def _review(self, posted: set[Key]) -> None:
        """Judges each series by the stored record, or else by itself. The reader has done the latter for files."""
        spans: dict[Key, list[Span]] = {}
        alone = []
        for key, (first, *_) in self.given.items():
            if stored := self._stored(key):
                spans[key] = spans_against(stored, first, self._findings, kept=self.keep_implausible)
            elif key in posted:
                alone.append(first)
        if alone:
            spans |= review(alone, self._findings, kept=self.keep_implausible)
        if len(self.given) > FEWEST and (posted or self.model):
            members, kept = (each[0] for each in self.given.values()), self.keep_implausible
            for key, more in against_neighbours(
                members, self._located, self._findings, kept=kept, stored=self._stored
            ).items():
                spans.setdefault(key, []).extend(more)
        for key in () if self.keep_implausible else spans:
            self.given[key][0] = without(self.given[key][0], spans[key])

    def _aggregated(self, finer: Series) -> Series:
        if finer.step is self.step:
            return finer
        for key, days in days_behind([finer], self.step).items():
            self.days[key] = self.days[key].updated(days) if key in self.days else days
        series = aggregate(finer, self.step)
        if series.last_observed is None and finer.last_observed is not None:
            self.warnings.append(Message("posted.fills_nothing", series=series.key, own=finer.step, step=self.step))
        # A period that the values enter too late to fill has not been given.
        enters_late = periods.containing(self.step, series.start, finer.step) < finer.start
        if enters_late and len(series.values) and np.isnan(series.values[0]):
            return series.with_values(series.start + 1, series.values[1:])
        return series

    def _located(self, name: str) -> Site:
        return self.site(name).updated(replace(self.everywhere, name=name)) if self.everywhere else self.site(name)

    def _stored(self, key: Key) -> Series | None:
        return self.model.history(key) if self.model and self.model.has(key) else None

    def _require_site(self, name: str, field: str) -> None:
        if self.model:
            self.model.require_site(name, field)


def _only_one(members: list[Series]) -> Series:
    """A batch is kept at one step for each series."""
    if len(members) > 1:
        raise InputError("posted.twice", "series", name=members[0].key)
    return members[0]
