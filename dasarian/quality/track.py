"""The form in which readings reach the gate, wherever they came from."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import MAX_RECORD_PERIODS, series_of
from dasarian.core.arrays import Flags, Floats, Ints, Times
from dasarian.core.series import Key, Records, Series
from dasarian.core.steps import Step

DAY_SECONDS = 86400


@dataclass(frozen=True)
class Track:
    """One site's readings of one variable, in our unit, at rising local times. Its arrays are never changed.

    `step` is the finest that they can fill, and `rows` are their origins in the `Findings`. `unit_known` says that the
    unit was stated or proven, and not assumed. `first` is given where the readings are of consecutive periods.
    """

    site: str
    variable: str
    step: Step
    times: Times
    values: Floats
    rows: Ints
    unit_known: bool
    first: int | None = field(default=None, kw_only=True)

    @property
    def key(self) -> Key:
        return Key(self.site, self.variable)

    @property
    def seconds(self) -> Ints:
        return self.times.view(np.int64)

    @property
    def days(self) -> float:
        """From the first reading to the last."""
        return int(self.seconds[-1] - self.seconds[0]) / DAY_SECONDS

    @property
    def span(self) -> int:
        """The periods from the first reading to the last, gaps too."""
        if self.first is not None:
            return len(self.values)
        return int(np.ptp(periods.periods_of(self.step, self.times[[0, -1]]))) + 1

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The lowest and the highest reading, on which most tracks pass most checks."""
        return float(np.fmin.reduce(self.values)), float(np.fmax.reduce(self.values))

    @property
    def is_log(self) -> bool:
        """Whether some rows are closer together than any step, as a logger's are."""
        return self.step.finer_than(Step.DASARIAN) and not np.diff(periods.periods_of(self.step, self.times)).all()

    def periods_at(self, step: Step) -> Ints:
        """The period in which each reading falls."""
        if self.first is not None and step is self.step:
            return np.arange(self.first, self.first + len(self.values))
        return periods.periods_of(step, self.times)

    def only(self, chosen: Flags | slice) -> "Track":
        arrays = self.times[chosen], self.values[chosen], self.rows[chosen]
        return Track(self.site, self.variable, self.step, *arrays, self.unit_known)

    def setting(self, chosen: Flags, value: float = np.nan) -> "Track":
        return replace(self, values=np.where(chosen, value, self.values))

    def series(self) -> Series:
        if self.first is not None and len(self.values) <= MAX_RECORD_PERIODS:
            return Series(self.site, self.variable, self.step, self.first, self.values)
        return series_of(Records(self.site, self.times, {self.variable: self.values}), own=self.step)[0]
