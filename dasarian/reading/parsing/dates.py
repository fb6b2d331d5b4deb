"""Dates as people write them. The order of day and month is settled from the whole column."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Times
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.quality.findings import Question, unsettled
from dasarian.quality.track import DAY_SECONDS
from dasarian.reading.parsing.cells import distinct, each, text_of
from dasarian.reading.parsing.clocks import Clocks, clocks_in
from dasarian.reading.sources import ALL_MONTHS, plain

# Spreadsheets in Indonesian write 21/01/2026 07.30.
_DOTTED_CLOCK = re.compile(r"((?<=\d\d)(?<!^\d\d)[ T]+\d\d?)\.(?=\d\d(?:\.\d\d)?(?: ?[A-Za-z]+)?$)")
_ORDINAL = re.compile(r"\d{4,7}", re.ASCII)  # YYDDD or YYYYDDD
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_FILLERS = re.compile(
    r"t|st|nd|rd|th|of|de|(mon|tue|wed|thu|fri|sat|sun)\w*|senin|selasa|rabu|kamis|jumat|jum|at|sabtu|minggu|ahad"
)
_SWAPPED_BACK = Message("found.swapped_dates")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_ORDERS = {"dmy": (2, 1, 0), "mdy": (2, 0, 1), "ymd": (0, 1, 2)}
# Databases write 0001-01-01 for no date, which must not pass for a year of two digits.
_FIRST_CENTURY = re.compile(r"^00\d\d[-/.]|[-/.]00\d\d$")
# How a date was written: beyond doubt, as a month alone, or as three numbers of which the year is last, or may be.
_SURE, _MONTH_ONLY, _YEAR_LAST, _YEAR_AT_EITHER_END = range(4)
_NO_DATE = (np.nan, np.nan, np.nan, _SURE)


@dataclass(frozen=True)
class Dates:
    days: Times
    blank: Flags
    clocks: Clocks | None
    months_only: bool
    assumption: Message | None


def calendar_days(year: Floats, month: Floats | float, day: Floats | float) -> Times:
    """NaT where there is no such day."""
    known = (year >= periods.FIRST_YEAR) & (year <= periods.LAST_YEAR) & (month >= 1) & (month <= 12)
    known = known & (day >= 1) & (day <= 31)
    months = np.where(known, 12 * (year - periods.FIRST_YEAR) + month - 1, 0).astype(np.int64)
    days = _MONTH_STARTS[months] + np.where(known, day - 1, 0).astype("timedelta64[D]")
    return np.where(known & (days < _MONTH_STARTS[months + 1]), days, np.datetime64("NaT", "D"))


_MONTH_STARTS = np.arange(f"{periods.FIRST_YEAR}-01", f"{periods.LAST_YEAR + 1}-02", dtype="M8[M]").astype("M8[D]")


def ordinal_days(year: Floats, number: Floats) -> Times:
    """From the day of the year. NaT where there is no such day."""
    days = calendar_days(year, 1, 1) + (number - 1).astype("timedelta64[D]")
    return np.where((number >= 1) & (days <= calendar_days(year, 12, 31)), days, np.datetime64("NaT", "D"))


def full_year(year: Floats) -> Floats:
    """A year of two digits is the latest that is not in the future."""
    latest = date.today().year
    return np.where(year < 100, latest - (latest - year) % 100, year)


def check_century(days: Times, file: str) -> None:
    """In a record with years of two digits that began a century ago, neighbouring rows fall a century apart."""
    known, year = days[~np.isnat(days)], date.today().year
    leaps = abs(np.diff(known).astype(np.int64)) / 365.25
    if ((leaps > 98.9) & (leaps < 100)).any() and known.max() >= np.datetime64(str(year)):
        raise InputError("read.century", file, short=year % 100, early=year - 100, late=year)


def dates_in(cells: NDArray[Any], file: str, order: str | None, usual_order: str | None, *, timed: bool) -> Dates:
    """`order` is the user's word, and `usual_order` the source's habit, which decides only where the dates do not."""
    if cells.dtype.kind == "M":
        return _from_stamps(cells)
    if usual_order == "ordinal" or _are_ordinal(cells):
        year, day = np.divmod(each(cells, _ordinal), 1000)
        return Dates(ordinal_days(full_year(year), day), np.isnan(day), None, False, None)
    codes, uniques = distinct(cells)
    texts = [cell if type(cell) is str and not cell[:5].isdecimal() else _as_text(cell) for cell in uniques]
    if any(re.fullmatch(r"\d{4}\.0\d", text) for text in texts[:12]):  # as a number, October's 2024.10 is 2024.1
        texts = [text + "0" if re.fullmatch(r"\d{4}\.1", text) else text for text in texts]
    clocks, unreadable = None, None
    if any(len(text) > 10 and "." in text for text in texts):
        texts = [_DOTTED_CLOCK.sub(r"\1:", text) for text in texts]
    if ":" in "".join(texts):
        cuts = [text.find(":") - 2 for text in texts]
        found = clocks_in(
            np.array([text[cut:] if cut > 0 else "0" for text, cut in zip(texts, cuts, strict=True)], dtype=object)
        )
        if (found.seconds > 0).any():
            clocks, unreadable = Clocks(found.seconds[codes], found.offsets[codes]), np.isnan(found.seconds)[codes]
        day_codes, texts = distinct(
            np.array([text[:cut] if cut > 0 else text for text, cut in zip(texts, cuts, strict=True)], dtype=object)
        )
        codes = day_codes[codes]
    fields = np.array([_fields(text) for text in texts])
    days, assumption = _settle(fields, texts, file, order, usual_order, timed=timed or clocks is not None)
    if any(isinstance(cell, date) for cell in uniques[:12]) and (repaired := _early_days(fields)) is not None:
        days, assumption = repaired, _SWAPPED_BACK
    months_only = bool((fields[~np.isnat(days), 3] == _MONTH_ONLY).all())
    years, months = fields[~np.isnat(days), :2].T
    # 1-Jan, 2-Jan look like the Januaries of two years, but years would not change faster than months.
    if months_only and len(years) > 1 and years.max() <= 31 and np.mean(np.diff(months) == 0) > 0.5:
        raise InputError("read.no_year", file, example=texts[0])
    if not any(re.search(r"\d{4}", text) for text in texts[:50]):
        check_century(days, file)
    blank = np.array([not text.strip() for text in texts])
    days = days[codes] if unreadable is None else np.where(unreadable, np.datetime64("NaT", "D"), days[codes])
    return Dates(days, blank[codes], clocks, months_only, assumption)


def _are_ordinal(cells: NDArray[Any]) -> bool:
    """A crop model's YYDDD leaps from day 365 to the next thousand, as a spreadsheet's count of days never does."""
    if len(cells) < 60 or not re.fullmatch(r"\d{5}", text_of(cells[0])):
        return False
    numbers = np.unique(each(cells, _ordinal))
    years, days = np.divmod(numbers[~np.isnan(numbers)], 1000)
    return bool(len(days) and days.max() <= 366 and ((np.diff(years) == 1) & (np.diff(days) <= -364)).any())


def _ordinal(cell: Any) -> int | None:
    return int(text) if _ORDINAL.fullmatch(text := text_of(cell)) else None


def _from_stamps(cells: Any) -> Dates:
    """From numpy's time stamps, or pandas' with a time zone."""
    offsets = np.full(len(cells), np.nan)
    if getattr(cells, "tz", None):
        offsets = (cells.tz_localize(None) - cells.tz_convert(None)).to_numpy() / np.timedelta64(1, "h")
        cells = cells.tz_localize(None).to_numpy()
    stamps = cells.astype("datetime64[s]")
    blank = np.isnat(stamps)
    numbers, seconds = np.divmod(stamps.view(np.int64), DAY_SECONDS)
    days = numbers.view("datetime64[D]")
    days[blank | (days < _MONTH_STARTS[0]) | (days >= _MONTH_STARTS[-1])] = np.datetime64("NaT", "D")
    seconds[blank] = 0
    clocks = Clocks(seconds.astype(float), offsets) if seconds.any() else None
    return Dates(days, blank, clocks, False, None)


def _as_text(cell: Any) -> str:
    """A spreadsheet's count of days becomes a date. Its few decimals give the time to the minute at best."""
    text = text_of(cell)
    if re.fullmatch(r"[1-7]\d{4}([.,]\d+)?", text):
        return str(_SPREADSHEET_EPOCH + timedelta(minutes=round(float(text.replace(",", ".")) * 1440)))
    return text


