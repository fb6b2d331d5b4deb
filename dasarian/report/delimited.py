"""Tables as CSV."""

import csv
import io
from collections.abc import Iterable
from functools import lru_cache
from typing import BinaryIO

from dasarian.core.wording import Wording
from dasarian.jobs.table import Table

# What makes a spreadsheet run a cell, also after white space.
_FORMULA_MARKS = ("=", "+", "-", "@")


def write_csv(parts: Iterable[Table], file: BinaryIO, t: Wording) -> None:
    """The parts have the same columns."""

    @lru_cache(maxsize=1024)
    def as_text(cell: str | None) -> str | None:
        """An apostrophe keeps a spreadsheet from running a name as a formula."""
        words = cell and t.say(cell)
        return f"'{words}" if words and words.lstrip().startswith(_FORMULA_MARKS) else words

    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    writer = csv.writer(text)
    for position, table in enumerate(parts):
        if not position:
            writer.writerow(as_text(column.name) for column in table.columns)
        columns = zip(table.columns, zip(*table.rows, strict=True), strict=False)
        cells = [map(as_text, cells) if column.kind == "text" else cells for column, cells in columns]
        writer.writerows(zip(*cells, strict=True))
    text.detach()
