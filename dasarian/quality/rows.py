"""Posted weather-station rows, as each site's records in local time."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints, Times
from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.messages import Message
from dasarian.core.series import Records, Site

MAX_SITES = 20_000
MAX_COLUMNS = 200
MAX_CELLS = 30_000_000
_EPOCH, _SECOND = datetime(1970, 1, 1), timedelta(seconds=1)
_DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)
_PLAIN_SHAPES = {"0000-00-00" + clock for clock in ("", "T00:00", " 00:00", "T00:00:00", " 00:00:00")}


def records_of(
    rows: Sequence[Mapping[str, Any]],
    site_named: Callable[[str], Site],
    default_site: str | None,
    warnings: list[Message],
    field: str = "records",
) -> list[tuple[Records, Ints]]:
    """Each site's sorted records, with the position in `rows` that each came from.

    Rows that repeat a time count once. Where they disagree the value is a gap, and a warning names both.
    """
    names = sorted(set().union(*rows) - {"time", "site"})
    if len(names) > MAX_COLUMNS or len(names) * len(rows) > MAX_CELLS:
        limits: dict[str, Any] = {"most_columns": MAX_COLUMNS, "most_cells": MAX_CELLS}
        raise TooLargeError("posted.too_wide", field, rows=len(rows), columns=len(names), **limits)
    by_site: dict[str | None, list[int]] = defaultdict(list)
    for position, row in enumerate(rows):
        by_site[row.get("site") or default_site].append(position)
    if len(by_site) > MAX_SITES:
        raise TooLargeError("places.too_many", f"{field}.site", count=len(by_site), most=MAX_SITES)
    result = []
    for name, members in by_site.items():
        if name is None:
            raise InputError("posted.no_site", f"{field}[{members[0]}].site")
        own = [rows[position] for position in members]
        times = _local_times([row["time"] for row in own], site_named(name), members, field)
        order = np.argsort(times, kind="stable")
        times, positions = times[order], np.array(members)[order]
        firsts = np.flatnonzero(np.append(True, times[1:] != times[:-1]))
        present, columns = set().union(*own), {}
        for column in (each for each in names if each in present):
            values = np.array([row.get(column) for row in own], dtype=float)[order]
            if len(firsts) < len(times):
                values = _once(values, firsts, positions, f"{name} {column}", field, warnings)
            columns[column] = values
        result.append((Records(name, times[firsts], columns), positions[firsts]))
    return result


def _once(values: Floats, firsts: Ints, positions: Ints, title: str, field: str, warnings: list[Message]) -> Floats:
    low, high = np.fmin.reduceat(values, firsts), np.fmax.reduceat(values, firsts)
    if len(conflicts := np.flatnonzero(low < high)):
        group = conflicts[0]
        first, rest = firsts[group], values[firsts[group] :]
        one, other = sorted(positions[first + np.argmax(rest == extreme[group])] for extreme in (low, high))
        places = {"one": f"{field}[{one}]", "other": f"{field}[{other}]"}
        warnings.append(Message("posted.conflict", series=title, count=len(conflicts), **places))
    return np.where(low < high, np.nan, low)


def _local_times(texts: Sequence[str], site: Site, positions: Sequence[int], field: str) -> Times:
    """A time with a zone moves to the site's `utc_offset`. Without one, an offset other than UTC is taken as local."""
    if (plain := _plain_times(texts)) is not None:
        return plain
    seconds = []
    for text, position in zip(texts, positions, strict=True):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise InputError("posted.not_a_time", f"{field}[{position}].time", text=text) from None
        if not periods.FIRST_YEAR <= moment.year <= periods.LAST_YEAR:
            periods.parse_moment(moment.date(), f"{field}[{position}].time")
        if moment.tzinfo is not None:
            offset = moment.utcoffset() or timedelta()
            if site.utc_offset is None and not offset:
                raise InputError("posted.utc", f"{field}[{position}].time", site=site.name)
            shift = timedelta() if site.utc_offset is None else timedelta(hours=site.utc_offset) - offset
            moment = moment.replace(tzinfo=None) + shift
        seconds.append((moment - _EPOCH) // _SECOND)
    return np.array(seconds, dtype="datetime64[s]")


def _plain_times(texts: Sequence[str]) -> Times | None:
    """Valid local times in the usual spelling, all at once. numpy alone would also take "now", or a bare year."""
    shapes = "|".join(texts).translate(_DIGITS_AS_ZERO).split("|")
    if len(shapes) != len(texts) or not _PLAIN_SHAPES.issuperset(shapes):
        return None
    try:
        times = np.array(texts, dtype="datetime64[s]")
    except ValueError:
        return None
    first, last = (moment.astype("datetime64[Y]").astype(int) + 1970 for moment in (times.min(), times.max()))
    return times if first >= periods.FIRST_YEAR and last <= periods.LAST_YEAR else None
