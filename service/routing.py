"""What every route shares: the app's state, the language that is asked for, and where work runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Body, Depends, Query, Request, Response

from dasarian.core.jsontext import to_json
from dasarian.core.language import Language
from dasarian.core.wording import api_wording
from dasarian.jobs.context import Workspace
from service.bodies import Route
from service.departure import while_client_waits
from service.problems import RESPONSES
from service.settings import Settings
from service.turns import Turns


@dataclass(frozen=True)
class State:
    settings: Settings
    workspace: Workspace
    heavy_work: Turns

    async def respond(self, work: Callable[[], Response], *, light: bool = False) -> Response:
        """Light work, of a few milliseconds, runs at once. The rest takes a thread, so that it blocks nothing."""
        if light:
            return work()
        async with while_client_waits(), self.heavy_work.take():
            return await to_thread.run_sync(work)


async def state_of(request: Request) -> State:
    return request.app.state.dasarian


Service = Annotated[State, Depends(state_of)]
Lang = Annotated[Language, Query(description="The language of messages and of what people read.")]

# /docs fills a parameter in from these, and not from its schema's examples.
DEMO_MODEL: dict[str, Any] = {"The demo's station": {"value": "demo"}}


def new_router(tag: str) -> APIRouter:
    return APIRouter(route_class=Route, responses=RESPONSES, tags=[tag], strict_content_type=False)


def with_examples(examples: Mapping[str, Any]) -> Any:
    return Body(openapi_examples={title: {"value": each} for title, each in examples.items()})


def json_response(result: object, language: Language = Language.ENGLISH) -> Response:
    """Skips FastAPI's check against the response model, which costs more than a forecast. The tests make that check."""
    return Response(to_json(result, api_wording(language)), media_type="application/json")
