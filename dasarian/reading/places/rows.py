"""Which site each row belongs to."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dasarian.core.arrays import Flags, Ints, Times
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.quality.findings import Findings
from dasarian.reading.formats.containers import Table
from dasarian.reading.headers.roles import Column
from dasarian.reading.parsing.cells import distinct, each, filled_down, text_of
from dasarian.reading.parsing.numbers import number_in
from dasarian.reading.places.coordinates import degrees_in, located, places_of
from dasarian.reading.places.naming import point_name, title_facts
from dasarian.reading.sources import AREA_NAMES, PLACE_ROLES, plain

_LONGEST, _MOST_COLUMNS = 200, 50


@dataclass(frozen=True)
class RowSites:
    """Row i is of `sites[codes[i]]`. `aliases` gives the name that each station code stands for."""

    sites: list[Site]
    codes: Ints
    aliases: dict[str, str]


def with_site_column(table: Table, times: Times, used: Flags, findings: Findings) -> Table:
    """Where no column names the site and dates repeat, a district or the coordinates tell the rows apart."""
    header = table.header
    areas = [column for column in header.columns if not column.role and plain(column.name) in AREA_NAMES]
    coordinates = [column for role in ("latitude", "longitude") if (column := header.first(role))]
    if header.first("site") or header.first("site_id") or not (areas or len(coordinates) == 2):
        return table
    if len(np.unique(times[used])) > used.sum() * 0.75:
        return table
    counts = {column: len(distinct(table.cells[column.index][used])[1]) - 1 for column in areas}
    columns, cells = list(header.columns), list(table.cells[: len(header.columns)])
    if max(counts.values(), default=0) > 1:
        area = max(reversed(areas), key=counts.__getitem__)
        columns[area.index], what = replace(area, role="site"), Message("found.sites_by_column", column=area.key)
    elif len(coordinates) == 2:
        north, east = (each(cells[column.index], degrees_in) for column in coordinates)
        points, codes = np.unique(np.nan_to_num(north + 1j * east), return_inverse=True)
        if len(np.unique(codes[used])) == 1:
            return table
        names = [point_name(point.real, point.imag) if point else "" for point in points.tolist()]
        columns.append(Column(len(columns), "site", "site", "site"))
        cells, what = [*cells, np.array(names, dtype=object)[codes]], Message("found.sites_by_place")
    else:
        return table
    findings.file("assumed", what, table.file)
    return replace(table, header=replace(header, columns=tuple(columns)), cells=cells)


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
        codes = np.zeros(len(rows), dtype=np.int64)
        names = [default_name if "site" in facts else facts.get("site_id") or default_name]
        aliases = {facts["site_id"]: names[0]} if "site_id" in facts else {}
    places = places_of(table, used, findings)
    sites = located(names, codes, places, rows, findings)
    if (height := number_in(facts.get("wind_height", "")) or table.header.source.wind_height) and 0.5 <= height <= 100:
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
            findings.rows("assumed", Message("found.site_above"), table.rows[blank & used])
    codes = codes if used.all() and not blank.any() else codes[used] % len(texts)
    present = np.bincount(codes, minlength=len(texts)) > 0
    names = {text or default: 0 for text, there in zip(texts, present, strict=True) if there}
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers.get(text or default, 0) for text in texts])[codes], list(names)


def listed_sites(table: Table, findings: Findings) -> list[Site]:
    """A table with a row for each site. A site with a code is listed under its code too."""
    column = table.header.first("site") or table.header.first("site_id")
    if column is None or not any(table.header.first(role) for role in PLACE_ROLES):
        raise InputError("read.not_sites", table.file, allowed=PLACE_ROLES)
    named = each(table.cells[column.index], lambda cell: bool(text_of(cell))) > 0
    if not named.any():
        raise InputError("read.no_sites", table.file)
    found = sites_of(table, named, findings)
    others = [column for column in table.header.columns if column.role not in ("site", *PLACE_ROLES)]
    rows = dict(zip(found.codes.tolist(), np.flatnonzero(named).tolist(), strict=True))
    by_name = {
        site.name: replace(
            site, columns=other_columns((one.name, table.cells[one.index][rows[code]]) for one in others)
        )
        for code, site in enumerate(found.sites)
    }
    coded = [replace(by_name[name], name=code) for code, name in found.aliases.items() if name in by_name]
    return [*by_name.values(), *coded]


def other_columns(cells: Iterable[tuple[str, Any]]) -> dict[str, str] | None:
    """As text, and no more of them than a request may hold."""
    kept = [(name[:_LONGEST], text[:_LONGEST]) for name, cell in cells if name and (text := text_of(cell))]
    return dict(kept[:_MOST_COLUMNS]) or None
