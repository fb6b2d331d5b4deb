"""A result as an Excel workbook."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any, BinaryIO

import xlsxwriter

from dasarian.core.errors import TooLargeError
from dasarian.core.messages import Message
from dasarian.core.wording import Wording
from dasarian.jobs.guidance.stage import scenario_mark
from dasarian.jobs.result import About, Result
from dasarian.jobs.table import Column, Row
from dasarian.report.source import source_in_words

_EXCEL_ROWS = 1_048_576
_NAME_WIDTH, _NUMBER_WIDTH = 26, 16
_PATTERNS = {
    "number": "0.0",
    "degrees": "0.0000",
    "score": "0.000",
    "share": '[<0.01]"<1%";[>0.99]">99%";0%',  # as the bulletin prints a chance
    "count": "0",
    "date": "yyyy-mm-dd",
    "time": "yyyy-mm-dd hh:mm",
}


class _Sheet:
    """Rows under a frozen header. Text is always written as text, so no name becomes a formula or a link."""

    def __init__(self, book: Any, name: str, columns: Sequence[Column], t: Wording, note: str | None = None) -> None:
        self._sheet, self._row = book.add_worksheet(t.name("sheet", name)), 0
        self._sheet.set_column(0, 1, _NAME_WIDTH)
        self._sheet.set_column(2, len(columns), _NUMBER_WIDTH)
        bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#E8EEF2"})
        if note:
            self._sheet.write_string(0, 0, note, book.add_format({"bold": True, "font_color": "#8A4B00"}))
            self._row = 1
        for place, column in enumerate(columns):
            self._sheet.write_string(self._row, place, t.say(column.title or t.name("column", column.name)), bold)
        self._header_row = self._row
        self._sheet.freeze_panes(self._row + 1, 0)
        self._writers = [self._writer(book, place, column, t) for place, column in enumerate(columns)]

    def _writer(self, book: Any, place: int, column: Column, t: Wording) -> Callable[[int, Any], None]:
        sheet, topic = self._sheet, column.names
        if column.kind == "text":
            return lambda row, cell: sheet.write_string(row, place, t.name(topic, cell) if topic else t.say(cell))
        if column.kind == "flag":
            return lambda row, cell: sheet.write_boolean(row, place, cell)
        style = book.add_format({"num_format": _PATTERNS[column.kind]})
        if column.kind in ("date", "time"):
            return lambda row, cell: sheet.write_datetime(row, place, datetime.fromisoformat(cell), style)
        return lambda row, cell: sheet.write_number(row, place, cell, style)

    def add(self, rows: Iterable[Row]) -> None:
        for cells in rows:
            self._row = row = self._row + 1
            if row == _EXCEL_ROWS:
                raise TooLargeError("output.too_many_rows", "output", most=_EXCEL_ROWS)
            for write, cell in zip(self._writers, cells, strict=True):
                if cell is not None and cell == cell:
                    write(row, cell)

    def add_filter(self) -> None:
        self._sheet.autofilter(self._header_row, 0, self._row, len(self._writers) - 1)


def write_workbook(parts: Iterable[Result], file: BinaryIO, t: Wording) -> None:
    """A sheet for each of the result's, and then one on where it came from."""
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheets: dict[str, _Sheet] = {}
        for result in parts:
            note = t("trust.synthetic") if getattr(result, "synthetic", False) else None
            if isinstance(result, About) and result.scenario:
                note = " ".join(filter(None, [t.say(scenario_mark(result.scenario)), note]))
            several = isinstance(result, About) and (result.places or len(result.origin.history.selected) > 1)
            for name, table in {**result.sheets(), **({"sites": result.table("sites")} if several else {})}.items():
                if name not in sheets:
                    sheets[name] = _Sheet(book, name, table.columns, t, note)
                sheets[name].add(table.rows)
        for sheet in sheets.values():
            sheet.add_filter()
        source = source_in_words(result, t) if isinstance(result, About) else []
        if lines := [*source, *getattr(result, "warnings", ())]:
            _Sheet(book, "about", [Column("source", "text", Message("source.title"))], t).add(zip(lines))
