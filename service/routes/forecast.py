"""POST /forecast."""

from typing import Annotated, Any, Literal

from fastapi import Body as FromBody
from fastapi import Request, Response
from pydantic import Discriminator, Field, Tag

from dasarian.answer import QUANTILES, Summary
from dasarian.families import family_named
from dasarian.forecasting import MAX_HORIZON, Prediction
from dasarian.history import History
from dasarian.paths import PATHS
from dasarian.present import from_today
from dasarian.steps import Step
from dasarian.store.model import Model
from dasarian.totals import Grouping, NamedWindow
from service.answers import About, Answer, Reasons, Skill
from service.downloads import FILES, QUERY, Export
from service.routing import json_response, new_router, respond, state_of
from service.schemas import Body, HistoryIn, Moment, Name, Number, VariableName
from service.stored import model_named

LIGHT_SERIES, LIGHT_VALUES, LIGHT_HORIZON = 8, 6000, 72
router = new_router("forecast")


class WindowIn(Body):
    name: Name = "window"
    start: Moment = Field(description="The first day of its first period.")
    end: Moment = Field(description="Any day of its last period.")


Total = Annotated[
    Annotated[Grouping, Tag("<kind>")] | Annotated[WindowIn, Tag("<window>")],
    Discriminator(lambda item: "<window>" if isinstance(item, dict | WindowIn) else "<kind>"),
]


class ForecastIn(HistoryIn):
    horizon: int | None = Field(None, ge=1, le=MAX_HORIZON, description="Default: a year, or a day for hourly data.")
    quantiles: list[Annotated[float, Field(gt=0, lt=1)]] | None = Field(
        None, max_length=199, description="Default: 0.1, 0.5 and 0.9."
    )
    samples: int = Field(0, ge=0, le=PATHS, description="How many paths to return. It changes no other figure.")
    totals: list[Total] | None = Field(None, max_length=50, description="Means, for variables that average.")
    thresholds: dict[VariableName, Annotated[list[Number], Field(max_length=50)]] | None = Field(
        None, description="By variable, the amounts whose chance of being exceeded each total gives."
    )

    def summary(self, history: History) -> Summary:
        return Summary(
            Prediction(history, family=self.family, horizon=self.horizon, backtest=self.backtest),
            quantiles=QUANTILES if self.quantiles is None else self.quantiles,
            samples=self.samples,
            totals=[each if isinstance(each, str) else NamedWindow(**vars(each)) for each in self.totals or ()],
            thresholds=self.thresholds,
        )

    def is_light(self, model: Model | None) -> bool:
        """Whether the answer takes a few milliseconds at most."""
        extras = self.records or self.network or self.totals or self.samples or self.backtest
        if extras or (self.horizon or 0) > LIGHT_HORIZON or not family_named(self.family).fits_in_request:
            return False
        if self.series:
            if model is None and self.step is Step.HOUR:
                return False
            return len(self.series) <= LIGHT_SERIES and sum(len(each.values) for each in self.series) <= LIGHT_VALUES
        if model and self.only:
            return len(self.only) * len(model.manifest["variables"]) <= LIGHT_SERIES
        return model is None or len(model.keys) <= LIGHT_SERIES


class Normal(Answer):
    mean: float
    lower_tercile: float
    upper_tercile: float
    count: int
    first: str
    last: str


class Exceedance(Answer):
    amount: float
    probability: float


class TotalOut(Answer):
    kind: Grouping | Literal["window"]
    name: str
    start: str
    end: str
    statistic: Literal["total", "mean"]
    mean: float | None
    quantiles: dict[str, float] | None
    exceedance: list[Exceedance] | None
    normal: Normal | None
    terciles: dict[Literal["below", "normal", "above"], float] | None
    undefined: Reasons = Field(description="Why a figure is null.")


class SeriesForecast(Answer):
    site: str
    variable: str
    unit: str
    family: str
    last_observation: str | None
    skill: Skill | None
    dates: list[str]
    mean: list[float]
    quantiles: dict[str, list[float]]
    samples: list[list[float]] = Field(description="One row a path. Row p of every series is the same future.")
    totals: list[TotalOut]


class ForecastOut(About):
    last_observation: str | None
    forecasts: list[SeriesForecast]


_STATION = {"site": "synthetic-station", "start": "2026-01-01"}
_TWO_YEARS = [345, 295, 133, 239, 176, 177, 83, 53, 23, 92, 225, 468]
_TWO_YEARS += [410, 260, 190, 150, 95, 60, 31, 4, 40, 130, 280, 330]
EXAMPLES: dict[str, Any] = {
    "A model alone": {"model": "demo"},
    "A model with observations": {
        "model": "demo",
        "series": [{**_STATION, "variable": "rain", "values": [112.5, None, 80]}],
    },
    "Totals": {"model": "demo", "totals": ["season", "year"], "thresholds": {"rain": [500, 2000]}},
    "A network": {
        "model": "demo-network",
        "network": {
            "start": "2026-01-01",
            "sites": ["synthetic-north", "synthetic-east"],
            "values": [[90, 104], [75, 61]],
        },
        "samples": 2,
    },
    "Weather-station records": {
        "model": "demo-hourly",
        "records": [
            {"time": "2026-01-01T06:00", "temperature": 23.5},
            {"time": "2026-01-01T07:00", "temperature": 24.4},
        ],
    },
    "A history alone": {
        "step": "month",
        "series": [{"site": "farm", "variable": "rain", "start": "2025-01-01", "values": _TWO_YEARS}],
    },
}


@router.post("/forecast", response_model=ForecastOut, responses={200: FILES}, openapi_extra={"parameters": QUERY})
async def forecast(
    body: Annotated[ForecastIn, FromBody(openapi_examples={name: {"value": each} for name, each in EXAMPLES.items()})],
    request: Request,
) -> Response:
    """The coming year of each series, from a trained model, from a posted history, or from both."""
    model = await model_named(request, body.model, body.version)
    # Declared parameters would cost every request time, and most have no query.
    if request.scope["query_string"] and (export := Export.asked(request.query_params)):
        return await respond(request, lambda: _exported(body, model, request, export))

    def work() -> Response:
        return json_response(body.summary(body.history(model, state_of(request).indices.current())).answer())

    return await respond(request, work, light=body.is_light(model))


def _exported(body: ForecastIn, model: Model | None, request: Request, export: Export) -> Response:
    published = state_of(request).indices.current()
    history = body.history(model, published)
    if export.kind == "html":
        return export.bulletin(history if body.start else from_today(history, published), family=body.family)
    return export.table(body.summary(history))
