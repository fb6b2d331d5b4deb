"""The reading pipeline from end to end."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dasarian.core.errors import InputError
from dasarian.core.indices import merged
from dasarian.core.messages import Message, verbatim
from dasarian.core.series import Series, Site
from dasarian.core.variables import VARIABLES, variable_named
from dasarian.core.wording import Wording
from dasarian.quality.findings import VOIDING_KINDS, Findings, Note, Question, UnsettledError, once_each, unsettled
from dasarian.quality.gate import Gate
from dasarian.quality.neighbours import against_neighbours
from dasarian.quality.plausibility import review
from dasarian.quality.track import Track
from dasarian.reading.answers import Part, layout_answers, unit_answers
from dasarian.reading.formats.containers import Budget, File, Table
from dasarian.reading.formats.delimited import text_table
from dasarian.reading.formats.folders import data_files, file_at, files_at
from dasarian.reading.formats.frames import frame_table
from dasarian.reading.formats.netcdf import XARRAY, is_netcdf, netcdf_blocks, xarray_blocks
from dasarian.reading.formats.workbooks import Workbooks, is_workbook
from dasarian.reading.headers.roles import FULL_DATE
from dasarian.reading.layout.blocks import Block
from dasarian.reading.layout.columns import column_question
from dasarian.reading.layout.ocean import holds_indices, indices_in, noted
from dasarian.reading.layout.tables import blocks_of
from dasarian.reading.noaa import noaa_indices
from dasarian.reading.options import Limits, ReadOptions
from dasarian.reading.places.gazetteer import settled_sites
from dasarian.reading.places.naming import name_tables
from dasarian.reading.places.rows import listed_sites
from dasarian.reading.report import Report
from dasarian.reading.result import Reading, coverage_of
from dasarian.reading.series.cells import cells_checked
from dasarian.reading.series.tracks import tracks_of
from dasarian.reading.sources import PLAIN_TABLE, ROLES
from dasarian.reading.values.units import in_our_units

# A `File`, or an object of pandas or xarray.
Input = Any
# The kinds of note whose rows give no value.
_LEAVE_NOTHING = (*VOIDING_KINDS, "missing_code")


def read(
    data: Any, options: ReadOptions | None = None, *, sites: Any = None, corrections: Any = (), **keywords: Any
) -> Reading:
    """Reads and checks observations. What is given is never changed.

    data: A file or folder, a pandas DataFrame or Series, an xarray Dataset or DataArray, or a list of these.
    sites: A table of the sites' coordinates, as a path or a DataFrame.
    corrections: More data of the same kinds, whose values replace those of `data`.
    keywords: The fields of `ReadOptions`, such as `variable="rain"` or `units={"rain": "in"}`.
    """
    findings, options = Findings(), (options or ReadOptions()).updated(keywords)
    inputs, newer = (_all_inputs(each, findings) for each in (data, corrections))
    site_list = sites if sites is None or _is_frame(sites) else file_at(Path(sites))
    return _Reader(options, Budget(Limits()), findings).read(inputs, newer, site_list)


def _is_frame(given: object) -> bool:
    return isinstance(given, pd.DataFrame | pd.Series)


def _all_inputs(data: Any, findings: Findings) -> list[Input]:
    several = isinstance(data, Iterable) and not isinstance(data, str | bytes | Mapping) and not hasattr(data, "sizes")
    return [one for each in (data if several and not _is_frame(data) else [data]) for one in _inputs(each, findings)]


def _inputs(given: Any, findings: Findings) -> Sequence[Input]:
    if isinstance(given, str | os.PathLike):
        return files_at(Path(given), findings)
    if not _is_frame(given) and not hasattr(given, "coords"):
        raise InputError("read.not_data", "data", kind=type(given).__name__)
    return [given]


def _name_of(given: Input) -> str:
    return given.name if isinstance(given, File) else type(given).__name__ if _is_frame(given) else XARRAY


def read_files(
    files: Sequence[File],
    options: ReadOptions | None = None,
    *,
    sites: File | None = None,
    corrections: Sequence[File] = (),
    limits: Limits | None = None,
) -> Reading:
    """The same for files that are already in memory, such as uploads."""
    findings = Findings()
    files = data_files(files, "files", findings)
    return _Reader(options or ReadOptions(), Budget(limits or Limits()), findings).read(files, corrections, sites)


@dataclass
class _Reader:
    options: ReadOptions
    budget: Budget
    findings: Findings
    parts: list[Part] = field(default_factory=list)
    listed: list[Site] = field(default_factory=list)
    indices: dict[str, Series] = field(default_factory=dict)
    needed: list[Question] = field(default_factory=list)

    def read(self, files: Sequence[Input], corrections: Sequence[Input], site_list: Input | None) -> Reading:
        options, findings = self.options, self.findings
        self._check_options()
        for file in (*files, *corrections):
            self.budget.spend(_name_of(file), files=1, size=file.size if isinstance(file, File) else 0)
        workbooks = Workbooks(options, self.budget, findings)
        tables = [table for file in files for table in self._tables(file, workbooks)]
        corrected_from = int(findings.origins("", 0, 1)[0])
        self._take_all(tables + [table for file in corrections for table in self._tables(file, workbooks)])
        if site_list is not None:
            for table in self._tables(site_list, Workbooks(ReadOptions(), self.budget, findings)):
                self.listed += listed_sites(table, findings)
        sites = settled_sites([block for part in self.parts for block in part.blocks], self.listed, options, findings)
        tracks = cells_checked(
            tracks_of(self._converted(), sites, options.data_step, corrected_from, findings), options, findings
        )
        tracks = self._with_readings(
            Gate(findings, sites.__getitem__, allow_future=options.allow_future).checked(tracks)
        )
        if not tracks and not self.indices:
            raise self._no_readings(verbatim(Wording().listing(map(_name_of, files), 3)) or "data")
        series = [track.series() for track in tracks]
        spans = review(series, findings, kept=options.keep_implausible)
        gauges = () if findings.grid else series
        for key, more in against_neighbours(gauges, sites.__getitem__, findings, kept=options.keep_implausible).items():
            spans.setdefault(key, []).extend(more)
        coverage = list(map(coverage_of, tracks, series))
        report = Report(len(files) + len(corrections), coverage, findings.merged_notes(), once_each(findings.questions))
        present = {track.site: sites[track.site] for track in tracks}
        left_out = {} if options.keep_implausible else spans
        inputs = [each.name for each in (*files, *corrections, site_list) if isinstance(each, File)]
        named = {options.site, *(site.name for site in self.listed)}
        guessed = {name: file for name, file in findings.guessed_sites.items() if name in present and name not in named}
        grid = findings.grid
        return Reading(
            present, report, tracks, series, left_out, self.indices, grid, options, findings.files, inputs, guessed
        )

    def _no_readings(self, files: str) -> InputError:
        notes = self.findings.merged_notes()
        if cause := next((note.message for note in notes if note.count and note.kind in _LEAVE_NOTHING), None):
            return InputError("read.nothing_usable", files, cause=cause)
        if labels := dict.fromkeys(block.label for part in self.parts for block in part.blocks):
            return InputError("read.empty_columns", files, names=list(labels))
        return InputError("read.only_sites" if self.listed else "read.nothing", files)

    def _take_all(self, tables: list[Table]) -> None:
        name_tables(tables, self.findings)
        readings = [table for table in _alike_joined(tables) if self._asking(self._holds_readings, table)]
        for table, options in zip(readings, layout_answers(readings, self.options, _part_of), strict=True):
            self.parts += filter(None, [self._asking(_part_of, table, options, self.findings)])

    def _converted(self) -> list[Block]:
        """Every file's questions are asked together."""
        blocks: list[Block] = []
        for part, options in zip(self.parts, unit_answers(self.parts, self.options), strict=True):
            blocks += self._asking(in_our_units, part.blocks, part.file, part.source, options, self.findings) or ()
        if self.needed:
            raise unsettled(*once_each(self.needed))
        self._check_keys()
        return blocks

    def _asking(self, work: Callable[..., Any], *arguments: Any) -> Any:
        """The work's result, or None if it leaves questions."""
        try:
            return work(*arguments)
        except UnsettledError as error:
            self.needed += error.questions
            return None

    def _check_options(self) -> None:
        for key, role in self.options.columns.items():
            if role not in ROLES:
                others = [one for one in ROLES if one not in VARIABLES]
                raise InputError("read.unknown_role", f"columns.{key[:40]}", role=role, allowed=others)
        if self.options.variable:
            variable_named(self.options.variable)

    def _check_keys(self) -> None:
        """A misspelt name would leave a unit unconverted."""
        known = {*VARIABLES, *(block.label.casefold() for part in self.parts for block in part.blocks)}
        for key in self.options.units:
            if not {key.strip().casefold(), key.rpartition(":")[2].strip().casefold()} & known:
                raise InputError("read.unknown_key", "units", key=key, allowed=VARIABLES)

    def _tables(self, file: Input, workbooks: Workbooks) -> list[Table]:
        if _is_frame(file):
            return [frame_table(_name_of(file), file, workbooks.options, self.budget, self.findings)]
        if not isinstance(file, File):
            self._add(xarray_blocks(XARRAY, file, self.options, self.budget, self.findings), XARRAY)
            return []
        content = file.load()
        if is_netcdf(content):
            self._add(netcdf_blocks(file.name, content, self.options, self.budget, self.findings), file.name)
            return []
        if (indices := noaa_indices(file.name, content)) is not None:
            self.indices = merged(self.indices, noted(indices, file.name, self.findings))
            return []
        if not is_workbook(content):
            return [text_table(file.name, content, workbooks.options, self.budget, self.findings)]
        tables = workbooks.tables(file.name, content)
        usable = [table for table in tables if table.header.dated or table.header.lists_sites] or tables[:1]
        for table in tables:
            if not any(table is one for one in usable):
                self.findings.file("dropped", Message("found.sheet_without_dates"), table.file)
        return usable

    def _holds_readings(self, table: Table) -> bool:
        """Any other table is taken in here, or refused."""
        header = table.header
        if header.lists_sites:
            self.listed += listed_sites(table, self.findings)
            self.findings.file("assumed", Message("found.site_list"), table.file)
        elif holds_indices(table, self.options):
            self.indices = merged(self.indices, indices_in(table, self.options, self.findings))
        elif not header.columns:
            raise InputError("read.empty", table.file)
        elif not header.dated:
            if any(FULL_DATE.match(column.name) for column in header.columns[:3]):
                raise InputError("read.no_header", table.file)
            names = [repr(column.name[:30]) for column in header.columns if column.name]
            first, *others = [column for column in header.columns if not column.role][:12] or header.columns[:1]
            more = (column_question("ask.column", column, table) for column in others)
            raise unsettled(column_question("ask.date_column", first, table, names=names), *more)
        elif any(map(_is_reading, header.title)):
            raise InputError("read.rows_above", table.file)
        else:
            return True
        return False

    def _add(self, blocks: list[Block], file: str) -> None:
        self.parts.append(Part.of(file, PLAIN_TABLE, blocks, self.options, self.findings))

    def _with_readings(self, tracks: list[Track]) -> list[Track]:
        kept = []
        for track in tracks:
            if np.isnan(track.values).all():
                self.findings.notes.append(Note("dropped", Message("found.no_reading"), track.site, track.variable))
            else:
                file = self.findings.place(track.rows[-1]).file
                self.budget.spend(file, periods=track.span)
                kept.append(track)
        return kept


def _part_of(table: Table, options: ReadOptions, findings: Findings) -> Part:
    return Part.of(table.file, table.header.source, blocks_of(table, options, findings), options, findings)


def _is_reading(cells: Sequence[str]) -> bool:
    first, *rest = cells or ("",)
    return bool(FULL_DATE.match(first)) and any(re.fullmatch(r"-?\d+([.,]\d+)?", cell) for cell in rest)


def _alike_joined(tables: list[Table]) -> Iterator[Table]:
    """Exports of one station from a source of fixed units become one table, which is far quicker to work through."""
    alike = defaultdict(list)
    for number, table in enumerate(tables):
        header = table.header
        joins = header.source.unstated == "fixed" and header.first("date") and not header.periods and len(table.rows)
        alike[(header.columns, header.title, table.site, len(table.cells)) if joins else number].append(table)
    for first, *others in alike.values():
        if others:
            cells = [np.concatenate(column) for column in zip(first.cells, *(one.cells for one in others), strict=True)]
            first = replace(first, cells=cells, rows=np.concatenate([table.rows for table in (first, *others)]))
        yield first
