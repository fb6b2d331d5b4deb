"""Text files: the separator, the header and the cells under it."""

import csv
import io
import re
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from numpy.typing import NDArray

from dasarian.errors import InputError, TooLargeError
from dasarian.reading.containers import SAVE_AGAIN, Budget, Table, too_many_cells
from dasarian.reading.fixed_width import as_tab_separated
from dasarian.reading.header import HEAD_ROWS, Header, find_header
from dasarian.reading.report import Findings

MAX_COLUMNS = 20_000
_HEAD_CHARACTERS = 1 << 20
_CHUNK_CELLS = 1_000_000
# These stay text, so that a site named 007 keeps its zeros.
_TEXT_ROLES = ("site", "site_id", "variable", "unit", "date", "time")


def _decoded(name: str, content: bytes) -> str:
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    text = "\0" if match is None else str(match)
    if "\0" in text:
        raise InputError("This is not text, a workbook or NetCDF.", name, SAVE_AGAIN)
    if not text or text.isspace():
        raise InputError("The file is empty.", name, SAVE_AGAIN)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def text_table(name: str, content: bytes, mapped: Mapping[str, str], budget: Budget, findings: Findings) -> Table:
    text = _decoded(name, content)
    lines = text.count("\n") + 1
    budget.spend(name, rows=lines)
    found = _best_header(name, mapped, text, ",;\t|")
    if not (found and (found[0].dated or found[0].lists_sites)):
        spaced = as_tab_separated(text)
        other = _best_header(name, mapped, spaced, "\t")
        if other and (not found or other[0].score > found[0].score):
            found, text = other, spaced
    if not found:
        raise InputError("No table was found.", name, "Give a row of column names above the data.")
    header, separator, skipped, width = found
    budget.spend(name, cells=lines * width)
    _check_ending(name, text, separator, lines)
    cells = _parse(name, text, header, separator, skipped, width)
    return Table(name, None, header, cells, findings.origins(name, skipped + 1, len(cells[0])))


def _best_header(
    name: str, mapped: Mapping[str, str], text: str, separators: str
) -> tuple[Header, str, int, int] | None:
    """The separator under which most names are known; with it, the lines before the data and the widest row."""
    head, found = text[:_HEAD_CHARACTERS], {}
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
        if header := find_header([row for row, _ in rows], mapped):
            # Where names do not decide, the separator that most rows have does, and then the earlier header.
            rank = header.score, sum(len(row) > 1 for row, _ in rows), -header.end
            found[rank] = header, separator, rows[header.end - 1][1], width
    return found[max(found)] if found else None


def _parse(name: str, text: str, header: Header, separator: str, skipped: int, width: int) -> list[NDArray[Any]]:
    body = io.BytesIO(text.encode())
    for _ in range(skipped):
        body.readline()
    # Names and dates repeat, and are quicker as categories. A log's time stamps do not.
    stamped = ":" in text[-1000:] and not (header.first("date") and header.first("time"))
    types = {
        column.index: object if stamped and column.role in ("date", "time") else "category"
        for column in header.columns
        if column.role in _TEXT_ROLES
    }
    start = body.tell()

    def chunks() -> Any:
        body.seek(start)
        return pd.read_csv(
            body,
            sep=separator,
            names=range(width),
            dtype=types,
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            # Skipping spaces halves the parser's speed, and only matters before a quotation mark.
            skipinitialspace='"' in text,
            low_memory=False,
            chunksize=max(_CHUNK_CELLS // width, 100),
        )

    try:
        parts: list[list[Any]] = []
        reader = chunks()
        while (chunk := next(reader, None)) is not None:
            # pandas turns categories such as 007 and 07.30 into numbers, so those columns start again as text.
            if numeric := [at for at in types if types[at] == "category" and _has_numbers(chunk[at].array)]:
                types |= dict.fromkeys(numeric, object)
                parts, reader = [], chunks()
            else:
                parts.append([column.array for _, column in chunk.items()])
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise too_many_cells(f"{name} row {int(line[1]) + skipped}") from None
        raise InputError("A quotation mark is never closed, so the file may be cut short.", name, SAVE_AGAIN) from None
    return [_joined(column) for column in zip(*parts, strict=True)]


def _has_numbers(cells: Any) -> bool:
    return len(cells.categories) > 0 and not isinstance(cells.categories[0], str)


def _joined(parts: tuple[Any, ...]) -> NDArray[Any]:
    if not isinstance(parts[0], pd.Categorical):
        return np.concatenate([np.asarray(part) for part in parts])
    # A chunk of blanks has categories of another type.
    return pd.api.types.union_categoricals([part.rename_categories(part.categories.astype(object)) for part in parts])


def _check_ending(name: str, text: str, separator: str, lines: int) -> None:
    """A last line that begins like the one before it, but lacks cells and a line end, was cut in transfer."""
    *_, before, last = ["", *text[-_HEAD_CHARACTERS:].rsplit("\n", 2)]
    alike = re.sub(r"\d", "0", before).startswith(re.sub(r"\d", "0", last.split(separator)[0]))
    if last.strip(separator + " ") and alike and last.count(separator) < before.count(separator):
        cure = "Download it again, or complete or delete that row."
        raise InputError(f"The file is cut short: row {lines} stops part way.", name, cure)
