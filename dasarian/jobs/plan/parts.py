"""What a site's plan is made of. Water is in mm."""

from collections.abc import Sequence
from typing import Literal, cast

from dasarian.classes.normals import Years
from dasarian.core.messages import Message
from dasarian.core.parts import Hidden, Numbers, Text, hidden, part
from dasarian.core.series import Site
from dasarian.jobs.skill import StatedSkill


@part
class Statement:
    code: str
    text: Text

    @classmethod
    def of(cls, message: Message) -> "Statement":
        return cls(code=message.code.partition(".")[2], text=message)


@part
class Spread:
    mean: float
    quantiles: dict[str, float]


@part
class Wrsi(Spread):
    label: str
    """Of the mean: failure, poor, mediocre, average, good or very_good."""


@part
class Evapotranspiration:
    method: Literal["penman_monteith", "hargreaves", "given"]
    inputs: Sequence[str]
    assumed: Sequence[Statement]
    mean: Numbers
    """mm a day in each of `dates`."""
    total: float


@part
class RecordedRain:
    dependable: Numbers
    years: Years | None


@part
class Rain:
    """Each list follows `dates`."""

    mean: Numbers
    effective: Numbers
    dependable: Numbers
    """R80: exceeded with a chance of 80 %."""
    paddy_effective: Numbers
    """0.7 × R80."""
    total: float
    dependable_total: float
    """The year's own R80, which is more than the sum of the dasarians'."""
    record: RecordedRain | None
    """R80 of the record. It takes five years of dasarians."""


@part
class Dated:
    date: str
    """When the field is taken. For a paddy, land preparation starts."""
    planted: str
    """Sowing or transplanting."""
    harvest: str


@part
class Planting(Dated):
    demand: float
    """The mean water used up to the harvest."""
    irrigation: Spread
    """Needed at the field to meet it in full."""
    wrsi: Wrsi | None
    """On rain alone. null for a paddy."""
    rain_share: Spread | None
    """For a paddy, the % of its demand that effective rain meets."""
    failure: float
    """The chance, on rain alone, that `wrsi` or `rain_share` is too low, or of cold."""
    shortfall: float | None
    """With a `water_supply`: the chance of needing more, or of cold."""
    too_cold: float | None
    """The chance that cold fails the crop. null without temperatures."""
    safe: bool
    """`failure` or `shortfall` is within `risk`."""


@part
class Chosen(Dated):
    crop: str
    irrigated: bool
    failure: float
    irrigation: float
    """The mean need, whether or not it is irrigated."""
    satisfaction: float
    """The mean `wrsi` or `rain_share` on rain alone."""


@part
class DateSpan:
    first: str
    last: str


@part
class DasarianWater:
    """Means over the paths, for the crop's days in one dasarian."""

    start: str
    days: int
    kc: float
    crop_use: float
    preparation: float
    percolation: float
    layer_replacement: float
    effective_rain: float
    irrigation: float
    irrigation_at_risk: float
    """The need that is exceeded with the chance `risk`."""
    intake: float
    """That need at the intake, in litres a second for a hectare."""


@part
class Schedule(Dated):
    dasarians: Sequence[DasarianWater]


@part
class Definition:
    name: str
    kc: Sequence[float]
    stages: Sequence[int]
    root_depth: float
    depletion: float
    flooded: bool
    value: float
    min_temperature: float


@part
class CropPlan:
    name: str
    definition: Definition
    best: Chosen | None
    """null when no date is safe."""
    window: DateSpan | None
    """The safe dates around the best that are nearly as good."""
    safe_windows: Sequence[DateSpan]
    least_risky: Chosen | None
    """Only when no date is safe."""
    advice: Statement
    """Codes: plant_rain_fed, plant_irrigated, no_safe_date."""
    plantings: Sequence[Planting]
    """One for each of `dates`."""
    schedule: Schedule
    """Of the crop's `schedule_from`, or else the best or least risky date."""

    @property
    def chosen(self) -> Chosen:
        return cast("Chosen", self.best or self.least_risky)


@part
class CropSequence:
    crops: Sequence[Chosen]
    """Empty when no crop has a safe date."""
    failure: float | None
    """The chance that a rain-fed crop fails or the supply runs out."""
    irrigation: Spread | None
    """Taken from the supply."""
    advice: Statement
    """Codes: sequence, no_safe_sequence."""


@part
class SitePlan:
    site: str
    last_observation: str | None
    skill: StatedSkill | None
    """Of the rain forecast."""
    et0: Evapotranspiration
    rain: Rain
    crops: Sequence[CropPlan]
    sequence: CropSequence
    _place: Hidden[Site] = hidden()

    @property
    def place(self) -> Site:
        return self._place
