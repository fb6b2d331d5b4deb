"""Where the sites are: coordinates, elevation and offset as people write them."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.quality.findings import Findings
from dasarian.reading.formats.containers import Table
from dasarian.reading.options import offset_hours
from dasarian.reading.parsing.cells import each, text_of
from dasarian.reading.parsing.numbers import cleaned, number_in
from dasarian.reading.places.naming import signed, title_facts
from dasarian.reading.sources import PLACE_ROLES

_RANGES = {"latitude": (-90, 90), "longitude": (-180, 360), "elevation": (-450, 9000), "utc_offset": (-12, 14)}
_SIDE = r"(?:([nsewo]|l[us]|b[tb]) ?)?"
# Minutes are known by their mark, or by the seconds after them.
_DEGREES = re.compile(
    rf"{_SIDE}(-?)([\d.,]++) ?°? ?(?:([\d.,]++)(?: ?' ?| (?=\d))(?:([\d.,]++) ?(?:\"|'')?)?)? ?{_SIDE}"
)
_PLAIN_MARKS = str.maketrans("º˚′’‘″”“", "°°'''" + 3 * '"')
# A raised o stands for degrees, and is lowered in plain text. The O of west is a capital.
_TYPED_DEGREES = re.compile(r"(?<=\d) ?[oᵒ]")
_FOOT = 0.3048


def places_of(table: Table, used: Flags, findings: Findings) -> dict[str, Floats]:
    """Each row's coordinates, elevation and offset, from its own cells or the title."""
    facts, places = title_facts(table.header), {}
    # Degrees never reach the thousands, so they show the decimal mark for an elevation such as 1,032.
    latitudes = table.cells[column.index][:20] if (column := table.header.first("latitude")) else []
    mark = "," if "," in "".join(map(text_of, latitudes)) + facts.get("latitude", "") else "."
    parsers: dict[str, Callable[[Any], float | None]] = {
        "utc_offset": _offset,
        "elevation": partial(height_in, mark=mark),
    }
    for role in PLACE_ROLES:
        parse = parsers.get(role, degrees_in)
        if column := table.header.first(role):
            cells = table.cells[column.index][used]
            places[role] = each(cells, partial(_under_heading, parse, column.unit))
            if (absent := np.isnan(places[role])).any():
                written = each(cells[absent], lambda cell: bool(re.search(r"\d", text_of(cell)))) > 0
                message = Message("found.unreadable_place", role=role)
                findings.rows("coordinates", message, table.rows[used][absent][written])
        elif role in facts and (value := parse(facts[role])) is not None:
            places[role] = np.full(np.count_nonzero(used), value)
        elif re.search(r"\d", facts.get(role, "")):
            findings.file("coordinates", Message("found.unreadable_place", role=role), table.file)
    return places


def _under_heading(parse: Callable[[Any], float | None], unit: str | None, cell: Any) -> float | None:
    return parse(signed(text_of(cell), unit))


def _offset(cell: Any) -> float | None:
    return offset_hours(text_of(cell).replace(",", "."))


def height_in(cell: Any, mark: str) -> float | None:
    """In metres."""
    text, in_feet = re.subn(r" ?(ft|feet)$", "", cleaned(cell))
    number = number_in(re.sub(r" ?(m|meters?|metres?|mdpl|m dpl)$", "", text), mark)
    return number and number * (_FOOT if in_feet else 1)


def degrees_in(cell: Any) -> float | None:
    """Also with minutes, seconds and a hemisphere."""
    text = cleaned(_TYPED_DEGREES.sub("°", text_of(cell)).translate(_PLAIN_MARKS)).lstrip("+")
    if not (match := _DEGREES.fullmatch(text)):
        return None
    parts = [number_in(part, "," if "." not in part else ".") if part else 0 for part in match.groups()[2:5]]
    if None in parts:
        return None
    size = sum((part or 0) / 60**power for power, part in enumerate(parts))
    return -size if match[2] or {match[1], match[6]} & {"s", "w", "o", "ls", "bb"} else size


def located(names: list[str], codes: Ints, places: dict[str, Floats], rows: Ints, findings: Findings) -> list[Site]:
    if "latitude" in places and "longitude" in places:
        latitude, longitude = places["latitude"], places["longitude"]
        swapped = (abs(latitude) > 90) & (abs(longitude) <= 90)
        # Where both fit either way, a row is swapped if it mirrors what most of its site's rows say.
        usual = [_medians(values, codes, len(names))[codes] for values in (latitude, longitude)]
        swapped |= (latitude == usual[1]) & (longitude == usual[0]) & (latitude != longitude) & (abs(longitude) <= 90)
        findings.rows("coordinates", Message("found.swapped_place"), rows[swapped])
        places["latitude"], places["longitude"] = np.where(swapped, [longitude, latitude], [latitude, longitude])
    known = {}
    for role, values in places.items():
        outside = (values < _RANGES[role][0]) | (values > _RANGES[role][1])
        findings.rows("coordinates", Message("found.impossible_place", role=role), rows[outside])
        usual_values = _medians(np.where(outside, np.nan, values), codes, len(names))
        known[role] = (
            np.where(usual_values > 180, usual_values - 360, usual_values) if role == "longitude" else usual_values
        )
    return [
        Site(
            name,
            columns=None,
            **{role: float(values[at]) for role, values in known.items() if not np.isnan(values[at])},
        )
        for at, name in enumerate(names)
    ]


def is_possible(role: str, value: float) -> bool:
    return _RANGES[role][0] <= value <= _RANGES[role][1]


def _medians(values: Floats, codes: Ints, count: int) -> Floats:
    """Each site's middle value, which is always one that it has."""
    known = ~np.isnan(values)
    ordered = np.append(values[known][np.lexsort((values[known], codes[known]))], np.nan)
    sizes = np.bincount(codes[known], minlength=count)
    return ordered[np.where(sizes > 0, np.cumsum(sizes) - sizes + sizes // 2, -1)]
