"""The answer of POST /plan, as the API docs describe it. Water is in mm."""

from typing import Literal

from pydantic import Field

from dasarian.crops.crop_answer import WRSI
from service.answers import About, Answer, Skill
from service.classify_answers import Advice, Years


class Distribution(Answer):
    mean: float
    quantiles: dict[str, float]


class Wrsi(Distribution):
    label: str = Field(description=f"Of the mean: {', '.join(WRSI.labels)}.")


class Evapotranspiration(Answer):
    method: Literal["penman_monteith", "hargreaves", "given"]
    inputs: list[str]
    assumed: list[Advice]
    mean: list[float] = Field(description="mm a day in each of `dates`.")
    total: float


class RecordedRain(Answer):
    dependable: list[float]
    years: Years


class Rain(Answer):
    """Each list follows `dates`."""

    mean: list[float]
    effective: list[float]
    dependable: list[float] = Field(description="R80: exceeded with a chance of 80 %.")
    paddy_effective: list[float] = Field(description="0.7 × R80.")
    total: float
    dependable_total: float = Field(description="The year's own R80, which is more than the sum of the dasarians'.")
    record: RecordedRain | None = Field(description="R80 of the record. It takes five years of dasarians.")


class Dated(Answer):
    date: str = Field(description="When the field is taken. For a paddy, land preparation starts.")
    planted: str = Field(description="Sowing or transplanting.")
    harvest: str


class Planting(Dated):
    demand: float = Field(description="The mean water used up to the harvest.")
    irrigation: Distribution = Field(description="Needed at the field to meet it in full.")
    wrsi: Wrsi | None = Field(description="On rain alone. null for a paddy.")
    rain_share: Distribution | None = Field(description="For a paddy, the % of its demand that effective rain meets.")
    failure: float = Field(description="The chance, on rain alone, that `wrsi` or `rain_share` is too low, or of cold.")
    shortfall: float | None = Field(description="With a `water_supply`: the chance of needing more, or of cold.")
    too_cold: float | None = Field(description="The chance that cold fails the crop. null without temperatures.")
    safe: bool = Field(description="`failure` or `shortfall` is within `risk`.")


class Chosen(Dated):
    crop: str
    irrigated: bool
    failure: float
    irrigation: float = Field(description="The mean need, whether or not it is irrigated.")
    satisfaction: float = Field(description="The mean `wrsi` or `rain_share` on rain alone.")


class DateSpan(Answer):
    first: str
    last: str


class DasarianWater(Answer):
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
    irrigation_at_risk: float = Field(description="The need that is exceeded with the chance `risk`.")
    intake: float = Field(description="That need at the intake, in litres a second for a hectare.")


class Schedule(Dated):
    dasarians: list[DasarianWater]


class Definition(Answer):
    name: str
    kc: list[float]
    stages: list[int]
    root_depth: float
    depletion: float
    flooded: bool
    value: float
    min_temperature: float


class CropPlan(Answer):
    name: str
    definition: Definition
    best: Chosen | None = Field(description="null when no date is safe.")
    window: DateSpan | None = Field(description="The safe dates around the best that are nearly as good.")
    safe_windows: list[DateSpan]
    least_risky: Chosen | None = Field(description="Only when no date is safe.")
    advice: Advice = Field(description="Codes: plant_rain_fed, plant_irrigated, no_safe_date.")
    plantings: list[Planting] = Field(description="One for each of `dates`.")
    schedule: Schedule = Field(description="Of the crop's `schedule_from`, or else the best or least risky date.")


class CropSequence(Answer):
    crops: list[Chosen] = Field(description="Empty when no crop has a safe date.")
    failure: float | None = Field(description="The chance that a rain-fed crop fails or the supply runs out.")
    irrigation: Distribution | None = Field(description="Taken from the supply.")
    advice: Advice = Field(description="Codes: sequence, no_safe_sequence.")


class SitePlan(Answer):
    site: str
    last_observation: str | None
    skill: Skill | None = Field(description="Of the rain forecast.")
    et0: Evapotranspiration
    rain: Rain
    crops: list[CropPlan]
    sequence: CropSequence


class PlanOut(About):
    conditions: dict[str, bool | float | str | None] = Field(description="As used, with the defaults filled in.")
    dates: list[str] = Field(description="The next 36 dasarians.")
    sites: list[SitePlan]
