"""What the centres' layouts share: the cell that holds each site, the variables' names and units, and the rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dasarian.core.arrays import Floats, Ints, signed_degrees
from dasarian.core.errors import InputError
from dasarian.core.guidance import Kind, Rows, check_days, stream_of
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.core.variables import VARIABLES, Unit
from dasarian.reading.formats.containers import Budget
from dasarian.reading.sources import COMMON_NAMES, plain, roles_by_name

_LONE_CELL = 2.0  # degrees across, where a file has one row or column and so no spacing
_NAMES = COMMON_NAMES | roles_by_name(
    rain="prec prcp pr tp tprate prate aprod",
    temperature="tref t2m 2t tas tmp2m",
    temperature_max="tmax tasmax mx2t mx2t6 mx2t24",
    temperature_min="tmin tasmin mn2t mn2t6 mn2t24",
)
_OWN_UNITS = {
    "m": Unit("m", 1000),
    "ms1": Unit("m/s", 86_400_000, per_day=True),
    "ms": Unit("m/s", 86_400_000, per_day=True),
}
# Words in a file's name that tell a source's hindcasts from its forecasts, or one download from the next.
_NOT_OF_SOURCE = re.compile(r"hindcasts?|(re)?forecasts?|hcst|fcst|hind|realtime|[cp]f|\d+|nc4?|[ct]sv|txt|xlsx?|gz")


@dataclass(frozen=True)
class Asking:
    """One file's reading. `source` is the name that the user gave it."""

    file: str
    source: str | None
    sites: Sequence[Site]
    budget: Budget
    notes: list[Message]

    def source_name(self, stated: str | None = None) -> str:
        """The same for a source's hindcasts and its forecasts, since those are matched by it."""
        words = re.split(r"[\W_]+", re.split(r"[/\\]", self.file)[-1].casefold())
        return self.source or stated or "-".join(w for w in words if w and not _NOT_OF_SOURCE.fullmatch(w)) or "centre"

    def cells(self, latitudes: Floats, longitudes: Floats) -> tuple[list[str], Ints, Ints]:
        """The sites inside the grid, with the row and the column of the cell that holds each."""
        placed = [site for site in self.sites if site.latitude is not None and site.longitude is not None]
        if not placed:
            raise InputError("centres.no_coordinates", self.file)
        rows, in_rows = _nearest(np.array([site.latitude for site in placed]), latitudes)
        columns, in_columns = _nearest(np.array([site.longitude for site in placed]), longitudes)
        inside = in_rows & in_columns
        names = [site.name for site, kept in zip(placed, inside, strict=True) if kept]
        if not names:
            south, north, west, east = latitudes.min(), latitudes.max(), longitudes.min(), longitudes.max()
            raise InputError("centres.elsewhere", self.file, south=south, north=north, west=west, east=east)
        if len(names) < len(self.sites):
            served = set(names)
            left = [site.name for site in self.sites if site.name not in served]
            self.notes.append(Message("centres.sites_left", file=self.file, sites=left))
        return names, rows[inside], columns[inside]

    def rows(
        self, source: str, sites: Sequence[str], variable: str, kind: Kind, days: Ints, values: Floats
    ) -> Iterator[Rows]:
        """From (site, row, member) values with gaps."""
        for each in days.tolist():
            check_days(each, self.file)
        for site, members in zip(sites, values, strict=True):
            known = np.isfinite(members)
            known &= known.all(axis=1, keepdims=True) | (kind != "terciles")
            if (counts := known.sum(axis=1)).any():
                stream = stream_of(source, site, variable, kind, self.file)
                yield Rows(stream, days[counts > 0], counts[counts > 0], members[known])
            else:
                self.notes.append(Message("centres.masked", file=self.file, site=site))


def _nearest(wanted: Floats, axis: Floats) -> tuple[Ints, np.ndarray]:
    """Degrees go round, so that 280 east is 80 west."""
    order = np.argsort(axis % 360)
    after = np.searchsorted(axis[order] % 360, wanted % 360)
    either = order[np.array([after - 1, after % len(axis)])]
    apart = np.abs(signed_degrees(axis[either] - wanted))
    spacing = np.median(np.abs(np.diff(axis))) if len(axis) > 1 else _LONE_CELL
    return either[apart.argmin(axis=0), np.arange(len(wanted))], apart.min(axis=0) <= 0.51 * spacing


def variable_called(name: str) -> str | None:
    return found if (found := _NAMES.get(plain(name))) in VARIABLES else None


def unit_called(variable: str, text: str, file: str) -> Unit:
    if variable == "rain" and plain(text) in _OWN_UNITS:
        return _OWN_UNITS[plain(text)]
    return VARIABLES[variable].unit_named(text.removesuffix("_scale"), file)  # IRI writes Kelvin_scale
