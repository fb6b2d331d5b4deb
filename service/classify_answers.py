"""The answer of POST /classify, as the API docs describe it."""

from typing import Annotated, Literal

from pydantic import Field

from dasarian.classes import scales
from dasarian.classes.answer import Subject
from dasarian.classes.seasons import Rule
from service.answers import About, Answer, Reasons, Skill

Chances = Annotated[dict[str, float] | None, Field(description="By class, where above 0. null for observations.")]
Basis = Annotated[
    Literal["climate", "short_record", "year"],
    Field(description="Ten years or more, fewer, or one. One year has a pattern, which is not the site's class."),
]


def _labelled(scale: scales.Scale, value: str) -> str:
    return f"`value` is {value}. Labels: {', '.join(scale.labels)}."


class Advice(Answer):
    code: str = Field(description="A stable identifier, for translation.")
    text: str


class Years(Answer):
    """The years behind a normal."""

    first: int
    last: int
    count: int = Field(description="The values that the worst-covered period has.")


class Classed(Answer):
    """One month or dasarian."""

    start: str | None = Field(description="null for a calendar month's long-term mean.")
    month: int
    value: float | None = Field(description="For a forecast, the median.")
    label: str | None = Field(description="The class of `value`.")
    probabilities: Chances
    undefined: str | None = Field(description="Why the label is null.")


class Compared(Classed):
    normal: float | None


class Indexed(Classed):
    clipped: bool = Field(description="The index is at its limit of ±3.09.")


class Months(Answer):
    years: Years | None = Field(description="Of the monthly means. null for a forecast.")
    counts: dict[str, int] = Field(description="The months with each label.")
    months: list[Classed]


class NormalZone(Answer):
    zone: str
    years: Years


class Oldeman(Months):
    zone: str = Field(examples=["D3"], description="For a forecast, the likeliest.")
    basis: Basis
    probabilities: Chances
    wet_run: int
    dry_run: int
    advice: Advice
    normal: NormalZone | None = Field(description="For a forecast, the zone of the record's monthly means.")


class SchmidtFerguson(Answer):
    type: str = Field(examples=["B"], description="Of `q`, which for a forecast is the median.")
    label: str
    basis: Basis
    probabilities: Chances
    q: float | None = Field(description="Dry months ÷ wet months. null when no month is wet, which is type H.")
    dry_months: float
    wet_months: float
    years: Years | None


class Level(Months):
    unit: str
    mean: float
    label: str = Field(description="Of the mean.")
    probabilities: Chances


class Amounts(Answer):
    total: float | None = Field(description="Of the twelve months. For a forecast, the median.")
    months: list[Classed]
    dasarians: list[Classed] | None


class AgainstNormal(Answer):
    years: Years
    months: list[Compared]


class Spi(Answer):
    scale: int
    years: Years
    months: list[Indexed]


class DateChance(Answer):
    date: str
    probability: float


class Spread(Answer):
    normal_count: int = Field(description="The years whose median is `normal`. It takes five.")
    shift: int | None = Field(description="Median − normal, in dasarians. Above 0 is later or longer.")


class Event(Spread):
    """Observations count as one path. The median and quantiles are among the paths where it happens."""

    median: str | None
    quantiles: dict[str, str | None]
    normal: str | None
    distribution: list[DateChance]
    none: float = Field(description="The chance that it does not happen.")
    unconfirmed: float = Field(description="The share of paths where gaps, or the end of the data, hide it.")
    normal_none: float | None = Field(description="The share of the normal's years without it.")


class Length(Spread):
    """In dasarians."""

    median: int | None
    quantiles: dict[str, int | None]
    normal: int | None


class Timing(Answer):
    status: Literal["awaited", "under_way", "finished", "no_onset", "no_end", "unknown"] = Field(
        description="What the observations alone say."
    )
    onset: Event
    end: Event = Field(description="The first dasarian of the dry season.")
    length: Length


class RainySeason(Answer):
    search_from: str = Field(description="The dasarian before it that is normally driest.")
    gaps: int = Field(description="Its past dasarians without data. A forecast fills them from earlier years.")
    strict: Timing
    alternative: Timing


class Seasons(Answer):
    regime: Literal["one_season", "two_seasons", "several_seasons", "always_wet", "always_dry", "unknown"]
    years: Years
    dry_spell: dict[Rule, float] = Field(description="The chance that a dry season begins in the twelve months.")
    seasons: list[RainySeason] = Field(description="Those that touch the twelve months. None at an always-wet site.")


class SiteClasses(Answer):
    site: str
    last_observation: str | None
    oldeman: Oldeman | None = Field(description=_labelled(scales.OLDEMAN_MONTH, "mm"))
    schmidt_ferguson: SchmidtFerguson | None
    temperature: Level | None = Field(description=_labelled(scales.TEMPERATURE, "°C"))
    humidity: Level | None = Field(description=_labelled(scales.HUMIDITY, "%"))
    wind: Level | None = Field(description=_labelled(scales.BEAUFORT, "m/s"))
    rain_amount: Amounts | None = Field(description=_labelled(scales.BMKG_MONTH, "mm"))
    sifat_hujan: AgainstNormal | None = Field(description=_labelled(scales.SIFAT_HUJAN, "% of normal"))
    imd: AgainstNormal | None = Field(description=_labelled(scales.IMD, "the departure from normal in %"))
    spi: Spi | None = Field(description=_labelled(scales.SPI, "the index"))
    season: Seasons | None
    undefined: Reasons = Field(description="Why a part is null.")
    skill: Skill | None = Field(description="Of the rain forecast.")


class ClassifyOut(About):
    family: str | None  # type: ignore[assignment]
    of: Subject
    sites: list[SiteClasses]
