"""What a site's plan is made of. Water is in mm."""

from collections.abc import Sequence
from dataclasses import field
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
    method: Literal["penman_monteith", "hargreaves", "given", "estimated"]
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
    establishment: float
    """The chance, on rain alone, that the seed comes up and lives, or that a paddy is wet enough to transplant."""
    relative_yield: Spread
    """% of a full yield, on rain alone. It is 0 on a path where the crop does not establish or is killed."""
    failure: float
    """The chance, on rain alone, of a yield under the crop's `failing_yield`."""
    shortfall: float | None
    """With a `water_supply`: the chance that it fails when irrigated, by needing more or by the weather."""
    too_cold: float | None
    """The chance that cold fails the crop. null without temperatures."""
    too_hot: float | None
    """The chance that heat fails it at flowering. null without temperatures."""
    temperature_in_doubt: bool
    """Temperatures are estimated, and within their error could fail it. It is then not safe, whatever its chances."""
    unsuitable: float
    """The chance that the season fails it however it is watered: by cold, heat, or warmth or rain that do not suit."""
    safe: bool
    """`failure` or `shortfall` is within `risk`."""
    irrigated: bool
    """It is safe only if it is irrigated."""
    reduced: bool
    """It is safe, but usually gives under 80 % of a full yield."""

    @property
    def risk(self) -> float:
        """Of the safer way to grow it."""
        return min(self.failure, 1 if self.shortfall is None else self.shortfall)


@part
class Chosen(Dated):
    crop: str
    irrigated: bool
    failure: float
    irrigation: float
    """The mean need, whether or not it is irrigated."""
    satisfaction: float
    """The mean `wrsi` or `rain_share` on rain alone."""
    establishment: float
    usual_yield: float
    """The median % of a full yield, grown this way."""
    reduced: bool
    """`usual_yield` is under 80."""


@part
class DateSpan:
    first: str
    last: str
    irrigated: bool
    """These dates assume irrigation."""


@part
class Standing(Dated):
    """A crop with a `planted` date. Water is counted from the plan's first date to the harvest."""

    establishment: float
    """1 once it has stood for 20 days, or been transplanted."""
    relative_yield: Spread
    """On rain alone, from planting to harvest."""
    failure: float
    shortfall: float | None
    demand: float
    soil_water: float
    """The mean that the rain so far has left for it to draw without stress."""
    irrigation: Spread
    """Still needed, after the rain to come and `soil_water`."""
    advice: Statement
    """Code: standing."""


@part
class DasarianWater:
    """Means over the paths, for the crop's days in one dasarian. `demand` − `effective_rain` = `irrigation`."""

    start: str
    days: int
    kc: float
    crop_use: float
    preparation: float
    percolation: float
    layer_replacement: float
    demand: float
    """The sum of those four."""
    effective_rain: float
    """The part of it that rain meets."""
    irrigation: float
    irrigation_at_risk: float
    """The need that is exceeded with the chance `risk`."""
    intake: float
    """That need at the intake, in litres a second for a hectare."""
    dependable_rain: float
    """KP-01's Re: 0.7 × R80 for a paddy, and the effective part of the median rain for other crops."""
    net_field_requirement: float
    """KP-01's NFR, in mm a day: (`demand` − `dependable_rain`) ÷ `days`, and at least 0."""
    diversion_requirement: float
    """KP-01's DR: the NFR at the intake, in litres a second for a hectare."""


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
    ky: float
    min_temperature: float
    best_temperature: Sequence[float] | None
    max_temperature: float | None
    heat_limit: float | None
    most_rain: float | None
    cool_season: bool
    flooded: bool
    dry_days: int
    value: float


@part
class CropPlan:
    name: str
    definition: Definition
    failing_yield: float
    """A rain-fed crop has failed under this % of a full yield."""
    best: Chosen | None
    """null when no date is safe."""
    window: DateSpan | None
    """The safe dates around the best that are nearly as good, to the end of their season."""
    next_window: DateSpan | None
    """The following season's, when `window` is open now."""
    open_now: DateSpan | None
    """The safe dates that begin with the first of `dates`."""
    safe_windows: Sequence[DateSpan]
    """Each is safe on rain alone, or only if `irrigated`."""
    least_risky: Chosen | None
    """Only when no date is safe."""
    advice: Statement
    """Codes: plant_rain_fed, plant_irrigated, no_safe_date."""
    plantings: Sequence[Planting]
    """One for each of `dates`."""
    schedule: Schedule
    """Of the crop's `schedule_from`, or else the best or least risky date."""
    standing: Standing | None
    """Of the crop's `planted`."""

    @property
    def chosen(self) -> Chosen:
        return cast("Chosen", self.best or self.least_risky)


@part
class CropSequence:
    crops: Sequence[Chosen]
    """A farming year, from the crop of its main rains. Empty when no crop has a safe date."""
    until_then: Sequence[Chosen]
    """The end of that pattern which can be grown before that year begins."""
    failure: float | None
    """The chance that a rain-fed crop fails or the supply runs out."""
    irrigation: Spread | None
    """Taken from the supply."""
    advice: Statement
    """Codes: sequence, no_safe_sequence."""
    notes: Sequence[Statement]
    """How it stands to each crop's own window, and to the advice for the site's Oldeman zone."""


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
    notes: Sequence[Statement]
    """What could not be checked. Codes: no_temperatures, season_estimated."""
    own_conditions: dict[str, float] = field(default_factory=dict)
    """Those in which this place differs from the plan's `conditions`."""
    _place: Hidden[Site] = hidden()

    @property
    def place(self) -> Site:
        return self._place
