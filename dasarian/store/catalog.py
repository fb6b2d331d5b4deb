"""Which version of each model answers: the newest that is whole."""

import logging
import threading
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from dasarian.errors import ArtifactError, InputError
from dasarian.store.versions import Store, Version

OPEN_VERSIONS = 64
RETRY_SECONDS = 1.0
_LISTED = ("kind", "created", "synthetic", "step", "span", "families", "variables", "indices", "sites")

logger = logging.getLogger(__name__)
Opened = TypeVar("Opened")


class Catalog:
    """A store, with the versions that have been opened and checked. Safe to share between threads."""

    def __init__(self, root: Path | str) -> None:
        self.store = Store(root)
        self._whole: dict[tuple[str, int], Version] = {}
        self._faults: dict[tuple[str, int], tuple[float, ArtifactError]] = {}
        self._lock = threading.Lock()

    def ready(self, name: str, number: int | None = None) -> Version | None:
        """The version that `version` would return, if that takes no reading."""
        return self._whole.get((name, self.store.require(name, number)[0]))

    def version(self, name: str, number: int | None = None) -> Version:
        """The numbered version, or else the newest whole one."""
        faults = []
        for candidate in self.store.require(name, number):
            try:
                return self._whole.get((name, candidate)) or self._open(name, candidate)
            except ArtifactError as fault:
                faults.append(fault)
        raise faults[0]

    def _open(self, name: str, number: int) -> Version:
        with self._lock:
            when, earlier = self._faults.get((name, number), (0.0, None))
            if earlier and time.monotonic() - when < RETRY_SECONDS:
                raise earlier.with_traceback(None)
            try:
                version = self.store.open(name, number)
                version.verify()
            except ArtifactError as fault:
                if not earlier:
                    logger.warning("%s", fault)
                self._faults[name, number] = (time.monotonic(), fault)
                raise
            self._faults.pop((name, number), None)
            if len(self._whole) >= OPEN_VERSIONS:
                del self._whole[next(iter(self._whole))]
            return self._whole.setdefault((name, number), version)

    def describe(self, name: str) -> dict[str, Any]:
        """The model's versions, the one in use with what it holds, and any newer ones that are damaged."""
        numbers = self.store.require(name)
        try:
            version = self.version(name)
            in_use = {"version": version.number} | {k: version.manifest[k] for k in _LISTED if k in version.manifest}
        except ArtifactError:
            in_use = {"version": None}
        faults = [{"version": n, "fault": str(known[1])} for n in numbers if (known := self._faults.get((name, n)))]
        return {"name": name, "versions": numbers[::-1], **in_use, "faults": faults}

    def models(self) -> list[dict[str, Any]]:
        return [self.describe(name) for name in self.store.names()]


def opener(kind: str, build: Callable[[Version], Opened]) -> Callable[[Version], Opened]:
    """A function that turns a version of this kind into its object, once for each version."""

    @lru_cache(maxsize=OPEN_VERSIONS)
    def opened(version: Version) -> Opened:
        if version.kind != kind:
            raise InputError(f"{version.name} is of kind {version.kind}.", "model", f"Name a model of kind {kind}.")
        return build(version)

    return opened
