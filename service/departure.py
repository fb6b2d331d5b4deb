"""Drops a request, waiting or running, whose client has left."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from threading import Event

from anyio import CancelScope
from starlette.types import Receive

from dasarian.core.interruption import AbandonedError, stop_signal

# The connection of the request in hand, once its body has been read.
connection: ContextVar[Receive | None] = ContextVar("connection", default=None)


@asynccontextmanager
async def while_client_waits() -> AsyncIterator[None]:
    receive, left = connection.get(), Event()
    if receive is None or stop_signal.get():  # There is no client, or an outer block watches it.
        yield
        return

    async def watch() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        left.set()
        scope.cancel()

    with CancelScope() as scope:
        watcher, token = asyncio.create_task(watch()), stop_signal.set(left)
        try:
            yield
        finally:
            left.set()  # At shutdown a thread outlives its task.
            watcher.cancel()
            stop_signal.reset(token)
    if scope.cancelled_caught:
        raise AbandonedError
