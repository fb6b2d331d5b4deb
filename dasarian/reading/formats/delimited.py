"""Text files: the separator, the header and the cells under it."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd
from charset_normalizer import from_bytes
from numpy.typing import NDArray

from dasarian.core.errors import InputError, TooLargeError
from dasarian.quality.findings import Findings, Place
from dasarian.reading.formats.containers import Budget, Table
from dasarian.reading.formats.fixed_width import as_tab_separated
from dasarian.reading.headers.header import HEAD_ROWS, LEGEND_ROWS, Header, find_header
from dasarian.reading.options import ReadOptions

MAX_COLUMNS = 20_000
_HEAD_CHARACTERS = 1 << 20
_SAMPLE_CHARACTERS = 50_000
# No comment, and with two numbers in a row.
_DATA_LINE = re.compile(r"(?![#/!%*]).{0,200}?\d[\"']?[,;|\t ]+[\"']?-?\d")
_CHUNK_CELLS = 1_000_000
# These stay text, so that a site named 007 keeps its zeros.
_TEXT_ROLES = ("site", "site_id", "variable", "unit", "date", "time")
_LOCAL_ISO_STAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?")


class _Head(NamedTuple):
    """`skipped` counts the lines before the data, and `width` the cells of the widest row."""

    header: Header
    separator: str
    skipped: int
    width: int
    first_row: list[str]


class _Rest(io.TextIOBase):
    """A text from `start` on, as a file. `StringIO` would copy it all, at four bytes a character."""

    def __init__(self, text: str, start: int) -> None:
        self._text, self._at = text, start

    def read(self, size: int | None = -1, /) -> str:
        piece = self._text[self._at : None if size is None or size < 0 else self._at + size]
        self._at += len(piece)
        return piece


def decoded(name: str, content: bytes) -> str:
    # The detector scores text as prose, and would read a table's − or ℃ in UTF-8 as Windows-1252. Given one
    # character to score, it takes the first encoding in which the whole file is valid.
    match = from_bytes(content, steps=1, chunk_size=1, threshold=100, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    text = "\0" if match is None else str(match)
    if "\0" in text:
        raise InputError("read.not_text", name)
    if not text or text.isspace():
        raise InputError("read.empty", name)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def text_table(name: str, content: bytes, options: ReadOptions, budget: Budget, findings: Findings) -> Table:
    text = decoded(name, content)
    lines = text.count("\n") + (not text.endswith("\n"))
    budget.check(name, rows=lines - HEAD_ROWS - LEGEND_ROWS)
    text = _with_one_separator(text)
    head = _best_head(name, options.columns, text, ",;\t|")
    if not (head and (head.header.dated or head.header.lists_sites)):
        spaced = as_tab_separated(text)
        other = _best_head(name, options.columns, spaced, "\t")
        if other and (not head or other.header.score > head.header.score):
            head, text = other, spaced
    if not head:
        raise InputError("read.no_table", name)
    budget.spend(name, rows=lines - head.skipped, cells=(lines - head.skipped) * head.width)
    _check_ending(name, text, head.separator, lines)
    try:
        cells = _parse(text, head, options.decimal)
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise InputError("read.extra_cells", Place(name, int(line[1]) + head.skipped).named) from None
        raise InputError("read.open_quote", name) from None
    return Table(name, None, head.header, cells, findings.origins(name, head.skipped + 1, len(cells[0])))


def _with_one_separator(text: str) -> str:
    """Some loggers part their cells by a comma and a tab."""
    head = text[:_SAMPLE_CHARACTERS]
    for mark in ",;":
        if head.count(mark + "\t") > 0.9 * head.count("\t"):
            return text.replace(mark + "\t", mark)
    return text


def _best_head(name: str, mapped: Mapping[str, str], text: str, separators: str) -> _Head | None:
    """Tries each separator, and keeps the header in which most names are known."""
    head, found = text[:_HEAD_CHARACTERS], {}
    lines = head.split("\n", HEAD_ROWS + LEGEND_ROWS)[: HEAD_ROWS + LEGEND_ROWS]
    legend = next((at for at, line in enumerate(lines) if _DATA_LINE.match(line)), 0)
    lines = [line + "\n" for line in lines[: legend + HEAD_ROWS]]
    for separator in separators:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            rows = [(row, reader.line_num) for row in reader] if separator in head else []
        except csv.Error:
            continue
        width = max((len(row) for row, _ in rows), default=0)
        if width > MAX_COLUMNS:
            raise TooLargeError("read.too_wide", name, most=MAX_COLUMNS)
        if header := find_header([row for row, _ in rows], mapped):
            # Where names do not decide, the separator that most rows have does, and then the earlier header.
            rank = header.score, sum(len(row) > 1 for row, _ in rows), -header.end
            first_row = rows[header.end][0] if header.end < len(rows) else []
            found[rank] = _Head(header, separator, rows[header.end - 1][1], width, first_row)
    return found[max(found)] if found else None


def _parse(text: str, head: _Head, decimal: str | None) -> list[NDArray[Any]]:
    start = 0
    for _ in range(head.skipped):
        start = text.find("\n", start) + 1 or len(text)
    labels = {column.index for column in head.header.columns if column.role in _TEXT_ROLES}
    if any("," in cell for cell in head.first_row):  # beside decimal commas, a height of 1.200 is 1,200
        labels |= {column.index for column in head.header.columns if column.role == "elevation"}
    # A log's time stamps do not repeat, so pandas parses them.
    stamps = {at for at, cell in enumerate(head.first_row) if at in labels and _LOCAL_ISO_STAMP.fullmatch(cell)}
    # Forcing a column to text halves the parser's speed. So we parse without, and start again if a label came out
    # as a number.
    as_text = set(range(head.width) if decimal == "," or head.header.lists_sites else ())
    while True:
        stamps -= as_text
        reader = pd.read_csv(
            _Rest(text, start),
            sep=head.separator,
            names=range(head.width),
            dtype=dict.fromkeys(as_text, object) or None,
            parse_dates=sorted(stamps),
            date_format="ISO8601",
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            # Skipping spaces halves its speed too, and only matters before a quotation mark.
            skipinitialspace='"' in text,
            low_memory=False,
            chunksize=max(_CHUNK_CELLS // head.width, 100),
        )
        chunks = []
        for chunk in reader:
            if mistaken := {at for at in labels - as_text if not _as_expected(chunk[at], stamped=at in stamps)}:
                as_text |= mistaken
                break
            chunks.append(chunk)
        else:
            columns = (column for _, column in pd.concat(chunks, ignore_index=True).items())
            return [one.array if one.dtype == "str" else one.to_numpy() for one in columns]


def _as_expected(cells: pd.Series, *, stamped: bool) -> bool:
    return bool(pd.api.types.is_datetime64_dtype(cells) if stamped else cells.dtype == "str")


def _check_ending(name: str, text: str, separator: str, lines: int) -> None:
    """A last line that begins like the one before it, but lacks cells and a line end, was cut in transfer."""
    *_, before, last = ["", *text[-_HEAD_CHARACTERS:].rsplit("\n", 2)]
    alike = re.sub(r"\d", "0", before).startswith(re.sub(r"\d", "0", last.split(separator)[0]))
    if last.strip(separator + " ") and alike and last.count(separator) < before.count(separator):
        raise InputError("read.cut_short", name, row=lines)
