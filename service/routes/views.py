"""/views: the page's charts and sentences as HTML, drawn by the code that draws the bulletin."""

from dataclasses import fields
from typing import Annotated, Any

from fastapi import Body as FromBody
from fastapi import Query, Request, Response
from pydantic import Field

from dasarian import periods
from dasarian.crops.conditions import Conditions
from dasarian.exports import views
from dasarian.exports.briefing import Briefing
from dasarian.exports.formats import Language
from dasarian.exports.texts import Texts
from dasarian.history import History
from dasarian.mts import open_analysis
from dasarian.present import from_today
from dasarian.store.model import Model, open_model
from service.answers import Answer
from service.downloads import LANGUAGE, Export, described, language_of
from service.routes.mts import EXAMPLES as SIGNAL_EXAMPLES
from service.routes.mts import SignificanceIn
from service.routes.plan import PlanIn
from service.routing import json_response, new_router, respond, state_of, version_named
from service.schemas import FamilyName, Name, VariableName, VersionNumber
from service.stored import model_named

router = new_router("views")


class ReadingIn(PlanIn):
    """The body of /plan. A view shows the first site of `only`, or else the first site there is."""

    from_today: bool = Field(True, description="Without `start`, data that are behind start at today's period.")

    def dated_history(self, model: Model | None, request: Request) -> History:
        published = state_of(request).indices.current()
        history = self.history(model, published)
        return from_today(history, published) if self.from_today and self.start is None else history

    def choices(self) -> dict[str, Any]:
        return {
            "family": self.family,
            "crops": [crop if isinstance(crop, str) else vars(crop) for crop in self.crops],
            "conditions": Conditions(**{each.name: getattr(self, each.name) for each in fields(Conditions)}),
        }


class RecordIn(ReadingIn):
    variable: VariableName | None = Field(None, description="Default: all.")


class ComparedIn(ReadingIn):
    """With two sites in `only`, the second is drawn over the first."""

    other_family: FamilyName | None = Field(None, description="A family to draw over `family`.")


class SignalsIn(SignificanceIn):
    group: Name | None = Field(None, description="The group to chart. Default: the one with most wet rows.")


class View(Answer):
    html: str = Field(description="A fragment with no script, for an element of class `report` and /page/report.css.")
    start: str | None = Field(None, description="The forecast's first period.")
    groups: list[str] | None = Field(None, description="The analysis's groups.")
    group: str | None = Field(None, description="The one that is charted.")


def _example(body: dict[str, Any]) -> Any:
    return FromBody(openapi_examples={"Example": {"value": body}})


_DEMO = {"model": "demo"}
# Not a declared parameter, so that these routes keep the body parser of those that take `(body, request)`.
_QUERY = {"parameters": [LANGUAGE]}


def _texts(request: Request) -> Texts:
    return Texts(language_of(request.query_params))


def _view(html: str, history: History) -> Response:
    return json_response({"html": str(html), "start": periods.label(history.step, history.start)})


def _first_site(history: History, **choices: Any) -> Briefing:
    return Briefing(history, next(iter(history.selected)), **choices)


@router.post("/views/record", response_model=View, openapi_extra=_QUERY)
async def record(body: Annotated[RecordIn, _example(_DEMO)], request: Request) -> Response:
    """The plot of a site's observations."""
    model = await model_named(request, body.model, body.version)

    def work() -> Response:
        history = body.history(model, {})
        return _view(views.record_view(_first_site(history), _texts(request), body.variable), history)

    return await respond(request, work)


@router.post("/views/forecast", response_model=View, openapi_extra=_QUERY)
async def forecast(
    body: Annotated[ComparedIn, _example(_DEMO | {"other_family": "climatology"})], request: Request
) -> Response:
    """Fan charts and monthly terciles for the coming year, or fan charts for the next hours."""
    model = await model_named(request, body.model, body.version)

    def work() -> Response:
        history = body.dated_history(model, request)
        briefing, other = _first_site(history, family=body.family), None
        if sites := (body.only or [])[1:] or (body.other_family and [briefing.site.name]):
            other = Briefing(history, sites[0], family=body.other_family or body.family)
        return _view(views.forecast_view(briefing, _texts(request), other), history)

    return await respond(request, work)


@router.post("/views/season", response_model=View, openapi_extra=_QUERY)
async def season(body: Annotated[ReadingIn, _example(_DEMO)], request: Request) -> Response:
    """The onset, the Oldeman zone and the planting calendar."""
    model = await model_named(request, body.model, body.version)

    def work() -> Response:
        history = body.dated_history(model, request)
        return _view(views.season_view(_first_site(history, **body.choices()), _texts(request)), history)

    return await respond(request, work)


@router.post("/views/bulletin", response_class=Response, responses={200: described("html")}, openapi_extra=_QUERY)
async def bulletin(
    body: Annotated[ReadingIn, _example(_DEMO | {"crops": ["paddy", "groundnut"], "water_supply": 600})],
    request: Request,
) -> Response:
    """The bulletin of `/forecast?format=html`, with your own crops and conditions. It has a sheet for every site."""
    model = await model_named(request, body.model, body.version)
    export = Export("html", language_of(request.query_params))
    return await respond(request, lambda: export.bulletin(body.dated_history(model, request), **body.choices()))


@router.get("/views/model", response_model=View)
async def model(
    request: Request,
    model: Annotated[Name, Query(examples=["demo"])],
    version: VersionNumber | None = None,
    site: Name | None = None,
    lang: Language = Language.ENGLISH,
) -> Response:
    """A model's versions, leaderboard, skill by lead and reliability, pooled over its sites or for one."""
    stored = open_model(await version_named(request, model, version))

    def work() -> Response:
        listed = state_of(request).catalog.describe(model)
        return json_response(
            {"html": str(views.model_view(listed, stored.manifest, stored.metrics(site), Texts(lang)))}
        )

    return await respond(request, work)


@router.post("/views/signals", response_model=View, openapi_extra=_QUERY)
async def signals(
    body: Annotated[SignalsIn, _example(next(iter(SIGNAL_EXAMPLES.values())) | {"rows": 100})], request: Request
) -> Response:
    """The answer of /mts/significance as tables and charts. `rows` is how many the scatter plot shows."""
    if body.model is None:
        await model_named(request, None, body.version)  # Refuses a version without a model.
    version = await version_named(request, body.model, body.version) if body.model else None

    def work() -> Response:
        answer = body.answer(open_analysis(version) if version else None)
        groups = answer["groups"]
        shown = max(groups, key=lambda each: (each["name"] == body.group, each["wet_rows"]), default=None)
        html = views.signals_view(answer, shown, _texts(request))
        names = [each["name"] for each in groups]
        return json_response({"html": str(html), "groups": names, "group": shown and shown["name"]})

    return await respond(request, work)
