"""GET /models, the store, and GET /models/{name}, one model with what its fits found."""

from typing import Annotated

from fastapi import Path, Response

from dasarian.core.language import Language
from dasarian.jobs.models.job import all_models, described
from dasarian.jobs.models.result import Models, ModelVersion
from dasarian.jobs.request import Name, VersionNumber
from service.routing import DEMO_MODEL, Lang, Service, json_response, new_router

router = new_router("models")


@router.get("/models", response_model=Models)
def models(service: Service, lang: Lang = Language.ENGLISH) -> Response:
    """Every model in the store, with what its version in use holds."""
    return json_response(all_models(service.workspace), lang)


@router.get("/models/{name}", response_model=ModelVersion)
async def model(
    service: Service,
    name: Annotated[Name, Path(openapi_examples=DEMO_MODEL)],
    version: VersionNumber | None = None,
    family: Name | None = None,
    site: Name | None = None,
    lang: Lang = Language.ENGLISH,
) -> Response:
    """One model. `family` and `site` narrow its `fits`."""
    catalog = service.workspace.catalog
    return await service.respond(lambda: json_response(described(catalog.version(name, version), family, site), lang))
