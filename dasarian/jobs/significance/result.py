"""The significance job's result, and its tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from dasarian.core.messages import Message, verbatim
from dasarian.core.parts import Notice, part
from dasarian.jobs.result import Result
from dasarian.jobs.table import SITE, Column, Table
from dasarian.mts.findings import Findings


def _column(name: str, kind: str = "number", names: str | None = None) -> Column:
    return Column(name, kind, Message(f"signals.{name}"), names)  # type: ignore[arg-type]


_KEYS = (SITE, _column("group", "text", "group"), _column("parameter", "text", "variable"))
_OF_FINDING = [
    *(_column(name, "text", "finding") for name in ("status", "direction")),
    *map(_column, ("difference", "effect_size")),
    *(_column(name, "share") for name in ("p_value", "p_adjusted")),
    _column("reason", "text"),
]
_OF_FACTOR = [_column(name) for name in ("beta", "eta", "level_1", "level_2", "contribution", "drop_one")]
_OF_SCORE = [Column("time", "time", Message("column.period")), _KEYS[1], *map(_column, ("y1", "y2", "distance"))]


@part
class SignificanceResult(Findings, Result):
    def tables(self) -> Mapping[str, Table]:
        verdicts = [*((each.name, each.parameters) for each in self.groups), ("pooled", self.pooled.parameters)]
        factors = [(each.name, each.paper.t_method.factors) for each in self.groups if each.paper]
        tables = {"verdicts": self._table(_OF_FINDING, verdicts), "contributions": self._table(_OF_FACTOR, factors)}
        if self.scores:
            columns = [*_OF_SCORE, _column("unusual", "flag")]
            rows = zip(*(getattr(self.scores, column.name) for column in columns), strict=True)
            tables["row_scores"] = Table(columns, rows, ["time"])
        return tables

    def _table(self, columns: Sequence[Column], groups: Iterable[tuple[str, Sequence[object]]]) -> Table:
        names = ["name", *(column.name for column in columns)]
        rows = (
            (self.site, group, *(getattr(each, name) for name in names)) for group, parts in groups for each in parts
        )
        return Table([*_KEYS, *columns], rows, [column.name for column in _KEYS])


def result_of(findings: Findings, before: Iterable[Message] = (), after: Iterable[Message] = ()) -> SignificanceResult:
    """With more warnings on either side of the findings' own."""
    warnings = [verbatim(each) for each in (*before, *findings.warnings, *after)]
    return SignificanceResult(**vars(replace(findings, warnings=warnings, notices=list(map(Notice.of, warnings)))))
