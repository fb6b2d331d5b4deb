"""/views: the page's charts and sentences as HTML, drawn by the code that draws the bulletin."""

from collections.abc import Callable
from itertools import islice
from typing import Annotated, Any, get_args

from fastapi import Query, Response
from pydantic import Field

from dasarian.core import periods
from dasarian.core.language import Interface, Language
from dasarian.core.messages import Message
from dasarian.core.parts import part
from dasarian.core.wording import Wording
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.context import Context
from dasarian.jobs.evaluate.job import stored_backtest
from dasarian.jobs.evaluate.request import BacktestRequest
from dasarian.jobs.history import History
from dasarian.jobs.models.job import listed
from dasarian.jobs.notes import stored_notes
from dasarian.jobs.read import ReadSeries
from dasarian.jobs.request import FamilyName, Moment, Name, Request, VariableName, VersionNumber
from dasarian.jobs.scheme.job import JOB as SCHEME
from dasarian.jobs.scheme.request import SchemeRequest
from dasarian.jobs.significance.job import JOB as SIGNIFICANCE
from dasarian.jobs.significance.request import SignificanceRequest
from dasarian.jobs.typed import TypedRequest, take_typed
from dasarian.jobs.verify.job import JOB as VERIFY
from dasarian.quality.findings import Note
from dasarian.report import views
from dasarian.report.monitoring import monitored
from dasarian.report.sections.typed import typed_section
from dasarian.report.sections.verification import verification_view
from dasarian.report.site import SiteReport
from dasarian.report.views import SeasonPart
from dasarian.store.model import open_model
from service.downloads import bulletin_file, described
from service.routing import DEMO_MODEL, Lang, Service, State, json_response, new_router, with_examples

router = new_router("views")


class ViewRequest(BulletinRequest):
    """The body of /forecast, /classify and /plan. A view shows the first site of `only`, or else the first there is."""

    from_today: bool = Field(True, description="Without `start`, data that are behind start at today's period.")

    def history(self, service: State) -> History:
        return History.of(self, Context(service.workspace, from_today=self.from_today))


class LeftOut(Request):
    site: Name
    variable: VariableName
    start: Moment
    end: Moment


class RecordRequest(ViewRequest):
    variable: VariableName | None = Field(None, description="Default: all.")
    left_out: list[LeftOut] = Field([], max_length=1000, description="Spans that the reader found implausible.")


class SeasonRequest(ViewRequest):
    parts: list[SeasonPart] = Field(list(get_args(SeasonPart)), max_length=4, description="The sections, in order.")


class SoFarRequest(ViewRequest):
    table: bool = Field(False, description="A row for every site, in place of the first site's section.")


class ComparedRequest(ViewRequest):
    """With two sites in `only`, the second is drawn over the first."""

    other_family: FamilyName | None = Field(None, description="A family to draw over `family`.")


class SignalsRequest(SignificanceRequest):
    group: Name | None = Field(None, description="The group to chart. Default: the one with most wet rows.")


@part
class View:
    html: str
    """A fragment with no script, for an element of class `report` and /page/report.css."""
    start: str | None = None
    """The forecast's first period."""
    version: int | None = None
    """The model's version that answered."""
    groups: list[str] | None = None
    """The analysis's groups."""
    group: str | None = None
    """The one that is charted."""


@part
class TypedView:
    html: str
    series: list[ReadSeries]
    """For the field of this name in any request."""
    records: list[dict[str, Any]]
    """The same values at their own times, one in each row."""
    refused: int


def _example(body: dict[str, Any]) -> Any:
    return with_examples({"Example": body})


_DEMO = {"model": "demo"}
_TYPED = _DEMO | {
    "text": "date; rain; humidity\n2025-12-11; 84,5; 170",
    "site": {"name": "synthetic-station"},
    "variables": ["rain", "humidity"],
    "data_step": "dasarian",
}


def _on_page(language: Language) -> Wording:
    return Wording(language, Interface.PAGE)


def _view(html: str, history: History) -> Response:
    version = history.model.version.number if history.model else None
    return json_response(View(html=html, start=periods.label(history.step, history.start), version=version))


async def _drawn(service: State, body: ViewRequest, draw: Callable[[History], str]) -> Response:
    return await service.respond(lambda: _view(draw(history := body.history(service)), history))


@router.post("/views/record", response_model=View)
async def record(
    body: Annotated[RecordRequest, _example(_DEMO)], service: Service, lang: Lang = Language.ENGLISH
) -> Response:
    """The plot of a site's observations."""

    def work() -> Response:
        history = History.of(body, Context(service.workspace))
        notes = [Note("implausible", Message("record.left_out"), **vars(each)) for each in body.left_out]
        notes += stored_notes(history.model.manifest) if history.model else ()
        return _view(views.record_view(SiteReport(body, history), _on_page(lang), body.variable, notes), history)

    return await service.respond(work)


@router.post("/views/forecast", response_model=View)
async def forecast(
    body: Annotated[ComparedRequest, _example(_DEMO | {"other_family": "climatology"})],
    service: Service,
    lang: Lang = Language.ENGLISH,
) -> Response:
    """Fan charts and monthly terciles for the coming year, or fan charts for the next hours."""

    def work() -> Response:
        history = body.history(service)
        report, other = SiteReport(body, history), None
        if sites := (body.only or [])[1:] or (body.other_family and [report.site.name]):
            other = SiteReport(body.model_copy(update={"family": body.other_family or body.family}), history, sites[0])
        return _view(views.forecast_view(report, _on_page(lang), other), history)

    return await service.respond(work)


