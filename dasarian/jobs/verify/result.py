"""The scores of forecasts that were given out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from dasarian.core.messages import Message
from dasarian.core.parts import Notice, Text, part
from dasarian.core.steps import Step
from dasarian.jobs.evaluate.result import SCORES, Scores
from dasarian.jobs.result import Result
from dasarian.jobs.table import SITE, VARIABLE, Column, Row, Table

Kind = Literal["forecast", "hindcast"]
_FIGURES = (Column("count", "count"), *(Column(name, "share" if name == "cover" else "score") for name in SCORES))
_NAMES = (Column("kind", "text", Message("verify.kind"), "verify"), VARIABLE)


@part
class AtSite(Scores):
    site: str


@part
class AtLead(Scores):
    lead: int


@part
class InSeason(Scores):
    season: str
    """Of the period that was forecast: DJF, MAM, JJA or SON."""


@part
class Verified(Scores):
    """One variable's scores over every case, and then apart."""

    variable: str
    reliability: dict[str, float] | None
    """The share of outcomes below each quantile."""
    by_site: Sequence[AtSite]
    by_lead: Sequence[AtLead]
    by_season: Sequence[InSeason]


@part
class Verification(Result):
    model: str | None
    synthetic: bool
    step: Step
    issues: int
    """The forecasts and hindcasts that have at least one outcome."""
    awaited: int
    """Those that have none yet."""
    forecasts: Sequence[Verified]
    hindcasts: Sequence[Verified]
    """Of those that were issued for a past start, whose version may have been trained on what came."""
    warnings: list[Text]
    notices: list[Notice]

    def each(self) -> Iterator[tuple[Kind, Verified]]:
        yield from (("forecast", each) for each in self.forecasts)
        yield from (("hindcast", each) for each in self.hindcasts)

    def tables(self) -> Mapping[str, Table]:
        """The first has the rows of all the others, with `site`, `lead` and `season` empty where they are pooled."""
        by = {
            "site": SITE,
            "lead": Column("lead", "count"),
            "season": Column("season", "text", Message("verify.season")),
        }
        tables = {"scores": Table([*_NAMES, *by.values(), *_FIGURES], self._all_rows(list(by)))}
        for name, column in by.items():
            tables[f"by_{name}"] = Table([*_NAMES, column, *_FIGURES], self._rows(name), ("kind", "variable", name))
        shares = (
            (kind, each.variable, float(level), share)
            for kind, each in self.each()
            for level, share in (each.reliability or {}).items()
        )
        columns = [Column("quantile", "share", Message("scores.forecast_chance")), Column("observed", "share")]
        return tables | {"reliability": Table([*_NAMES, *columns], shares, ("kind", "variable", "quantile"))}

    def _rows(self, name: str) -> Iterator[Row]:
        for kind, each in self.each():
            yield from (
                (kind, each.variable, getattr(row, name), *row.figures()) for row in getattr(each, f"by_{name}")
            )

    def _all_rows(self, names: Sequence[str]) -> Iterator[Row]:
        for kind, each in self.each():
            for row in (each, *each.by_site, *each.by_lead, *each.by_season):
                yield kind, each.variable, *(getattr(row, name, None) for name in names), *row.figures()
