"""The API key."""

import hmac
from typing import Any

from starlette.types import ASGIApp, Receive, Scope, Send

from service.inprocess import INTERNAL
from service.problems import NoKeyError, problem_for

# The probes, and the pages that ask a person for the key. None holds any data.
OPEN_PATHS = ("/", "/docs", "/openapi.json")
OPEN_PREFIXES = ("/health/", "/page/", "/static-offline-docs/")


class RequireKey:
    def __init__(self, app: ASGIApp, key: str) -> None:
        self.app, self._key = app, key.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        allowed = scope["type"] != "http" or INTERNAL in scope or _is_open(scope["path"]) or self._has_key(scope)
        await (self.app if allowed else problem_for(NoKeyError(), scope))(scope, receive, send)

    def _has_key(self, scope: Scope) -> bool:
        headers = dict(scope["headers"])
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        return hmac.compare_digest(token if scheme.lower() == b"bearer" else headers.get(b"x-api-key", b""), self._key)


def _is_open(path: str) -> bool:
    return path in OPEN_PATHS or path.startswith(OPEN_PREFIXES)


def describe_key(openapi: dict[str, Any]) -> None:
    """Gives the API docs their Authorize button."""
    openapi["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in openapi["paths"].items():
        for operation in () if _is_open(path) else operations.values():
            operation["security"] = [{"key": []}]
