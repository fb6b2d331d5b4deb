"""A map's projection, with its graticule and scale bar."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from dasarian.core.arrays import Floats, signed_degrees
from dasarian.core.space.network import KM_PER_DEGREE
from dasarian.core.wording import Wording
from dasarian.report.markup import Html, tag

WIDTH = 480
INK, FAINT, RULE = "#1b2730", "#52616b", "#d9e0e5"
_LEAST_SPAN, _MARGIN = 0.2, 0.1
_FLATTEST, _TALLEST = 0.5, 1.0


@dataclass(frozen=True)
class Frame:
    """Equirectangular, true to scale at the middle latitude. x and y count from the top left of the map's box."""

    west: float
    north: float
    per_longitude: float
    per_latitude: float
    height: float

    @classmethod
    def around(cls, latitudes: Floats, longitudes: Floats) -> "Frame":
        """Sites on both sides of the date line stay together."""
        if np.ptp(longitudes % 360) < np.ptp(longitudes) - 1e-6:
            longitudes = longitudes % 360
        middle, centre = ((float(each.min()) + float(each.max())) / 2 for each in (latitudes, longitudes))
        squeeze = max(math.cos(math.radians(middle)), 0.1)
        tall, wide = (
            max(float(span), _LEAST_SPAN) * (1 + 2 * _MARGIN)
            for span in (np.ptp(latitudes), np.ptp(longitudes) * squeeze)
        )
        height = round(WIDTH * min(max(tall / wide, _FLATTEST), _TALLEST))
        scale = min(WIDTH / wide, height / tall)
        return cls(centre - WIDTH / 2 / (scale * squeeze), middle + height / 2 / scale, scale * squeeze, scale, height)

    def point(self, latitude: Any, longitude: Any) -> tuple[Any, Any]:
        """x and y, of numbers or of arrays."""
        centre = self.west + WIDTH / 2 / self.per_longitude
        longitude = signed_degrees(longitude - centre) + centre
        return (longitude - self.west) * self.per_longitude, (self.north - latitude) * self.per_latitude

    def coordinates(self, x: float, y: float) -> tuple[float, float]:
        """The latitude and longitude under a point."""
        return self.north - y / self.per_latitude, signed_degrees(self.west + x / self.per_longitude)

    @property
    def attributes(self) -> dict[str, str]:
        """For a script to do what `coordinates` does."""
        return {f"data_{name}": f"{value:.8g}" for name, value in vars(self).items() if name != "height"}

    def graticule(self, t: Wording) -> Iterator[Html]:
        east, south = self.west + WIDTH / self.per_longitude, self.north - self.height / self.per_latitude
        step = _round_below((east - self.west) / 2.6)
        for longitude in np.arange(math.ceil(self.west / step), east / step) * step:
            x = (longitude - self.west) * self.per_longitude
            yield tag("path", d=f"M{x:.1f} 0V{self.height}", stroke=RULE, stroke_width=0.6)
            if x < WIDTH - 50:
                yield label(_degrees(signed_degrees(longitude), "west", "east", t), x + 3, 11, FAINT)
        step = _round_below((self.north - south) / 2.2)
        for latitude in np.arange(math.ceil(south / step), self.north / step) * step:
            y = (self.north - latitude) * self.per_latitude
            yield tag("path", d=f"M0 {y:.1f}H{WIDTH}", stroke=RULE, stroke_width=0.6)
            if y > 26:
                yield label(_degrees(latitude, "south", "north", t), 3, y - 3, FAINT)

    def scale_bar(self, t: Wording, y: float) -> Iterator[Html]:
        """At the right edge."""
        km = _round_below(WIDTH / 5 / self.per_latitude * KM_PER_DEGREE)
        length = km / KM_PER_DEGREE * self.per_latitude
        yield tag("path.scale", d=f"M{WIDTH - 1 - length:.1f} {y - 5}v5h{length:.1f}v-5", fill="none", stroke=INK)
        yield tag("text", f"{t.number(km, 0)} km", x=f"{WIDTH - 6 - length:.1f}", y=y + 1, text_anchor="end")


def label(text: str, x: float, y: float, colour: str = INK, anchor: str | None = None) -> Html:
    """Small, with a white edge that keeps it clear of what lies under it."""
    edge = {"stroke": "#fff", "stroke_width": 2.4, "paint_order": "stroke", "stroke_linejoin": "round"}
    where = {"x": f"{x:.1f}", "y": f"{y:.1f}", "text_anchor": anchor}
    return tag("text", text, **where, font_size=10, fill=colour, pointer_events="none", **edge)


def _round_below(value: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return max(each * power for each in (1, 2, 5) if each * power <= value * (1 + 1e-9))


def _degrees(value: float, below: str, above: str, t: Wording) -> str:
    value = round(float(value), 4)
    return t(f"map.{below if value < 0 else above}", degrees=abs(value)) if value else "0°"
