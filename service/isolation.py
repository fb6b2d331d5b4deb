"""Handles one very large request in a process of its own.

Parsing holds the interpreter's lock, so a thread would not keep other requests moving. The process also gives its
memory back when it ends, and running out of memory costs only that request.
"""

import asyncio
import gc
import os
import pickle
import sys

import anyio
from starlette.types import Message, Scope
from threadpoolctl import threadpool_limits

from service import logs
from service.inprocess import call
from service.problems import OutOfMemoryError
from service.settings import Settings

_OUT_OF_MEMORY = 3
_NEW_OBJECTS = 5000
_KILLED = -9  # SIGKILL, which is how the kernel ends a process when memory runs out


async def handle_apart(settings: Settings, module: str | None, scope: Scope, body: bytes) -> list[Message]:
    """`module` holds the request's route. Loading the others would more than double the time to start."""
    request = {name: scope[name] for name in ("http_version", "method", "path", "query_string", "headers")}
    # -P keeps the working folder off the import path. Its own session keeps it alive through a Ctrl-C.
    command = [sys.executable, "-P", "-m", __name__]
    sent = pickle.dumps((settings, module, request, body))
    finished = await anyio.run_process(command, input=sent, stderr=None, check=False, start_new_session=True)
    if finished.returncode in (_OUT_OF_MEMORY, _KILLED):
        raise OutOfMemoryError
    finished.check_returncode()
    return pickle.loads(finished.stdout)


def main() -> None:
    # Collections would walk the imports and the parsed body again and again. Rare ones still free each site's arrays.
    gc.disable()
    from service.app import create_app

    try:
        settings, module, request, body = pickle.load(sys.stdin.buffer)
        app = create_app(settings, only=module)
        gc.freeze()
        gc.set_threshold(_NEW_OBJECTS, 2, 100)
        gc.enable()
        with threadpool_limits(1):
            pickle.dump(asyncio.run(call(app, request, body)), sys.stdout.buffer)
        sys.stdout.flush()
        os._exit(0)  # The caller waits for the exit, and an orderly one is slow.
    except Exception as error:
        logs.write_line({"level": "error", **logs.failure(error)})
        sys.exit(_OUT_OF_MEMORY if isinstance(error.__cause__ or error, MemoryError) else 1)


if __name__ == "__main__":
    main()
