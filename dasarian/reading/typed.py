"""A few rows that a person has typed or pasted, cell by cell.

A file is judged as a whole. Here each line may have its own separator, and a bad cell costs nothing but itself.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from dasarian.core.catalogue import topic
from dasarian.core.errors import InputError
from dasarian.core.language import Language
from dasarian.core.messages import Message
from dasarian.core.variables import VARIABLES
from dasarian.quality.findings import Question, unsettled
from dasarian.reading.headers.roles import role_of, unit_in, without_unit
from dasarian.reading.parsing.dates import dates_in
from dasarian.reading.parsing.numbers import Cell, numbers_in
from dasarian.reading.sources import PLAIN_TABLE, plain

_NAME = "typed"
MOST_COLUMNS = 50
_FIGURE = re.compile(r"[-+.,]?\d")
# A date, perhaps with its time, and then values with only spaces between.
_SPACED = re.compile(r"(\d+[-/.]\w+[-/.]\d+(?:[ T]\d\d?:\d\d(?::\d\d)?)?+)\s+([^,\s].*)")


@dataclass(frozen=True)
class TypedValue:
    """`row` is its line in the text, from 1. `timed` says that it has a time of day."""

    row: int
    text: str
    variable: str
    unit: str | None
    time: np.datetime64
    timed: bool
    value: float


@dataclass(frozen=True)
class Refused:
    """A cell, or else a whole row or column."""

    row: int
    text: str
    reason: Message
    variable: str | None = None


@dataclass
class Typed:
    values: list[TypedValue] = field(default_factory=list)
    refused: list[Refused] = field(default_factory=list)
    months_only: bool = False


@dataclass(frozen=True)
class _Column:
    role: str | None
    unit: str | None = None


@dataclass(frozen=True)
class _Row:
    number: int
    date: str
    cells: Sequence[tuple[_Column, str]]


def read_typed(text: str, site: str, variables: Sequence[str], date_order: str | None = None) -> Typed:
    """`variables` are those that the site has. Rows above any row of names are asked about, never guessed at."""
    typed = Typed()
    if not (rows := list(_rows(text, site, variables, typed.refused))):
        return typed
    dates = dates_in(np.array([row.date for row in rows], dtype=object), _NAME, date_order, None, timed=False)
    typed.months_only = dates.months_only
    for place, row in enumerate(rows):
        if np.isnat(day := dates.days[place]):
            typed.refused.append(Refused(row.number, row.date, Message("recent.not_a_date")))
        elif dates.clocks and not np.isnan(dates.clocks.offsets[place]):
            typed.refused.append(Refused(row.number, row.date, Message("recent.zoned")))
        else:
            seconds = int(dates.clocks.seconds[place]) if dates.clocks else 0
            _take(row, day + np.timedelta64(seconds, "s"), bool(seconds) or ":" in row.date, typed)
    return typed


def _take(row: _Row, time: np.datetime64, timed: bool, typed: Typed) -> None:
    for column, text in row.cells:
        # No reading runs into the thousands with a mark between, so either mark is the decimal one.
        (value,), (kind,) = numbers_in(np.array([text], dtype=object), _NAME, "," if "," in text else ".")
        if kind == Cell.NUMBER or (kind == Cell.TRACE and column.role == "rain"):
            number = float(value) if kind == Cell.NUMBER else 0.0
            typed.values.append(TypedValue(row.number, text, str(column.role), column.unit, time, timed, number))
        elif kind != Cell.BLANK:
            typed.refused.append(Refused(row.number, text, Message("recent.not_a_number"), column.role))


def _rows(text: str, site: str, variables: Sequence[str], refused: list[Refused]) -> Iterator[_Row]:
    columns: Sequence[_Column] = ()
    for number, line in enumerate(text.splitlines(), 1):
        if not any(cells := _split(line)):
            continue
        if any(cells[MOST_COLUMNS:]):
            raise InputError("recent.too_wide", row=number, most=MOST_COLUMNS)
        if not any(map(_FIGURE.match, cells)):
            columns = _columns(cells, number, variables, refused)
            continue
        columns = columns or _unnamed(cells[:MOST_COLUMNS], variables)
        if len(cells) < len(columns) or any(cells[len(columns) :]):
            refused.append(Refused(number, line, Message("recent.ragged", cells=len(cells), names=len(columns))))
            continue
        pairs = list(zip(columns, cells, strict=False))
        if other := [cell for column, cell in pairs if column.role == "site" and plain(cell) not in ("", plain(site))]:
            refused.append(Refused(number, other[0], Message("recent.other_site", site=site)))
            continue
        date = " ".join(cell for column, cell in pairs if column.role in ("date", "time"))
        yield _Row(number, date, [(column, cell) for column, cell in pairs if column.role in VARIABLES])


def _split(line: str) -> list[str]:
    separator = next((each for each in "\t;" if each in line), None)
    if not separator and (spaced := _SPACED.fullmatch(line.strip())):
        return [spaced[1], *spaced[2].split()]
    return [cell.strip().strip('"') for cell in line.split(separator or ("," if "," in line else None))]


@cache
def _shown_names() -> dict[str, str]:
    """The variables as the page names them, in every language."""
    texts = (each for language in Language for each in topic("variable", language).items())
    return {plain(name): code.partition(".")[2] for code, name in texts}


def _columns(names: Sequence[str], row: int, variables: Sequence[str], refused: list[Refused]) -> list[_Column]:
    columns: list[_Column] = []
    for name in names[: max(place for place, name in enumerate(names, 1) if name)]:
        role, unit = role_of(name, PLAIN_TABLE)
        if not role and (role := _shown_names().get(plain(without_unit(name)))):
            unit = unit_in(name, role)
        if role in variables and role in (each.role for each in columns):
            refused.append(Refused(row, name, Message("recent.twice")))
            role = None
        elif role not in (*variables, "date", "time", "site", "ignore"):
            allowed = [Message("trust.variable", variable=each) for each in variables]
            refused.append(Refused(row, name, Message("recent.unknown_name", names=allowed)))
            role = None
        columns.append(_Column(role, unit))
    return columns


def _unnamed(cells: Sequence[str], variables: Sequence[str]) -> list[_Column]:
    if len(cells) < 2 or (len(cells) == 2 and len(variables) == 1):
        return [_Column("date"), _Column(variables[0])]
    choices = (*variables, "ignore")
    raise unsettled(
        *(
            Question(Message("recent.which", number=number, example=cell), "columns", str(number), choices)
            for number, cell in enumerate(cells[1:], 2)
        )
    )
