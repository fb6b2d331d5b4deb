"""GET /metrics, a model's backtest, and POST /metrics, the scores of any forecast."""

from typing import Annotated, Literal

from fastapi import Query, Response

from dasarian.core.language import Language
from dasarian.jobs.evaluate.job import COMPARE, stored_backtest
from dasarian.jobs.evaluate.request import BacktestRequest
from dasarian.jobs.evaluate.result import Backtest
from dasarian.jobs.request import Name, VersionNumber
from dasarian.store.model import open_model
from service.downloads import described, table_file
from service.job_route import add_job
from service.routing import DEMO_MODEL, Lang, Service, json_response, new_router

router = new_router("metrics")


@router.get("/metrics", response_model=Backtest, responses={200: described("csv", "xlsx")})
async def backtest(
    service: Service,
    model: Annotated[Name, Query(openapi_examples=DEMO_MODEL)],
    version: VersionNumber | None = None,
    site: Name | None = None,
    kind: Annotated[Literal["json", "csv", "xlsx"], Query(alias="format")] = "json",
    by_lead: Annotated[bool, Query(description="The CSV has a row for each lead.")] = False,
    lang: Lang = Language.ENGLISH,
) -> Response:
    """A model's backtest, pooled over its sites or for one."""

    def work() -> Response:
        request = BacktestRequest.model_validate({"only": site and [site], "by_lead": by_lead})
        found = stored_backtest(request, open_model(service.workspace.catalog.version(model, version)))
        return json_response(found, lang) if kind == "json" else table_file(iter([found]), kind, lang, model)

    return await service.respond(work)


add_job(router, "/metrics", COMPARE)
