"""A reading in the fields that requests use, so that it can be posted on."""

from typing import Any, Literal

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.errors import InputError
from dasarian.core.series import Records, Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.reading.result import Reading
from dasarian.reading.tidy import DECIMALS, time_labels


def answer_of(
    reading: Reading, step: Step | None = None, shape: Literal["series", "records"] | None = None
) -> dict[str, Any]:
    """By default a logger's rows stay records, and everything else becomes series at its own step."""
    if step and shape == "records":
        raise InputError("Records keep their own times.", "step", "Leave it out, or ask for series.")
    answer: dict[str, Any] = {"step": step or (Step.MONTH if reading.step is Step.MONTH else Step.DASARIAN)}
    if shape == "records" or (reading.is_log and not step and not shape):
        answer["records"] = [row for records in reading.records for row in _rows(records)]
    else:
        members = reading.series(step) if step else reading.plausible_series
        answer["series"] = [
            {"site": one.site, "variable": one.variable, "unit": VARIABLES[one.variable].unit, "step": one.step}
            | _values(one)
            for one in members
        ]
    if reading.indices:
        answer["indices"] = [{"name": name} | _values(index) for name, index in reading.indices.items()]
    return answer | {"sites": list(reading.sites.values()), "report": reading.report}


def _values(series: Series) -> dict[str, str | Floats]:
    return {"start": periods.label(series.step, series.start), "values": np.round(series.values, DECIMALS)}


def _rows(records: Records) -> list[dict[str, Any]]:
    names, times = ("time", "site", *records.columns), time_labels(records.times)
    columns = [np.round(column, DECIMALS).tolist() for column in records.columns.values()]
    return [
        dict(zip(names, row, strict=True)) for row in zip(times, [records.site] * len(times), *columns, strict=True)
    ]
