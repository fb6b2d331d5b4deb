"""The parts of answers that several routes share, as the API docs describe them."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from dasarian.core.steps import Step

Reasons = dict[str, str]


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")


class RangeSkill(Answer):
    leads: tuple[int, int]
    value: float | None = Field(description="1 − pinball loss ÷ climatology's. Above 0 is better than climatology.")
    interval: tuple[float, float] | None = Field(description="95 %, from resampling whole years.")
    verdict: Literal["better", "no better", "worse", "undefined"]


class Skill(RangeSkill):
    cases: int
    by_lead: list[RangeSkill]
    summary: str


class Skipped(Answer):
    site: str
    variable: str
    family: str
    reason: str


class About(Answer):
    model: str | None
    version: int | None
    family: str
    synthetic: bool
    step: Step
    start: str
    indices: dict[str, str] = Field(description="The last month known of each ocean index.")
    warnings: list[str]
    skipped: list[Skipped]
