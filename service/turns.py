"""A bounded queue for work that only a few requests may do at once."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio import Semaphore

from service.problems import BusyError


class Turns:
    def __init__(self, at_once: int, most_waiting: int) -> None:
        self._running, self._places = Semaphore(at_once), at_once + most_waiting

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        if not self._places:
            raise BusyError
        self._places -= 1
        try:
            async with self._running:
                yield
        finally:
            self._places += 1
