"""Sends the app a few forecasts before it listens, so that its first real request is as fast as its hundredth."""

from typing import Any

from starlette.types import ASGIApp, Message

from dasarian.jsontext import to_json
from dasarian.store.catalog import Catalog
from dasarian.store.model import KIND

WARM_MODELS = 16


async def warm_up(app: ASGIApp, catalog: Catalog) -> None:
    history = {"site": "warm-up", "start": "2000-01-01", "values": [10 + period % 7 for period in range(108)]}
    await _post(app, {"series": [history | {"variable": name} for name in ("rain", "temperature")], "samples": 1})
    for name in catalog.store.names()[:WARM_MODELS]:
        if (model := catalog.describe(name)).get("kind") == KIND:
            await _post(app, {"model": name, "only": [model["sites"][0]["name"]]})


async def _post(app: ASGIApp, body: dict[str, Any]) -> None:
    async def receive() -> Message:
        return {"type": "http.request", "body": to_json(body)}

    async def send(message: Message) -> None:
        pass

    headers = [(b"content-type", b"application/json")]
    await app(
        {"type": "http", "method": "POST", "path": "/forecast", "query_string": b"", "headers": headers}, receive, send
    )
