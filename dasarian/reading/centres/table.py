"""The tidy table: source, issued, site, variable, start, end, member and value, with a unit if it is not ours."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.errors import InputError
from dasarian.core.guidance import TERCILES, Rows, Stream, check_days, stream_of
from dasarian.core.indices import INDICES, OCEAN
from dasarian.quality.findings import Findings, UnsettledError
from dasarian.quality.screening import MISSING_CODES
from dasarian.reading.centres.points import Asking, unit_called, variable_called
from dasarian.reading.formats.containers import Table
from dasarian.reading.formats.delimited import text_table
from dasarian.reading.formats.frames import with_index_as_columns
from dasarian.reading.formats.workbooks import Workbooks, is_workbook
from dasarian.reading.options import ReadOptions
from dasarian.reading.parsing.cells import distinct, each, text_of
from dasarian.reading.parsing.dates import dates_in
from dasarian.reading.parsing.numbers import Cell, numbers_in
from dasarian.reading.sources import INDEX_HEADINGS, plain

_DATES = ("issued", "start", "end")
_NEEDED = (*_DATES, "variable", "value")
_MONTH = re.compile(r"\d{4}[-/]\d\d?|(\d\d?|[^\W\d]+)[-/ ]\d{4}")
_OPTIONS = ReadOptions(columns={"issued": "date"})
_KINDS = {"anomaly": "anomaly"} | dict.fromkeys(TERCILES, "terciles")
Columns = Mapping[str, NDArray[Any]]


def file_rows(content: bytes, asking: Asking) -> Iterator[Rows]:
    findings = Findings()
    try:
        if is_workbook(content):
            tables = Workbooks(_OPTIONS, asking.budget, findings).tables(asking.file, content)
        else:
            tables = [text_table(asking.file, content, _OPTIONS, asking.budget, findings)]
    except InputError as error:
        if error.code not in ("read.no_table", "read.not_text"):
            raise
        raise InputError("centres.not_guidance", asking.file, lacking=_NEEDED) from None
    for table in [one for one in tables if "issued" in _columns(one)] or tables[:1]:
        for extra in table.cells[len(table.header.columns) :]:
            if (filled := _texts(extra) != "").any():
                raise InputError("read.extra_cells", findings.place(table.rows[filled.argmax()]).named)
        yield from _rows(_columns(table), findings, table.rows, asking)


def frame_rows(frame: pd.DataFrame, asking: Asking) -> Iterator[Rows]:
    frame, findings = with_index_as_columns(frame), Findings()
    asking.budget.spend(asking.file, rows=len(frame))
    columns = {plain(str(name)): column.to_numpy() for name, column in frame.items()}
    return _rows(columns, findings, findings.origins(asking.file, 0, len(frame)), asking)


def _columns(table: Table) -> Columns:
    return {plain(column.name): table.cells[column.index] for column in table.header.columns}


def _texts(cells: NDArray[Any]) -> NDArray[Any]:
    codes, uniques = distinct(cells)
    return np.array([text_of(cell).strip() for cell in uniques], dtype=object)[codes]


def _rows(columns: Columns, findings: Findings, origins: Ints, asking: Asking) -> Iterator[Rows]:
    if lacking := [name for name in _NEEDED if name not in columns]:
        raise InputError("centres.not_guidance", asking.file, lacking=lacking)
    if not len(origins):
        return

    def refuse(wrong: Flags, name: str) -> None:
        if wrong.any():
            at = int(wrong.argmax())
            raise InputError(
                "centres.odd_cell", findings.place(origins[at]).named, column=name, text=text_of(columns[name][at])
            )

    try:
        values, kinds = numbers_in(np.asarray(columns["value"]), asking.file)
    except UnsettledError:
        raise InputError("centres.unclear", asking.file) from None
    refuse((kinds == Cell.UNREADABLE) | (np.abs(values) > 1e12), "value")
    labels = {name: _texts(columns[name]) if name in columns else "" for name in ("source", "site", "variable", "unit")}
    members = pd.Series(_texts(columns["member"]) if "member" in columns else [""] * len(origins)).str.casefold()
    known = ~np.isnan(values) & ((members == "anomaly").to_numpy() | ~np.isin(values, MISSING_CODES))
    days = _days(columns, asking.file)
    for name, column in zip(_DATES, days.T, strict=True):
        refuse(known & np.isnat(column), name)
    numbers, table = days.astype(np.int64), pd.DataFrame(labels | {"kind": members.map(_KINDS).fillna("members")})
    for label, positions in table[known].groupby(list(table), sort=False).indices.items():
        at = np.flatnonzero(known)[positions] if not known.all() else positions
        place = findings.place(origins[at[0]]).named
        stream, unit = _stream(label, asking, place)
        rank = members.iloc[at].map(dict(zip(TERCILES, range(3), strict=True))).fillna(0).to_numpy()
        at = at[(order := np.lexsort((rank, *numbers[at].T[::-1])))]
        firsts = np.flatnonzero(np.append(True, np.diff(numbers[at], axis=0).any(axis=1)))
        spans, counts = numbers[at[firsts]], np.diff(firsts, append=len(at))
        for row, span in zip(at[firsts].tolist(), spans.tolist(), strict=True):
            try:
                check_days(span, place)
            except InputError as error:
                raise error.at(findings.place(origins[row]).named) from None
        if stream.kind == "terciles" and ((counts != 3).any() or (rank[order] != np.arange(len(at)) % 3).any()):
            raise InputError("centres.three_chances", place)
        yield Rows(stream, spans, counts, _converted(values[at], numbers[at], stream, unit, place))


def _days(columns: Columns, file: str) -> NDArray[np.datetime64]:
    """The three columns together settle the order of day and month."""
    cells = [np.asarray(columns[name]) for name in _DATES]
    cells = (
        cells
        if len({one.dtype.kind for one in cells}) == 1
        else [pd.Series(one).astype(object).to_numpy() for one in cells]
    )
    try:
        days = (
            dates_in(np.concatenate(cells), file, None, None, timed=False).days.astype("datetime64[D]").reshape(3, -1)
        )
    except UnsettledError:
        raise InputError("centres.unclear", file) from None
    if cells[2].dtype.kind != "M":  # a month ends on its last day
        whole = each(cells[2], lambda cell: bool(_MONTH.fullmatch(text_of(cell).strip()))) > 0
        days[2, whole] = days[2, whole].astype("datetime64[M]") + np.timedelta64(1, "M") - np.timedelta64(1, "D")
    return days.T


def _stream(label: Any, asking: Asking, place: str) -> tuple[Stream, str]:
    source, site, name, unit, kind = label
    index = next((index for index, heading in INDEX_HEADINGS.items() if heading.match(plain(name))), None)
    if index and site.casefold() in ("", OCEAN):
        site = OCEAN
    elif not site and len(asking.sites) != 1:
        raise InputError("centres.not_guidance", place, lacking=["site"])
    variable = index or variable_called(name) or name
    return stream_of(asking.source_name(source), site or asking.sites[0].name, variable, kind, place), unit


def _converted(values: Floats, days: Ints, stream: Stream, unit: str, place: str) -> Floats:
    if not unit or stream.kind == "terciles" or stream.variable in INDICES:
        return values
    own, lengths = unit_called(stream.variable, unit, place), days[:, 2] - days[:, 1] + 1.0
    # A difference of temperatures has no offset.
    return own.convert(values, lengths) - (own.offset if stream.kind == "anomaly" else 0)
