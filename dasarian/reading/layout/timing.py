"""When each row of a table was observed, from whichever of its columns say so."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dasarian.core.arrays import Flags, Floats, Times
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.quality.findings import Findings
from dasarian.quality.track import DAY_SECONDS
from dasarian.reading.formats.containers import Table
from dasarian.reading.headers.roles import FULL_DATE, Column, dasarian_number
from dasarian.reading.options import ReadOptions, offset_hours
from dasarian.reading.parsing.cells import each, filled_down, text_of
from dasarian.reading.parsing.clocks import clocks_in
from dasarian.reading.parsing.dates import calendar_days, check_century, dates_in, full_year, ordinal_days
from dasarian.reading.sources import ALL_MONTHS, MONTHS, TIME_ROLES, plain

_YEAR_HEADING = re.compile(r"\b(?:tahun|year|(?:bulan|month)[\s:]*[a-z]+)[\s:]*((?:18|19|20)\d\d)\b", re.IGNORECASE)
_MONTH_HEADING = re.compile(r"\b(?:bulan|month)[\s:]*([a-z]+)", re.IGNORECASE)
_MOST_HEADINGS = 5000


@dataclass(frozen=True)
class Timing:
    """`times` has a row for each column that stands for a period, or else one row. NaT marks a cell without a date.

    `step` is known where the layout shows it, and `offsets` are hours east of UTC where the file gives them.
    """

    times: Times
    step: Step | None = None
    offsets: Floats | None = None


def timing_of(table: Table, options: ReadOptions, findings: Findings) -> Timing:
    columns = _time_columns(table)
    clocks = clocks_in(table.cells[columns["time"].index]) if "time" in columns else None
    across = [column.period for column in table.header.columns if column.period]
    step: Step | None = None
    if across and across[0][0] == "date":
        names = np.array([column.name for column in table.header.periods], dtype=object)
        dates = dates_in(names, table.file, options.date_order, table.header.source.date_order, timed=False)
        days = np.repeat(dates.days[:, None], len(table.rows), axis=1)
        step = Step.MONTH if dates.months_only else None
    elif "date" in columns:
        cells = table.cells[columns["date"].index]
        dates = dates_in(cells, table.file, options.date_order, table.header.source.date_order, timed=bool(clocks))
        if dates.assumption:
            findings.file("assumed", dates.assumption, table.file)
        days = dates.days[filled_down(dates.blank)] if clocks else dates.days
        days, step, clocks = days[None], Step.MONTH if dates.months_only else None, dates.clocks or clocks
        if table.header.periods:
            months = days.astype("datetime64[M]").astype(float)
            parts = {"year": np.where(np.isnat(days), np.nan, 1970 + months // 12)[0], "month": months[0] % 12 + 1}
            days, step = _from_parts(table, parts)
        elif columns["date"].role == "dasarian" and not step:
            days, step = _numbered_dasarians(days)
    else:
        days, step = _from_parts(table, _parts(table, columns))
    times = days.astype("datetime64[s]")
    if clocks is None or np.isnan(clocks.seconds).all():
        return Timing(times, step)
    minutes = each(table.cells[columns["minute"].index], _whole) if "minute" in columns else 0
    seconds = clocks.seconds + 60 * minutes
    if np.isnan(seconds).any() and len(np.unique(dated := days[~np.isnat(days)])) == len(dated):
        seconds = np.nan_to_num(seconds)  # in a daily table the time says when an extreme fell, and may be blank
    known = seconds[~np.isnan(seconds)]
    if known.max(initial=0) == DAY_SECONDS and known.min() > 0 and len(hours := np.unique(known)) > 1:
        findings.file("assumed", Message("found.interval_ends"), table.file)
        seconds = seconds - np.diff(hours).min()
    zones = [offset_hours(column.unit) for column in columns.values() if column.unit and column.unit[0].isalpha()]
    stated = next((zone for zone in zones if zone is not None), _zone_in_title(table))
    offsets = np.where(np.isnan(clocks.offsets), stated, clocks.offsets)
    return Timing(times + seconds.astype("timedelta64[s]"), None, None if np.isnan(offsets).all() else offsets)


def _numbered_dasarians(days: Times) -> tuple[Times, Step | None]:
    """Under that heading, 2024-01-3 is January's third dasarian, if no date has a later day."""
    into = days - days.astype("datetime64[M]")
    latest = into[~np.isnat(into)].astype(int).max(initial=0)
    return (days + 9 * into, Step.DASARIAN) if 0 < latest < 3 else (days, None)


