"""What a region's maps share: the frame, each site's mark, and the user's boundaries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from dasarian.core.errors import InputError
from dasarian.core.series import Site
from dasarian.core.space.network import Network, coordinates, is_located
from dasarian.core.space.shapes import Shape, shapes_of
from dasarian.jobs.history import History
from dasarian.report.gridded import Cells
from dasarian.report.maps.frame import WIDTH, Frame, label
from dasarian.report.markup import Html

_FINEST = 0.35  # the detail that is kept of an outline, in the map's units
_MOST_NAMED, _LONGEST_NAME, _LETTER_WIDTH = 16, 24, 5.4
_SMALLEST, _LARGEST = 1.6, 7.0


@dataclass(frozen=True)
class Mark:
    """An SVG path, and whether it is a `point`, an `area` or a `cell`."""

    kind: str
    path: str


class Ground:
    """A gauge or a place is a dot, and a cell its rectangle, so nothing is painted where there are no data.

    An area is its outline, or the boundary of its name. Without either it is a dot at each of its gauges.
    """

    def __init__(self, history: History, boundaries: Any = None) -> None:
        self._history, shapes = history, shapes_of(boundaries, "boundaries") if boundaries else []
        self.sites = [site for site in map(history.observations.site, history.selected) if is_located(site)]
        if not self.sites:
            raise InputError("places.no_network", "sites")
        by_name = {each.name.casefold(): each.geometry for each in shapes if each.geometry.area}
        outlines = {
            place.name: outline
            for place in history.places
            if place.kind == "area" and place.name in history.selected
            if (outline := place.outline or by_name.get(place.name.casefold()))
        }
        dots = {site.name: self._dots_of(site) for site in self.sites if site.name not in outlines}
        cells = Cells.of(history)
        self.frame = self._frame([dot for some in dots.values() for dot in some], list(outlines.values()), cells)
        self.marks = {name: Mark("area", self._path(outline)) for name, outline in outlines.items()}
        self.marks |= self._cells(cells) if cells else self._dots(dots)
        self.borders = self._borders(shapes)
        self.has_dots = any(mark.kind == "point" for mark in self.marks.values())

    def _dots_of(self, site: Site) -> Sequence[Site]:
        place = self._history.place(site.name)
        if place is None or place.kind == "place":
            return [site]
        names = dict.fromkeys(each.site for some in place.sources.values() for each in some)
        return list(filter(is_located, map(self._history.gauge, names)))

    @staticmethod
    def _frame(dots: Sequence[Site], outlines: Sequence[Any], cells: Cells | None) -> Frame:
        points = [coordinates(dots), shapely.get_coordinates(outlines).T[::-1]]
        if cells:
            half = np.array(cells.grid.spacing)[:, None] / 2
            points += [points[0] - half, points[0] + half]
        return Frame.around(*np.concatenate(points, axis=1))

    def _cells(self, cells: Cells) -> dict[str, Mark]:
        tall, wide = np.multiply(cells.grid.spacing, (self.frame.per_latitude, self.frame.per_longitude)).tolist()
        xs, ys = self.frame.point(*coordinates(self.sites))
        wide, tall = wide + _FINEST, tall + _FINEST  # cells that only touch are printed with seams
        box = f"h{wide:.2f}v{tall:.2f}h{-wide:.2f}z"
        return {
            site.name: Mark("cell", f"M{x - wide / 2:.2f} {y - tall / 2:.2f}{box}")
            for site, x, y in zip(self.sites, xs.tolist(), ys.tolist(), strict=True)
        }

    def _dots(self, dots: dict[str, Sequence[Site]]) -> dict[str, Mark]:
        """As large as the usual distance between neighbours allows."""
        network = Network(dot for some in dots.values() for dot in some)
        sample = network.sites[:: len(network) // 200 + 1]
        apart = [found[-1].km for site in sample if len(found := network.near(site, 500, 2)) > 1]
        room = float(np.median(apart or [500])) / 111 * self.frame.per_latitude
        self.radius = radius = round(min(max(0.5 * room, _SMALLEST), _LARGEST), 1)
        ring = f"a{radius} {radius} 0 1 0 {2 * radius} 0a{radius} {radius} 0 1 0 {-2 * radius} 0z"
        places = {name: (self.frame.point(dot.latitude, dot.longitude) for dot in some) for name, some in dots.items()}
        return {
            name: Mark("point", "".join(f"M{x - radius:.1f} {y:.1f}{ring}" for x, y in some))
            for name, some in places.items()
        }

    def _projected(self, geometry: Any) -> Any:
        """Moved as a whole, so that an outline on the far side of the globe is not torn across the map."""
        frame, (west, south, *_) = self.frame, geometry.bounds
        corner = np.array(frame.point(south, west))
        if geometry.bounds[2] - west > 180:  # it has parts on both sides of the date line
            return shapely.transform(geometry, lambda at: np.column_stack(frame.point(at[:, 1], at[:, 0])))
        scale = np.array([frame.per_longitude, -frame.per_latitude])
        return shapely.transform(geometry, lambda at: corner + (at - (west, south)) * scale)

    def _path(self, geometry: Any) -> str:
        seen = shapely.simplify(self._projected(geometry), _FINEST)
        if not shapely.intersects(shapely.envelope(seen), shapely.box(0, 0, WIDTH, self.frame.height)):
            return ""
        return "".join(
            "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in shapely.get_coordinates(line).tolist())
            for line in _lines(seen)
        )

    def _borders(self, shapes: Sequence[Shape]) -> tuple[str, str]:
        """The path of the polygons, and that of the lines."""
        paths = [(bool(each.geometry.area), self._path(each.geometry)) for each in shapes]
        land, lines = ("".join(path for closed, path in paths if closed is wanted) for wanted in (True, False))
        return land, lines

    def names(self) -> Iterator[Html]:
        """Of a few sites, wherever one would not cover another."""
        taken: list[tuple[float, float, float]] = []
        for site in self.sites if len(self.sites) <= _MOST_NAMED else ():
            name = site.name if len(site.name) <= _LONGEST_NAME else site.name[: _LONGEST_NAME - 1] + "…"
            (x, y), half = self.frame.point(site.latitude, site.longitude), len(name) * _LETTER_WIDTH / 2
            x = min(max(x, half + 2), WIDTH - half - 2)
            y = min(y + (self.radius + 10 if self.marks[site.name].kind == "point" else 3), self.frame.height - 3)
            if all(abs(x - other) > half + reach or abs(y - level) > 11 for other, level, reach in taken):
                taken.append((x, y, half))
                yield label(name, x, y, anchor="middle")

    radius = 0.0


def _lines(geometry: Any) -> Iterator[Any]:
    if geometry.geom_type == "Polygon":
        yield from shapely.get_rings(geometry)
    elif geometry.geom_type == "LineString":
        yield geometry
    elif geometry.geom_type != "Point":
        for part in geometry.geoms:
            yield from _lines(part)
