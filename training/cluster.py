"""Runs a training run's tasks on a Dask cluster. Tasks and results travel over its network, so no disk is shared."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from importlib import metadata
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from dasarian.core.errors import DasarianError, InputError
from dasarian.core.messages import Message
from dasarian.store.model import Trained
from training.work import Task, blocks, run

if TYPE_CHECKING:
    from distributed import Client, Future

CONNECT_SECONDS = 10.0
# Long enough for a cluster that starts its workers on demand.
NO_WORKER_SECONDS = 300.0
POLL_SECONDS = 5.0
# Bounds what the scheduler and the workers hold, however large the run.
BLOCKS_IN_FLIGHT = 100

logger = logging.getLogger(__name__)


class ClusterError(DasarianError):
    """The cluster cannot be reached, or cannot finish the work."""


def run_on_cluster(tasks: Sequence[Task], address: str) -> Iterator[Trained]:
    """Each task's result, in the tasks' order. What a lost worker held or was running is done again by another."""
    with _connect(address) as client, _explained():
        release = metadata.version("dasarian")
        pending: deque[Future[list[Trained]]] = deque()
        for position, block in enumerate(blocks(tasks)):
            pending.append(client.submit(_run_block, block, release, pure=False, priority=-position))
            if len(pending) == BLOCKS_IN_FLIGHT:
                yield from _result(client, pending.popleft())
        while pending:
            yield from _result(client, pending.popleft())


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise ClusterError("cluster.no_dask", "scheduler") from None
    try:
        # In a thread, since a notebook's own thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _greet(address)).result()
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError):  # TypeError: a tls:// address without certificates
        raise InputError("cluster.bad_address", "scheduler", address=address) from None
    except OSError:
        raise ClusterError("cluster.silent", "scheduler", address=address, seconds=CONNECT_SECONDS) from None


async def _greet(address: str) -> None:
    """A client's timeout does not cover its handshake, so it would hang on a port that is open but silent."""
    from distributed import Security
    from distributed.comm.core import connect

    async with asyncio.timeout(CONNECT_SECONDS):
        connection = await connect(address, **Security().get_connection_args("client"))
        await connection.close()


def _run_block(tasks: Sequence[Task], release: str) -> list[Trained]:
    """Runs on a worker."""
    import scipy.linalg  # noqa: F401 - it brings a BLAS of its own, and only a loaded one can be limited

    if (own := metadata.version("dasarian")) != release:
        raise ClusterError(
            "cluster.cannot_run", "scheduler", detail=Message("cluster.other_release", theirs=own, ours=release)
        )
    # As in a local run. It is never lifted, since the worker's other threads may still be fitting.
    threadpool_limits(1)
    return run(tasks)


@contextmanager
def _explained() -> Iterator[None]:
    from distributed.client import ClosedClientError
    from distributed.scheduler import KilledWorker

    try:
        yield
    except KilledWorker as error:
        raise ClusterError("cluster.workers_died", "scheduler", count=error.allowed_failures + 1) from None
    except (CancelledError, ClosedClientError, OSError):
        raise ClusterError("cluster.lost", "scheduler") from None
    except (ImportError, RuntimeError) as error:  # RuntimeError: the scheduler could not unpickle a task
        raise ClusterError("cluster.cannot_run", "scheduler", detail=str(error).partition(". ")[0]) from None


def _result(client: "Client", future: "Future[list[Trained]]") -> list[Trained]:
    """Dask itself would wait for a worker for ever."""
    alone_since = None
    while True:
        try:
            future.exception(timeout=POLL_SECONDS)  # waits, without putting a limit on the transfer
            return future.result()
        except TimeoutError:
            if client.nthreads():
                alone_since = None
            elif alone_since is None:
                alone_since = time.monotonic()
                logger.warning("%s", Message("cluster.waiting", seconds=NO_WORKER_SECONDS))
            elif time.monotonic() - alone_since > NO_WORKER_SECONDS:
                raise ClusterError("cluster.no_workers", "scheduler") from None
