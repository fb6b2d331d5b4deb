"""Writes the tidy table: `site,variable,date,value`."""

import csv
import io
from collections.abc import Iterator, Sequence

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Times
from dasarian.core.steps import Step
from dasarian.reading.result import Reading, is_log

DECIMALS = 6
FORMULA_MARKS = ("=", "+", "-", "@")


def tidy_text(reading: Reading, step: Step | None = None) -> Iterator[str]:
    """A piece for each series. Without `step`, each is at its own, and a logger's rows are at their own times."""
    yield "site,variable,date,value\n"
    members = reading.series(step) if step else reading.own_series
    for track, series in zip(reading.tracks, members, strict=True):
        if step is None and is_log(track):
            yield _rows(track.site, track.variable, time_labels(track.times), track.values)
        else:
            yield _rows(*series.key, periods.labels(series.step, series.start, len(series.values)), series.values)
    for name, index in reading.indices.items():
        yield _rows(index.site, name, periods.labels(index.step, index.start, len(index.values)), index.values)


def time_labels(times: Times) -> list[str]:
    return np.datetime_as_string(times, "s" if (times.astype(np.int64) % 60).any() else "m").tolist()


def _rows(site: str, variable: str, dates: Sequence[str], values: Floats) -> str:
    line = io.StringIO()
    # The apostrophe keeps a spreadsheet from running a name as a formula, and is dropped when the table is read.
    csv.writer(line).writerow(["'" + site if site.startswith(FORMULA_MARKS) else site, variable])
    key = line.getvalue().rstrip() + ","
    numbers = (np.round(values, DECIMALS) + 0.0).tolist()
    return "".join(
        [f"{key}{date},{value if value == value else ''}\n" for date, value in zip(dates, numbers, strict=True)]
    )
