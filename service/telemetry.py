"""Gives each request an id, a log line and a place in the metrics, and turns an unexpected failure into a problem."""

import os
import random
import re
import time
from collections.abc import Collection
from functools import cache

from prometheus_client import CollectorRegistry, Histogram, generate_latest, multiprocess
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dasarian.core.errors import DasarianError
from service import logs
from service.inprocess import INTERNAL
from service.problems import OutOfMemoryError, problem_for

_SAFE_ID = re.compile(rb"[A-Za-z0-9._-]{1,64}")
_METHODS = frozenset(("GET", "HEAD", "POST", "OPTIONS"))
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class Metrics:
    """With several workers, each writes to PROMETHEUS_MULTIPROC_DIR and any of them reports for all."""

    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        labels = ("route", "method", "status")
        seconds = Histogram(
            "dasarian_request_seconds", "Time to answer.", labels, registry=self._registry, buckets=_BUCKETS
        )
        self.seconds = cache(seconds.labels)

    def text(self) -> bytes:
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry)


class Telemetry:
    """A route is named by its template, and only if it exists, so no text of a user's becomes a label."""

    def __init__(self, app: ASGIApp, metrics: Metrics, paths: Collection[str], *, request_log: bool) -> None:
        self.app, self._metrics, self._paths, self._request_log = app, metrics, paths, request_log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or INTERNAL in scope:
            await self.app(scope, receive, send)
            return
        began, status, details = time.perf_counter(), 0, {}
        given = dict(scope["headers"]).get(b"x-request-id", b"")
        request_id = given if _SAFE_ID.fullmatch(given) else b"%016x" % random.getrandbits(64)

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id)]
            await send(message)

        try:
            await self.app(scope, receive, sending)
        except Exception as error:
            details = logs.failure(error)
            if not status:
                await problem_for(_explained(error, request_id.decode()), scope)(scope, receive, sending)
        seconds, path = time.perf_counter() - began, scope["path"]
        route = path if path in self._paths else getattr(scope.get("route"), "path", "other")
        method, status = scope["method"] if scope["method"] in _METHODS else "other", status or 499
        self._metrics.seconds(route, method, status).observe(seconds)
        if self._request_log or details:
            line = {"level": "error" if details else "info", "request_id": request_id.decode(), "method": method}
            logs.write_line(line | {"route": route, "status": status, "ms": round(1000 * seconds, 2), **details})


def _explained(error: Exception, request_id: str) -> DasarianError:
    if isinstance(error, MemoryError):
        return OutOfMemoryError()
    return DasarianError("service.failed", id=request_id)
