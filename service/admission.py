"""Reads each request's body within the limits, and decides where and when it is handled."""

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress

from fastapi.routing import APIRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from dasarian.core.errors import TooLargeError
from dasarian.core.interruption import AbandonedError
from service import isolation
from service.departure import connection, while_client_waits
from service.inprocess import INTERNAL, replaying
from service.problems import BusyError, StalledError, problem_for
from service.settings import Settings
from service.turns import Turns

# Parsed JSON takes many times its size, so bodies above this wait for their turn while they are still bytes.
SMALL_BODY_BYTES = 64_000
LARGEST_BODIES_HELD = 4
# Each so many bytes win a second back, so a slow line is served and a trickle is not.
SLOWEST_BYTES_A_SECOND = 2000


class Admission:
    def __init__(self, app: ASGIApp, settings: Settings, routes: Mapping[str, Iterable[APIRoute]]) -> None:
        """`routes` are by the name of their module."""
        self.app, self.settings = app, settings
        self._posted_to = {
            route.path_regex: module
            for module, own in routes.items()
            for route in own
            if "POST" in (route.methods or ())
        }
        self._held = 0
        self._here, self._apart = Turns(2, settings.max_waiting), Turns(1, settings.max_waiting)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or INTERNAL in scope:
            await self.app(scope, receive, send)
            return
        token = connection.set(receive)
        try:
            with suppress(AbandonedError):
                if scope["method"] == "POST" and self._module_of(scope):
                    await self._admit(scope, receive, send)
                else:  # No route reads this body, so it takes no memory.
                    await self.app(scope, receive, send)
        finally:
            connection.reset(token)

    def _module_of(self, scope: Scope) -> str | None:
        return next((module for path, module in self._posted_to.items() if path.match(scope["path"])), None)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        chunks: list[bytes] = []
        try:
            declared = dict(scope["headers"]).get(b"content-length", b"")
            self._check_size(int(declared) if declared.isdigit() else 0)
            await self._read(receive, chunks)
            chunks = [b"".join(chunks)]
            await self._dispatch(scope, chunks[0], receive, send)
        except (TooLargeError, BusyError, StalledError) as error:
            await problem_for(error, scope)(scope, receive, send)
        finally:
            self._held -= sum(map(len, chunks))

    async def _read(self, receive: Receive, chunks: list[bytes]) -> None:
        size, patience, clock = 0, self.settings.body_patience_seconds, asyncio.get_running_loop().time
        try:
            async with asyncio.timeout_at(deadline := clock() + patience) as limit:
                while (message := await receive())["type"] == "http.request":
                    chunks.append(chunk := message.get("body", b""))
                    size += len(chunk)
                    self._held += len(chunk)
                    self._check_size(size)
                    if size > SMALL_BODY_BYTES and self._held > LARGEST_BODIES_HELD * self.settings.max_body_bytes:
                        raise BusyError
                    if not message.get("more_body"):
                        return
                    deadline = min(deadline + len(chunk) / SLOWEST_BYTES_A_SECOND, clock() + patience)
                    limit.reschedule(deadline)
        except TimeoutError:
            raise StalledError from None
        raise AbandonedError

    async def _dispatch(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        if len(body) <= SMALL_BODY_BYTES:
            await self.app(scope, replaying(body, receive), send)
        elif len(body) <= self.settings.isolate_above_bytes:
            async with while_client_waits(), self._here.take():
                await self.app(scope, replaying(body, receive), send)
        else:
            async with while_client_waits(), self._apart.take():
                messages = await isolation.handle_apart(self.settings, self._module_of(scope), scope, body)
            for message in messages:
                await send(message)

    def _check_size(self, size: int) -> None:
        if size > self.settings.max_body_bytes:
            raise TooLargeError("service.large_body", "body", most=self.settings.max_body_bytes)
