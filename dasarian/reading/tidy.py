"""Writes the tidy table: `site,variable,date,value`."""

import csv
import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from dasarian.core.arrays import Times
from dasarian.core.steps import Step

if TYPE_CHECKING:
    from dasarian.reading.result import Reading

DECIMALS = 6
FORMULA_MARKS = ("=", "+", "-", "@")


def tidy_text(reading: "Reading", step: Step | None = None) -> Iterator[str]:
    """A piece for each series."""
    yield "site,variable,date,value\n"
    for (site, variable), times, values in reading.dated_values(step):
        line = io.StringIO()
        # The apostrophe keeps a spreadsheet from running a name as a formula, and is dropped when the table is read.
        csv.writer(line).writerow(["'" + site if site.startswith(FORMULA_MARKS) else site, variable])
        key = line.getvalue().rstrip() + ","
        rows = zip(time_labels(times), (np.round(values, DECIMALS) + 0.0).tolist(), strict=True)
        yield "".join([f"{key}{date},{value if value == value else ''}\n" for date, value in rows])


def time_labels(times: Times) -> list[str]:
    if times.dtype == "datetime64[D]":
        return np.datetime_as_string(times).tolist()
    return np.datetime_as_string(times, "s" if (times.astype(np.int64) % 60).any() else "m").tolist()
