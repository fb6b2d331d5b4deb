"""Sites, series, weather-station records and panels. Values are in the table's units, with NaN for a gap."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Times, signed_degrees, window
from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.steps import Step

MAX_PANEL_VALUES = 200_000_000


class Key(NamedTuple):
    site: str
    variable: str

    def __str__(self) -> str:
        return f"{self.site} {self.variable}"


@dataclass(frozen=True)
class Site:
    name: str
    latitude: float | None = None  # degrees north
    longitude: float | None = None  # degrees east
    elevation: float | None = None  # m
    utc_offset: float | None = None  # hours
    wind_height: float | None = None  # m, of the anemometer
    columns: dict[str, str] | None = field(default=None, hash=False)  # the others of a table of sites, such as district

    def updated(self, newer: "Site") -> "Site":
        """This site with whatever `newer` knows."""
        return replace(self, **{name: value for name, value in vars(newer).items() if value is not None})

    def now(self) -> datetime:
        """By the site's own clock. Without its offset, by this machine's or by the sun's, whichever is ahead."""
        now = periods.local_now(self.utc_offset)
        if self.utc_offset is not None or self.longitude is None:
            return now
        return max(now, periods.local_now(signed_degrees(self.longitude) / 15))


@dataclass(frozen=True, eq=False)
class Series:
    """Consecutive periods of one variable at one site."""

    site: str
    variable: str
    step: Step
    start: int
    values: Floats
    # Totals that are gaps for want of a few days, by period: the sum of the other days, and how many are missing.
    partial: Mapping[int, tuple[float, int]] | None = None

    @property
    def key(self) -> Key:
        return Key(self.site, self.variable)

    @property
    def end(self) -> int:
        """The first period after the series."""
        return self.start + len(self.values)

    @property
    def last_observed(self) -> int | None:
        if len(self.values) and not math.isnan(self.values[-1]):
            return self.end - 1
        observed = np.flatnonzero(~np.isnan(self.values))
        return self.start + int(observed[-1]) if len(observed) else None

    def between(self, first: int, stop: int) -> Floats:
        """The values of periods `first` up to `stop`, with gaps where the series does not reach."""
        return window(self.values, self.start, first, stop)

    def with_values(self, start: int, values: Floats) -> "Series":
        return Series(self.site, self.variable, self.step, start, values, self.partial)

    def until(self, end: int) -> "Series":
        """Cut, or padded with gaps, so that `end` is the next period."""
        if end == self.end:
            return self
        start = min(self.start, end)
        return self.with_values(start, self.between(start, end))

    def trimmed(self) -> "Series":
        """Without the gaps at either end."""
        if len(self.values) and not math.isnan(self.values[0] + self.values[-1]):
            return self
        observed = np.flatnonzero(~np.isnan(self.values))
        first, stop = (int(observed[0]), int(observed[-1]) + 1) if len(observed) else (0, 0)
        return self.with_values(self.start + first, self.values[first:stop])

    def updated(self, newer: "Series") -> "Series":
        """Extended or replaced by the numbers in `newer`. Its gaps replace nothing."""
        start = min(self.start, newer.start)
        if newer.start == self.end:  # the usual update, which has nothing to replace
            values = np.concatenate([self.values, newer.values])
        else:
            values = np.array(self.between(start, max(self.end, newer.end)))
            np.copyto(values[newer.start - start : newer.end - start], newer.values, where=~np.isnan(newer.values))
        partial = {**(self.partial or {}), **newer.partial} if newer.partial else self.partial
        return Series(self.site, self.variable, self.step, start, values, partial)


@dataclass(frozen=True, eq=False)
class Records:
    """One site's rows at any interval. Local `times` (to the second) rise strictly; a column may have any name."""

    site: str
    times: Times
    columns: Mapping[str, Floats]


class Lender(NamedTuple):
    """A long record near a short one."""

    site: Site
    km: float
    record: Series


# Monthly series by index name, such as "nino34".
Indices = Mapping[str, Series]


@dataclass(frozen=True, eq=False)
class Panel:
    """Series of one step that all stop at `end`, with their sites and the ocean indices.

    Each series keeps its own start, so a long record costs its short neighbours nothing. `matrix` aligns them.
    `days` are the daily records behind them, for a version to keep. No family sees those.
    `lenders` are the neighbours of short records. They are not cut at `end` until a record borrows from them.
    """

    step: Step
    end: int
    series: Sequence[Series]
    sites: Mapping[str, Site] = field(default_factory=dict)
    indices: Indices = field(default_factory=dict)
    days: Mapping[Key, Series] = field(default_factory=dict)
    lenders: Mapping[Key, Sequence[Lender]] = field(default_factory=dict)

    @classmethod
    def of(cls, series: Iterable[Series], sites: Iterable[Site] = (), indices: Indices | None = None) -> "Panel":
        """Pads every series to the latest end among them."""
        members = list(series)
        if not members:
            raise InputError("series.none", "series")
        if len({member.step for member in members}) > 1:
            raise InputError("series.mixed_steps", "step")
        end = max(member.end for member in members)
        check_span(members, end, MAX_PANEL_VALUES)
        named = {member.site: Site(member.site) for member in members} | {site.name: site for site in sites}
        return cls(members[0].step, end, [member.until(end) for member in members], named, indices or {})

    @property
    def start(self) -> int:
        return min(member.start for member in self.series)

    @property
    def keys(self) -> list[Key]:
        return [member.key for member in self.series]

    def matrix(self) -> Floats:
        """One row a series, from `start` to `end`."""
        start = self.start
        return np.array([member.between(start, self.end) for member in self.series])

    def with_series(self, series: Sequence[Series]) -> "Panel":
        return Panel(self.step, self.end, series, self.sites, self.indices, lenders=self.lenders)

    def until(self, end: int, *, index_delay: int = 0) -> "Panel":
        """What was known when period `end` began. An index's month is known `index_delay` months after it ends."""
        indices = indices_before(self.indices, periods.containing(self.step, end, Step.MONTH) - index_delay)
        members = [member.until(end) for member in self.series]
        return Panel(self.step, end, members, self.sites, indices, lenders=self.lenders)


def indices_before(indices: Indices, month: int) -> Indices:
    return {
        name: index if index.end <= month else index.until(month)
        for name, index in indices.items()
        if index.start < month
    }


def check_span(series: Iterable[Series], end: int, most: int) -> None:
    """Refuses before padding: one mistyped year can make a few values span millions of periods."""
    count = sum(max(end - member.start, 0) for member in series)
    if count > most:
        raise TooLargeError("series.too_long", "series", count=count, most=most)
