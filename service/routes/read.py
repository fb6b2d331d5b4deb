"""POST /read: station files in, and out the observations in the form that the other routes take."""

from typing import Annotated, Literal

import orjson
from fastapi import File, Form, Request, Response, UploadFile
from pydantic import Field

from dasarian.core.errors import InputError
from dasarian.core.steps import Step
from dasarian.jobs.request import MAX_ROWS, IndexIn, Record, SeriesIn, SiteIn
from dasarian.reading.options import Limits, ReadOptions
from dasarian.reading.report import Report
from service.answers import Answer
from service.problems import RESPONSES
from service.routing import json_response, new_router
from service.transition import respond

router = new_router("read")

LIMITS = Limits(files=1000, unpacked_size=400_000_000, rows=MAX_ROWS, cells=30_000_000, periods=30_000_000)


class Read(Answer):
    """This is also a body for /forecast."""

    step: Step = Field(description="The step to forecast at. Each series states its own.")
    series: list[SeriesIn] | None = None
    records: list[Record] | None = None
    sites: list[SiteIn]
    indices: list[IndexIn] | None = None
    report: Report


_UNSETTLED = {
    "description": "Where a file leaves something open, `questions` lists it, in the form of the report's questions. "
    "Send the files again with the answers in `options`."
}


def _options(text: str | None) -> ReadOptions:
    try:
        return ReadOptions.of(orjson.loads(text or "{}"))
    except orjson.JSONDecodeError:
        raise InputError("This is not JSON.", "options", 'Send an object such as {"variable": "rain"}.') from None


@router.post("/read", response_model=Read, responses={422: RESPONSES[422] | _UNSETTLED})
async def read(
    request: Request,
    files: Annotated[list[UploadFile], File(description="CSV, text, Excel or NetCDF files.")],
    sites: Annotated[UploadFile | None, File(description="A table of the sites' coordinates.")] = None,
    options: Annotated[
        str | None, Form(description=f"A JSON object of: {', '.join(ReadOptions.model_fields)}.", examples=["{}"])
    ] = None,
    step: Annotated[Step | None, Form(description="Aggregate to this step. Default: the files' own.")] = None,
    shape: Annotated[
        Literal["series", "records"] | None, Form(description="Default: records for a logger's rows, else series.")
    ] = None,
) -> Response:
    """Reads uploaded station files and checks them. Nothing is stored."""

    def work() -> Response:
        from dasarian import reading
        from dasarian.reading.answer import answer_of

        def loaded(upload: UploadFile) -> reading.File:
            return reading.File(upload.filename or "upload", upload.file.read())

        site_list = loaded(sites) if sites and sites.size else None
        found = reading.read_files(list(map(loaded, files)), _options(options), sites=site_list, limits=LIMITS)
        return json_response(answer_of(found, step, shape))

    return await respond(request, work)
