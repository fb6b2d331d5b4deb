"""An issued forecast, the list of them, and one that is fetched again."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Any

import orjson

from dasarian.core.language import Language
from dasarian.core.messages import Message
from dasarian.core.parts import Hidden, hidden, part
from dasarian.core.steps import Step
from dasarian.jobs.add.result import KeptSeries
from dasarian.jobs.forecast.result import ForecastResult
from dasarian.jobs.result import Result
from dasarian.jobs.table import SITE, VARIABLE, Column, Table


@part
class Known:
    """The observations behind a forecast, beside its version's own."""

    batch: int
    """The last batch that had been added, or 0."""
    undone: Sequence[int]
    """The batches up to that one which had been undone."""
    posted: Sequence[KeptSeries]
    """What came with the request, which is kept here and is not added to the model."""


@part
class IssuedForecast(ForecastResult):
    number: int
    time: str
    """When it was issued, in UTC."""
    hindcast: bool
    """Its first period was already over."""
    repeated: bool
    """The same had been issued before, with this number and time, so nothing new was kept."""
    known: Known


@part
class Issue:
    number: int
    time: str
    start: str
    step: Step
    hindcast: bool
    version: int
    family: str
    batch: int
    """The last batch of observations that it knew, or 0."""
    series: int


@part
class Issues(Result):
    model: str
    issued: Sequence[Issue]

    def tables(self) -> Mapping[str, Table]:
        kinds: dict[str, Any] = {"number": "count", "time": "text", "start": "time", "step": "text", "hindcast": "flag"}
        kinds |= {"version": "count", "family": "text", "batch": "count", "series": "count"}
        columns = [Column(name, kind, Message(f"issue.head_{name}")) for name, kind in kinds.items()]
        return {"issued": Table(columns, map(astuple, self.issued), keys=("number",))}


@part
class KeptIssue(Result):
    """The text of an `IssuedForecast`, which is never worked out or worded again."""

    _text: Hidden[bytes] = hidden()

    def to_json(self, lang: Language | str = Language.ENGLISH) -> str:
        return self._text.decode()

    def tables(self) -> Mapping[str, Table]:
        answer = orjson.loads(self._text)
        levels, kind = answer["forecasts"][0]["quantiles"], answer["step"] == Step.HOUR
        columns = [SITE, VARIABLE, Column("unit", "text"), Column("date", "time" if kind else "date"), Column("mean")]
        columns += (Column(f"q{each}", title=Message("column.quantile", level=100 * float(each))) for each in levels)
        rows = (
            (each["site"], each["variable"], each["unit"], *figures)
            for each in answer["forecasts"]
            for figures in zip(each["dates"], each["mean"], *each["quantiles"].values(), strict=True)
        )
        return {"forecast": Table(columns, rows, keys=("site", "variable", "date"))}
