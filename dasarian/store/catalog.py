"""Which version of each model answers: the pinned or the newest one, and failing that the last that is whole."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from dasarian.core.errors import ArtifactError, InputError
from dasarian.core.messages import Message
from dasarian.store.disk import change_stamp
from dasarian.store.versions import Store, Version

RETRY_SECONDS = 1.0
# Versions that requests name by number stay open, up to this many.
OPEN_BY_NUMBER = 4
# A larger version starts on its sizes alone when nothing else is serving, and each shard is checked as it loads.
VERIFY_AT_START_BYTES = 50_000_000

logger = logging.getLogger(__name__)
Opened = TypeVar("Opened")
Stamp = tuple[int, ...]


class Catalog:
    """A store, with the versions that have been opened and checked. Safe to share between threads."""

    def __init__(self, root: Path | str) -> None:
        self.store = Store(root)
        self._in_use: dict[str, Version] = {}
        self._by_number: dict[tuple[str, int], Version] = {}
        # When each version in use was last found to be the best. Listing a folder costs three times its stamp.
        self._unrivalled: dict[str, Stamp] = {}
        self._faults: dict[tuple[str, int], tuple[float, Message]] = {}
        self._loading: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def ready(self, name: str, number: int | None = None) -> Version | None:
        """The version that answers, if finding it takes no reading. While a newer one is checked, that is the old."""
        stamp = None
        if number is None and (current := self._in_use.get(name)) and not current.fault:
            stamp = self._stamp(current)
            if stamp and stamp == self._unrivalled.get(name):
                return current
        candidates = self.store.require(name, number)
        current = self._by_number.get((name, number or 0)) or self._in_use.get(name)
        if current is None or current.fault or current.number not in candidates or current.replaced:
            return None
        better = candidates[: candidates.index(current.number)]
        if stamp and not better:
            self._unrivalled[name] = stamp
        if not better or self._loading[name].locked() or all(self._recent_fault(name, each) for each in better):
            return current
        return None

    def _stamp(self, current: Version) -> Stamp | None:
        """It also changes each second, since a network drive may be slow to show that a folder has."""
        with suppress(OSError):  # The listing says why.
            if of_folder := change_stamp(f"{self.store.root}/{current.name}"):
                return current.number, int(time.monotonic()), *of_folder
        return None

    def version(self, name: str, number: int | None = None) -> Version:
        candidates, faults = self.store.require(name, number), []
        with self._loading[name]:
            for candidate in candidates:
                if isinstance(found := self._open(name, candidate), Version):
                    self._keep(found, in_use=number is None)
                    return found
                faults.append(found)
        raise ArtifactError(faults[0])

    def in_use(self, name: str) -> Version | None:
        """None if no version is whole."""
        try:
            return self.ready(name) or self.version(name)
        except ArtifactError:
            return None

    def faults(self, name: str) -> dict[int, Message]:
        """What is wrong with each version that was found damaged."""
        return {number: known[1] for number in self.store.numbers(name) if (known := self._faults.get((name, number)))}

    def _recent_fault(self, name: str, number: int) -> Message | None:
        when, fault = self._faults.get((name, number), (0.0, None))
        return fault if time.monotonic() - when < RETRY_SECONDS else None

    def _open(self, name: str, number: int) -> Version | Message:
        for held in (self._in_use.get(name), self._by_number.get((name, number))):
            if held and held.number == number:
                replaced = held.replaced
                if not (held.fault or replaced):
                    return held
                self._release(held)
                if held.fault and not replaced:
                    return self._record(name, number, held.fault)
        if fault := self._recent_fault(name, number):
            return fault
        try:
            version = self.store.open(name, number)
            if name in self._in_use or (name, number) in self._faults or version.size <= VERIFY_AT_START_BYTES:
                version.verify()
        except ArtifactError as error:
            return self._record(name, number, error.message)
        self._faults.pop((name, number), None)
        return version

    def _record(self, name: str, number: int, fault: Message) -> Message:
        if (name, number) not in self._faults:
            logger.warning("%s", fault)
        self._faults[name, number] = (time.monotonic(), fault)
        return fault

    def _keep(self, version: Version, *, in_use: bool) -> None:
        current = self._in_use.get(version.name)
        if current is version:
            return
        if in_use:
            self._in_use[version.name] = version
            self._by_number.pop((version.name, version.number), None)
            logger.info("Using %s.", version)
            if current:
                self._release(current)
        else:
            self._by_number[version.name, version.number] = version
            for oldest in list(self._by_number.values())[:-OPEN_BY_NUMBER]:
                self._release(oldest)

    def _release(self, version: Version) -> None:
        """Requests in flight keep the version alive until they end."""
        if self._in_use.get(version.name) is version:
            del self._in_use[version.name]
        self._by_number.pop((version.name, version.number), None)
        version.opened = None


def opener(kind: str, build: Callable[[Version], Opened]) -> Callable[[Version], Opened]:
    """A function that turns a version of this kind into its object, once for each version."""

    def opened(version: Version) -> Opened:
        if version.kind != kind:
            raise InputError("store.other_kind", "model", name=version.name, kind=version.kind, wanted=kind)
        built = version.opened = version.opened or build(version)
        return built

    return opened
