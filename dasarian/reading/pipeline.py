"""The reading pipeline from end to end."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dasarian.core.errors import InputError
from dasarian.core.indices import merged
from dasarian.core.messages import Message, verbatim
from dasarian.core.series import Series, Site
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES, variable_named
from dasarian.core.wording import Wording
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
from dasarian.reading.report import Findings, Note, Question, UnsettledError, once_each, unsettled
from dasarian.reading.result import Reading, coverage_of, series_in
from dasarian.reading.series.checks import check
from dasarian.reading.series.plausibility import review
from dasarian.reading.series.tracks import Track, tracks_of
from dasarian.reading.sources import PLAIN_TABLE, ROLES, Source
from dasarian.reading.values.codes import decoded
from dasarian.reading.values.units import in_our_units

# A `File`, or an object of pandas or xarray.
Input = Any
_USUAL_DAYS = {Step.HOUR: 1 / 24, Step.DAY: 1, Step.DASARIAN: 10, Step.MONTH: 30}


def read(data: Any, options: ReadOptions | None = None, *, sites: Any = None, **keywords: Any) -> Reading:
    """Reads and checks observations. What is given is never changed.

    data: A file or folder, a pandas DataFrame or Series, an xarray Dataset or DataArray, or a list of these.
    sites: A table of the sites' coordinates, as a path or a DataFrame.
    keywords: The fields of `ReadOptions`, such as `variable="rain"` or `units={"rain": "in"}`.
    """
    findings, options = Findings(), (options or ReadOptions()).updated(keywords)
    several = isinstance(data, Iterable) and not isinstance(data, str | bytes | Mapping) and not hasattr(data, "sizes")
    inputs = [one for each in (data if several and not _is_frame(data) else [data]) for one in _inputs(each, findings)]
    site_list = sites if sites is None or _is_frame(sites) else file_at(Path(sites))
    return _Reader(options, Budget(Limits()), findings).read(inputs, site_list)


def _is_frame(given: object) -> bool:
    return isinstance(given, pd.DataFrame | pd.Series)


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
    limits: Limits | None = None,
) -> Reading:
    """The same for files that are already in memory, such as uploads."""
    findings = Findings()
    files = data_files(files, "files", findings)
    return _Reader(options or ReadOptions(), Budget(limits or Limits()), findings).read(files, sites)


@dataclass
class _Reader:
    options: ReadOptions
    budget: Budget
    findings: Findings
    blocks: list[Block] = field(default_factory=list)
    listed: list[Site] = field(default_factory=list)
    indices: dict[str, Series] = field(default_factory=dict)
    needed: list[Question] = field(default_factory=list)

    def read(self, files: Sequence[Input], site_list: Input | None) -> Reading:
        self._check_options()
        for file in files:
            self.budget.spend(_name_of(file), files=1, size=file.size if isinstance(file, File) else 0)
        workbooks = Workbooks(self.options, self.budget, self.findings)
        self._take_all([table for file in files for table in self._tables(file, workbooks)])
        if site_list is not None:
            for table in self._tables(site_list, Workbooks(ReadOptions(), self.budget, self.findings)):
                self.listed += listed_sites(table, self.findings)
        self._check_keys()
        sites = settled_sites(self.blocks, self.listed, self.options, self.findings)
        tracks = tracks_of(self.blocks, sites, self.options.data_step, self.findings)
        check(tracks, self.findings)
        tracks = self._with_readings(tracks)
        if not tracks and not self.indices:
            raise self._no_readings(verbatim(Wording().listing(map(_name_of, files), 3)) or "data")
        series = [series_in(track) for track in tracks]
        spans = review(series, self.findings, kept=self.options.keep_implausible)
        report = self.findings.report(len(files), list(map(coverage_of, tracks, series)))
        present = {track.site: sites[track.site] for track in tracks}
        left_out = {} if self.options.keep_implausible else spans
        return Reading(present, report, tracks, series, left_out, self.indices, self.findings.grid)

    def _no_readings(self, files: str) -> InputError:
        if cause := next((note.message for note in self.findings.notes if note.count), None):
            return InputError("read.nothing_usable", files, cause=cause)
        return InputError("read.only_sites" if self.listed and not self.blocks else "read.nothing", files)

    def _take_all(self, tables: list[Table]) -> None:
        """Every file's questions are asked together."""
        name_tables(tables, self.findings)
        for table in _alike_joined(tables):
            try:
                self._take(table)
            except UnsettledError as error:
                self.needed += error.questions
        if self.needed:
            raise unsettled(*once_each(self.needed))

    def _check_options(self) -> None:
        for key, role in self.options.columns.items():
            if role not in ROLES:
                others = [one for one in ROLES if one not in VARIABLES]
                raise InputError("read.unknown_role", f"columns.{key[:40]}", role=role, allowed=others)
        if self.options.variable:
            variable_named(self.options.variable)

    def _check_keys(self) -> None:
        """A misspelt name would leave a unit unconverted."""
        known = {*VARIABLES, *(block.label.casefold() for block in self.blocks)}
        for key in self.options.units:
            if key.strip().casefold() not in known:
                raise InputError("read.unknown_key", "units", key=key, allowed=VARIABLES)

    def _tables(self, file: Input, workbooks: Workbooks) -> list[Table]:
        if _is_frame(file):
            return [frame_table(_name_of(file), file, workbooks.options, self.budget, self.findings)]
        if not isinstance(file, File):
            self._add(xarray_blocks(XARRAY, file, self.options, self.budget, self.findings), XARRAY, PLAIN_TABLE)
            return []
        content = file.load()
        if is_netcdf(content):
            self._add(
                netcdf_blocks(file.name, content, self.options, self.budget, self.findings), file.name, PLAIN_TABLE
            )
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

    def _take(self, table: Table) -> None:
        header = table.header
        if header.lists_sites:
            self.listed += listed_sites(table, self.findings)
            self.findings.file("assumed", Message("found.site_list"), table.file)
        elif holds_indices(table, self.options):
            self.indices = merged(self.indices, indices_in(table, self.options, self.findings))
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
            self._add(blocks_of(table, self.options, self.findings), table.file, header.source)

    def _add(self, blocks: list[Block], file: str, source: Source) -> None:
        blocks = decoded(blocks, source, self.options, self.findings)
        self.blocks += in_our_units(blocks, file, source, self.options, self.findings)

    def _with_readings(self, tracks: list[Track]) -> list[Track]:
        kept = []
        for track in tracks:
            if np.isnan(track.values).all():
                self.findings.notes.append(Note("dropped", Message("found.no_reading"), track.site, track.variable))
            else:
                file = self.findings.place(track.rows[-1]).file
                self.budget.spend(file, periods=int(track.days / _USUAL_DAYS[track.step]) + 1)
                kept.append(track)
        return kept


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
