"""POST /plan."""

from dataclasses import fields
from typing import Annotated, Any

from fastapi import Body as FromBody
from fastapi import Request, Response
from pydantic import Discriminator, Field, Tag

from dasarian.answer import QUANTILES
from dasarian.crops.answer import plan as plan_sites
from dasarian.crops.catalog import CROPS, DEFAULT_CROPS, MAX_CROPS
from dasarian.crops.conditions import MEANINGS, RANGES, Conditions, Et0Method, RainMethod
from service.plan_answers import PlanOut
from service.routes.forecast import ForecastIn
from service.routing import json_response, new_router, respond, state_of
from service.schemas import MAX_SERIES, Body, Moment, Name, Number
from service.stored import model_named

router = new_router("decisions")


class CropIn(Body):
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


class PlanIn(ForecastIn):
    """The body of /forecast. `horizon`, `samples`, `totals` and `thresholds` are accepted and change nothing."""

    crops: list[CropItem] = Field(
        list(DEFAULT_CROPS), max_length=MAX_CROPS, description=f"Known crops: {', '.join(CROPS)}."
    )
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
    et0: MonthlyEt0 | None = _condition("et0")
    et0_method: Et0Method = _condition("et0_method")
    wind_height: float | None = _condition("wind_height")
    coastal: bool = _condition("coastal")


EXAMPLES: dict[str, Any] = {
    "Rain-fed": {"model": "demo", "crops": ["paddy", "maize", "soybean"]},
    "With a water supply": {"model": "demo", "crops": ["paddy", "soybean"], "water_supply": 900, "risk": 0.1},
    "Your own crops": {
        "model": "demo",
        "crops": [
            {"name": "maize", "stages": [15, 30, 35, 20]},
            {"name": "mung bean", "kc": [0.4, 1.05, 0.35], "stages": [10, 20, 25, 10], "root_depth": 0.8},
        ],
        "soil_capacity": 140,
    },
    "Rain gauges with their own ET0": {
        "model": "demo-network",
        "crops": ["maize"],
        "et0": [3.4, 3.8, 3.7, 3.9, 3.5, 3.1, 3.4, 3.9, 4.3, 4.3, 3.5, 3.4],
    },
}


@router.post("/plan", response_model=PlanOut)
async def plan(
    body: Annotated[PlanIn, FromBody(openapi_examples={name: {"value": each} for name, each in EXAMPLES.items()})],
    request: Request,
) -> Response:
    """Crop water and the chance of failure for each of the next 36 planting dates, and the best sequence of crops."""
    model = await model_named(request, body.model, body.version)

    def work() -> Response:
        answer = plan_sites(
            body.history(model, state_of(request).indices.current()),
            [crop if isinstance(crop, str) else vars(crop) for crop in body.crops],
            Conditions(**{each.name: getattr(body, each.name) for each in fields(Conditions)}),
            quantiles=QUANTILES if body.quantiles is None else body.quantiles,
            family=body.family,
            backtest=body.backtest,
        )
        return json_response(answer)

    return await respond(request, work)
