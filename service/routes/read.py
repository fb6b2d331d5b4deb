"""POST /read: station files in, and out the observations in the form that the other routes take."""

from typing import Annotated

import orjson
from fastapi import File, Form, Request, Response, UploadFile
from pydantic import BeforeValidator

from dasarian.core.errors import InputError
from dasarian.core.jsontext import to_json
from dasarian.core.language import Language
from dasarian.core.steps import Step
from dasarian.jobs.read import Read, Shape
from dasarian.jobs.request import MAX_ROWS
from dasarian.reading.options import Limits, ReadOptions
from service.problems import RESPONSES, wording_for
from service.routing import Lang, Service, new_router

router = new_router("read")

LIMITS = Limits(files=1000, unpacked_size=400_000_000, rows=MAX_ROWS, cells=30_000_000, periods=30_000_000)
# A form sends an empty text where no file was chosen.
_MaybeFiles = Annotated[list[UploadFile], BeforeValidator(lambda given: [each for each in given if each != ""])]

_UNSETTLED = {
    "description": "Where a file leaves something open, `questions` lists it, in the form of the report's questions. "
    "Send the files again with the answers in `options`."
}


def _options(text: str | None) -> ReadOptions:
    try:
        return ReadOptions.of(orjson.loads(text or "{}"))
    except orjson.JSONDecodeError:
        raise InputError("read.not_json", "options") from None


@router.post("/read", response_model=Read, responses={422: RESPONSES[422] | _UNSETTLED})
async def read(
    request: Request,
    service: Service,
    files: Annotated[list[UploadFile], File(description="CSV, text, Excel or NetCDF files.")],
    sites: Annotated[UploadFile | None, File(description="A table of the sites' coordinates.")] = None,
    corrections: Annotated[_MaybeFiles, File(description="Tables whose values replace those of `files`.")] = [],  # noqa: B006
    options: Annotated[
        str | None, Form(description=f"A JSON object of: {', '.join(ReadOptions.model_fields)}.", examples=["{}"])
    ] = None,
    step: Annotated[
        Step | None, Form(description="Aggregate to this step. Default: the files' own.", examples=[""])
    ] = None,
    shape: Annotated[
        Shape | None, Form(description="Default: records for a logger's rows, else series.", examples=[""])
    ] = None,
    lang: Lang = Language.ENGLISH,
) -> Response:
    """Reads uploaded station files and checks them. Nothing is stored."""

    def work() -> Response:
        from dasarian import reading

        def loaded(upload: UploadFile) -> reading.File:
            return reading.File(upload.filename or "upload", upload.file.read())

        site_list = loaded(sites) if sites and sites.size else None
        given, newer = ([*map(loaded, uploads)] for uploads in (files, [one for one in corrections if one.size]))
        found = reading.read_files(given, _options(options), sites=site_list, corrections=newer, limits=LIMITS)
        return Response(to_json(Read.of(found, step, shape), wording_for(request.scope)), media_type="application/json")

    return await service.respond(work)
