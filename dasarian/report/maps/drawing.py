"""One map: a layer's colours on the ground, with its title, legend and scale."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import wrap

from dasarian.core.wording import Wording
from dasarian.report.maps.frame import FAINT, INK, WIDTH
from dasarian.report.maps.ground import Ground
from dasarian.report.markup import Html, tag

NO_VALUE = "#ffffff"
_LAND, _BORDER, _EDGE = "#f1f2f0", "#9aa4ab", "#39454e"
_PAD, _LINE, _LETTER_WIDTH, _LETTERS_IN_NOTE = 6, 16, 7.0, 84
_NOT_XML = re.compile("[\\x00-\\x1f\\ufffe\\uffff]")  # which a name may hold
_OUTLINES: Mapping[str, Mapping[str, object]] = {
    "point": {"stroke": _EDGE, "stroke_width": 0.7},
    "area": {"stroke": _EDGE, "stroke_width": 0.45, "stroke_linejoin": "round"},
    "cell": {"shape_rendering": "crispEdges"},
}


@dataclass(frozen=True)
class Shade:
    """A class in the legend."""

    label: str
    colour: str


@dataclass(frozen=True)
class Layer:
    """`values` gives a site's shade, and its value in words. A site that is not in it is left white."""

    title: str
    subtitle: str
    shades: Sequence[Shade]
    values: Mapping[str, tuple[Shade, str]]
    note: str = ""


def map_svg(layer: Layer, ground: Ground, t: Wording, notes: Sequence[str] = ()) -> Html:
    """Each mark has its site's name in `data-site`.

    The inner `svg.ground` has `data-west`, `data-north`, `data-per-longitude` and `data-per-latitude`. A point x, y in
    its own coordinates is at longitude west + x / per-longitude, and latitude north − y / per-latitude.
    """
    frame, top = ground.frame, 40
    y, below = top + frame.height + _LINE, list[Html]()
    counts = Counter(layer.values[name][0] if name in layer.values else None for name in ground.marks)
    missing = [Shade(t("map.no_value"), NO_VALUE)] if counts[None] else []
    below += frame.scale_bar(t, y - 2)
    x, room = 0.0, WIDTH - 150  # the first row shares its line with the scale bar
    for shade in [*layer.shades, *missing]:
        width = 19 + len(shade.label) * _LETTER_WIDTH + 8
        if x and x + width > room + 8:
            x, y, room = 0, y + _LINE + 1, WIDTH
        swatch = tag(
            "rect", x=f"{x + 0.5:.1f}", y=y - 10, width=14, height=12, fill=shade.colour, stroke=_EDGE, stroke_width=0.5
        )
        below.append(tag("g.key", swatch, tag("text", shade.label, x=f"{x + 18:.1f}", y=y)))
        x += width
    y += 3
    for line in (line for note in (layer.note, *notes) for line in wrap(note, _LETTERS_IN_NOTE)):
        below.append(tag("text", line, y=(y := y + 13), font_size=10.5, fill=FAINT))
    box = {"width": WIDTH, "height": frame.height}
    drawn = tag(
        "svg.map",
        tag("title", f"{layer.title}. {layer.subtitle}"),
        tag("rect", x=-_PAD, width=WIDTH + 2 * _PAD, height=y + _PAD, fill="#fff"),
        tag("text", layer.title, y=17, font_size=15, font_weight=700),
        tag("text", layer.subtitle, y=33, fill=FAINT),
        tag("svg.ground", _ground(layer, ground, t), y=top, **box, **frame.attributes),
        tag("rect", y=top, **box, fill="none", stroke=_BORDER),
        below,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{-_PAD} 0 {WIDTH + 2 * _PAD} {y + _PAD}",
        role="img",
        font_family="system-ui, 'Segoe UI', Roboto, 'Noto Sans', sans-serif",
        font_size=11.5,
        fill=INK,
    )
    return Html(_NOT_XML.sub(" ", drawn))


def _ground(layer: Layer, ground: Ground, t: Wording) -> Iterator[Html]:
    land, lines = ground.borders
    borders = tag("path.borders", d=land + lines, fill="none", stroke=_BORDER, stroke_width=0.5, pointer_events="none")
    yield tag("rect", width=WIDTH, height=ground.frame.height, fill="#fff")
    yield tag("path", d=land, fill=_LAND)
    yield from ground.frame.graticule(t)
    for kind in ("cell", "borders", "area", "point"):
        if kind == "borders":
            yield borders
        elif marks := [_mark(name, each.path, layer, t) for name, each in ground.marks.items() if each.kind == kind]:
            yield tag(f"g.{kind}s", marks, fill_rule="evenodd" if kind == "area" else None, **_OUTLINES[kind])
    yield from ground.names()


def _mark(name: str, path: str, layer: Layer, t: Wording) -> Html:
    shade, words = layer.values.get(name, (None, t("map.no_value")))
    return tag(
        "path", tag("title", f"{name}: {words}"), d=path, fill=shade.colour if shade else NO_VALUE, data_site=name
    )
