"""What a plan assumes about the field, the water and the farmer."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo

from dasarian.core.errors import InputError

Et0Method = Literal["penman_monteith", "hargreaves"]
RainMethod = Literal["usda", "fao"]


def check_range(field: str | None, value: float, low: float, high: float, unit: str | None = None) -> float:
    """`unit` is a name in the texts' topic `measure`."""
    if not low <= value <= high:
        code = "field.out_of_range_in" if unit else "field.out_of_range"
        raise InputError(code, field, value=f"{value!s:.20}", low=low, high=high, unit=unit)
    return value


class Within:
    """A field's range. Unlike pydantic's own, its refusal gives both ends and the unit, which is the usual mistake."""

    def __init__(self, low: float, high: float, unit: str | None = None) -> None:
        self.low, self.high, self.unit = low, high, unit

    def __get_pydantic_core_schema__(self, source: object, handler: object) -> object:
        return AfterValidator(self._checked).__get_pydantic_core_schema__(source, handler)  # type: ignore[arg-type]

    def __get_pydantic_json_schema__(self, schema: object, handler: object) -> object:
        return handler(schema) | {"minimum": self.low, "maximum": self.high}  # type: ignore[operator]

    def _checked(self, value: float | None, info: ValidationInfo) -> float | None:
        return value if value is None else check_range(info.field_name, value, self.low, self.high, self.unit)


class DemandTerms(BaseModel):
    """What a crop's demand is worked out with. Declared here alone: requests inherit them, and results list them."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    risk: Annotated[float, Within(0, 0.9)] = Field(
        0.2, description="The chance of a failure or a shortage that is accepted."
    )
    percolation: Annotated[float, Within(0, 30, "mm_a_day")] = Field(
        2, description="mm a day under a paddy: 1-2 for clay, 2-3 for loam, 3-6 for light soil."
    )
    preparation_days: Annotated[int, Within(0, 60, "days")] = Field(
        30, description="Days of land preparation for a paddy."
    )
    preparation_water: Annotated[float, Within(50, 500, "mm")] = Field(
        250, description="mm to soak and flood a paddy: 300 after a long fallow."
    )
    layer_replacement: Annotated[float, Within(0, 200, "mm")] = Field(
        50, description="mm given to a paddy one month, and again two months, after transplanting."
    )
    efficiency: Annotated[float, Within(0.1, 1)] = Field(
        0.65, description="The share of the intake that reaches the field."
    )
    effective_rain: RainMethod = Field(
        "usda", description="The formula for crops other than paddy: usda (USDA-SCS) or fao (FAO/AGLW)."
    )
    et0_method: Et0Method = Field(
        "penman_monteith", description="penman_monteith, or hargreaves from the minimum and maximum temperatures."
    )
    wind_height: Annotated[float | None, Within(0.5, 100, "m")] = Field(
        None, description="The anemometer's height in metres. Default: the site's, or else 10."
    )
    coastal: bool = Field(
        False, description="The site is on a coast, which matters when radiation or ET0 is estimated."
    )


class Conditions(DemandTerms):
    """With what decides whether a crop fails."""

    water_supply: Annotated[float, Within(0, 20_000, "mm")] = Field(
        0, description="mm of irrigation at the field for the whole year. 0 is rain-fed."
    )
    failure_below: Annotated[float, Within(1, 99, "percent")] = Field(
        50, description="A crop has failed when it gives less than this % of its full yield."
    )
    bad_year_below: Annotated[float, Within(0, 99, "percent")] = Field(
        80, description="It has also failed under this % of what it usually gives there, when sown at its best."
    )
    soil_capacity: Annotated[float, Within(10, 400, "mm_per_metre")] = Field(
        100, description="mm of available water in a metre of soil: about 60 for sand, 140 for loam."
    )
