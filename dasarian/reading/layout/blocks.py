"""The readings of one variable from one table, before they are converted and checked."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dasarian.core.arrays import Flags, Floats, Ints, Times
from dasarian.core.series import Site
from dasarian.core.steps import Step


@dataclass(slots=True)
class Block:
    """Readings as the file has them. `label` is the file's name for the variable, and `unit` the one it states."""

    variable: str
    label: str
    unit: str | None
    sites: list[Site]
    site_codes: Ints
    times: Times
    values: Floats
    kinds: NDArray[np.int8]
    rows: Ints
    step: Step | None = None
    offsets: Floats | None = None
    unit_known: bool = True

    def only(self, chosen: Flags | Ints | slice) -> "Block":
        arrays = (
            self.site_codes[chosen],
            self.times[chosen],
            self.values[chosen],
            self.kinds[chosen],
            self.rows[chosen],
        )
        offsets = None if self.offsets is None else self.offsets[chosen]
        return Block(self.variable, self.label, self.unit, self.sites, *arrays, self.step, offsets, self.unit_known)
