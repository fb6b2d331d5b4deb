"""Lists of places as people keep them, in a table or as GeoJSON, turned into a request's `places`."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.messages import verbatim
from dasarian.quality.findings import Findings
from dasarian.reading.formats.containers import Budget, Table
from dasarian.reading.formats.delimited import text_table
from dasarian.reading.formats.folders import file_at
from dasarian.reading.formats.frames import with_index_as_columns
from dasarian.reading.formats.workbooks import Workbooks, is_workbook
from dasarian.reading.headers.roles import role_of
from dasarian.reading.options import Limits, ReadOptions
from dasarian.reading.parsing.cells import text_of
from dasarian.reading.parsing.dates import dates_in
from dasarian.reading.parsing.numbers import cleaned, number_in
from dasarian.reading.places.coordinates import degrees_in, height_in
from dasarian.reading.places.naming import point_name, signed
from dasarian.reading.places.rows import other_columns
from dasarian.reading.sources import COMMON_NAMES, PLACE_ROLES, PLAIN_TABLE, plain

MAX_BYTES = 100_000_000
# Each field's headings, the likeliest first. The reader's own names for sites and coordinates follow these.
_HEADINGS = {
    "name": "name nama farm farmname place field plot lahan namalahan petak kebun site farmid id",
    "latitude": "latitude y",
    "longitude": "longitude x",
    "elevation": "elevation",
    "crops": "crops crop tanaman komoditas",
    "soil": "soil soiltype tanah jenistanah",
    "soil_capacity": "soilcapacity",
    "percolation": "percolation perkolasi",
    "water_supply": "watersupply water air irigasi",
    "planted": "planted plantingdate planting sown sowingdate tanam tanggaltanam",
}
_NUMBERS = ("elevation", "soil_capacity", "percolation", "water_supply")
# A spreadsheet may save all its rows, filled or not.
_LIMITS = Limits(rows=1 << 20, cells=30_000_000)


def read_places(given: Any, most: int) -> list[dict[str, Any]]:
    """From a path, a data frame, or GeoJSON. A polygon stands for a point inside it."""
    if len(rows := list(islice(_listed(given), most + 1))) > most:
        raise TooLargeError("request.too_many", "places", max_length=most)
    return _places(rows)


def _listed(given: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(given, Mapping) or hasattr(given, "__geo_interface__"):
        return _features(getattr(given, "__geo_interface__", given))
    if isinstance(given, pd.DataFrame):
        frame = with_index_as_columns(given).rename(columns=str)
        _require_coordinates(list(frame.columns), "places")
        rows = enumerate(frame.astype(object).where(frame.notna(), None).to_numpy())
        return ((f"places[{number}]", dict(zip(frame.columns, row, strict=True))) for number, row in rows)
    if not isinstance(given, str | os.PathLike):
        raise InputError("read.not_data", "places", kind=type(given).__name__)
    name, content = _loaded(Path(given), "places")
    if content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        return _features(_parsed(name, content))
    # The second time, every cell is left as text, so that a name such as 007 keeps its zeros.
    roles = {"name": "site", "latitude": "latitude", "longitude": "longitude"}
    headings = [column.name for column in _table(name, content, {}, Findings()).header.columns]
    fields = {heading: field for field, heading in _fields(headings).items()}
    mapped = {heading: roles.get(fields.get(heading, ""), "ignore") for heading in headings if heading}
    return _rows(_table(name, content, mapped, findings := Findings()), findings)


def read_geojson(path: Path, field: str) -> Any:
    return _parsed(*_loaded(path, field))


def _loaded(path: Path, field: str) -> tuple[str, bytes]:
    file = file_at(path)
    if file.size > MAX_BYTES:
        raise TooLargeError("places.large_file", field, name=file.name, most=MAX_BYTES // 1_000_000)
    return file.name, file.load()


def _parsed(name: str, content: bytes) -> Any:
    try:
        try:
            return json.loads(content)
        except UnicodeDecodeError:  # as older GIS programs write it on Windows
            return json.loads(content.decode("cp1252"))
    except (ValueError, RecursionError):
        raise InputError("places.not_geojson", name) from None


def _table(name: str, content: bytes, mapped: dict[str, str], findings: Findings) -> Table:
    options, budget = ReadOptions(columns=mapped), Budget(_LIMITS)
    if not is_workbook(content):
        return text_table(name, content, options, budget, findings)
    tables = Workbooks(options, budget, findings).tables(name, content)
    if not tables:
        raise InputError("read.no_table", name)
    return next((table for table in tables if table.header.first("latitude")), tables[0])


def _fields(headings: list[str]) -> dict[str, str]:
    """The heading that gives each field. A unit in brackets is no part of it."""
    bare = {plain(re.sub(r"[(\[].*", "", heading)): heading for heading in reversed(headings)}
    known = {COMMON_NAMES.get(word) or role_of(heading, PLAIN_TABLE)[0]: heading for word, heading in bare.items()}
    fields = {}
    for field, words in _HEADINGS.items():
        own = next((bare[word] for word in words.split() if word in bare), None)
        if heading := own or (known.get("site") or known.get("site_id") if field == "name" else known.get(field)):
            fields[field] = heading
    return fields


def _require_coordinates(headings: list[str], where: str) -> None:
    if not {"latitude", "longitude"} <= _fields(headings).keys():
        raise InputError("places.no_coordinate_columns", where, names=filter(None, headings))


def _rows(table: Table, findings: Findings) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row that holds anything, with where it is."""
    headings = [column.name for column in table.header.columns]
    _require_coordinates(headings, table.file)
    for origin, *cells in zip(table.rows.tolist(), *table.cells, strict=True):
        if any(texts := [text_of(cell) for cell in cells]):
            place = findings.place(origin).named
            if any(texts[len(headings) :]):
                raise InputError("read.extra_cells", place)
            yield place, dict(zip(headings, texts, strict=False))