@router.post("/views/season", response_model=View)
async def season(
    body: Annotated[SeasonRequest, _example(_DEMO)], service: Service, lang: Lang = Language.ENGLISH
) -> Response:
    """The onset, dry spells, the planting calendar and the Oldeman zone."""
    return await _drawn(
        service, body, lambda history: views.season_view(SiteReport(body, history), _on_page(lang), body.parts)
    )


@router.post("/views/monitor", response_model=View)
async def monitor(
    body: Annotated[SoFarRequest, _example(_DEMO)], service: Service, lang: Lang = Language.ENGLISH
) -> Response:
    """The season so far, with its warnings, as of the last observation."""

    def work() -> Response:
        history = History.of(body, Context(service.workspace))
        shown = history if body.table else history.selecting(dict(islice(history.selected.items(), 1)))
        return _view(views.so_far_view(monitored(body, shown), _on_page(lang), table=body.table), history)

    return await service.respond(work)


@router.post("/views/map", response_model=View)
async def site_map(
    body: Annotated[ViewRequest, _example({"model": "demo-network", "map": "terciles"})],
    service: Service,
    lang: Lang = Language.ENGLISH,
) -> Response:
    """The map of every site that `map` names. Each mark has its site's name in `data-site`."""
    return await _drawn(service, body, lambda history: views.map_view(body, history, _on_page(lang)))


@router.post("/views/scheme", response_model=View)
async def scheme(
    body: Annotated[SchemeRequest, with_examples(SCHEME.examples)], service: Service, lang: Lang = Language.ENGLISH
) -> Response:
    """The answer of /scheme: the timing, and the demand against the supply."""

    def work() -> Response:
        result = SCHEME.run(body, Context(service.workspace))
        return _view(views.irrigation_view(result, _on_page(lang)), result.origin.history)

    return await service.respond(work)


@router.post("/views/typed", response_model=TypedView)
async def typed(
    body: Annotated[TypedRequest, _example(_TYPED)], service: Service, lang: Lang = Language.ENGLISH
) -> Response:
    """Reads rows that a person typed, and says what became of each cell. Nothing is stored."""

    def work() -> Response:
        taken = take_typed(body, Context(service.workspace))
        rows = [{"time": str(each.time), each.variable: each.value} for each in taken.values]
        series = [ReadSeries.of(each) for each in taken.series]
        html = typed_section(taken, _on_page(lang))
        return json_response(TypedView(html=html, series=series, records=rows, refused=len(taken.refused)))

    return await service.respond(work)


@router.post("/views/bulletin", response_class=Response, responses={200: described("html")})
async def bulletin(
    body: Annotated[ViewRequest, _example(_DEMO | {"crops": ["paddy", "groundnut"], "water_supply": 600})],
    service: Service,
    lang: Lang = Language.ENGLISH,
) -> Response:
    """The bulletin of `/forecast?format=html`, with your own crops and conditions. It has a sheet for every site."""
    return await service.respond(lambda: bulletin_file(body, body.history(service), lang))


@router.get("/views/model", response_model=View)
async def model(
    service: Service,
    model: Annotated[Name, Query(openapi_examples=DEMO_MODEL)],
    version: VersionNumber | None = None,
    site: Name | None = None,
    lang: Lang = Language.ENGLISH,
) -> Response:
    """A model's versions, leaderboard, skill by lead and reliability, pooled over its sites or for one."""

    def work() -> Response:
        catalog = service.workspace.catalog
        stored = open_model(catalog.version(model, version))
        metrics = stored_backtest(BacktestRequest.model_validate({"only": site and [site]}), stored)
        html = views.model_view(listed(catalog, model), stored.manifest, metrics, _on_page(lang))
        return json_response(View(html=html))

    return await service.respond(work)


@router.get("/views/verification", response_model=View)
async def verification(
    service: Service,
    model: Annotated[Name, Query(openapi_examples=DEMO_MODEL)],
    lang: Lang = Language.ENGLISH,
) -> Response:
    """The scores of the forecasts that were issued from a model."""

    def work() -> Response:
        result = VERIFY.run(VERIFY.request(model=model), Context(service.workspace))
        return json_response(View(html=verification_view(result, _on_page(lang))))

    return await service.respond(work)


@router.post("/views/signals", response_model=View)
async def signals(
    body: Annotated[SignalsRequest, _example(next(iter(SIGNIFICANCE.examples.values())) | {"rows": 100})],
    service: Service,
    lang: Lang = Language.ENGLISH,
) -> Response:
    """The answer of /mts/significance as tables and charts. `rows` is how many the scatter plot shows."""

    def work() -> Response:
        result = SIGNIFICANCE.run(body, Context(service.workspace))
        shown = max(result.groups, key=lambda each: (each.name == body.group, each.wet_rows), default=None)
        html, names = views.signals_view(result, shown, _on_page(lang)), [each.name for each in result.groups]
        return json_response(View(html=html, groups=names, group=shown.name if shown else None))

    return await service.respond(work)
