"""Fields that the command line and the library may give as a file. A route never does, and so opens none."""

from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

MAX_PLACES = 20_000


def places_file(given: Any) -> object:
    """From a path, a data frame or GeoJSON."""
    if isinstance(given, list | tuple):
        return given
    from dasarian.reading.places.lists import read_places

    return read_places(given, MAX_PLACES)


def geojson_file(given: Any, field: str = "boundaries") -> object:
    """From a path, or anything with a `__geo_interface__`, such as a GeoDataFrame."""
    if not isinstance(given, str | PathLike):
        return getattr(given, "__geo_interface__", given)
    from dasarian.reading.places.lists import read_geojson

    return read_geojson(Path(given), field)


def areas_file(given: Any) -> object:
    """Text that is no file's name is a column of the sites."""
    if isinstance(given, str) and not (Path(given).suffix.lower() in (".geojson", ".json") or Path(given).is_file()):
        return given
    return geojson_file(given, "areas")


FROM_FILES: Mapping[str, Callable[[Any], object]] = {
    "places": places_file,
    "areas": areas_file,
    "boundaries": geojson_file,
}


def with_files_read(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: FROM_FILES[name](each) if name in FROM_FILES and each is not None else each
        for name, each in fields.items()
    }