def _zone_in_title(table: Table) -> float:
    in_utc = any(
        re.search(r"\bin UTC\s*$|\b0 (GMT|UTC) (GMT|UTC)$", " ".join(row).strip()) for row in table.header.title
    )
    return 0.0 if in_utc else np.nan


def _time_columns(table: Table) -> dict[str, Column]:
    """By role. `Tanggal` may hold a day's number and `time` or `month` a whole date, so the others decide."""
    columns = {role: column for role in TIME_ROLES if (column := table.header.first(role))}
    if "date" in columns:
        _check_one_table(table, columns["date"])
        day_numbers = np.nan_to_num(each(table.cells[columns["date"].index][:50], _whole))
        if ((day_numbers >= 1) & (day_numbers <= 31)).mean() > 0.5:
            columns["day"] = columns.pop("date")
    elif "year" in columns:
        stamps = table.cells[columns["time"].index][:1] if "time" in columns and "day" not in columns else []
        if any(FULL_DATE.match(text_of(cell)) for cell in stamps):
            columns["date"] = columns.pop("time")
    else:
        for role in ("day", "dasarian", "month", "time"):
            cells = table.cells[columns[role].index][:50] if role in columns else []
            if any(re.search(r"\d{4}|\d[-/.]\d+[-/.]\d|[A-Za-z]{3}[- ]\d\d$", text_of(cell)) for cell in cells):
                columns["date"] = columns.pop(role)
                break
    return columns


def _check_one_table(table: Table, dates: Column) -> None:
    """Tables side by side each bring their own dates."""
    for other in table.header.columns:
        if other is not dates and other.role == "date" and plain(other.name) == plain(dates.name):
            left, right = (table.cells[column.index].tolist() for column in (dates, other))
            if list(map(text_of, left)) != list(map(text_of, right)):
                answer = {other.key: "ignore"}
                raise InputError("read.side_by_side", table.file, one=dates.key, other=other.key, answer=answer)


def _whole(cell: Any) -> int | None:
    text = text_of(cell)
    if re.fullmatch(r"1[ ,.][89]\d\d|2[ ,.]0\d\d", text):  # a year with a thousands mark
        return int(text[0] + text[2:])
    match = re.fullmatch(r"(\d{1,4})(?:[.,]0*)?", text)
    return int(match[1]) if match else None


def _year(cell: Any) -> float | None:
    """A season's year, such as 2018/19, is 2018.5."""
    match = re.fullmatch(r"(\d{4}) ?[-/–] ?(?:\d\d)?(\d\d)", text_of(cell))
    return int(match[1]) + 0.5 if match and (int(match[1]) + 1) % 100 == int(match[2]) else _whole(cell)


def _month(cell: Any) -> int | None:
    return ALL_MONTHS.get(plain(text_of(cell))) or _whole(cell)


def _dasarian(cell: Any) -> int | None:
    return _whole(cell) or dasarian_number(text_of(cell))


def _parts(table: Table, columns: dict[str, Column]) -> dict[str, Floats]:
    parsers = {"year": _year, "month": _month, "dasarian": _dasarian, "day": _whole, "day_of_year": _whole}
    present = [role for role in parsers if role in columns]
    parts = {}
    for role in present:
        cells: NDArray[Any] = table.cells[columns[role].index]
        parts[role] = each(cells, parsers[role])
        if role != present[-1] or "time" in columns:
            # A year or month is often written once, beside the first of its rows.
            parts[role] = parts[role][filled_down(each(cells, lambda cell: not text_of(cell)) > 0)]
    given = {*parts, *(column.period[0] for column in table.header.columns if column.period)}
    undated = np.isnan(parts[present[-1]]) if present else np.zeros(len(table.rows), bool)
    if "year" not in given:
        parts["year"] = _from_headings(table, undated, "year", _YEAR_HEADING, _years_in)
    if "month" not in given and ("day" in given or (given == {"dasarian"} and len(table.header.periods) == 3)):
        parts["month"] = _from_headings(table, undated, "month", _MONTH_HEADING, _months_in)
    return parts


