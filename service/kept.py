"""What the routes under /models/{name} share."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from fastapi import Path, Query, Response

from dasarian.core.language import Language
from dasarian.jobs.context import Context
from dasarian.jobs.job import Asked, Found, Job
from dasarian.jobs.request import Name
from service import downloads
from service.routing import DEMO_MODEL, State

ModelInPath = Annotated[Name, Path(openapi_examples=DEMO_MODEL)]
TableFormat = Annotated[Literal["json", "csv", "xlsx"], Query(alias="format")]
TABLES: dict[int | str, Any] = {200: downloads.described("csv", "xlsx")}


async def answer(
    service: State, job: Job[Asked, Found], fields: Mapping[str, Any], lang: Language, kind: str = "json"
) -> Response:
    """`fields` are the request's, and have been checked by the route."""

    def work() -> Response:
        request: Any = job.request.model_construct(**fields)
        context = Context(service.workspace)
        if kind == "json":
            return Response(job.run(request, context).to_json(lang), media_type="application/json")
        context.most_numbers = downloads.most_numbers(kind)
        return downloads.table_file(job.parts(request, context), kind, lang, f"{fields['model']} {job.name}")

    return await service.respond(work)
