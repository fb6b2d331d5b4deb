"""From files to tables of cells: folders, workbooks, and delimited or fixed-width text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineWorkbook

from dasarian.arrays import Ints
from dasarian.errors import InputError, TooLargeError
from dasarian.reading.fixed_width import as_tab_separated
from dasarian.reading.header import HEAD_ROWS, Header, find_header
from dasarian.reading.options import Limits
from dasarian.reading.report import Findings

MAX_COLUMNS = 20_000
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEAD_CHARACTERS = 1 << 20
_TEXT_ROLES = ("site", "site_id", "variable", "unit", "date", "time")
_SAVE_AGAIN = "Download or save it again, as CSV or Excel."


@dataclass(frozen=True)
class File:
    """`name` is what messages call it. `content` is its bytes, or where to find them."""

    name: str
    content: bytes | Path

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def load(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()


@dataclass
class Table:
    """The rows under a header. `cells` has an array for each column, and `rows` says where each row came from.

    `path` names the file, and `site` is the site of rows that name none.
    """

    path: str
    sheet: str | None
    header: Header
    cells: Sequence[NDArray[Any]] | NDArray[Any]
    rows: Ints
    site: str = ""

    @property
    def file(self) -> str:
        return _label(self.path, self.sheet)


def _label(path: str, sheet: str | None) -> str:
    return f"{path} [{sheet}]" if sheet else path


@dataclass
class Budget:
    """Counts what has been read against the limits."""

    limits: Limits
    spent: dict[str, int] = field(default_factory=dict)

    def spend(self, file: str, **amounts: int) -> None:
        for name, amount in amounts.items():
            self.spent[name] = self.spent.get(name, 0) + amount
            if self.spent[name] > (limit := getattr(self.limits, name)):
                what = {"size": "bytes", "unpacked_size": "bytes when unpacked"}.get(name, name)
                cure = "Check for stray cells and mistyped years, or read the data in parts."
                raise TooLargeError(f"The input passes the limit of {limit:,} {what}.", file, cure)


def is_workbook(content: bytes) -> bool:
    return content.startswith(_WORKBOOK_MARKS)


def text_in(name: str, content: bytes) -> str:
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    text = "\0" if match is None else str(match)
    if "\0" in text:
        raise InputError("This is not text, a workbook or NetCDF.", name, _SAVE_AGAIN)
    if not text or text.isspace():
        raise InputError("The file is empty.", name, _SAVE_AGAIN)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


@dataclass
class Opener:
    mapped: Mapping[str, str]
    budget: Budget
    findings: Findings
    _recent: list[tuple[list[list[Any]], Header]] = field(default_factory=list)

    def sheets(self, name: str, content: bytes) -> list[Table]:
        tables = []
        grids = list(self._grids(name, content))
        for sheet, grid in grids:
            title = sheet if len(grids) > 1 else None
            label = _label(name, title)
            if header := self._header(grid):
                cells = np.empty((len(grid) - header.end, len(grid[0])), dtype=object)
                if len(cells):
                    cells[:] = grid[header.end :]
                rows = self.findings.origins(label, header.end + 1, len(cells))
                tables.append(Table(name, title, header, cells.T, rows))
            elif len(grids) > 1:
                self.findings.file("dropped", "The sheet has no table, and was not read.", label)
        if not tables:
            raise InputError("The workbook has no table.", name, "Give a row of column names above the data.")
        return tables

    def _header(self, grid: list[list[Any]]) -> Header | None:
        # Monthly exports begin alike, so the headers of the last few sheets are tried first.
        for head, known in self._recent:
            if grid[: known.end] == head:
                return known
        header = find_header(grid, self.mapped)
        if header and header.source.unstated == "fixed":
            self._recent = [(grid[: header.end], header), *self._recent[:3]]
        return header

    def _grids(self, name: str, content: bytes) -> Iterator[tuple[str, list[list[Any]]]]:
        try:
            if content.startswith(b"PK"):
                with zipfile.ZipFile(io.BytesIO(content)) as archive:
                    self.budget.spend(name, unpacked_size=sum(member.file_size for member in archive.infolist()))
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
            for title in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
                if sheet.end:
                    height, width = (last + 1 for last in sheet.end)
                    self.budget.spend(name, rows=height, cells=height * width)
                    yield title, sheet.to_python(skip_empty_area=False)
        except (CalamineError, zipfile.BadZipFile, ValueError, NotImplementedError):
            problem = "This is not a whole workbook: it is cut short, locked, or an archive of another kind."
            raise InputError(problem, name, f"{_SAVE_AGAIN} Unpack a zip archive first.") from None

    def text(self, name: str, text: str) -> Table:
        lines = text.count("\n") + 1
        self.budget.spend(name, rows=lines)
        found = self._best_header(name, text, ",;\t|")
        if not (found and (found[0].dated or found[0].lists_sites)):
            spaced = as_tab_separated(text)
            other = self._best_header(name, spaced, "\t")
            if other and (not found or other[0].score > found[0].score):
                found, text = other, spaced
        if not found:
            raise InputError("No table was found.", name, "Give a row of column names above the data.")
        header, separator, skipped, width = found
        self.budget.spend(name, cells=lines * width)
        _check_ending(name, text, separator, lines)
        cells = _parse(name, text, header, separator, skipped, width)
        return Table(name, None, header, cells, self.findings.origins(name, skipped + 1, len(cells[0])))

    def _best_header(self, name: str, text: str, separators: str) -> tuple[Header, str, int, int] | None:
        """The separator under which most names are known; with it, the lines before the data and the widest row."""
        head, found = text[:_HEAD_CHARACTERS], []
        lines = [line + "\n" for line in head.split("\n", HEAD_ROWS)[:HEAD_ROWS]]
        for separator in separators:
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            try:
                rows = [(row, reader.line_num) for row in islice(reader, HEAD_ROWS)] if separator in head else []
            except csv.Error:
                continue
            width = max((len(row) for row, _ in rows), default=0)
            if width > MAX_COLUMNS:
                raise TooLargeError(f"A row has more than {MAX_COLUMNS:,} cells.", name, "Split the table.")
            if header := find_header([row for row, _ in rows], self.mapped):
                found.append((header, separator, rows[header.end - 1][1], width))
        return max(found, key=lambda one: (one[0].score, len(one[0].columns)), default=None)


def _parse(name: str, text: str, header: Header, separator: str, skipped: int, width: int) -> list[NDArray[Any]]:
    body = io.BytesIO(text.encode())
    for _ in range(skipped):
        body.readline()
    try:
        frame = pd.read_csv(
            body,
            sep=separator,
            names=range(width),
            dtype={column.index: object for column in header.columns if column.role in _TEXT_ROLES},
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise too_many_cells(f"{name} row {int(line[1]) + skipped}") from None
        raise InputError("A quotation mark is never closed, so the file may be cut short.", name, _SAVE_AGAIN) from None
    return [np.asarray(frame[index].array) for index in range(width)]


def too_many_cells(place: str) -> InputError:
    cure = "Name every column, and put quotation marks around cells that hold the separator, such as decimal commas."
    return InputError("The row has more cells than the header.", place, cure)


def _check_ending(name: str, text: str, separator: str, lines: int) -> None:
    """A last line that begins like the one before it, but lacks cells and a line end, was cut in transfer."""
    *_, before, last = ["", *text[-_HEAD_CHARACTERS:].rsplit("\n", 2)]
    alike = re.sub(r"\d", "0", before).startswith(re.sub(r"\d", "0", last.split(separator)[0]))
    if last.strip(separator + " ") and alike and last.count(separator) < before.count(separator):
        cure = "Download it again, or complete or delete that row."
        raise InputError(f"The file is cut short: row {lines} stops part way.", name, cure)
