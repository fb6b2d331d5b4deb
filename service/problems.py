"""Every error as an RFC 9457 problem document that names the field and the cure."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException

from dasarian.errors import ArtifactError, DasarianError, InputError, NotFoundError, TooLargeError
from dasarian.jsontext import to_json

MEDIA_TYPE = "application/problem+json"


class BusyError(DasarianError):
    def __init__(self) -> None:
        super().__init__("The service is overloaded.", cure="Try again in a moment.")


class OutOfMemoryError(TooLargeError):
    def __init__(self) -> None:
        super().__init__("The request needs more memory than the service has.", "body", "Split the request.")


class NoKeyError(DasarianError):
    def __init__(self) -> None:
        super().__init__("The API key is missing or wrong.", "Authorization", "Send it as `Authorization: Bearer KEY`.")


STATUS = {InputError: 422, NoKeyError: 401, NotFoundError: 404, TooLargeError: 413, ArtifactError: 503, BusyError: 503}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}}
MOST_LISTED = 20

# By pydantic's error type.
_CURES = {
    "missing": "Add it.",
    "extra_forbidden": "Remove it, or check its spelling against /docs.",
    "json_invalid": "Send valid JSON, with null for a gap and never NaN.",
    "model_type": "Send a JSON object.",
    "float_type": "Send a number, or null for a gap.",
    "too_long": "Split the request.",
}


class Problem(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str
    title: str
    status: int
    detail: str
    field: str | None = Field(description="Where in the request the fault is, such as `series[0].start`.")
    cure: str | None


RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"description": HTTPStatus(status).phrase, "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
    for status in STATUS.values()
}


def problem(status: int, error: DasarianError, headers: Mapping[str, str] | None = None) -> Response:
    document = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": str(error)}
    document |= {"field": error.field, "cure": error.cure, **error.extra}
    return Response(to_json(document), status, headers, MEDIA_TYPE)


def problem_for(error: DasarianError) -> Response:
    status = next((STATUS[kind] for kind in type(error).__mro__ if kind in STATUS), 500)
    return problem(status, error, _HEADERS.get(status))


async def _ours(request: Request, error: Any) -> Response:
    return problem_for(error)


async def _invalid(request: Request, error: Any) -> Response:
    found = error.errors()[:MOST_LISTED]
    faults = [
        {
            "field": _field(each),
            "detail": f"{each['msg']}.",
            "cure": _CURES.get(each["type"], "Correct it as /docs shows."),
        }
        for each in found
    ]
    first = faults[0]
    status = 413 if found[0]["type"] == "too_long" else 422
    return problem(status, DasarianError(first["detail"], first["field"], first["cure"], {"errors": faults}))


def _field(fault: Mapping[str, Any]) -> str:
    # A part in angle brackets is the tag of a union's member, not a field.
    path = [part for part in fault["loc"][1:] if str(part)[:1] != "<"]
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in path).lstrip(".") or "body"


async def _http(request: Request, error: Any) -> Response:
    status = 422 if error.status_code == 400 else error.status_code
    return problem(status, DasarianError(f"{error.detail}.", cure="The routes are described at /docs."), error.headers)


def handle_errors(app: FastAPI) -> None:
    app.add_exception_handler(DasarianError, _ours)
    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_exception_handler(HTTPException, _http)
