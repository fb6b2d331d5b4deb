"""POST /read/guidance: weather centres' files in, and out the `guidance` rows that the other routes take."""

from typing import Annotated

import orjson
from fastapi import File, Form, Request, Response, UploadFile

from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.jsontext import to_json
from dasarian.core.language import Language
from dasarian.core.series import Site
from dasarian.jobs.context import Context
from dasarian.jobs.faults import checked
from dasarian.jobs.guidance.rows import ReadGuidance
from dasarian.jobs.request import MAX_GUIDANCE_ROWS, ObservationsIn
from service.problems import wording_for
from service.routes.read import LIMITS
from service.routing import Lang, Service, new_router

router = new_router("read")

_SITES = 'A JSON list, as in a request: [{"name": "serang", "latitude": -6.1, "longitude": 106.1}].'


def _sites(text: str | None) -> list[Site]:
    try:
        return [each.site() for each in checked(ObservationsIn, {"sites": orjson.loads(text or "[]")}).sites or ()]
    except orjson.JSONDecodeError:
        raise InputError("read.not_json", "sites") from None


@router.post("/read/guidance", response_model=ReadGuidance)
async def read_guidance(
    request: Request,
    service: Service,
    files: Annotated[list[UploadFile], File(description="NetCDF or CPT grids, or the tidy table.")],
    sites: Annotated[str | None, Form(description=_SITES)] = None,
    model: Annotated[str | None, Form(max_length=200, description="Read at this model's sites too.")] = None,
    source: Annotated[
        str | None, Form(max_length=200, description="The source's name. Default: from each file or its name.")
    ] = None,
    lang: Lang = Language.ENGLISH,
) -> Response:
    """Reads weather centres' forecasts at the sites' coordinates. Nothing is stored."""

    def work() -> Response:
        from dasarian import reading
        from dasarian.reading import centres

        trained = Context(service.workspace).model(model) if model else None
        places = {name: trained.site(name) for name in trained.site_names} if trained else {}
        places |= {site.name: places.get(site.name, site).updated(site) for site in _sites(sites)}
        uploads = [reading.File(each.filename or "upload", each.file.read()) for each in files]
        found, notes = centres.read_guidance(uploads, list(places.values()), source, LIMITS)
        if sum(len(each.days) for each in found) > MAX_GUIDANCE_ROWS:
            raise TooLargeError("guidance.too_many_rows", "files", most=MAX_GUIDANCE_ROWS)
        answer = to_json(ReadGuidance.of(found, notes), wording_for(request.scope))
        return Response(answer, media_type="application/json")

    return await service.respond(work)
