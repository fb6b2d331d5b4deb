"""Charts as SVG that needs no script.

Marks are placed in percent and text in pixels, so one drawing fits a phone, a desktop and a sheet of paper. Colours
and sizes come from classes in `report.css`.
"""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from dasarian.core import periods
from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.report.markup import Content, Html, table, tag

Span = tuple[float, float]
_GRID = 1000


def round_ticks(values: ArrayLike, about: int = 4) -> tuple[list[float], int]:
    """Round numbers that enclose the values, and the decimals that show them."""
    known = np.asarray(values, dtype=float)
    known = known[np.isfinite(known)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    high = high if high - low > 1e-9 else low + 1
    power = 10.0 ** math.floor(math.log10((high - low) / about))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * (about + 1) >= high - low)
    ticks = [step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return ticks, max(0, -math.floor(math.log10(step)))


class Plot:
    def __init__(self, x: Span, y: Span = (0, 1)) -> None:
        self._x, self._y = x, y
        self._marks: list[Html] = []

    @classmethod
    def scaled(cls, x: Span, values: ArrayLike, t: Wording, about: int = 4) -> "Plot":
        """With a vertical axis that holds the values."""
        ticks, decimals = round_ticks(values, about)
        plot = cls(x, (ticks[0], ticks[-1]))
        plot.y_axis({tick: t.number(tick, decimals) for tick in ticks})
        return plot

    def _across(self, x: float) -> float:
        return (x - self._x[0]) / (self._x[1] - self._x[0])

    def _down(self, y: float) -> float:
        return (self._y[1] - y) / (self._y[1] - self._y[0])

    def _at(self, x: float, y: float) -> dict[str, str]:
        return {"x": f"{self._across(x):.2%}", "y": f"{self._down(y):.2%}"}

    def _point(self, x: float, y: float) -> str:
        return f"{_GRID * self._across(x):.0f} {_GRID * self._down(y):.0f}"

    def _path(self, kind: str, commands: Iterable[str]) -> None:
        path = tag(f"path.{kind}", d="".join(commands))
        self._marks.append(tag("svg", path, viewBox=f"0 0 {_GRID} {_GRID}", preserveAspectRatio="none"))

    def line(self, kind: str, xs: Iterable[float], ys: Iterable[float | None]) -> None:
        """It breaks at a gap. A value between two gaps shows as a dot."""
        commands, drawing = [], False
        for x, y in zip(xs, ys, strict=True):
            if y is not None and y == y:
                commands.append(f"L{self._point(x, y)}" if drawing else f"M{self._point(x, y)}h0")
            drawing = y is not None and y == y
        self._path(f"line.{kind}", commands)

    def band(self, kind: str, xs: Sequence[float], lows: Iterable[float], highs: Iterable[float]) -> None:
        outline = [*zip(xs, lows, strict=True), *reversed(list(zip(xs, highs, strict=True)))]
        self._path(kind, ["M", "L".join(self._point(*point) for point in outline), "Z"])

    def dots(self, kind: str, xs: Iterable[float], ys: Iterable[float]) -> None:
        self._path(f"dots.{kind}", (f"M{self._point(x, y)}h.01" for x, y in zip(xs, ys, strict=True)))

    def box(self, kind: str, x: Span, y: Span | None = None, tip: str | None = None) -> None:
        """Without `y`, of full height. `tip` shows under the pointer."""
        low, high = sorted(y or self._y)
        width, height = self._across(x[1]) - self._across(x[0]), self._down(low) - self._down(high)
        size = {"width": f"{width:.2%}", "height": f"{height:.2%}"}
        self._marks.append(tag(f"rect.{kind}", tip and tag("title", tip), **self._at(x[0], high), **size))

    def text(self, kind: str, x: float, y: float, words: str, *, dx: int | None = None, dy: int = 4) -> None:
        self._marks.append(tag(f"text.{kind}", words, **self._at(x, y), dx=dx, dy=dy))

    def upright(self, kind: str, x: float) -> None:
        self.line(kind, (x, x), self._y)

    def level(self, kind: str, y: float) -> None:
        self.line(kind, self._x, (y, y))

    def y_axis(self, labels: Mapping[float, str], kind: str = "grid") -> None:
        for y, label in labels.items():
            self.level(kind, y)
            self.text("end", self._x[0], y, label, dx=-6)

    def x_axis(self, labels: Mapping[float, str], *, row: int = 1, most: int = 7) -> None:
        """A narrow chart shows only `most` of the labels."""
        every = math.ceil(len(labels) / most) or 1
        for position, (x, label) in enumerate(labels.items()):
            self.text("middle.wide" if position % every else "middle", x, self._y[0], label, dy=2 + 13 * row)

    def time_axis(self, step: Step, t: Wording) -> None:
        """For a plot whose x is periods, each reaching from its own number to the next."""
        first, stop = math.ceil(self._x[0]), math.floor(self._x[1])
        starts = dict(zip(range(first, stop), periods.starts_of(step, np.arange(first, stop)).tolist(), strict=True))
        if step is Step.HOUR:
            labels = {x + 0.5: f"{when:%H}" for x, when in starts.items() if x % 3 == 0}
            larger = {x: f"{when.day} {t.month(when.month)}" for x, when in starts.items()}
        else:
            length = step.cycle // 12
            labels = {x + length / 2: t.month(when.month) for x, when in starts.items() if x % length == 0}
            labels = {x: label for x, label in labels.items() if x < stop}
            larger = {x: str(when.year) for x, when in starts.items()}
        self.x_axis(labels)
        # A year or a day is named where it begins, if there is room.
        room = (stop - first) / 7
        edges = [x for x in starts if x == first or x % step.cycle == 0]
        for x, following in zip(edges, [*edges[1:], stop], strict=True):
            if following - x >= room:
                self.text("start", x, self._y[0], larger[x], dy=28)

    def drawing(self, kind: str, label: str, height: int | None = None) -> Html:
        return tag(f"div.plot.{kind}", tag("svg", self._marks, role="img", aria_label=label, height=height))


def figure(
    title: str,
    drawing: Content,
    legend: Mapping[str, str],
    header: Sequence[str],
    rows: Iterable[Sequence[Content]],
    t: Wording,
) -> Html:
    """A chart with its key, and the table behind it. `legend` names the classes of its marks."""
    key = tag("ul.legend", (tag("li", tag(f"span.key.{kind}"), name) for kind, name in legend.items()))
    numbers = tag("details", tag("summary", t("word.table")), table(header, rows, title))
    return tag("figure", tag("figcaption", title), drawing, key if legend else None, numbers)
