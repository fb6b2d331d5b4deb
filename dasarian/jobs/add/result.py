"""What became of a batch, the list of a model's batches, and its observations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple

import numpy as np

from dasarian.core import periods
from dasarian.core.parts import Notice, NumbersWithGaps, Text, part
from dasarian.core.steps import Step
from dasarian.jobs.guidance.result import AddedGuidance
from dasarian.jobs.result import Result
from dasarian.jobs.table import SITE, VARIABLE, Column, Row, Table

_COUNTS = [Column(name, "count") for name in ("added", "changed", "unchanged", "refused")]
_STEP = Column("step", "text", names="one")


@part
class Refusal:
    row: Text | None
    """Its place in the request, such as `records[3].rain`, or its file and row."""
    site: str | None
    variable: str | None
    date: str | None
    count: int
    """Above 1 for a span that was refused as a whole."""
    code: str
    reason: Text


@part
class Correction:
    site: str
    variable: str
    step: Step
    date: str
    before: float
    after: float


@part
class AddedSeries:
    """What the batch added to one series or changed in it."""

    site: str
    variable: str
    step: Step
    first: str
    last: str
    added: int
    changed: int


@part
class AddResult(Result):
    model: str
    batch: int | None
    """null where nothing was new, so that nothing was kept."""
    added: int
    changed: int
    unchanged: int
    refused: int
    new_sites: Sequence[str]
    series: Sequence[AddedSeries]
    guidance: Sequence[AddedGuidance]
    corrections: Sequence[Correction]
    """The first 10,000."""
    refusals: Sequence[Refusal]
    """The first 10,000."""
    warnings: list[Text]
    notices: list[Notice]

    def tables(self) -> Mapping[str, Table]:
        named, date = [SITE, VARIABLE, _STEP], Column("date", "text")
        span = [Column("first", "text"), Column("last", "text")]
        refused = [Column("row", "text"), SITE, VARIABLE, date, Column("count", "count")]
        return {
            "added": Table([*named, *span, *_COUNTS[:2]], map(astuple, self.series)),
            "corrections": Table([*named, date, Column("before"), Column("after")], map(astuple, self.corrections)),
            "refusals": Table(
                [*refused, Column("code", "text"), Column("reason", "text")],
                (tuple(vars(each).values()) for each in self.refusals),
            ),
        }


@part
class Batch:
    number: int
    time: str
    """When it was kept, in UTC."""
    source: str
    added: int
    changed: int
    unchanged: int
    refused: int
    first: str | None
    """The date of the earliest value that it added or changed."""
    last: str | None
    undone: str | None
    """When it was undone."""


@part
class Batches(Result):
    model: str
    batches: Sequence[Batch]

    def tables(self) -> Mapping[str, Table]:
        texts = [Column(name, "text") for name in ("time", "source", "first", "last", "undone")]
        columns = [Column("number", "count"), *texts[:2], *_COUNTS, *texts[2:]]
        return {"batches": Table(columns, map(astuple, self.batches), keys=("number",))}


@part
class KeptSeries:
    """As it would be posted."""

    site: str
    variable: str
    unit: str
    step: Step
    start: str
    values: NumbersWithGaps


@part
class KeptRecord(Result):
    """A model's observations. A series that came at several steps has an entry for each, which never overlap."""

    model: str
    version: int
    series: Sequence[KeptSeries]

    def tables(self) -> Mapping[str, Table]:
        by_hour = any(each.step is Step.HOUR for each in self.series)
        columns = [SITE, VARIABLE, Column("date", "time" if by_hour else "date"), Column("value")]
        return {"observations": Table([*columns, Column("unit", "text"), _STEP], self._rows())}

    def _rows(self) -> Iterator[Row]:
        for each in self.series:
            dates = periods.labels(each.step, periods.parse_period(each.step, each.start), len(each.values))
            known = np.flatnonzero(~np.isnan(each.values))
            for place, value in zip(known.tolist(), each.values[known].tolist(), strict=True):
                yield each.site, each.variable, dates[place], value, each.unit, each.step.value
