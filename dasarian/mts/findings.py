"""What an analysis finds. These types are also the answer of the significance job."""

from typing import Annotated, Literal

from dasarian.core.arrays import Flags
from dasarian.core.parts import Notice, Numbers, NumbersWithGaps, Reasons, Shown, Text, part

Method = Literal["all", "classic", "t_method", "bees"]


@part
class Finding:
    name: str
    status: Literal["significant", "not significant", "not testable", "defines the label"]
    reason: Text | None = None
    """Why it is not testable."""
    direction: Literal["higher", "lower"] | None = None
    """In wet rows, against dry ones."""
    difference: float | None = None
    """Wet minus dry at the same month and time of day, in its own unit."""
    effect_size: float | None = None
    """The difference in standard deviations."""
    p_value: float | None = None
    p_adjusted: float | None = None
    """By Holm's method, over the parameters tested in this group."""


@part
class Verdict:
    significant: list[str]
    """The parameters that pass the whole-day shift test."""
    testable: bool
    reason: Text | None
    """Why nothing is testable."""
    dry_rows: int
    wet_rows: int
    days: int
    wet_days: int
    parameters: list[Finding]


@part
class DistanceRange:
    min: float
    mean: float
    max: float


@part
class Cloud:
    rows: int
    mean_y1: float
    mean_y2: float
    distance: DistanceRange


@part
class RtMethod:
    mean: dict[str, float]
    """Of each parameter, over the dry rows."""
    covariance: list[list[float]]
    """Of Y1 and Y2, over the dry rows."""
    dry: Cloud
    """The unit space."""
    wet: Cloud
    """The signal."""


@part
class Factor:
    name: str
    defines_label: bool
    beta: float
    eta: float
    level_1: float
    """The mean SNR in dB of the runs that use it."""
    level_2: float
    """The same for the runs that do not."""
    contribution: float
    """level_1 − level_2."""
    drop_one: float | None
    """dB lost when it alone is left out; null if no signal is left."""


@part
class TMethod:
    snr: float
    """The integrated SNR in dB, with every parameter."""
    array: str
    runs: list[float]
    """The SNR of each run of the array."""
    runs_without_signal: list[int]
    """Counted from 1. They took the lowest SNR of the others."""
    factors: list[Factor]


@part
class Gain:
    method: Method
    parameters: list[str]
    snr: float | None
    """Larger-the-better, in dB; null if the method chose nothing."""
    gain: float | None


@part
class ClassicMts:
    left_out: Reasons
    gains: list[Gain]


@part
class SplitError:
    method: str
    """T1, Ta or Tb. Ta stands in for Tmbe, which the paper never defines."""
    split: str
    """training, testing or validation."""
    rows: int
    mae: float
    rmse: float


@part
class PaperAnalysis:
    left_out: Reasons
    rt: RtMethod
    t_method: TMethod
    classic: ClassicMts
    errors: list[SplitError]


@part
class RowValues:
    time: list[str]
    wet: Annotated[Flags, Shown(list[bool])]
    y1: Numbers
    y2: Numbers
    distance: Numbers
    estimate: Numbers
    """T-Method 1's estimate of the distance."""


@part
class Group(Verdict):
    name: str
    months: list[int]
    paper_selection: list[str] | None
    """Those with a positive contribution. Not a finding."""
    paper: PaperAnalysis | None
    undefined: Reasons
    """Why `paper` is null."""
    rows: RowValues | None = None
    """Only when the request has `rows`."""


@part
class GroupAgreement:
    name: str
    significant: list[str]
    """At the other site."""
    paper_selection: list[str] | None
    """At the other site."""
    matching_signs: float | None
    """The share of contributions with one sign: the paper's figure."""
    jaccard: float | None
    """Of the two paper selections."""
    verdict_jaccard: float | None
    """Of the two verdicts."""


@part
class SiteAgreement:
    site: str
    groups: list[GroupAgreement]


@part
class RowScores:
    """In time order. A row with a gap, or in a month without a unit space, has nulls."""

    site: str
    time: list[str]
    group: list[str | None]
    y1: NumbersWithGaps
    y2: NumbersWithGaps
    distance: NumbersWithGaps
    unusual: list[bool | None]
    """Farther out than 99 % of the stored dry rows."""


@part
class Findings:
    model: str | None = None
    version: int | None = None
    synthetic: bool = False
    site: str
    span: dict[str, str]
    """The times of the `first` and the `last` row."""
    parameters: list[str]
    label: str
    """The column that says which rows are wet."""
    group_by: str | dict[str, list[int]]
    interval_minutes: float
    lead_minutes: float
    seed: int
    level: float
    warnings: list[Text]
    notices: list[Notice]
    """The warnings with their codes."""
    notes: list[Text]
    groups: list[Group]
    pooled: Verdict
    """The evidence of all the groups together."""
    agreement: list[SiteAgreement]
    scores: RowScores | None = None
    """For records that are posted with a `model`."""
