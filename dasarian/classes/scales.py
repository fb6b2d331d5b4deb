"""The scales that turn a number into a class. Labels are stable identifiers, listed from low to high."""

from bisect import bisect_left
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from dasarian.core.arrays import Floats, Ints, read_only

# 66.7 + 66.7 + 66.6 is on the edge 200, whatever binary fractions make of it.
SLACK = 1e-9


class Scale:
    """The lowest class, then each higher one with the edge where it begins."""

    def __init__(self, lowest: str, *higher: tuple[str, Literal["from", "above"], float]) -> None:
        self.labels = (lowest, *(label for label, _, _ in higher))
        self.edges = read_only(np.array([edge + (SLACK if side == "above" else -SLACK) for _, side, edge in higher]))

    def ranks(self, values: ArrayLike) -> Ints:
        """Each value's place in `labels`. NaN is in the last."""
        # With so few edges, comparing with each is several times quicker than a search.
        within = np.greater_equal.outer(self.edges, values).sum(axis=0, dtype=np.int8)
        return np.subtract(len(self.edges), within, dtype=np.intp)

    def label(self, value: float) -> str:
        return self.labels[bisect_left(self.edges.tolist(), value) if value == value else -1]


def class_counts(values: Floats, edges: Floats) -> list[list[int]]:
    """How many of each row of (period, path) `values` are in each class. `edges` is by edge, or by (edge, period)."""
    reached = np.zeros((len(edges) + 2, len(values)), np.uint16)
    np.add.reduce((values <= edges.reshape(len(edges), -1, 1)).view(np.uint8), axis=-1, out=reached[1:-1])
    reached[-1] = values.shape[1]
    return (reached[1:] - reached[:-1]).T.tolist()


# mm in a month.
OLDEMAN_MONTH = Scale("dry", ("humid", "from", 100), ("wet", "above", 200))
MOHR_MONTH = Scale("dry", ("moist", "from", 60), ("wet", "above", 100))
BMKG_MONTH = Scale("low", ("medium", "above", 100), ("high", "above", 300), ("very_high", "above", 500))
# mm in a dasarian.
BMKG_DASARIAN = Scale("low", ("medium", "from", 50), ("high", "above", 150), ("very_high", "above", 300))
# Per cent of normal.
SIFAT_HUJAN = Scale("below_normal", ("normal", "from", 85), ("above_normal", "above", 115))
# Departure from normal, in whole per cent.
IMD = Scale(
    "no_rain",
    ("large_deficient", "from", -99),
    ("deficient", "from", -59),
    ("normal", "from", -19),
    ("excess", "from", 20),
    ("large_excess", "from", 60),
)
SPI = Scale(
    "extremely_dry",
    ("severely_dry", "above", -2),
    ("moderately_dry", "above", -1.5),
    ("near_normal", "above", -1),
    ("moderately_wet", "from", 1),
    ("very_wet", "from", 1.5),
    ("extremely_wet", "from", 2),
)
# Q, the mean count of Mohr's dry months over that of his wet ones.
SCHMIDT_FERGUSON = Scale(
    "A",
    ("B", "from", 0.143),
    ("C", "from", 0.333),
    ("D", "from", 0.6),
    ("E", "from", 1),
    ("F", "from", 1.67),
    ("G", "from", 3),
    ("H", "from", 7),
)
# °C. Junghuhn's zones, with his hottest called tropical and anything above it hot.
TEMPERATURE = Scale(
    "cold", ("cool", "from", 11.1), ("temperate", "from", 17.1), ("tropical", "from", 22), ("hot", "above", 26.3)
)
HUMIDITY = Scale("dry", ("moderate", "from", 40), ("humid", "above", 60))
# m/s. Beaufort's table is in tenths, so each edge lies 0.05 below the printed one.
BEAUFORT = Scale(
    "calm",
    ("light_air", "from", 0.25),
    ("light_breeze", "from", 1.55),
    ("gentle_breeze", "from", 3.35),
    ("moderate_breeze", "from", 5.45),
    ("fresh_breeze", "from", 7.95),
    ("strong_breeze", "from", 10.75),
    ("near_gale", "from", 13.85),
    ("gale", "from", 17.15),
    ("strong_gale", "from", 20.75),
    ("storm", "from", 24.45),
    ("violent_storm", "from", 28.45),
    ("hurricane", "from", 32.65),
)
