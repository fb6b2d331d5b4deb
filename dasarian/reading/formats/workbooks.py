"""Excel and OpenDocument workbooks: a table for each sheet."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook

from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.quality.findings import Findings
from dasarian.reading.formats.containers import Budget, Table, sheet_label
from dasarian.reading.formats.extents import within_bounds
from dasarian.reading.headers.header import HEAD_ROWS, Header, find_header
from dasarian.reading.options import ReadOptions

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_workbook(content: bytes) -> bool:
    return content.startswith(_WORKBOOK_MARKS)


@dataclass
class Workbooks:
    options: ReadOptions
    budget: Budget
    findings: Findings
    _recent: list[tuple[list[list[Any]], Header]] = field(default_factory=list)

    def tables(self, name: str, content: bytes) -> list[Table]:
        tables = []
        grids = list(self._grids(name, content))
        for sheet, grid in grids:
            title = sheet if len(grids) > 1 else None
            label = sheet_label(name, title)
            header = self._header(grid)
            self.budget.spend(name, rows=len(grid) - (header.end if header else 0))
            if header:
                cells = np.empty((len(grid) - header.end, len(grid[0])), dtype=object)
                if len(cells):
                    cells[:] = grid[header.end :]
                rows = self.findings.origins(label, header.end + 1, len(cells))
                tables.append(Table(name, title, header, cells.T, rows))
            elif len(grids) > 1:
                self.findings.file("dropped", Message("found.sheet_without_table"), label)
        if not tables:
            raise InputError("read.no_table", name)
        return tables

    def _header(self, grid: list[list[Any]]) -> Header | None:
        # Monthly exports begin alike, so the headers of the last few sheets are tried first.
        for head, known in self._recent:
            if grid[: known.end] == head:
                return known
        header = find_header(grid, self.options.columns)
        if header and header.source.unstated == "fixed":
            self._recent = [(grid[: header.end], header), *self._recent[:3]]
        return header

    def _grids(self, name: str, content: bytes) -> Iterator[tuple[str, list[list[Any]]]]:
        try:
            if content.startswith(b"PK"):
                content = within_bounds(name, content, self.budget, self.findings)
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
            for title in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
                if sheet.end:
                    height, width = (last + 1 for last in sheet.end)
                    self.budget.check(name, rows=height - HEAD_ROWS)
                    self.budget.spend(name, cells=height * width)
                    yield title, sheet.to_python(skip_empty_area=False)
        except (CalamineError, zipfile.BadZipFile, zlib.error, ValueError, RuntimeError, EOFError):
            raise InputError("read.broken_workbook", name) from None
