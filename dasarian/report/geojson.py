"""The table of sites as GeoJSON (RFC 7946): a point for each site, or the outline of an area or a cell."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import orjson

from dasarian.core.errors import InputError
from dasarian.core.jsontext import to_json
from dasarian.core.wording import Wording
from dasarian.jobs.history import History
from dasarian.jobs.result import About, Result


def write_geojson(parts: Iterable[Result], file: BinaryIO, t: Wording) -> None:
    """The warnings follow the features, as a member that map programs pass over."""
    opening = b'{"type":"FeatureCollection","features":[\n'
    for result in parts:
        if not isinstance(result, About):
            raise InputError("places.no_sites", "output")
        table, history = result.table("sites"), result.origin.history
        names = [column.name for column in table.columns]
        half = [each / 2 for each in grid.spacing] if (grid := history.grid) else None
        for row in table.rows:
            feature = {"type": "Feature", "id": row[0], "geometry": _geometry(history, row[0], half)}
            file.write(opening + to_json(feature | {"properties": dict(zip(names, row, strict=True))}, t))
            opening = b",\n"
        ending = to_json({"warnings": result.warnings, "skipped": result.skipped}, t)
    file.write(b"\n]," + ending[1:] + b"\n")


def _geometry(history: History, name: str, half_cell: list[float] | None) -> Any:
    site, place = history.observations.site(name), history.place(name)
    if place and place.outline is not None:
        import shapely

        return orjson.loads(shapely.to_geojson(shapely.orient_polygons(place.outline)))
    if site.latitude is None or site.longitude is None:
        return None
    east, north = site.longitude - 360 * (site.longitude > 180), site.latitude
    if half_cell is None:
        return {"type": "Point", "coordinates": [east, north]}
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    ring = [[round(east + x * half_cell[1], 5), round(north + y * half_cell[0], 5)] for x, y in corners]
    return {"type": "Polygon", "coordinates": [ring]}
