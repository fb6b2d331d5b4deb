"""What a column's name says: its role, its unit, or the period that it stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from dasarian.core.variables import VARIABLES
from dasarian.reading.options import offset_hours
from dasarian.reading.publishers import source_of
from dasarian.reading.sources import ALL_MONTHS, HEMISPHERES, MONTHS, TIME_ROLES, Source, plain, roles_by_name

_DASARIAN = re.compile(r"(?:dasarian|dekad|das|dek|d)?(?:ke)?(\d\d?|i{1,3})")
YEAR = re.compile(r"(?:18|19|20)\d\d")
FULL_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d")
_DAY = re.compile(r"(?:day|tgl|tanggal|hari|dia|jour|drf|d|x)?(\d\d?)")
_DATE_FORMAT = re.compile(r"((yy|mm|dd|hh|ss)[ymdhs]*[-/.: ]?)+", re.IGNORECASE)
_RATE = re.compile(r"(.+?)[\s_-]*per[\s_-]*(?:(hour|hr|jam)|day|hari)\s*(?:[(\[].*)?", re.IGNORECASE)
_NUMBERED = re.compile(r"([a-z]+)(\d\d?)")
# Lintang selatan and utara, and bujur timur and barat.
_SIDES = {"LS": ("latitude", "s"), "LU": ("latitude", "n"), "BT": ("longitude", "e"), "BB": ("longitude", "w")}
_HEIGHT_UNITS = roles_by_name(m="m meter meters metre metres mdpl", ft="ft feet foot")
_FEET = re.compile(r"\b(ft|feet)\b", re.IGNORECASE)
_DEGREE_SIGN = re.compile(r"^(?:[°º˚ᵒ]|o(?![a-z])) ?")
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


@lru_cache(maxsize=256)
def columns_named(names: tuple[str, ...], mapping: tuple[tuple[str, str], ...]) -> tuple[tuple[Column, ...], Source]:
    spellings_seen = {plain(stem) for name in names for stem in (name, without_unit(name))}
    source = source_of(spellings_seen | {"@" + plain(name) for name in names if name.startswith("@")})
    mapped = {key.strip().casefold(): role for key, role in mapping}
    repeats, seen = Counter(map(str.casefold, names)), Counter[str]()
    columns = []
    for index, name in enumerate(names):
        seen[name.casefold()] += 1
        numbered = f"{name}#{seen[name.casefold()]}" if name else f"#{index + 1}"
        key = name if name and repeats[name.casefold()] == 1 else numbered
        role, unit = (None, None) if name.isdigit() else role_of(name, source)
        spellings = (numbered, f"#{index + 1}", name, without_unit(name))
        chosen = next((mapped[spelling.casefold()] for spelling in spellings if spelling.casefold() in mapped), None)
        if chosen and chosen != role:
            unit = unit_in(name, chosen)
        columns.append(Column(index, name, key, chosen or role, unit, mapped=bool(chosen)))
    return _with_periods(columns, source), source


def without_unit(name: str) -> str:
    return _UNIT_AT_END.sub("", name).strip()


def role_of(name: str, source: Source) -> tuple[str | None, str | None]:
    """What a name such as `Rain`, `temp_c` or `Wind Speed - km/h` stands for, and its unit."""
    if role := source.role(plain(name)):
        return role, "%" if role in VARIABLES and "%" in name else None
    if name.upper() in _SIDES:
        return _SIDES[name.upper()]
    if (rate := _RATE.fullmatch(name)) and source.role(plain(rate[1])) == "rain":
        return "rain", unit_in(name, "rain")
    for gap in reversed(list(_BREAK.finditer(name))):
        role, rest = source.role(plain(name[: gap.start()])), name[gap.end() :].strip(" )]")
        if role and role in VARIABLES and VARIABLES[role].find_unit(rest):
            return role, rest
        if role in ("latitude", "longitude") and (side := _side(name, rest)):
            return role, side
        if role == "elevation" and plain(rest) in _HEIGHT_UNITS:
            return role, _HEIGHT_UNITS[plain(rest)]
        if role in ("date", "time") and rest[:1].isalpha() and offset_hours(rest) is not None:
            return role, rest
        if role in TIME_ROLES and _DATE_FORMAT.fullmatch(rest):
            return role, None
        if role and re.fullmatch(r"\s*[(\[][^()\[\]]*[)\]]", name[gap.start() :]):
            return role, "ft" if role == "elevation" and _FEET.search(rest) else rest
    return None, None


def _side(name: str, rest: str) -> str | None:
    """The hemisphere that follows a coordinate's name. O is west, as in Spanish, but o and º are signs of degrees."""
    word = _DEGREE_SIGN.sub("", rest)
    return "w" if word == "O" and plain(name).startswith("lon") else HEMISPHERES.get(plain(word))


