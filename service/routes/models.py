"""GET /models."""

from typing import Any

from fastapi import Request, Response
from pydantic import ConfigDict, Field

from service.answers import Answer
from service.routing import json_response, new_router, state_of

router = new_router("models")


class Fault(Answer):
    version: int
    fault: str


class Listed(Answer):
    model_config = ConfigDict(extra="allow")

    name: str
    versions: list[int]
    version: int | None = Field(description="The one in use: the newest that is whole.")
    kind: str | None = None
    synthetic: bool | None = None
    sites: list[dict[str, Any]] | None = None
    faults: list[Fault]


class Models(Answer):
    models: list[Listed]


@router.get("/models", response_model=Models)
def models(request: Request) -> Response:
    """Every model in the store, with what its version in use holds."""
    return json_response({"models": state_of(request).catalog.models()})
