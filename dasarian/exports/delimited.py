"""The forecast as CSV."""

import csv
import io
from typing import BinaryIO

from dasarian.answer import Summary
from dasarian.exports.table import Row, Table

# What makes a spreadsheet run a cell, also after white space.
_FORMULA_MARKS = ("=", "+", "-", "@")


def write_csv(summary: Summary, file: BinaryIO) -> None:
    table = Table(summary)
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow([*table.SERIES, *table.columns, *table.SOURCE])
    for series, rows, source in table.series():
        before, after = _as_text(series), _as_text(source)
        # Only a total's row has a user's text in it: a window's name.
        writer.writerows(before + row + after for row in (map(_as_text, rows) if summary.windows else rows))
    text.detach()


def _as_text(cells: Row) -> Row:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return tuple(
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_MARKS) else cell for cell in cells
    )
