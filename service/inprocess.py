"""Calls the app without a socket, past its key check, limits and logs."""

from typing import Any

from starlette.types import ASGIApp, Message, Receive

from dasarian.core.jsontext import to_json

INTERNAL = "dasarian.internal"  # a key of the ASGI scope, which no client can set


def replaying(body: bytes, then: Receive | None = None) -> Receive:
    """Gives a body that has already been read, and after it whatever `then` gives."""
    pending = [body]

    async def receive() -> Message:
        if pending:
            return {"type": "http.request", "body": pending.pop()}
        return await then() if then else {"type": "http.disconnect"}

    return receive


async def call(app: ASGIApp, scope: dict[str, Any], body: bytes) -> list[Message]:
    sent: list[Message] = []

    async def send(message: Message) -> None:
        sent.append(message)

    defaults = {"type": "http", "method": "POST", "query_string": b"", "headers": []}
    await app(defaults | scope | {INTERNAL: True}, replaying(body), send)
    return sent


async def post(app: ASGIApp, path: str, body: object) -> list[Message]:
    return await call(app, {"path": path}, to_json(body))
