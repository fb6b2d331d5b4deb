"""The forecast as an Excel workbook."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, BinaryIO

import xlsxwriter

from dasarian import periods
from dasarian.answer import Summary
from dasarian.exports.table import TERCILES, Table
from dasarian.exports.texts import Texts
from dasarian.exports.trust import skill_in_words, source_in_words
from dasarian.steps import Step

# Keeps every sheet within Excel's 1,048,576 rows, and the time under a minute.
MAX_NUMBERS = 2_000_000
_NAME_WIDTH, _NUMBER_WIDTH = 26, 16
_moment = datetime.fromisoformat


class _Sheet:
    """Rows under a frozen header. Text is always written as text, so no name becomes a formula or a link."""

    def __init__(self, book: Any, name: str, header: Sequence[str], formats: Sequence[Any], note: str | None) -> None:
        self._sheet, self._formats, self._row = book.add_worksheet(name), formats, 0
        self._sheet.set_column(0, 1, _NAME_WIDTH)
        self._sheet.set_column(2, len(header), _NUMBER_WIDTH)
        bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#E8EEF2"})
        if note:
            self._sheet.write_string(0, 0, note, book.add_format({"bold": True, "font_color": "#8A4B00"}))
            self._row = 1
        for column, title in enumerate(header):
            self._sheet.write_string(self._row, column, title, bold)
        self._header_row, self._width = self._row, len(header)
        self._sheet.freeze_panes(self._row + 1, 0)

    def add(self, cells: Sequence[Any]) -> None:
        self._row += 1
        sheet, row = self._sheet, self._row
        for column, (cell, style) in enumerate(zip(cells, self._formats, strict=True)):
            if isinstance(cell, float):
                sheet.write_number(row, column, cell, style)
            elif isinstance(cell, datetime):
                sheet.write_datetime(row, column, cell, style)
            elif cell:
                sheet.write_string(row, column, cell)

    def add_filter(self) -> None:
        self._sheet.autofilter(self._header_row, 0, self._row, self._width - 1)


def write_workbook(summary: Summary, file: BinaryIO, t: Texts) -> None:
    summary.check_size(MAX_NUMBERS)
    table, prediction = Table(summary), summary.prediction
    step, about = prediction.history.step, prediction.about()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        date = book.add_format({"num_format": "yyyy-mm-dd hh:mm" if step is Step.HOUR else "yyyy-mm-dd"})
        amount, share = (book.add_format({"num_format": pattern}) for pattern in ("0.0", "0%"))

        def sheet(name: str, columns: Sequence[tuple[str, Any]]) -> _Sheet:
            titles, formats = zip(*[(t("column.site"), None), (t("column.variable"), None), *columns], strict=True)
            return _Sheet(book, t(f"sheet.{name}"), titles, formats, t("trust.synthetic") * about["synthetic"])

        figures = [(t("column.unit"), None), (t("column.from"), date), (t("column.to"), date)]
        figures += [(t("column.mean"), amount)]
        figures += [(t("column.quantile", level=f"{100 * level:g}"), amount) for level in summary.levels]
        paths = [(t("column.path", number=number + 1), amount) for number in range(summary.samples)]
        against = [(t("column.period"), None), (t("column.normal"), amount)]
        against += [(t(f"tercile.{part}"), share) for part in TERCILES]
        against += [(t("column.over", amount=f"{each:g}"), share) for each in table.amounts]
        by_period = sheet("forecast", figures + paths)
        by_total = sheet("totals", figures + against) if summary.windows else None
        trust = sheet("trust", [(t("column.last_observation"), date), (t("trust.title"), None)])
        for entry in summary.entries():
            names, last = (entry["site"], t.variable(entry["variable"])), entry["last_observation"]
            for first, end, *numbers in table.period_rows(entry):
                by_period.add([*names, entry["unit"], _moment(first), _moment(end), *numbers])
            for (first, end, *numbers), (_, *rest) in map(table.total_parts, entry["totals"]):
                if by_total:
                    by_total.add([*names, entry["unit"], _moment(first), _moment(end), *numbers, *rest])
            observed = None if last is None else periods.parse_period(step, last)
            words = skill_in_words(entry["skill"], about["family"], step, observed, prediction.history.start, t)
            trust.add([*names, last and _moment(last), words])
        for each in filter(None, (by_period, by_total, trust)):
            each.add_filter()
        notes = _Sheet(book, t("sheet.about"), [t("source.title")], [None], None)
        for line in (*source_in_words(prediction, t), *prediction.about()["warnings"]):
            notes.add([line])
