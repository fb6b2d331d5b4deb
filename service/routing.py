"""What every route shares: a bounded and fast body parser, the app's state, and where work runs."""

from collections.abc import AsyncGenerator, Callable, Coroutine
from dataclasses import dataclass
from typing import Any

import orjson
from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from dasarian.errors import TooLargeError
from dasarian.indices import SavedIndices
from dasarian.jsontext import to_json
from dasarian.store.catalog import Catalog
from dasarian.store.versions import Version
from service.problems import RESPONSES
from service.settings import Settings


@dataclass(frozen=True)
class State:
    settings: Settings
    catalog: Catalog
    indices: SavedIndices
    heavy_work: CapacityLimiter


def state_of(request: Request) -> State:
    return request.app.state.dasarian


class _BoundedRequest(Request):
    async def stream(self) -> AsyncGenerator[bytes, None]:
        limit, received = state_of(self).settings.max_body_bytes, 0
        declared = self.headers.get("content-length", "")
        if not (declared.isdecimal() and int(declared) > limit):
            async for chunk in super().stream():
                if (received := received + len(chunk)) > limit:
                    break
                yield chunk
            else:
                return
        raise TooLargeError(f"The body is over {limit:,} bytes.", "body", "Split the request.")

    async def json(self) -> Any:
        return orjson.loads(await self.body())


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            return await handler(_BoundedRequest(request.scope, request.receive))

        return handle


def new_router(tag: str) -> APIRouter:
    return APIRouter(route_class=_Route, responses=RESPONSES, tags=[tag])


def json_response(answer: object) -> Response:
    """Skips FastAPI's check against the response model, which costs more than a forecast. The tests make that check."""
    return Response(to_json(answer), media_type="application/json")


async def respond(request: Request, work: Callable[[], Response], *, light: bool = False) -> Response:
    """Light work, of about a millisecond, runs at once. The rest takes a thread, so that it blocks nothing."""
    return work() if light else await to_thread.run_sync(work, limiter=state_of(request).heavy_work)


async def version_named(request: Request, name: str, number: int | None) -> Version:
    catalog = state_of(request).catalog
    return catalog.ready(name, number) or await to_thread.run_sync(catalog.version, name, number)