def unit_in(name: str, role: str) -> str | None:
    """The unit or zone at the end of a name whose role is known."""
    rate = _RATE.fullmatch(name) if role == "rain" else None
    span = "" if not rate else "/h" if rate[2] else "/day"
    for gap in _BREAK.finditer(name):
        rest = name[gap.end() :].strip(" )]")
        if VARIABLES[role].find_unit(rest) if role in VARIABLES else rest.isalpha() and offset_hours(rest) is not None:
            return rest if "/" in rest else rest + span
    if span:
        return "mm" + span
    # A rate of no stated span is no known unit, and so is asked about.
    return "rate" if role == "rain" and re.search(r"rate\b|intensit", name.replace("_", " "), re.IGNORECASE) else None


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


def _with_periods(columns: list[Column], source: Source) -> tuple[Column, ...]:
    """Marks the columns that stand for dates, months, dasarians, days or years."""
    roles = {column.role for column in columns}
    unknown = [column for column in columns if column.role is None and column.name]
    names = {column.index: plain(re.sub(r"[.,]0+$", "", column.name)) for column in unknown}
    dates = {column.index: column.index for column in unknown if _is_date(column.name)}
    months = {index: ALL_MONTHS[name] for index, name in names.items() if name in ALL_MONTHS}
    years = {index: int(name) for index, name in names.items() if YEAR.fullmatch(name)}
    days = {index: int(match[1]) for index, name in names.items() if (match := _DAY.fullmatch(name))}
    if not days and "day" not in roles:
        days, variable = _prefixed_days(names, source)
        columns = [replace(one, role=variable) if one.index in days else one for one in columns]
    dasarians = {index: number for index, name in names.items() if (number := dasarian_number(name))}
    by_year = "year" in roles and not roles & {"month", "date"}
    by_site = bool(roles & {"site", "site_id"}) and not roles & set(TIME_ROLES)
    # Half-months and weeks are numbered too.
    places = set(dasarians.values())
    in_thirds = any(place % 3 == 0 for place in places) and max(places) <= 36 and places != set(range(1, 25))
    fewest = 12 if _bare(names, dasarians) else 3
    for part, numbers, fits in (
        ("date", dates, len(dates) > 4 and by_site),
        ("month", months, len(months) > 2 and "month" not in roles),
        ("month", days, by_year and sorted(days.values()) == list(range(1, 13)) and _bare(names, days)),
        ("day", days, 28 <= len(days) <= 31 and not by_year and max(days.values(), default=0) <= 31),
        ("dasarian", dasarians, (by_year or by_site) and in_thirds and len(dasarians) > fewest),
        ("dasarian", dasarians, ("month" in roles or by_site) and sorted(dasarians.values()) == [1, 2, 3]),
        ("year", years, len(years) > 1 and "year" not in roles and bool(roles & {"month", "dasarian"})),
    ):
        if fits:
            return tuple(replace(c, period=(part, numbers[c.index])) if c.index in numbers else c for c in columns)
    return tuple(columns)


def _prefixed_days(names: Mapping[int, str], source: Source) -> tuple[dict[int, int], str | None]:
    """Columns such as `Chuva01` to `Chuva31`, and the variable that they name. Flags may be numbered beside them."""
    families: dict[str, dict[int, int]] = defaultdict(dict)
    for index, name in names.items():
        if match := _NUMBERED.fullmatch(name):
            families[match[1]][index] = int(match[2])
    whole = [prefix for prefix, days in families.items() if sorted(days.values()) == list(range(1, 32))]
    if named := [prefix for prefix in whole if source.role(prefix) in VARIABLES]:
        return families[named[0]], source.role(named[0])
    return families[whole[0]] if whole else {}, None


def _is_date(name: str) -> bool:
    return bool(FULL_DATE.match(name) or re.fullmatch(r"\d{4}-\d\d", name))


def _bare(names: Mapping[int, str], numbers: Mapping[int, int]) -> bool:
    return all(names[index].isdigit() for index in numbers)
