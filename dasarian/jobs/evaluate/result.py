"""Scores, and their tables."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from dasarian.core.messages import Message, verbatim
from dasarian.core.parts import Hidden, Reasons, Text, hidden, part
from dasarian.core.steps import Step
from dasarian.jobs.guidance.result import KeptGuidance
from dasarian.jobs.result import Result
from dasarian.jobs.table import VARIABLE, Column, Row, Table
from dasarian.store.model import Skipped
from dasarian.verification.skill import RangeSkill, Verdict, verdict_of

SCORES = ("mse", "rmse", "mae", "bias", "mape", "r2", "pinball", "crps", "rps", "cover", "skill", "mse_skill")
_FIGURES = (Column("count", "count"), *(Column(name, "share" if name == "cover" else "score") for name in SCORES))
_NAMES = (VARIABLE, Column("family", "text", Message("scores.family")))


@part
class Scores:
    count: int
    mse: float | None
    rmse: float | None
    mae: float | None
    bias: float | None
    mape: float | None
    """Percent."""
    r2: float | None
    pinball: float | None = None
    crps: float | None = None
    rps: float | None = None
    """The ranked probability score; 0 to 2 for terciles."""
    cover: float | None = None
    """The share of outcomes between the outer quantiles."""
    skill: float | None = None
    """1 − pinball loss ÷ climatology's."""
    mse_skill: float | None = None
    undefined: Reasons
    """Why a score is null, where its inputs were given."""

    def figures(self) -> Row:
        return (self.count, *(getattr(self, name) for name in SCORES))


@part
class LeadScores(Scores):
    family: str
    variable: str
    lead: int


@part
class Standing(Scores):
    family: str
    variable: str
    series: int
    skill_interval: tuple[float, float] | None
    foresight: float | None = None
    """Skill over a smoothed climatology. Release 0.1.0 stored none."""
    foresight_interval: tuple[float, float] | None = None
    verdict: Verdict
    skill_by_lead: Sequence[RangeSkill]
    reliability: dict[str, float] | None
    """The share of outcomes below each decile."""

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> Self:
        fields: dict[str, Any] = dict(row) | {
            name: tuple(each) for name, each in row.items() if name.endswith("_interval") and each
        }
        fields["skill_by_lead"] = tuple(map(RangeSkill.of, row["skill_by_lead"]))
        fields["verdict"] = verdict_of(row["verdict"], row["skill_interval"])
        return cls(**fields)

    @property
    def judged_interval(self) -> tuple[float, float] | None:
        """The one that the verdict follows."""
        return self.skill_interval if self.foresight is None else self.foresight_interval

    def judgement(self) -> Row:
        unknown = (None, None)
        return (*(self.skill_interval or unknown), self.foresight, *(self.foresight_interval or unknown), self.verdict)


@part
class Scored(Result):
    """What a training run found."""

    leaderboard: Sequence[Standing]
    """For each variable, the best family first."""
    scores: Sequence[LeadScores]
    skipped: Sequence[Skipped]
    notes: Sequence[Text]

    @staticmethod
    def of(run: Mapping[str, Any]) -> "Scored":
        """From a manifest, or the same fields of a run that was not published."""
        return Scored(
            leaderboard=tuple(map(Standing.of, run.get("leaderboard", ()))),
            scores=tuple(LeadScores(**row) for row in run.get("scores", ())),
            skipped=tuple(Skipped(**each | {"reason": verbatim(each["reason"])}) for each in run.get("skipped", ())),
            notes=tuple(map(verbatim, run.get("notes", ()))),
        )

    def tables(self) -> Mapping[str, Table]:
        judged = [
            Column(name, "score")
            for name in ("skill_low", "skill_high", "foresight", "foresight_low", "foresight_high")
        ]
        judged.append(Column("verdict", "text", names="verdict"))
        standings = (
            (row.variable, row.family, row.series, *row.figures(), *row.judgement()) for row in self.leaderboard
        )
        leads = ((row.variable, row.family, row.lead, *row.figures()) for row in self.scores)
        keys = ("variable", "family")
        return {
            "leaderboard": Table([*_NAMES, Column("series", "count"), *_FIGURES, *judged], standings, keys),
            "by_lead": Table([*_NAMES, Column("lead", "count"), *_FIGURES], leads, (*keys, "lead")),
        }


@part
class Backtest(Scored):
    model: str | None = None
    version: int | None = None
    synthetic: bool = False
    step: Step
    site: str | None
    """Null where the scores are pooled over sites."""
    guidance: KeptGuidance | None = None
    """Over all sites: each source's weights, and outlook's skill with and without them."""
    _by_lead: Hidden[bool] = hidden()

    @property
    def shown_by_lead(self) -> bool:
        return self._by_lead

    def tables(self) -> Mapping[str, Table]:
        tables = super().tables()
        return {"by_lead": tables["by_lead"], **tables} if self._by_lead else tables


@part
class Comparison(Scores, Result):
    mape_class: str | None
    """Lewis's class of the MAPE."""

    def tables(self) -> Mapping[str, Table]:
        return {"scores": Table([*_FIGURES, Column("mape_class", "text")], [(*self.figures(), self.mape_class)])}
