"""Named polygons from GeoJSON (RFC 7946), and points spread evenly over them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
import shapely

from dasarian.core.arrays import Floats
from dasarian.core.errors import InputError, TooLargeError

MAX_SHAPES, MAX_VERTICES = 10_000, 3_000_000
_LONGEST_NAME = 200
_MOST_CANDIDATES = 250_000
_EDGES_SAMPLED, _MOST_CROSSINGS = 32, 2  # for an edge, on average
# Properties that hold a name, from the most to the least local: plain ones, Indonesia's BIG, GADM, and OCHA's.
_NAMES = ["name", "nama", "nome", "namobj", "shapename", "wadmkd", "wadmkc", "wadmkk", "district", "kecamatan"]
_NAMES += ["kabupaten", *(each.format(level) for level in (4, 3, 2, 1) for each in ("name_{}", "adm{}_en"))]


@dataclass(frozen=True)
class Shape:
    name: str
    geometry: Any  # shapely's, in degrees east and north


def features_of(document: Any, field: str) -> list[Mapping[str, Any]]:
    """Of a FeatureCollection, a Feature or a bare geometry."""
    kind = document.get("type") if isinstance(document, Mapping) else None
    features = document.get("features") if kind == "FeatureCollection" else [document]
    if not isinstance(kind, str) or not isinstance(features, list) or not features:
        raise InputError("places.not_geojson", field)
    if kind not in ("FeatureCollection", "Feature"):
        return [{"geometry": document}]
    for position, each in enumerate(features):
        if not isinstance(each, Mapping) or not isinstance(each.get("properties") or {}, Mapping):
            raise InputError("places.not_geojson", f"{field}.features[{position}]")
    return features


def names_of(features: Sequence[Mapping[str, Any]], wanted: str | None, field: str) -> list[str]:
    """From the `wanted` property, or a usual one, or the first that tells them apart. Namesakes are numbered."""
    rows = [{str(key).casefold(): value for key, value in (each.get("properties") or {}).items()} for each in features]
    keys = list(dict.fromkeys(key for row in rows[:100] for key in row))
    if wanted and wanted.casefold() not in keys:
        raise InputError("places.no_property", field, name=wanted, names=keys)
    distinct = (key for key in keys if len({row[key] for row in rows if isinstance(row.get(key), str)}) == len(rows))
    key = wanted.casefold() if wanted else next((key for key in _NAMES if key in keys), None) or next(distinct, "id")
    seen, names = Counter[str](), []
    for number, (row, feature) in enumerate(zip(rows, features, strict=True), 1):
        name = str(row.get(key) or feature.get("id") or number).strip()[: _LONGEST_NAME - 10]
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def geometry_of(feature: Mapping[str, Any], field: str) -> Any:
    """None if the feature has none."""
    if feature.get("geometry") is None:
        return None
    try:
        geometry = shapely.from_geojson(orjson.dumps(feature["geometry"]))
    except (shapely.errors.ShapelyError, orjson.JSONEncodeError) as error:
        raise InputError("places.bad_geometry", field, detail=str(error)) from None
    if np.abs(geometry.bounds).max() > 360:
        raise InputError("places.projected", field)
    return None if geometry.is_empty else geometry


def shapes_of(document: Any, field: str, name_property: str | None = None) -> list[Shape]:
    """Whatever has a geometry. An outline that crosses itself, as digitised ones often do, is mended."""
    features = features_of(document, field)
    if len(features) > MAX_SHAPES:
        raise TooLargeError("places.too_many", field, count=len(features), most=MAX_SHAPES)
    shapes, vertices = [], 0
    for position, (name, feature) in enumerate(zip(names_of(features, name_property, field), features, strict=True)):
        if (geometry := geometry_of(feature, f"{field}.features[{position}]")) is None:
            continue
        if (vertices := vertices + shapely.get_num_coordinates(geometry)) > MAX_VERTICES:
            raise TooLargeError("places.too_detailed", field, most=MAX_VERTICES)
        if max(abs(geometry.bounds[1]), abs(geometry.bounds[3])) > 90:
            raise InputError("places.swapped_shape", f"{field}.features[{position}]")
        if not geometry.is_valid and _is_tangled(geometry):
            raise InputError("outline.tangled", f"{field}.features[{position}]")
        shapes.append(Shape(name, shapely.make_valid(geometry, method="structure")))
    return shapes


def _is_tangled(geometry: Any) -> bool:
    """Points that are out of order enclose nothing that was meant, and mending 2,000 of them takes gigabytes."""
    parts = shapely.get_parts(geometry)
    while (shapely.get_type_id(parts) > shapely.GeometryType.POLYGON).any():
        parts = shapely.get_parts(parts)
    points, rings = shapely.get_coordinates(shapely.get_rings(parts), return_index=True)
    corners, joined = points[:, 0] + 1j * points[:, 1], rings[1:] == rings[:-1]
    starts, ends = corners[:-1][joined], corners[1:][joined]

    def straddles(start: Any, end: Any, one: Any, other: Any) -> Any:
        along = np.conj(end - start)
        return ((one - start) * along).imag * ((other - start) * along).imag < -1e-30

    sampled = np.random.default_rng(0).permutation(len(starts))[:_EDGES_SAMPLED]
    crossings = [
        np.count_nonzero(straddles(start, end, starts, ends) & straddles(starts, ends, start, end))
        for start, end in zip(starts[sampled], ends[sampled], strict=True)
    ]
    return int(sum(crossings)) > _MOST_CROSSINGS * len(sampled)


def points_in(geometry: Any, count: int) -> tuple[Floats, Floats]:
    """The latitudes and longitudes of about `count` points on a lattice."""
    west, south, east, north = geometry.bounds
    spacing = max(geometry.area / count, (east - west) * (north - south) / _MOST_CANDIDATES) ** 0.5
    spacing = max(spacing, (east - west) / _MOST_CANDIDATES, (north - south) / _MOST_CANDIDATES)
    longitudes, latitudes = np.meshgrid(
        *(np.arange(a + spacing / 2, b, spacing) for a, b in ((west, east), (south, north)))
    )
    shapely.prepare(geometry)
    if (inside := shapely.contains_xy(geometry, longitudes, latitudes)).any():
        return latitudes[inside], longitudes[inside]
    point = geometry.representative_point()
    return np.array([point.y]), np.array([point.x])
