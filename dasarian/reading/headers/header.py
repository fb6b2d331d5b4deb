"""Finds the header among a sheet's first rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

from dasarian.core.variables import VARIABLES
from dasarian.reading.headers.roles import YEAR, Column, columns_named
from dasarian.reading.parsing.cells import text_of
from dasarian.reading.sources import MONTHS, PLACE_ROLES, TIME_ROLES, Source, plain

HEAD_ROWS = 100
# A legend above the header may take this many more.
LEGEND_ROWS = 2000
_COMMENT_MARKS = ("#", "//", "!", "%", "*")
LONGEST_NAME = 200
_WIDE_BRACKETS = str.maketrans("\uff08\uff09", "()")


@dataclass(frozen=True, eq=False)
class Header:
    """`end` is the number of rows before the data, and `title` is the text of those above the names."""

    columns: tuple[Column, ...]
    source: Source
    end: int
    title: tuple[tuple[str, ...], ...] = ()

    def first(self, role: str) -> Column | None:
        """The column with this role: one that the user mapped, else one of the role's own name, else the first."""
        return self._by_role.get(role)

    @cached_property
    def _by_role(self) -> dict[str | None, Column]:
        ranked = sorted(self.columns, key=lambda one: (one.mapped, plain(one.name) == one.role, -one.index))
        return {column.role: column for column in ranked}

    @cached_property
    def periods(self) -> list[Column]:
        return [column for column in self.columns if column.period]

    @cached_property
    def dated(self) -> bool:
        roles = {column.role for column in self.columns}
        # Where each row is a site, the columns or the title give the dates.
        return bool(roles & set(TIME_ROLES) or (self.periods and roles & {"site", "site_id"}))

    @cached_property
    def lists_sites(self) -> bool:
        roles = {column.role for column in self.columns}
        return not self.dated and bool(roles & {"site", "site_id"}) and bool(roles & set(PLACE_ROLES))

    @cached_property
    def score(self) -> int:
        known = {column.period or column.role for column in self.columns} - {None}
        return len(known) + (1000 if self.dated or self.lists_sites else 0)


def find_header(rows: Sequence[Sequence[Any]], mapped: Mapping[str, str]) -> Header | None:
    """The row, or pair of rows, in which most names are known. None if no row has two names."""
    texts: list[tuple[str, ...]] = []
    best, best_rank, data_rows = None, (-1, 0), 0
    mapping = tuple(mapped.items())
    for number, row in enumerate(rows[: HEAD_ROWS + LEGEND_ROWS]):
        names = tuple(text_of(cell)[:LONGEST_NAME].translate(_WIDE_BRACKETS) for cell in row)
        texts.append(names)
        if names and not names[0] and not (best and best.dated) and _dates_follow(rows[number + 1 : number + 2]):
            names = ("date", *names[1:])  # as pandas writes an unnamed index
        if sum(map(bool, names)) < 2 and not (number and any(texts[-2])):
            continue
        if any(name.startswith(":") for name in names):  # a line of the title, such as `Lintang | : -7.5`
            continue
        candidates = [(names, number)] if sum(map(bool, names)) > 1 else []
        if number and sum(map(bool, texts[-2])) > 1 and ":" not in (name[:1] for name in texts[-2]):
            candidates.append((_joined(texts[-2], names), number - 1))
        for candidate, start in candidates:
            columns, source = columns_named(candidate, mapping)
            # A cell that is merged above the periods says what they hold.
            above = number if any(column.period for column in columns) else start
            header = Header(columns, source, number + 1)
            rank = (header.score, sum(map(_has_unit, header.columns)))
            if rank > best_rank and (header.score >= 1000 or not candidate[0].startswith(_COMMENT_MARKS)):
                best, best_rank, data_rows = replace(header, title=tuple(texts[:above])), rank, 0
        data_rows += any(name[:1].isdigit() for name in names)
        if data_rows > (HEAD_ROWS if not (best and best.dated) else 3 if best.score > 1001 else 10):
            break
    return best


def _dates_follow(rows: Sequence[Sequence[Any]]) -> bool:
    return any(re.match(r"\d{4}-\d\d-\d\d", text_of(cell)) for row in rows for cell in row[:1])


def _joined(upper: Sequence[str], lower: Sequence[str]) -> tuple[str, ...]:
    names, month = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        # A month's name stands once, in a merged cell above its three dasarians.
        month = above if plain(above) in MONTHS else "" if above else month
        heads_days = below.isdigit() and not month and plain(above) in ("tanggal", "day")
        is_period = heads_days or plain(below) in MONTHS or (YEAR.fullmatch(below) and not month)
        names.append(below if is_period else f"{above or (month if below else '')} {below}".strip())
    return tuple(names)


def _has_unit(column: Column) -> bool:
    variable = VARIABLES.get(column.role or "")
    return bool(variable and column.unit and variable.find_unit(column.unit))
