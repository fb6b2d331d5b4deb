"""What a table's title and legend say of its variables and units."""

import re
from collections.abc import Iterable
from functools import lru_cache

from dasarian.core.errors import InputError
from dasarian.core.variables import VARIABLES
from dasarian.reading.formats.containers import Table
from dasarian.reading.sources import COMMON_NAMES, plain

_LEGEND = re.compile(r"([\w-]+)[:\s].*\(([^()]+)\)")
_UNIT = re.compile(r"(?:[(\[]|\bin\b|\bdalam\b) *([^()\[\]]+?) *(?:[)\],.]|$)", re.IGNORECASE)
_UNITS_LINE = re.compile(r"\W*(?:units?|satuan)\b[\s:=]*(.*)", re.IGNORECASE)
# These make a title speak of something other than the variable itself.
_OTHER_QUANTITY = re.compile(r"\b(hari|days|anomal\w+|sifat|departures?|direction|arah)\b", re.IGNORECASE)
_LONGEST_LINE = 300


@lru_cache(maxsize=256)
def variables_in(line: str) -> dict[str, str | None]:
    """The one variable, with its unit, in a title such as `Monthly rainfall (in)`. Empty if it has none or several."""
    words = [] if _OTHER_QUANTITY.search(line) else re.findall(r"[^\W_]+", line[:_LONGEST_LINE].casefold())
    found: set[str] = set()
    for length in (3, 2, 1):
        for at in range(len(words) - length + 1):
            phrase = words[at : at + length]
            name = "".join(phrase)
            # Short names, such as `ch`, count only where they are the whole line.
            if all(phrase) and (len(name) > 3 or len(words) == 1) and COMMON_NAMES.get(name) in VARIABLES:
                found.add(COMMON_NAMES[name])
                words[at : at + length] = [""] * length
    if len(found) != 1 or {"max", "maximum", "maksimum", "min", "minimum"} & set(words):
        return {}
    variable = VARIABLES[found.pop()]
    return {variable.name: next(filter(variable.find_unit, _UNIT.findall(line[:_LONGEST_LINE])), None)}


def units_in_legend(table: Table, remarks: Iterable[tuple[str, ...]]) -> dict[str, str]:
    """By variable, from lines such as `RR: Curah hujan (mm)`, or else from the title."""
    lines = [" ".join(cells).strip()[:_LONGEST_LINE] for cells in (*table.header.title, *remarks)]
    units: dict[str, str] = {}
    for match in filter(None, map(_LEGEND.fullmatch, lines)):
        name = table.header.source.role(plain(match[1])) or ""
        is_legend = match[0].startswith(f"{match[1]}:") or table.header.source.names.get(plain(match[1]))
        if plain(match[1]) == table.header.source.rain_total:
            continue
        if is_legend and name in VARIABLES and units.setdefault(name, match[2]) != match[2]:
            raise InputError("read.two_legends", table.file, name=match[1], one=units[name], other=match[2])
    titles = lines[: len(table.header.title)]
    titled = {name: unit for line in titles for name, unit in variables_in(line).items() if unit}
    return _listed_units(titles) | titled | units


def _listed_units(lines: Iterable[str]) -> dict[str, str]:
    """From a line such as `Units: inches, °F`. Pressure's `in` and `mm` would be taken from the rain's."""
    listed = (match[1] for line in lines if (match := _UNITS_LINE.match(line)))
    words = [word.strip() for text in listed for word in re.split(r"[,;]| and | dan ", text)]
    variables = [one for one in VARIABLES.values() if one.unit in ("mm", "°C", "m/s")]
    return {one.name: word for word in words for one in variables if one.find_unit(word)}
