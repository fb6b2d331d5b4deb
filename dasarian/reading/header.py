"""Finds the header among a sheet's first rows, and says what each column holds."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import Any

from dasarian.reading.options import offset_hours
from dasarian.reading.sources import MONTHS, PLACE_ROLES, TIME_ROLES, Source, plain, source_of
from dasarian.variables import VARIABLES

HEAD_ROWS = 100
LONGEST_NAME = 200
_DASARIAN = re.compile(r"(?:dasarian|dekad|das|dek|d)?(?:ke)?(\d\d?|i{1,3})")
_DAY = re.compile(r"(?:day|tgl|tanggal|hari|d|x)?(\d\d?)")
_DATE_FORMAT = re.compile(r"((yy|mm|dd|hh|ss)[ymdhs]*[-/.: ]?)+", re.IGNORECASE)
_BREAK = re.compile(r"[\s_(\[,-]+")
_UNIT_AT_END = re.compile(r"[(\[][^()\[\]]*[)\]]$| - \S+$")


@dataclass(frozen=True)
class Column:
    """`key` is how options name it. `unit` is what follows the name: a unit, or a time zone.

    A column that stands for a period has `period`: the part of the date that it gives, and its number.
    """

    index: int
    name: str
    key: str
    role: str | None = None
    unit: str | None = None
    period: tuple[str, int] | None = None
    mapped: bool = False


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
        return any(column.role in TIME_ROLES for column in self.columns)

    @cached_property
    def lists_sites(self) -> bool:
        roles = {column.role for column in self.columns}
        return not self.dated and bool(roles & {"site", "site_id"}) and bool(roles & set(PLACE_ROLES))

    @cached_property
    def score(self) -> int:
        known = {column.period or column.role for column in self.columns} - {None}
        return len(known) + (1000 if self.dated or self.lists_sites else 0)


def text_of(cell: Any) -> str:
    if isinstance(cell, float):
        return "" if cell != cell else str(int(cell)) if cell.is_integer() else str(cell)
    return " ".join(str(cell).split())


def find_header(rows: Sequence[Sequence[Any]], mapped: Mapping[str, str]) -> Header | None:
    """The row, or pair of rows, in which most names are known. None if no row has two names."""
    texts: list[tuple[str, ...]] = []
    best, best_rank, data_rows = None, (-1, 0), 0
    mapping = tuple(mapped.items())
    for number, row in enumerate(rows[:HEAD_ROWS]):
        names = tuple(text_of(cell)[:LONGEST_NAME] for cell in row)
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
            header = Header(*_columns(candidate, mapping), number + 1, tuple(texts[:start]))
            rank = (header.score, sum(map(_has_unit, header.columns)))
            if rank > best_rank:
                best, best_rank, data_rows = header, rank, 0
        data_rows += any(name[:1].isdigit() for name in names)
        if best and best.dated and data_rows > (3 if best.score > 1001 else 10):
            break
    return best


def _dates_follow(rows: Sequence[Sequence[Any]]) -> bool:
    return any(re.match(r"\d{4}-\d\d-\d\d", text_of(cell)) for row in rows for cell in row[:1])


def _joined(upper: Sequence[str], lower: Sequence[str]) -> tuple[str, ...]:
    names, month = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        # A month's name stands once, in a merged cell above its three dasarians.
        month = above if plain(above) in MONTHS else "" if above else month
        heads_months = plain(below) in MONTHS or (below.isdigit() and not month and plain(above) in ("tanggal", "day"))
        names.append(below if heads_months else f"{above or (month if below else '')} {below}".strip())
    return tuple(names)


@lru_cache(maxsize=256)
def _columns(names: tuple[str, ...], mapping: tuple[tuple[str, str], ...]) -> tuple[tuple[Column, ...], Source]:
    source = source_of({plain(stem) for name in names for stem in (name, without_unit(name))})
    mapped = {key.strip().casefold(): role for key, role in mapping}
    repeats, seen = Counter(map(str.casefold, names)), Counter[str]()
    columns = []
    for index, name in enumerate(names):
        seen[name.casefold()] += 1
        numbered = f"{name}#{seen[name.casefold()]}" if name else f"#{index + 1}"
        key = name if name and repeats[name.casefold()] == 1 else numbered
        role, unit = role_of(name, source)
        spellings = (numbered, f"#{index + 1}", name, without_unit(name))
        chosen = next((mapped[spelling.casefold()] for spelling in spellings if spelling.casefold() in mapped), None)
        if chosen and chosen != role:
            unit = unit_in(name, chosen)
        columns.append(Column(index, name, key, chosen or role, unit, mapped=bool(chosen)))
    return _with_periods(columns), source


def without_unit(name: str) -> str:
    return _UNIT_AT_END.sub("", name).strip()


def role_of(name: str, source: Source) -> tuple[str | None, str | None]:
    """What a name such as `Rain`, `temp_c` or `Wind Speed - km/h` stands for, and its unit."""
    if role := source.role(plain(name)):
        return role, "%" if role in VARIABLES and "%" in name else None
    for gap in reversed(list(_BREAK.finditer(name))):
        role, rest = source.role(plain(name[: gap.start()])), name[gap.end() :].strip(" )]")
        if role and role in VARIABLES and VARIABLES[role].find_unit(rest):
            return role, rest
        if role in ("date", "time") and rest[:1].isalpha() and offset_hours(rest) is not None:
            return role, rest
        if role in TIME_ROLES and _DATE_FORMAT.fullmatch(rest):
            return role, None
        if role and re.fullmatch(r"\s*[(\[][^()\[\]]*[)\]]", name[gap.start() :]):
            return role, rest
    return None, None


def unit_in(name: str, role: str) -> str | None:
    """The unit or zone at the end of a name whose role is known."""
    for gap in _BREAK.finditer(name):
        rest = name[gap.end() :].strip(" )]")
        if VARIABLES[role].find_unit(rest) if role in VARIABLES else rest.isalpha() and offset_hours(rest) is not None:
            return rest
    return None


def _has_unit(column: Column) -> bool:
    variable = VARIABLES.get(column.role or "")
    return bool(variable and column.unit and variable.find_unit(column.unit))


def dasarian_number(text: str) -> int | None:
    """The number in `3`, `III`, `D03` or `Dasarian 3`, or the place in the year of `Jan III`."""
    name = plain(text)
    if match := _DASARIAN.fullmatch(name):
        return int(match[1]) if match[1].isdigit() else len(match[1])
    for length in range(3, min(len(name), 10)):
        for month, rest in ((name[:length], name[length:]), (name[-length:], name[:-length])):
            if month in MONTHS and _DASARIAN.fullmatch(rest) and (third := dasarian_number(rest)) in (1, 2, 3):
                return 3 * MONTHS[month] - 3 + (third or 0)
    return None


def _with_periods(columns: list[Column]) -> tuple[Column, ...]:
    """Marks the columns that stand for months, dasarians, days or years."""
    roles = {column.role for column in columns}
    names = {column.index: plain(column.name) for column in columns if column.role is None and column.name}
    months = {index: MONTHS[name] for index, name in names.items() if name in MONTHS}
    years = {index: int(name) for index, name in names.items() if re.fullmatch(r"(18|19|20)\d\d", name)}
    days = {index: int(match[1]) for index, name in names.items() if (match := _DAY.fullmatch(name))}
    dasarians = {index: number for index, name in names.items() if (number := dasarian_number(name))}
    by_year = "year" in roles and not roles & {"month", "date"}
    # Half-months and weeks are numbered too.
    places = set(dasarians.values())
    in_thirds = any(place % 3 == 0 for place in places) and max(places) <= 36 and places != set(range(1, 25))
    for part, numbers, fits in (
        ("month", months, len(months) > 2 and "month" not in roles),
        ("month", days, by_year and sorted(days.values()) == list(range(1, 13)) and _bare(names, days)),
        ("day", days, 28 <= len(days) <= 31 and not by_year and max(days.values(), default=0) <= 31),
        ("dasarian", dasarians, by_year and in_thirds and len(dasarians) > (12 if _bare(names, dasarians) else 3)),
        ("dasarian", dasarians, "month" in roles and sorted(dasarians.values()) == [1, 2, 3]),
        ("year", years, len(years) > 1 and "year" not in roles and bool(roles & {"month", "dasarian"})),
    ):
        if fits:
            return tuple(replace(c, period=(part, numbers[c.index])) if c.index in numbers else c for c in columns)
    return tuple(columns)


def _bare(names: Mapping[int, str], numbers: Mapping[int, int]) -> bool:
    return all(names[index].isdigit() for index in numbers)