def _features(document: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    from dasarian.core.space.shapes import features_of, geometry_of

    for position, feature in enumerate(features_of(document, "places")):
        place, row = verbatim(f"features[{position}]"), dict(feature.get("properties") or {})
        if feature.get("id") is not None:
            row.setdefault("id", feature["id"])
        if (geometry := geometry_of(feature, place)) is not None:
            point = geometry if geometry.geom_type == "Point" else geometry.representative_point()
            row |= {"latitude": point.y, "longitude": point.x} | (
                {"elevation": point.z} if point.has_z and point.z else {}
            )
        yield place, row


def _places(rows: list[tuple[str, dict[str, Any]]]) -> list[dict[str, Any]]:
    if not rows:
        raise InputError("places.none_listed", "places")
    fields = _fields(list(dict.fromkeys(heading for _, row in rows for heading in row)))
    taken, units = set(fields.values()), {field: role_of(each, PLAIN_TABLE)[1] for field, each in fields.items()}
    if re.search(r"[(\[](?! *mm\b)", heading := fields.get("water_supply", ""), re.IGNORECASE):
        raise InputError("places.water_unit", "places", name=heading)
    # Degrees never reach the thousands, so they show the decimal mark.
    mark = "," if any("," in text_of(row.get(fields.get("latitude", ""))) for _, row in rows[:20]) else "."
    places = []
    for where, given in rows:
        row = {heading: cell for heading, cell in given.items() if cell is not None and text_of(cell)}
        cells = {field: row[heading] for field, heading in fields.items() if heading in row}
        place: dict[str, Any] = {field: _value(field, cell, units[field], mark, where) for field, cell in cells.items()}
        north, east = place.setdefault("latitude", None), place.setdefault("longitude", None)
        place.setdefault("name", str(where) if north is None or east is None else point_name(north, east))
        places.append(place | {"columns": other_columns((key, cell) for key, cell in row.items() if key not in taken)})
    return _with_iso_dates(places)


def _value(field: str, cell: Any, unit: str | None, mark: str, where: str) -> Any:
    text = signed(text_of(cell), unit if field in PLACE_ROLES else None)
    if field in ("latitude", "longitude"):
        return cell if isinstance(cell, float) and not unit else degrees_in(text) or number_in(cleaned(text), mark)
    if field in _NUMBERS:
        mark = mark if isinstance(cell, str) else "."
        number = height_in(text, mark) if field == "elevation" else number_in(re.sub(" ?mm$", "", cleaned(text)), mark)
        if number is None:
            raise InputError("places.not_a_number", where, name=field, text=text)
        return number
    if field == "crops":
        return cell if isinstance(cell, list) else [each.strip() for each in re.split(r"[;,|+/]", text) if each.strip()]
    return text


def _with_iso_dates(places: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Dates that cannot be read, or that could be read two ways, stay as typed, and a plan then says so."""
    if dated := [place for place in places if "planted" in place]:
        with suppress(InputError):
            cells = np.array([place["planted"] for place in dated], dtype=object)
            days = dates_in(cells, "places", None, None, timed=False).days.astype("datetime64[D]")
            for place, day in zip(dated, days.tolist(), strict=True):
                place["planted"] = day.isoformat() if day else place["planted"]
    return places
