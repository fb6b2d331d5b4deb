"""Weather centres' forecasts as data: each source's rows for a site and a variable, checked once for every way in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.indices import INDICES, OCEAN
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES

MAX_SOURCES = 100
LONGEST_SPAN, LONGEST_LEAD = 366, 731  # days
TERCILES = ("below", "normal", "above")
# Raw members, or what a centre has calibrated: a departure from normal, or the chances of the three terciles.
Kind = Literal["members", "anomaly", "terciles"]


class Stream(NamedTuple):
    source: str
    site: str
    variable: str
    kind: Kind

    @property
    def key(self) -> Key:
        return Key(self.site, self.variable)


class Rows(NamedTuple):
    """A stream's rows as they were given. Row i has the next `counts[i]` of `values`, and at least one."""

    stream: Stream
    days: Ints  # (row, [issued, start, end]), as periods of days; both ends belong to the span
    counts: Ints
    values: Floats


@dataclass(frozen=True, eq=False)
class Issues:
    """A stream's rows in the order of their `days`, each reduced to two numbers.

    These are the members' mean and standard deviation, or the chances of below and of above normal.
    """

    days: Ints
    numbers: Floats

    def where(self, kept: Flags | Ints | slice) -> "Issues":
        return Issues(self.days[kept], self.numbers[kept])

    def numbers_on(self, days: Ints) -> Floats:
        """NaN where there is no row with those days."""
        own, wanted = _order(self.days), _order(days)
        at = own.searchsorted(wanted).clip(max=len(own) - 1)
        return np.where((own[at] == wanted)[:, None], self.numbers[at], np.nan)


Guidance = Mapping[Stream, Issues]


def layered(layers: Sequence[Issues]) -> Issues:
    """A later layer's row replaces the same row of an earlier one."""
    if len(layers) == 1:
        return layers[0]
    days = np.concatenate([each.days for each in reversed(layers)])
    _, firsts = np.unique(_order(days), return_index=True)
    return Issues(days[firsts], np.concatenate([each.numbers for each in reversed(layers)])[firsts])


def issued_by(guidance: Guidance, day: int) -> Guidance:
    return {stream: each.where(each.days[:, 0] <= day) for stream, each in guidance.items() if each.days[0, 0] <= day}


def _order(days: Ints) -> Ints:
    """One number for each row that sorts as its three days do."""
    return days @ np.array([(1 << 24) - (1 << 12), (1 << 12) - 1, 1])


def merged(*layers: Guidance) -> dict[Stream, Issues]:
    streams = dict.fromkeys(stream for layer in layers for stream in layer)
    return {stream: layered([layer[stream] for layer in layers if stream in layer]) for stream in streams}


def stream_of(source: str, site: str, variable: str, kind: Kind, field: str) -> Stream:
    if variable in INDICES:
        if site != OCEAN or kind == "terciles":
            raise InputError("guidance.index_row", field, index=variable)
        # An index is an anomaly already.
        return Stream(source, site, variable, "members")
    if variable not in VARIABLES:
        raise InputError("series.unknown_variable", field, text=variable, allowed=[*INDICES, *VARIABLES])
    return Stream(source, site, variable, kind)


def check_days(days: Sequence[int], field: str) -> None:
    issued, start, end = days
    if not 0 <= end - start < LONGEST_SPAN:
        raise InputError("guidance.odd_span", field, start=day_label(start), end=day_label(end), most=LONGEST_SPAN)
    if not 0 <= end - issued <= LONGEST_LEAD:
        raise InputError("guidance.odd_issue", field, issued=day_label(issued), end=day_label(end))


def day_label(day: int) -> str:
    return periods.label(Step.DAY, int(day))


def guidance_of(given: Iterable[Rows], field: str = "guidance") -> dict[Stream, Issues]:
    """Members that are given twice for one span, as a control run and its perturbed ones are, make one ensemble."""
    by_stream: dict[Stream, list[Rows]] = {}
    for rows in given:
        by_stream.setdefault(rows.stream, []).append(rows)
    if len({stream.source for stream in by_stream}) > MAX_SOURCES:
        raise TooLargeError("guidance.too_many_sources", field, most=MAX_SOURCES)
    return {stream: _reduced(stream, parts, field) for stream, parts in by_stream.items()}


def _reduced(stream: Stream, parts: list[Rows], field: str) -> Issues:
    days, counts, values = parts[0][1:] if len(parts) == 1 else map(np.concatenate, list(zip(*parts, strict=True))[1:])
    order = _order(days)
    rows = np.arange(len(order))
    if (order[1:] <= order[:-1]).any():
        _, firsts, rows = np.unique(order, return_index=True, return_inverse=True)
        days = days[firsts]
    rows = rows.repeat(counts)
    counts = np.bincount(rows)
    if stream.kind == "terciles":
        chances = values.reshape(-1, 3)
        totals = chances.sum(axis=1, keepdims=True)
        shares = chances / np.where(totals > 50, 100, 1)
        if (wrong := (np.abs(shares.sum(axis=1) - 1) > 0.025) | (shares < 0).any(axis=1)).any():
            raise InputError("guidance.odd_chances", field, source=stream.source, chances=chances[wrong.argmax()])
        outer = [3 * np.bincount(rows[::3], (chances / totals)[:, at]) / counts for at in (0, 2)]
        return Issues(days, np.array(outer).T)
    mean = np.bincount(rows, values) / counts
    return Issues(days, np.array([mean, np.sqrt(np.bincount(rows, (values - mean[rows]) ** 2) / counts)]).T)
