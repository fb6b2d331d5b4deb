"""POST /classify."""

from typing import Annotated, Any

from fastapi import Body as FromBody
from fastapi import Request, Response
from pydantic import Field

from dasarian.answer import QUANTILES
from dasarian.classes import classify as classify_sites
from dasarian.classes.answer import MAX_SPI_SCALE, SPI_SCALE, Subject
from dasarian.synthetic import SEASONS
from service.classify_answers import ClassifyOut
from service.routes.forecast import ForecastIn
from service.routing import json_response, new_router, respond, state_of
from service.stored import model_named

router = new_router("decisions")


class ClassifyIn(ForecastIn):
    """The body of /forecast. `horizon`, `samples`, `totals` and `thresholds` are accepted and change nothing."""

    of: Subject = Field("observations", description="With forecast: the next twelve whole months, with probabilities.")
    spi_scale: int = Field(SPI_SCALE, ge=1, le=MAX_SPI_SCALE, description="Months.")
    normal_years: tuple[int, int] | None = Field(None, description="The first and last year. Default: the latest 30.")


EXAMPLES: dict[str, Any] = {
    "The coming year": {"model": "demo", "of": "forecast"},
    "A model's record": {"model": "demo", "spi_scale": 6},
    "A network": {"model": "demo-network", "of": "forecast", "only": ["synthetic-north"]},
    "Twelve months": {
        "step": "month",
        "series": [
            {"site": "farm", "variable": name, "start": "2022-01-01", "values": values}
            for name, values in SEASONS.items()
        ],
    },
}


@router.post("/classify", response_model=ClassifyOut)
async def classify(
    body: Annotated[ClassifyIn, FromBody(openapi_examples={name: {"value": each} for name, each in EXAMPLES.items()})],
    request: Request,
) -> Response:
    """Climate classes and rainy seasons, of the observations or of the coming year."""
    model = await model_named(request, body.model, body.version)

    def work() -> Response:
        answer = classify_sites(
            body.history(model, state_of(request).indices.current()),
            of=body.of,
            spi_scale=body.spi_scale,
            normal_years=body.normal_years,
            quantiles=QUANTILES if body.quantiles is None else body.quantiles,
            family=body.family,
            backtest=body.backtest,
        )
        return json_response(answer)

    return await respond(request, work)
