"""Which site each row belongs to, and where the sites are."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dasarian.arrays import Flags, Floats, Ints
from dasarian.errors import InputError, listing
from dasarian.reading.cells import distinct, each, filled_down, text_of
from dasarian.reading.containers import Table
from dasarian.reading.naming import title_facts
from dasarian.reading.numbers import number_in
from dasarian.reading.options import offset_hours
from dasarian.reading.report import Findings
from dasarian.reading.roles import Column
from dasarian.reading.sources import PLACE_ROLES
from dasarian.series import Site

_RANGES = {"latitude": (-90, 90), "longitude": (-180, 360), "elevation": (-450, 9000), "utc_offset": (-12, 14)}
_DEGREES = re.compile(
    r"(-?)([\d.,]+) ?[°º]? ?(?:([\d.,]+) ?['′] ?(?:([\d.,]+) ?(?:\"|″|'')?)?)? ?([nsew]|l[us]|b[tb])?"
)


@dataclass(frozen=True)
class RowSites:
    """Row i is of `sites[codes[i]]`. `aliases` gives the name that each station code stands for."""

    sites: list[Site]
    codes: Ints
    aliases: dict[str, str]


def sites_of(table: Table, used: Flags, findings: Findings) -> RowSites:
    """The sites of the rows in `used`."""
    facts, default_name = title_facts(table.header), table.site
    name_column, id_column = table.header.first("site"), table.header.first("site_id")
    rows, aliases = table.rows[used], {}
    if column := name_column or id_column:
        codes, names = _labels(table, column, used, default_name, findings)
        if name_column and id_column:
            id_codes, ids = _labels(table, id_column, used, default_name, None)
            pairs = [divmod(pair, len(names)) for pair in np.unique(id_codes * len(names) + codes).tolist()]
            aliases = {ids[code]: names[name] for code, name in pairs}
            shared = Counter(name for _, name in pairs)
            if max(shared.values()) > 1 and not name_column.mapped:
                # Two stations of one name stay apart.
                codes = np.unique(id_codes * len(names) + codes, return_inverse=True)[1]
                names = [names[name] + (f" ({ids[code]})" if shared[name] > 1 else "") for code, name in pairs]
    else:
        codes, names = np.zeros(len(rows), dtype=np.int64), [facts.get("site") or facts.get("site_id") or default_name]
        aliases = {facts["site_id"]: names[0]} if "site_id" in facts else {}
    places = {}
    for role in PLACE_ROLES:
        if column := table.header.first(role):
            places[role] = each(table.cells[column.index][used], _offset if role == "utc_offset" else _measure)
            places[role] *= 0.3048 if column.unit in ("ft", "feet") else 1
        elif role in facts and (value := (_offset if role == "utc_offset" else _measure)(facts[role])) is not None:
            places[role] = np.full(len(rows), value)
    sites = _located(names, codes, places, rows, findings)
    if height := table.header.source.wind_height:
        sites = [replace(site, wind_height=height) for site in sites]
    return RowSites(sites, codes, aliases)


def _labels(
    table: Table, column: Column, used: Flags, default: str, findings: Findings | None
) -> tuple[Ints, list[str]]:
    codes, cells = distinct(table.cells[column.index])
    texts = [re.sub(r"^'(?=[=+@-])", "", text_of(cell)) for cell in cells]
    blank = np.array([not text for text in texts])[codes]
    if (blank & used).any():
        codes = codes[filled_down(blank)]
        if findings and not blank.all():
            findings.rows("assumed", "no site in the row: it is taken from the row above.", table.rows[blank & used])
    codes = codes if used.all() and not blank.any() else codes[used] % len(texts)
    present = np.bincount(codes, minlength=len(texts)) > 0
    names = {text or default: 0 for text, there in zip(texts, present, strict=True) if there}
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers.get(text or default, 0) for text in texts])[codes], list(names)


def _offset(cell: Any) -> float | None:
    return offset_hours(text_of(cell).replace(",", "."))


def _measure(cell: Any) -> float | None:
    """Degrees, also with minutes and a hemisphere, or metres."""
    text = re.sub(r" ?(m|meters?|metres?|mdpl|m dpl)$", "", text_of(cell).casefold().replace("−", "-").lstrip("+"))
    if not (match := _DEGREES.fullmatch(text)):
        return None
    parts = [number_in(part, "," if "." not in part else ".") if part else 0 for part in match.groups()[1:4]]
    if None in parts:
        return None
    size = sum((part or 0) / 60**power for power, part in enumerate(parts))
    return -size if match[1] or match[5] in ("s", "w", "ls", "bb") else size


def _located(names: list[str], codes: Ints, places: dict[str, Floats], rows: Ints, findings: Findings) -> list[Site]:
    if "latitude" in places and "longitude" in places:
        latitude, longitude = places["latitude"], places["longitude"]
        swapped = (abs(latitude) > 90) & (abs(longitude) <= 90)
        # Where both fit either way, a row is swapped if it mirrors what most of its site's rows say.
        usual = [_medians(values, codes, len(names))[codes] for values in (latitude, longitude)]
        swapped |= (latitude == usual[1]) & (longitude == usual[0]) & (latitude != longitude) & (abs(longitude) <= 90)
        findings.rows("coordinates", "latitude and longitude swapped: put right.", rows[swapped])
        places["latitude"], places["longitude"] = np.where(swapped, [longitude, latitude], [latitude, longitude])
    known = {}
    for role, values in places.items():
        outside = (values < _RANGES[role][0]) | (values > _RANGES[role][1])
        findings.rows("coordinates", f"impossible {role}: left out.", rows[outside])
        usual_values = _medians(np.where(outside, np.nan, values), codes, len(names))
        known[role] = (
            np.where(usual_values > 180, usual_values - 360, usual_values) if role == "longitude" else usual_values
        )
    return [
        Site(name, **{role: float(values[at]) for role, values in known.items() if not np.isnan(values[at])})
        for at, name in enumerate(names)
    ]


def _medians(values: Floats, codes: Ints, count: int) -> Floats:
    """Each site's middle value, which is always one that it has."""
    known = ~np.isnan(values)
    ordered = np.append(values[known][np.lexsort((values[known], codes[known]))], np.nan)
    sizes = np.bincount(codes[known], minlength=count)
    return ordered[np.where(sizes > 0, np.cumsum(sizes) - sizes + sizes // 2, -1)]


def listed_sites(table: Table, findings: Findings) -> list[Site]:
    """A table with a row for each site. A site with a code is listed under its code too."""
    column = table.header.first("site") or table.header.first("site_id")
    if column is None or not any(table.header.first(role) for role in PLACE_ROLES):
        cure = f"Give a column site, and any of: {listing(PLACE_ROLES)}."
        raise InputError("This is not a list of sites.", table.file, cure)
    named = each(table.cells[column.index], lambda cell: bool(text_of(cell))) > 0
    if not named.any():
        raise InputError("The list has no site.", table.file, "Give a row for each site.")
    found = sites_of(table, named, findings)
    by_name = {site.name: site for site in found.sites}
    coded = [replace(by_name[name], name=code) for code, name in found.aliases.items() if name in by_name]
    return [*found.sites, *coded]
