"""A scheme's result, and its tables. Flows are in litres a second."""

from collections.abc import Mapping, Sequence
from typing import cast

from dasarian.classes.normals import Years
from dasarian.core.messages import Message
from dasarian.core.parts import part
from dasarian.jobs.plan.parts import Dated, Evapotranspiration, Statement
from dasarian.jobs.plan.result import CROP, columns_of
from dasarian.jobs.result import About
from dasarian.jobs.scheme.request import SchemeRequest
from dasarian.jobs.table import Column, Table


@part
class Timing:
    first_date: str
    """When the first group starts."""
    stagger: int
    """Dasarians between one group and the next."""
    hectares_served: float
    """The most of the scheme at which no dasarian's chance of a shortage passes `risk`."""

    def stated_hectares(self, total: float) -> float:
        """For a sentence. A part of the scheme's `total` is never rounded up."""
        return self.hectares_served // 1 if 100 <= self.hectares_served < total else self.hectares_served


@part
class PatternPlan:
    crops: Sequence[str]
    hectares: float
    alone: Timing
    """The best for the whole scheme under this pattern only, to compare it with the others."""


@part
class GroupCrop(Dated):
    pattern: int
    """From 1."""
    crop: str


@part
class Group:
    hectares: float
    date: str
    crops: Sequence[GroupCrop]


@part
class SchemeDasarian:
    start: str
    net_field_requirement: Sequence[float]
    """Each group's, in mm a day, with KP-01's dependable rain."""
    need: Sequence[float]
    """The same for each group's hectares, at the intake."""
    demand: float
    """Their sum."""
    supply: float
    """As given, or the flow that the record exceeds in 80 % of years."""
    k: float | None
    """`supply` ÷ `demand`. null when there is no demand."""
    shortage: float
    """The share of the paths on which the demand passes the supply."""


@part
class SchemeResult(About):
    site: str
    last_observation: str | None
    conditions: dict[str, bool | float | str | None]
    et0: Evapotranspiration
    hectares: float
    flow_years: Years | None
    """Of the record of flow. null for a given supply."""
    timing: Timing
    """Of the table: as asked, or else the best."""
    best: Timing
    """Serves the most land. Where several serve it all, the one with the most water to spare."""
    shortage: float
    """The chance of a shortage in some dasarian of the year, with all the hectares."""
    advice: Statement
    """Codes: serves_all, serves_part, serves_none."""
    notes: Sequence[Statement]
    """What could not be checked."""
    patterns: Sequence[PatternPlan]
    groups: Sequence[Group]
    dasarians: Sequence[SchemeDasarian]
    """The next 36. The pattern repeats every year, so those before `first_date` hold last year's crops."""

    @property
    def request(self) -> SchemeRequest:
        return cast("SchemeRequest", self.origin.request)

    def tables(self) -> Mapping[str, Table]:
        sheets = self._sheets()
        return sheets | {"scheme": self.with_source(sheets["scheme"])}

    def sheets(self) -> Mapping[str, Table]:
        words = [(each.text,) for each in (self.advice, *self.notes, *self.et0.assumed)]
        return self._sheets() | {"advice": Table(columns_of("text", "advice"), words)}

    def _sheets(self) -> dict[str, Table]:
        numbers = range(1, len(self.groups) + 1)
        columns = [
            *columns_of("date", "start"),
            *(Column(f"nfr_{each}", title=Message("scheme.nfr", number=each)) for each in numbers),
            *(Column(f"need_{each}", title=Message("scheme.need", number=each)) for each in numbers),
            *(Column(name, title=Message(f"scheme.{name}")) for name in ("demand", "supply")),
            Column("k", "score", Message("scheme.k")),
            Column("shortage", "share", Message("scheme.shortage")),
        ]
        rows = (
            (each.start, *each.net_field_requirement, *each.need, each.demand, each.supply, each.k, each.shortage)
            for each in self.dasarians
        )
        counts = (Column(name, "count", Message(f"scheme.{name}")) for name in ("group", "pattern"))
        crops = (
            (number, each.pattern, each.crop, each.date, each.planted, each.harvest)
            for number, group in enumerate(self.groups, 1)
            for each in group.crops
        )
        return {
            "scheme": Table(columns, rows, ("start",)),
            "groups": Table([*counts, CROP, *columns_of("date", "date", "planted", "harvest")], crops),
        }