def _fields(text: str) -> tuple[float, float, float, int]:
    """Year, month and day, or three numbers in the order written; then how the date was written."""
    if _FIRST_CENTURY.search(text):
        return _NO_DATE
    if (
        len(text) == 10
        and text[2] in "-/."
        and text[5] == text[2]
        and (digits := text.replace(text[2], "")).isdecimal()
    ):
        return (int(text[:2]), int(text[3:5]), int(text[6:]), _YEAR_LAST) if len(digits) == 8 else _NO_DATE
    if len(text) == 10 and text[4] == text[7] == "-" and (text[:4] + text[5:7] + text[8:]).isdecimal():
        return int(text[:4]), int(text[5:7]), int(text[8:]), _SURE
    tokens = [token for token in _TOKEN.findall(text[:60].casefold()) if not _FILLERS.fullmatch(token)]
    numbers = [token for token in tokens if token.isdecimal()]
    if words := [plain(token) for token in tokens if not token.isdecimal()]:
        return (
            _with_month_name(ALL_MONTHS[words[0]], numbers) if len(words) == 1 and words[0] in ALL_MONTHS else _NO_DATE
        )
    return _from_numbers(numbers)


def _with_month_name(month: int, numbers: list[str]) -> tuple[float, float, float, int]:
    if len(numbers) not in (1, 2):
        return _NO_DATE
    year, *day = map(int, numbers if len(numbers[0]) == 4 else reversed(numbers))
    return (year, month, day[0], _SURE) if day else (year, month, 1, _MONTH_ONLY)


