"""Every error as an RFC 9457 problem document that names the field and the cure."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException
from starlette.types import Scope

from dasarian.core.errors import ArtifactError, DasarianError, InputError, NotFoundError, TooLargeError
from dasarian.core.jsontext import to_json
from dasarian.core.language import Interface, Language
from dasarian.core.wording import Wording
from dasarian.jobs.faults import MOST_LISTED, refusal
from dasarian.store.database.errors import DatabaseError, DiskFullError, ReadOnlyError

MEDIA_TYPE = "application/problem+json"


class BusyError(DasarianError):
    def __init__(self) -> None:
        super().__init__("service.busy")


class OutOfMemoryError(TooLargeError):
    def __init__(self) -> None:
        super().__init__("service.out_of_memory", "body")


class StalledError(DasarianError):
    def __init__(self) -> None:
        super().__init__("service.stalled", "body")


class NoKeyError(DasarianError):
    def __init__(self) -> None:
        super().__init__("service.no_key", "Authorization")


class ForbiddenError(DasarianError):
    """A write that the service's settings do not allow."""


STATUS = {InputError: 422, NoKeyError: 401, NotFoundError: 404, TooLargeError: 413, ArtifactError: 503, BusyError: 503}
STATUS |= {ForbiddenError: 403, ReadOnlyError: 403, DatabaseError: 503, DiskFullError: 507, StalledError: 408}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 408: {"Connection": "close"}, 503: {"Retry-After": "2"}}


class Problem(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str
    title: str
    status: int
    code: str
    detail: str
    field: str | None = Field(description="Where in the request the fault is, such as `series[0].start`.")
    cure: str | None


RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"description": HTTPStatus(status).phrase, "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
    for status in STATUS.values()
}


def wording_for(scope: Scope) -> Wording:
    """In the language of `?lang=`. The web page says who it is, so that cures name its controls."""
    request = Request(scope)
    language = next((each for each in Language if each == request.query_params.get("lang")), Language.ENGLISH)
    return Wording(language, Interface.PAGE if request.headers.get("x-interface") == "page" else Interface.API)


def problem_for(
    error: DasarianError, scope: Scope, status: int | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    t, status = (
        wording_for(scope),
        status or next((STATUS[kind] for kind in type(error).__mro__ if kind in STATUS), 500),
    )
    document = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, **_fault(error, t)}
    document |= {"detail": error.worded(t), **error.extra}
    if "errors" in error.extra:
        document["errors"] = [_fault(each, t) for each in error.extra["errors"]]
    return Response(to_json(document, t), status, headers or _HEADERS.get(status), MEDIA_TYPE)


def _fault(error: DasarianError, t: Wording) -> dict[str, object]:
    code, values = error.code, error.message.values
    return {"code": code, "detail": t(code, **values), "field": error.field, "cure": t.cure(code, **values)}


async def _ours(request: Request, error: Any) -> Response:
    return problem_for(error, request.scope)


async def _invalid(request: Request, error: Any) -> Response:
    # FastAPI begins each place with the part of the request, such as "query".
    faults = [each | {"loc": each["loc"][1:]} for each in error.errors()[:MOST_LISTED]]
    return problem_for(refusal(faults, []), request.scope)


async def _http(request: Request, error: Any) -> Response:
    detail = error.detail.removesuffix(".")
    status = error.status_code if error.status_code != 400 else 413 if detail.startswith("Too many") else 422
    return problem_for(DasarianError("service.http", detail=detail), request.scope, status, error.headers)


def handle_errors(app: FastAPI) -> None:
    app.add_exception_handler(DasarianError, _ours)
    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_exception_handler(HTTPException, _http)