def _from_headings(
    table: Table, undated: Flags, part: str, heading: re.Pattern[str], find: Callable[[str], set[int]]
) -> Floats:
    """The title's year or month, until a line such as `Tahun 2020` or `Bulan: Mei 2020` heads the next table."""

    def headed(line: str) -> float:
        return min(find(match[1]), default=np.nan) if (match := heading.search(line)) else np.nan

    numbers = np.full(len(table.rows) + 1, np.nan)
    for row in np.flatnonzero(undated)[:_MOST_HEADINGS].tolist():
        numbers[row + 1] = headed(" ".join(text_of(cells[row]) for cells in table.cells[:40]))
    # A file or sheet of several tables may be named after any of them.
    above = headed(" ".join(map(" ".join, table.header.title))) if np.isfinite(numbers).any() else np.nan
    numbers[0] = _in_title(table, part, heading, find) if np.isnan(above) else above
    return numbers[filled_down(np.isnan(numbers))][1:]


def _years_in(text: str) -> set[int]:
    return set(map(int, re.findall(r"(?<![\d.,])(?:18|19|20)\d\d(?![.,]?\d)", text)))


def _months_in(text: str) -> set[int]:
    return {MONTHS[word] for word in re.findall(r"[a-z]+", text.casefold()) if word in MONTHS}


def _in_title(table: Table, part: str, heading: re.Pattern[str], find: Callable[[str], set[int]]) -> float:
    title = " ".join(cell for row in table.header.title for cell in row)
    for text in (table.sheet or "", title, PurePath(table.path).stem, " ".join(heading.findall(title))):
        if len(found := find(text)) == 1:
            return found.pop()
    raise InputError("read.no_part", table.file, part=part, answer={"NAME": part})


def _from_parts(table: Table, row_parts: dict[str, Floats]) -> tuple[Times, Step]:
    parts = {role: values[None] for role, values in row_parts.items()}
    if across := [column.period for column in table.header.columns if column.period]:
        if across[0][0] != "year":  # the columns give the place in the year, and a row cannot give another
            parts.pop("day_of_year", None)
        if across[0][0] == "dasarian":
            parts.pop("day", None)
        parts[across[0][0]] = np.array([number for _, number in across], dtype=float)[:, None]
    year = _calendar_years(table, full_year(parts["year"]), across)
    if (parts["year"] < 100).any():
        check_century(calendar_days(year[0], 1, 1), table.file)
    if "month" in parts and "day" in parts:
        return calendar_days(year, parts["month"], parts["day"]), Step.DAY
    if (number := parts.get("day_of_year")) is not None:
        return ordinal_days(year, number), Step.DAY
    if (number := parts.get("dasarian")) is not None:
        of_year = bool((number > 3).any())
        if of_year or "month" in parts:
            month = (number - 1) // 3 + 1 if of_year else parts["month"]
            agrees = (number >= 1) & (parts.get("month", month) == month)
            return calendar_days(year, np.where(agrees, month, 0), (number - 1) % 3 * 10 + 1), Step.DASARIAN
    if "month" in parts:
        return calendar_days(year, parts["month"], 1), Step.MONTH
    raise InputError("read.no_months", table.file, answer={"NAME": "month"})


def _calendar_years(table: Table, years: Floats, across: list[tuple[str, int]]) -> Floats:
    """Columns such as Oct, Nov, Dec, Jan, ..., Sep run into a second year."""
    numbers, seasons = np.array([number for _, number in across]), years % 1 > 0
    turns = len(numbers) > 3 and across[0][0] != "day" and np.count_nonzero(np.diff(numbers) != 1) == 1
    turns = turns and numbers[0] > numbers[-1] > 1 and 1 in numbers and numbers[0] < numbers.max()
    if not turns:
        return np.where(seasons, np.nan, years)
    if (years % 1 == 0).any():
        raise InputError("read.past_december", table.file)
    return np.floor(years) + (numbers < numbers[0])[:, None]
