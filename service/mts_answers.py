"""The answer of /mts/significance, as the API docs describe it."""

from typing import Literal

from pydantic import Field

from dasarian.mts.design import Scheme
from service.answers import Answer, Reasons


class Finding(Answer):
    name: str
    status: Literal["significant", "not significant", "not testable", "defines the label"]
    reason: str | None = Field(description="Why it is not testable.")
    direction: Literal["higher", "lower"] | None = Field(description="In wet rows, against dry ones.")
    difference: float | None = Field(description="Wet minus dry at the same month and time of day, in its own unit.")
    effect_size: float | None = Field(description="The difference in standard deviations.")
    p_value: float | None
    p_adjusted: float | None = Field(description="By Holm's method, over the parameters tested in this group.")


class Verdict(Answer):
    significant: list[str] = Field(description="The parameters that pass the whole-day shift test.")
    testable: bool
    reason: str | None = Field(description="Why nothing is testable.")
    dry_rows: int
    wet_rows: int
    days: int
    wet_days: int
    parameters: list[Finding]


class DistanceRange(Answer):
    min: float
    mean: float
    max: float


class Cloud(Answer):
    rows: int
    mean_y1: float
    mean_y2: float
    distance: DistanceRange


class RtMethod(Answer):
    mean: dict[str, float] = Field(description="Of each parameter, over the dry rows.")
    covariance: list[list[float]] = Field(description="Of Y1 and Y2, over the dry rows.")
    dry: Cloud = Field(description="The unit space.")
    wet: Cloud = Field(description="The signal.")


class Factor(Answer):
    name: str
    defines_label: bool
    beta: float
    eta: float
    level_1: float = Field(description="The mean SNR in dB of the runs that use it.")
    level_2: float = Field(description="The same for the runs that do not.")
    contribution: float = Field(description="level_1 − level_2.")
    drop_one: float | None = Field(description="dB lost when it alone is left out; null if no signal is left.")


class TMethod(Answer):
    snr: float = Field(description="The integrated SNR in dB, with every parameter.")
    array: str
    runs: list[float] = Field(description="The SNR of each run of the array.")
    runs_without_signal: list[int] = Field(description="Counted from 1. They took the lowest SNR of the others.")
    factors: list[Factor]


class Gain(Answer):
    method: Literal["all", "classic", "t_method", "bees"]
    parameters: list[str]
    snr: float | None = Field(description="Larger-the-better, in dB; null if the method chose nothing.")
    gain: float | None


class ClassicMts(Answer):
    left_out: Reasons
    gains: list[Gain]


class SplitError(Answer):
    method: Literal["T1", "Ta", "Tb"] = Field(description="Ta stands in for Tmbe, which the paper never defines.")
    split: Literal["training", "testing", "validation"]
    rows: int
    mae: float
    rmse: float


class PaperAnalysis(Answer):
    left_out: Reasons
    rt: RtMethod
    t_method: TMethod
    classic: ClassicMts
    errors: list[SplitError]


class RowValues(Answer):
    time: list[str]
    wet: list[bool]
    y1: list[float]
    y2: list[float]
    distance: list[float]
    estimate: list[float] = Field(description="T-Method 1's estimate of the distance.")


class Group(Verdict):
    name: str
    months: list[int]
    paper_selection: list[str] | None = Field(description="Those with a positive contribution. Not a finding.")
    paper: PaperAnalysis | None
    undefined: Reasons = Field(description="Why `paper` is null.")
    rows: RowValues | None = Field(description="Only when the request has `rows`.")


class GroupAgreement(Answer):
    name: str
    significant: list[str] = Field(description="At the other site.")
    paper_selection: list[str] | None = Field(description="At the other site.")
    matching_signs: float | None = Field(description="The share of contributions with one sign: the paper's figure.")
    jaccard: float | None = Field(description="Of the two paper selections.")
    verdict_jaccard: float | None = Field(description="Of the two verdicts.")


class SiteAgreement(Answer):
    site: str
    groups: list[GroupAgreement]


class RowScores(Answer):
    """In time order. A row with a gap, or in a month without a unit space, has nulls."""

    site: str
    time: list[str]
    group: list[str | None]
    y1: list[float | None]
    y2: list[float | None]
    distance: list[float | None]
    unusual: list[bool | None] = Field(description="Farther out than 99 % of the stored dry rows.")


class SignificanceOut(Answer):
    model: str | None
    version: int | None
    synthetic: bool
    site: str
    span: dict[Literal["first", "last"], str]
    parameters: list[str]
    label: str = Field(description="The column that says which rows are wet.")
    group_by: Scheme | dict[str, list[int]]
    interval_minutes: float
    lead_minutes: float
    seed: int
    level: float
    warnings: list[str]
    notes: list[str]
    groups: list[Group]
    pooled: Verdict = Field(description="The evidence of all the groups together.")
    agreement: list[SiteAgreement]
    scores: RowScores | None = Field(description="For records that are posted with a `model`.")
