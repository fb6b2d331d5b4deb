"""What a plan is asked for."""

from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag

from dasarian.core.errors import InputError
from dasarian.crops.catalog import CROPS, DEFAULT_CROPS, MAX_CROPS
from dasarian.crops.conditions import MEANINGS, RANGES, Conditions, Et0Method, RainMethod
from dasarian.jobs.flags import Flag, number, numbers
from dasarian.jobs.forecast.request import ForecastRequest
from dasarian.jobs.request import MAX_SERIES, Moment, Name, Number, Request


class CropIn(Request):
    """Edits the known crop that `base` or `name` names, or defines a new one with `kc` and `stages`."""

    name: Name
    base: Name | None = None
    kc: list[Number] | None = Field(None, description="The initial, mid-season and end coefficients.")
    stages: list[int] | None = Field(None, description="Days: initial, development, mid-season and late.")
    root_depth: Number | None = Field(None, description="Metres.")
    depletion: Number | None = Field(None, description="The share of the soil's water that it draws without stress.")
    flooded: bool | None = Field(None, description="Grown as a paddy.")
    value: Number | None = Field(None, description="What a harvest counts for in a sequence. Paddy 2, others 1.")
    min_temperature: Number | None = Field(None, description="°C. A dasarian with a lower mean fails the crop.")
    schedule_from: Moment | None = Field(None, description="The planting date to list by dasarian. Default: the best.")


CropItem = Annotated[
    Annotated[Name, Tag("<name>")] | Annotated[CropIn, Tag("<crop>")],
    Discriminator(lambda item: "<crop>" if isinstance(item, dict | CropIn) else "<name>"),
]
MonthlyEt0 = Annotated[
    Annotated[list[Number], Tag("<all>")]
    | Annotated[dict[Name, list[Number]], Field(max_length=MAX_SERIES), Tag("<by site>")],
    Discriminator(lambda item: "<by site>" if isinstance(item, dict) else "<all>"),
]


def _condition(name: str) -> Any:
    """The library checks the range, so that its message gives the unit."""
    limits: dict[str, Any] = dict(zip(("minimum", "maximum"), RANGES.get(name, ()), strict=False))
    return Field(getattr(Conditions, name), description=MEANINGS[name], json_schema_extra=limits)


_CROP_HELP = (
    "paddy, paddy-long, maize, soybean, groundnut, wheat or cotton. Edit one as maize:stages=15,30,35,20, or define "
    "one as bean:kc=0.4,1.05,0.35:stages=10,20,25,10. Default: paddy, maize and soybean."
)


def _crop(text: str) -> dict[str, Any]:
    """NAME, then any number of :FIELD=VALUE."""
    name, *edits = text.split(":")
    crop: dict[str, Any] = {"name": name}
    for field, _, value in (edit.partition("=") for edit in edits):
        if field in ("kc", "stages"):
            crop[field] = numbers(value, int if field == "stages" else float)
        elif field in ("root_depth", "depletion", "value", "min_temperature"):
            crop[field] = number(value)
        elif field == "flooded":
            if value not in ("true", "false"):
                raise InputError(f"{value[:40]!r} cannot be read.", "--crop flooded", "Use true or false.")
            crop[field] = value == "true"
        else:
            crop[field] = value
    return crop


class PlanRequest(ForecastRequest):
    """The body of /forecast. `horizon`, `samples`, `totals` and `thresholds` change only a bulletin."""

    crops: Annotated[
        list[CropItem], Flag("--crop", "NAME", _CROP_HELP, lambda texts: list(map(_crop, texts)), repeated=True)
    ] = Field(list(DEFAULT_CROPS), max_length=MAX_CROPS, description=f"Known crops: {', '.join(CROPS)}.")
    risk: float = _condition("risk")
    water_supply: float = _condition("water_supply")
    failure_below: float = _condition("failure_below")
    soil_capacity: float = _condition("soil_capacity")
    percolation: float = _condition("percolation")
    preparation_days: int = _condition("preparation_days")
    preparation_water: float = _condition("preparation_water")
    layer_replacement: float = _condition("layer_replacement")
    efficiency: float = _condition("efficiency")
    effective_rain: RainMethod = _condition("effective_rain")
    et0: Annotated[
        MonthlyEt0 | None, Flag(metavar="MM,MM,...", help="Your own ET0 a day, for 12 months.", parse=numbers)
    ] = _condition("et0")
    et0_method: Et0Method = _condition("et0_method")
    wind_height: float | None = _condition("wind_height")
    coastal: bool = _condition("coastal")
