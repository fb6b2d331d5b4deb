"""GET /metrics, a model's backtest, and POST /metrics, the scores of any forecast."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import ConfigDict, Field

from dasarian.core.steps import Step
from dasarian.jobs.request import Name, Values, VersionNumber
from dasarian.jobs.request import Request as Body
from dasarian.store.model import open_model
from dasarian.verification import scores
from service.answers import Answer, RangeSkill, Reasons
from service.routing import json_response, new_router
from service.transition import respond, version_named

router = new_router("metrics")


class Scores(Answer):
    count: int
    mse: float | None
    rmse: float | None
    mae: float | None
    bias: float | None
    mape: float | None = Field(description="Percent.")
    r2: float | None
    pinball: float | None = None
    crps: float | None = None
    rps: float | None = Field(None, description="The ranked probability score; 0 to 2 for terciles.")
    cover: float | None = Field(None, description="The share of outcomes between the outer quantiles.")
    skill: float | None = Field(None, description="1 − pinball loss ÷ climatology's.")
    mse_skill: float | None = None
    undefined: Reasons = Field(description="Why a score is null.")


class LeadScores(Scores):
    family: str
    variable: str
    lead: int


class Standing(Scores):
    family: str
    variable: str
    series: int
    skill_interval: tuple[float, float] | None
    verdict: str
    skill_by_lead: list[RangeSkill]
    reliability: dict[str, float] | None = Field(description="The share of outcomes below each decile.")


class Backtest(Answer):
    model: str
    version: int
    synthetic: bool
    step: Step
    site: str | None
    leaderboard: list[Standing]
    scores: list[LeadScores]


class ComparisonIn(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"actual": [80, 120, 45], "forecast": [92, 101, 50]}]})

    actual: Values = Field(min_length=1)
    forecast: Values
    quantiles: dict[Annotated[float, Field(gt=0, lt=1)], Values] | None = Field(None, max_length=199)
    samples: list[Values] | None = Field(None, min_length=1, max_length=10_000, description="One row a path.")
    climatology: Values | None = Field(None, description="A baseline forecast, for `mse_skill`.")
    terciles: dict[Literal["lower", "upper"], Values] | None = Field(
        None, min_length=2, description="The normal's terciles for each case. With `samples` they give `rps`."
    )


class Comparison(Scores):
    mape_class: str | None = Field(description="Lewis's class of the MAPE.")


@router.get("/metrics", response_model=Backtest)
async def backtest(
    request: Request,
    model: Annotated[Name, Query(examples=["demo"])],
    version: VersionNumber | None = None,
    site: Name | None = None,
) -> Response:
    """A model's backtest, pooled over its sites or for one."""
    stored = open_model(await version_named(request, model, version))
    return await respond(request, lambda: json_response(stored.metrics(site)), light=site is None)


@router.post("/metrics", response_model=Comparison)
async def compare(body: ComparisonIn, request: Request) -> Response:
    """Scores a forecast against what happened."""
    light = len(body.actual) < 1000 and not (body.samples or body.quantiles)
    return await respond(request, lambda: json_response(scores.compare(**vars(body))), light=light)
