"""Makes a job a route: its body is the job's request, and its answer the result or an export of it."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response

from dasarian.core.errors import InputError
from dasarian.core.language import Language
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.context import Context
from dasarian.jobs.history import History
from dasarian.jobs.job import Asked, Found, Job
from dasarian.jobs.request import HistoryRequest
from dasarian.report.formats import DRAWN
from service import downloads
from service.bodies import WithoutQuery
from service.routing import Lang, json_response, state_of, with_examples

_FORMAT = Query(alias="format", description="html is the bulletin and svg a map. Both start today without `start`.")
_TABLE = Query(max_length=40, description="The table that a CSV holds. `sites` has a row for each site.")


def add_job(router: APIRouter, path: str, job: Job[Asked, Found], *, busy: bool = False) -> None:
    """A `busy` job gets a shorter way in for requests without a query."""

    async def answer(
        body: Asked,
        request: Request,
        kind: str = "json",
        lang: Lang = Language.ENGLISH,
        table: Annotated[str | None, _TABLE] = None,
    ) -> Response:
        service = await state_of(request)
        context = Context(service.workspace)
        if kind != "json":
            return await service.respond(lambda: _exported(job, body, context, kind, lang, table))
        light = job.is_light(body, context)
        return await service.respond(lambda: json_response(job.run(body, context), lang), light=light)

    kinds = job.files or ("csv", "xlsx", *["geojson", *DRAWN] * issubclass(job.request, HistoryRequest))
    answer.__annotations__["kind"] = Annotated[Literal[("json", *kinds)], _FORMAT]
    answer.__annotations__["body"] = Annotated[job.request, with_examples(job.examples)]
    if busy:
        router.add_api_route(path, answer, methods=["POST"], include_in_schema=False, route_class_override=WithoutQuery)
    responses: dict[int | str, Any] = {200: downloads.described(*kinds)}
    router.post(path, name=job.name, description=job.summary, response_model=job.result, responses=responses)(answer)


def _exported(
    job: Job[Asked, Found], body: Asked, context: Context, kind: str, language: Language, table: str | None
) -> Response:
    if table and kind != "csv":
        raise InputError("places.table_alone", "table")
    if kind in DRAWN and isinstance(body, HistoryRequest) and not job.files:
        context.from_today, whole = True, BulletinRequest.around(body)
        return downloads.bulletin_file(
            whole, History.of(whole, context), language, kind, getattr(job.result, "default_map", "")
        )
    context.most_numbers = downloads.most_numbers(kind)
    return downloads.table_file(job.parts(body, context), kind, language, job.name, table)
