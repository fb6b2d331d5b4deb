"""A block of records that cover the same periods. The model is fitted to all of them at once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.core.errors import CannotFitError
from dasarian.core.series import Series


@cached_arrays
def calendar(first: int, stop: int, cycle: int) -> tuple[Ints, Ints, Ints]:
    """These periods, their places in the year and their months."""
    span = np.arange(first, stop)
    return span, span % cycle, span // (cycle // 12)


class Records:
    """`values` is (series, period).

    `known` has one row if all have the same gaps, as a grid's cells do. What depends on the gaps alone is then worked
    out once, and broadcast.
    """

    def __init__(self, members: Sequence[Series]) -> None:
        self.members, first = members, members[0]
        self.step, self.cycle, self.start, self.end = first.step, first.step.cycle, first.start, first.end
        self.span, self.places, self.months = calendar(self.start, self.end, self.cycle)
        self.values: Floats = np.array([each.values for each in members], float)
        known = self.values == self.values
        self.known: Flags = known if len(known) == 1 or (known != known[0]).any() else known[:1]

    @cached_property
    def rows(self) -> Ints:
        """(series, period): each value's row in (series, place) tables that lie end to end."""
        return self.places + self.cycle * np.arange(len(self.members))[:, None]

    def by_year(self, values: Floats | Flags) -> Floats:
        """From (…, period) to (…, calendar year, place), with 0 outside the span."""
        before, count = self.start % self.cycle, self.end - self.start
        grid = np.zeros((*values.shape[:-1], -(-(before + count) // self.cycle) * self.cycle))
        grid[..., before : before + count] = values
        return grid.reshape(*values.shape[:-1], -1, self.cycle)

    def by_place(self, values: Floats | Flags) -> Floats:
        """From (…, period) to the sums at each (…, place)."""
        return year_sums(self.by_year(values))

    @cached_property
    def seen(self) -> Floats:
        """`known` by year."""
        return self.by_year(self.known)

    @cached_property
    def counts(self) -> Floats:
        """By place."""
        return year_sums(self.seen)

    def check_seasons(self) -> None:
        """Raises CannotFitError if one of the records has never seen a sixth of the year."""
        for row in () if self.counts.all() else self.counts == 0:
            if row.sum() > self.cycle // 6:
                when = periods.label(self.step, int(row.argmax()))[5:]
                raise CannotFitError(
                    "family.season_unseen", "series", count=row.sum(), cycle=self.cycle, step=self.step, date=when
                )


def year_sums(grid: Floats) -> Floats:
    """Over the years of (…, year, place). A product does it several times as fast as `sum`."""
    return np.ones(grid.shape[-2]) @ grid
