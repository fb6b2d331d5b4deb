"""A reading in the fields that requests use, so that it can be posted on to any job."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import read_only
from dasarian.core.errors import InputError
from dasarian.core.parts import NumbersWithGaps, Shown, part
from dasarian.core.series import Records, Series, Site
from dasarian.core.steps import Step, default_step
from dasarian.core.variables import VARIABLES
from dasarian.jobs.request import Record
from dasarian.reading.report import Report
from dasarian.reading.tidy import DECIMALS, time_labels

if TYPE_CHECKING:
    from dasarian.reading import Reading

Shape = Literal["series", "records"]


@part
class ReadValues:
    start: str
    values: NumbersWithGaps


@part
class ReadSeries(ReadValues):
    site: str
    variable: str
    unit: str
    unit_assumed: bool
    """Whether the file stated no unit. A model then judges the values against its record."""
    step: Step

    @classmethod
    def of(cls, one: Series, assumed: bool = False) -> "ReadSeries":
        unit = VARIABLES[one.variable].unit
        return cls(site=one.site, variable=one.variable, unit=unit, unit_assumed=assumed, step=one.step, **_values(one))


@part
class ReadIndex(ReadValues):
    name: str


@part
class Read:
    """This is also a body for /forecast and the other jobs."""

    step: Step
    """The step to forecast at. Each series states its own."""
    series: list[ReadSeries] | None
    records: Annotated[list[dict[str, Any]], Shown(list[Record])] | None
    units: dict[str, str] | None
    """Of the records' variables whose unit is known."""
    keep_implausible: bool
    allow_future: bool
    sites: list[Site]
    indices: list[ReadIndex] | None
    report: Report

    @classmethod
    def of(cls, reading: "Reading", step: Step | None = None, shape: Shape | None = None) -> "Read":
        """By default a logger's rows stay records, and everything else becomes series at its own step."""
        if step and shape == "records":
            raise InputError("read.records_step", "step")
        as_records = shape == "records" or (reading.is_log and not step and not shape)
        members = [] if as_records else reading.series(step) if step else reading.plausible_series
        assumed = {track.key for track in reading.tracks if not track.unit_known}
        known = {track.variable for track in reading.tracks} - {key.variable for key in assumed}
        return cls(
            step=step or default_step([reading.step]),
            series=None if as_records else [ReadSeries.of(one, one.key in assumed) for one in members],
            records=[row for records in reading.records for row in _rows(records)] if as_records else None,
            units={name: one.unit for name, one in VARIABLES.items() if name in known} if as_records else None,
            keep_implausible=reading.options.keep_implausible,
            allow_future=reading.options.allow_future,
            sites=list(reading.sites.values()),
            indices=[ReadIndex(name=name, **_values(index)) for name, index in reading.indices.items()] or None,
            report=reading.report,
        )


def _values(series: Series) -> dict[str, Any]:
    return {"start": periods.label(series.step, series.start), "values": read_only(np.round(series.values, DECIMALS))}


def _rows(records: Records) -> list[dict[str, Any]]:
    names, times = ("time", "site", *records.columns), time_labels(records.times)
    columns = [np.round(column, DECIMALS).tolist() for column in records.columns.values()]
    return [
        dict(zip(names, row, strict=True)) for row in zip(times, [records.site] * len(times), *columns, strict=True)
    ]
