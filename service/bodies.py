"""Parses a JSON body faster than FastAPI's own parser, and within limits."""

import warnings
from collections.abc import Callable, Coroutine
from typing import Any

import orjson
from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.routing import Match
from starlette.types import Scope

from dasarian.core.errors import ArtifactError, InputError, TooLargeError
from dasarian.jobs.faults import checked
from dasarian.jobs.request import Request as JobRequest

MAX_CONTAINERS = 2_100_000

Handler = Callable[[Request], Coroutine[Any, Any, Response]]
Answerer = Callable[[BaseModel | None, Request], Coroutine[Any, Any, Response]]


def _parsed(schema: type[BaseModel], data: bytes) -> BaseModel:
    # An empty list takes three bytes to send and twenty times that to hold, so they are counted before parsing.
    if len(data) > MAX_CONTAINERS and data.count(b"[") + data.count(b"{") > MAX_CONTAINERS:
        raise TooLargeError("service.too_many_containers", "body", most=MAX_CONTAINERS)
    try:
        return checked(schema, orjson.loads(data))
    except orjson.JSONDecodeError as error:
        raise InputError("service.not_json", "body", detail=error.msg, position=error.pos) from None


class _ParsedRequest(Request):
    """Its body is JSON whatever its Content-Type says, since `curl -d` says that it is a form."""

    def __init__(self, request: Request, data: bytes, parsed: BaseModel) -> None:
        headers = [pair for pair in request.scope["headers"] if pair[0] != b"content-type"]
        super().__init__({**request.scope, "headers": headers}, request.receive)
        self._data, self._parsed = data, parsed

    async def body(self) -> bytes:
        return self._data

    async def json(self) -> BaseModel:
        return self._parsed


class Route(APIRoute):
    def get_route_handler(self) -> Handler:
        answer = self._answerer()
        declared: Any = self.body_field and self.body_field.field_info.annotation
        schema = declared if isinstance(declared, type) and issubclass(declared, JobRequest) else None
        if schema and self.body_field:
            # A request's validator is built on first use. FastAPI hides this warning of its own making only earlier.
            with warnings.catch_warnings(action="ignore", category=UnsupportedFieldAttributeWarning):
                self.body_field.validate(None)

        async def handle(request: Request) -> Response:
            body = _parsed(schema, await request.body()) if schema else None
            try:
                return await answer(body, request)
            except ArtifactError:
                # A shard proved bad as it loaded. The catalog now knows, and turns to the last good version.
                return await answer(body, request)

        return handle

    def _answerer(self) -> Answerer:
        handler = super().get_route_handler()

        async def answer(body: BaseModel | None, request: Request) -> Response:
            return await handler(request if body is None else _ParsedRequest(request, await request.body(), body))

        return answer


class WithoutQuery(Route):
    """For an endpoint that takes the body and the request, and has defaults for the rest.

    Finding that the query's parameters are absent takes a seventh of a forecast's time.
    """

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return (Match.NONE, {}) if scope.get("query_string") else super().matches(scope)

    def _answerer(self) -> Answerer:
        return super()._answerer() if self.dependant.dependencies else self.endpoint