def _from_numbers(numbers: list[str]) -> tuple[float, float, float, int]:
    lengths, values = [len(number) for number in numbers], [int(number) for number in numbers]
    match lengths:
        case [7 | 8] if values[0] // 100 % 100 > 12:  # digits 5-6 are no month, so the year comes last
            return values[0] // 1_000_000, values[0] // 10_000 % 100, values[0] % 10_000, _YEAR_LAST
        case [8]:
            return values[0] // 10_000, values[0] // 100 % 100, values[0] % 100, _SURE
        case [6]:
            return values[0] // 100, values[0] % 100, 1, _MONTH_ONLY
        case [4, 1 | 2] | [1 | 2, 4]:
            return max(values), min(values), 1, _MONTH_ONLY
        case [4, 1 | 2, 1 | 2]:
            return values[0], values[1], values[2], _SURE
        case [1 | 2, 1 | 2, 2 | 4]:
            return values[0], values[1], values[2], _YEAR_AT_EITHER_END if lengths[0] == lengths[2] else _YEAR_LAST
    return _NO_DATE


def _in_order(fields: Floats, order: str) -> Times:
    year, month, day = np.where(fields[:, 3:] >= _YEAR_LAST, fields[:, _ORDERS[order]], fields[:, :3]).T
    return calendar_days(full_year(year), month, day)


def _settle(
    fields: Floats, texts: list[str], file: str, order: str | None, usual: str | None, *, timed: bool
) -> tuple[Times, Message | None]:
    open_to_doubt = fields[:, 3] >= _YEAR_LAST
    if not open_to_doubt.any():
        return _in_order(fields, "ymd"), None
    short = (fields[open_to_doubt, 3] == _YEAR_AT_EITHER_END).all()
    readings = {name: _in_order(fields, name) for name in _ORDERS if name != "ymd" or short or order == name}
    valid = {name: ~np.isnat(days) for name, days in readings.items()}
    most = max(flags.sum() for flags in valid.values())
    fitting = [order] if order else [name for name in readings if valid[name].sum() == most]
    if "ymd" in fitting and len(fitting) > 1 and np.ptp(fields[open_to_doubt, 0]) > np.ptp(fields[open_to_doubt, 2]):
        fitting.remove("ymd")  # read so, the year would change more often than the day
    example = texts[int(np.argmax(open_to_doubt & (fields[:, 0] != fields[:, 1])))].strip()
    chosen = _most_regular({name: readings[name] for name in fitting}, timed=timed)
    chosen = chosen or (usual if usual in fitting else None)
    if chosen is None:
        question = Message("ask.date_order", example=example)
        raise unsettled(Question(question, "date_order", choices=tuple(fitting), file=file))
    if (contrary := (valid["dmy"] | valid["mdy"]) & ~valid[chosen]).any():
        raise InputError("read.other_order", file, example=texts[int(np.argmax(contrary))].strip(), order=chosen)
    days = readings[chosen]
    if (repaired := _unswapped(fields, days)) is not None:
        return repaired, _SWAPPED_BACK
    return days, None if order or chosen == usual else Message("found.date_order", example=example, order=chosen)


def _most_regular(readings: dict[str, Times], *, timed: bool) -> str | None:
    (first, days), *others = readings.items()
    if all(np.array_equal(days, other, equal_nan=True) for _, other in others):
        return first
    (fewest, best), (next_fewest, _), *_ = sorted((_breaks(days, timed=timed), name) for name, days in readings.items())
    return best if 2 * fewest < next_fewest else None


def _breaks(days: Times, *, timed: bool) -> int:
    """How often these dates skip a period, at the step that suits them best."""
    days = np.unique(days[~np.isnat(days)])
    counts = []
    for step in (Step.DAY,) if timed else (Step.DAY, Step.DASARIAN, Step.MONTH):
        counts.append(int((np.diff(periods.periods_of(step, days)) != 1).sum()))
    return min(counts)


def _unswapped(fields: Floats, days: Times) -> Times | None:
    """A spreadsheet of the other date order turns days 1-12 into wrong dates, and leaves the rest as text."""
    converted = (fields[:, 3] == _SURE) & ~np.isnat(days)
    as_text = fields[fields[:, 3] >= _YEAR_LAST, :2]
    if not converted.any() or fields[converted, 2].max() > 12 or as_text.max(axis=1).min() <= 12:
        return None
    swapped = np.where(converted, calendar_days(fields[:, 0], fields[:, 2], fields[:, 1]), days)
    # Whole years look the same either way once sorted, so the order of the rows is the evidence.
    before, after = (np.sum(abs(np.diff(one[~np.isnat(one)]).astype(int)) == 1) for one in (days, swapped))
    return swapped if after > before else None


def _early_days(fields: Floats) -> Times | None:
    """The same swap in a table that ends by the 12th, where 1, 2, 3 March became 3 January, February and March."""
    years, months, days = fields[~np.isnan(fields[:, 0]), :3].T
    if len(days) < 3 or np.ptp(years) or np.ptp(days) or not 1 < days[0] <= 12 or (abs(np.diff(months)) != 1).any():
        return None
    return calendar_days(fields[:, 0], fields[:, 2], fields[:, 1])
