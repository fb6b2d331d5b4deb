"""What every route shares: the app's state, a fast body parser, and where work runs."""

import inspect
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, get_type_hints

import orjson
from anyio import to_thread
from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError

from dasarian.errors import ArtifactError, InputError, TooLargeError
from dasarian.indices import SavedIndices
from dasarian.jsontext import to_json
from dasarian.store.catalog import Catalog
from dasarian.store.versions import Version
from service.problems import RESPONSES
from service.settings import Settings
from service.turns import Turns

MAX_CONTAINERS, MOST_FAULTS = 2_100_000, 25_000

Handler = Callable[[Request], Coroutine[Any, Any, Response]]


@dataclass(frozen=True)
class State:
    settings: Settings
    catalog: Catalog
    indices: SavedIndices
    heavy_work: Turns


def state_of(request: Request) -> State:
    return request.app.state.dasarian


def _parsed(schema: type[BaseModel], data: bytes) -> BaseModel:
    # An empty list takes three bytes to send and twenty times that to hold, so they are counted before parsing.
    if len(data) > MAX_CONTAINERS and data.count(b"[") + data.count(b"{") > MAX_CONTAINERS:
        raise TooLargeError(f"The body has over {MAX_CONTAINERS:,} lists and objects.", "body", "Split the request.")
    try:
        return schema.model_validate(orjson.loads(data))
    except orjson.JSONDecodeError as error:
        cure = "Send a JSON object, with null for a gap and never NaN."
        raise InputError(f"This is not JSON: {error.msg}, at character {error.pos}.", "body", cure) from None
    except ValidationError as error:
        if error.error_count() > MOST_FAULTS:  # listing them would take seconds
            cure = "Compare it with the examples at /docs."
            raise InputError(f"It has {error.error_count():,} unknown or malformed fields.", "body", cure) from None
        faults = error.errors(include_url=False, include_input=False)
        raise RequestValidationError([{**fault, "loc": ("body", *fault["loc"])} for fault in faults]) from None


class _Route(APIRoute):
    def get_route_handler(self) -> Handler:
        handler = self._direct_handler() or super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                return await handler(request)
            except ArtifactError:
                # A shard proved bad as it loaded. The catalog now knows, and turns to the last good version.
                return await handler(request)

        return handle

    def _direct_handler(self) -> Handler | None:
        """An endpoint of `(body, request)` needs no dependency solving, which costs a fifth of a forecast."""
        if list(inspect.signature(endpoint := self.endpoint).parameters) != ["body", "request"]:
            return None
        schema = get_type_hints(endpoint)["body"]

        async def handle(request: Request) -> Response:
            return await endpoint(_parsed(schema, await request.body()), request)

        return handle


def new_router(tag: str) -> APIRouter:
    return APIRouter(route_class=_Route, responses=RESPONSES, tags=[tag])


def json_response(answer: object) -> Response:
    """Skips FastAPI's check against the response model, which costs more than a forecast. The tests make that check."""
    return Response(to_json(answer), media_type="application/json")


async def respond(request: Request, work: Callable[[], Response], *, light: bool = False) -> Response:
    """Light work, of a few milliseconds, runs at once. The rest takes a thread, so that it blocks nothing."""
    if light:
        return work()
    async with state_of(request).heavy_work.take():
        return await to_thread.run_sync(work)


async def version_named(request: Request, name: str, number: int | None) -> Version:
    catalog = state_of(request).catalog
    return catalog.ready(name, number) or await to_thread.run_sync(catalog.version, name, number)
