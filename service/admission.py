"""Reads each request's body within the limits, and decides where and when it is handled."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dasarian.core.errors import TooLargeError
from service import isolation
from service.inprocess import INTERNAL, replaying
from service.problems import BusyError, problem_for
from service.settings import Settings
from service.turns import Turns

# Parsed JSON takes many times its size, so bodies above this wait for their turn while they are still bytes.
SMALL_BODY_BYTES = 64_000
LARGEST_BODIES_HELD = 4


class Admission:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app, self.settings = app, settings
        self._held = 0
        self._here, self._apart = Turns(2, settings.max_waiting), Turns(1, settings.max_waiting)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or INTERNAL in scope:
            await self.app(scope, receive, send)
            return
        limit, chunks, size = self.settings.max_body_bytes, [], 0
        declared = dict(scope["headers"]).get(b"content-length", b"")
        try:
            _check_size(int(declared) if declared.isdigit() else 0, limit)
            message: Message = {"more_body": True}
            while message.get("more_body"):
                if (message := await receive())["type"] != "http.request":
                    return
                chunks.append(message.get("body", b""))
                size += len(chunks[-1])
                self._held += len(chunks[-1])
                _check_size(size, limit)
                if size > SMALL_BODY_BYTES and self._held > LARGEST_BODIES_HELD * limit:
                    raise BusyError
            chunks = [b"".join(chunks)]
            await self._dispatch(scope, chunks[0], receive, send)
        except (TooLargeError, BusyError) as error:
            await problem_for(error, scope)(scope, receive, send)
        finally:
            self._held -= size

    async def _dispatch(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        if len(body) <= SMALL_BODY_BYTES:
            await self.app(scope, replaying(body, receive), send)
        elif len(body) <= self.settings.isolate_above_bytes:
            async with self._here.take():
                await self.app(scope, replaying(body, receive), send)
        else:
            async with self._apart.take():
                messages = await isolation.handle_apart(self.settings, scope, body)
            for message in messages:
                await send(message)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError("service.large_body", "body", most=limit)
