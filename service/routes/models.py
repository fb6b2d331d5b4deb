"""GET /models, the store, and GET /models/{name}, one model with what its fits found."""

from typing import Annotated, Any

from fastapi import Path, Request, Response
from pydantic import ConfigDict, Field

from dasarian.jobs.request import Name, VersionNumber
from dasarian.store.model import describe
from service.answers import Answer, Skipped
from service.routing import json_response, new_router
from service.transition import respond, version_named, workspace_of

router = new_router("models")


class Fault(Answer):
    version: int
    fault: str


class Listed(Answer):
    model_config = ConfigDict(extra="allow")

    name: str
    versions: list[int]
    pinned: int | None
    version: int | None = Field(description="The one in use: the newest that is whole.")
    kind: str | None = None
    synthetic: bool | None = None
    sites: list[dict[str, Any]] | None = None
    faults: list[Fault]


class Models(Answer):
    models: list[Listed]


class SeriesName(Answer):
    site: str
    variable: str


class Found(Answer):
    family: str
    series: list[SeriesName]
    findings: dict[str, Any] = Field(
        description="A `summary` and, by family, the order, weights, coefficients, epochs, settings or importance."
    )


class Described(Answer):
    """The version's manifest, and what its fits found."""

    model_config = ConfigDict(extra="allow")

    name: str
    version: int
    kind: str
    created: str
    families: list[str] | None = None
    options: dict[str, Any] | None = Field(None, description="Those that it was trained with, by family.")
    skipped: list[Skipped] | None = None
    fits: list[Found] | None = None


@router.get("/models", response_model=Models)
def models(request: Request) -> Response:
    """Every model in the store, with what its version in use holds."""
    return json_response({"models": workspace_of(request).catalog.models()})


@router.get("/models/{name}", response_model=Described)
async def model(
    request: Request,
    name: Annotated[Name, Path(examples=["demo"])],
    version: VersionNumber | None = None,
    family: Name | None = None,
    site: Name | None = None,
) -> Response:
    """One model. `family` and `site` narrow its `fits`."""
    stored = await version_named(request, name, version)
    return await respond(request, lambda: json_response(describe(stored, family, site)))
