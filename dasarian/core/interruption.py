"""Lets long work stop early when nobody waits for it any more."""

from contextvars import ContextVar
from threading import Event

# Set by whoever starts the work. A thread that is started with a copy of the context sees it too.
stop_signal: ContextVar[Event | None] = ContextVar("stop_signal", default=None)


class AbandonedError(Exception):
    """Not a DasarianError, so that no job takes it for one site's failure and goes on."""


def stop_if_abandoned() -> None:
    if (signal := stop_signal.get()) and signal.is_set():
        raise AbandonedError
