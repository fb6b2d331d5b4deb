"""A model's versions: `NAME/vN/` appears whole or not at all, and never changes. `NAME/pinned-vN` pins one."""

import errno
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from dasarian.core.errors import ArtifactError, InputError, NotFoundError
from dasarian.core.messages import Message
from dasarian.store.artifact import Version as Version
from dasarian.store.artifact import write_manifest, write_shard
from dasarian.store.disk import sync_folder

SCRATCH = ".scratch-"  # begins the name of a folder that is being written or deleted
PIN = "pinned-"
_NAME, _VERSION = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}"), re.compile(rf"({PIN})?v([1-9][0-9]{{0,8}})")


def check_name(name: str, field: str = "name") -> None:
    if not _NAME.fullmatch(name):
        raise InputError("store.bad_name", field, name=name)


class Store:
    def __init__(self, root: Path | str) -> None:
        self.root = Path(root)

    def names(self) -> list[str]:
        return self.survey()[0]

    def survey(self) -> tuple[list[str], list[Message]]:
        """The models' names, and a message for each folder that cannot be read."""
        names, faults = [], []
        for name in sorted(_entries(str(self.root))):
            try:
                names += [name] * bool(self.numbers(name))
            except ArtifactError as error:
                faults.append(error.message)
        return names, faults

    def numbers(self, name: str) -> list[int]:
        """The model's version numbers, newest first."""
        return list(self._listing(name)[0])

    def pinned(self, name: str) -> int | None:
        return self._listing(name)[1]

    def require(self, name: str, number: int | None = None) -> Sequence[int]:
        """The versions that may answer, best first: the numbered one, or those from the pin or the newest back."""
        numbers, pinned = self._listing(name)
        if not numbers:
            names = self.names()
            raise NotFoundError("store.no_model" if names else "store.empty", "model", name=name, names=names)
        if number is None:
            return numbers[numbers.index(pinned) :] if pinned else numbers
        if number not in numbers:
            raise NotFoundError("store.no_version", "version", name=name, number=number, numbers=numbers)
        return [number]

    def folder(self, name: str, number: int) -> Path:
        return self.root / name / f"v{number}"

    def open(self, name: str, number: int) -> Version:
        check_name(name)
        return Version(self.folder(name, number))

    def scratch(self, name: str) -> Path:
        return self.root / name / f"{SCRATCH}{uuid.uuid4().hex}"

    def publish(
        self, name: str, kind: str, details: Mapping[str, Any], contents: Iterable[tuple[str, object]]
    ) -> Version:
        """Writes the named shards and a manifest with `details` as the model's next version."""
        with self.draft(name) as draft:
            for shard, content in contents:
                draft.add(shard, content)
            return draft.publish(kind, details)

    @contextmanager
    def draft(self, name: str) -> Iterator["Draft"]:
        """A version to write. What is not published is deleted."""
        self.check_writable(name)
        draft = Draft(self, name)
        try:
            yield draft
        finally:
            shutil.rmtree(draft.folder, ignore_errors=True)

    def check_writable(self, name: str) -> None:
        """So that a long run does not end by finding that it cannot publish. It leaves nothing behind."""
        check_name(name)
        folder = self.root.absolute() / name
        try:
            nearest = next(each for each in (folder, *folder.parents) if each.exists())
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            raise InputError("store.unwritable", "artifacts", folder=folder, detail=error.strerror) from None
        self.numbers(name)

    def claim_number(self, name: str, staging: Path) -> int:
        while True:
            number = max(self.numbers(name), default=0) + 1
            try:
                staging.rename(self.folder(name, number))
            except OSError as error:
                # A rename onto a folder that holds files fails, so two runs cannot take one number.
                if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
                    raise
            else:
                sync_folder(staging.parent)
                return number

    def _listing(self, name: str) -> tuple[tuple[int, ...], int | None]:
        return _numbers_and_pin(*_entries(f"{self.root}/{name}")) if _NAME.fullmatch(name) else ((), None)


class Draft:
    """Its folder is made with the first shard, and each shard shows that it is still in use."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._name, self.folder = store, name, store.scratch(name)
        self._written: dict[str, tuple[str, int]] = {}

    def add(self, shard: str, content: object) -> None:
        if not self._written:
            self.folder.mkdir(parents=True)
        self._written[shard] = write_shard(self.folder, shard, content)

    def publish(self, kind: str, details: Mapping[str, Any]) -> Version:
        if not self._written:
            self.folder.mkdir(parents=True)
        write_manifest(self.folder, kind, details, self._written)
        return self._store.open(self._name, self._store.claim_number(self._name, self.folder))


@lru_cache(maxsize=256)
def _numbers_and_pin(*entries: str) -> tuple[tuple[int, ...], int | None]:
    numbers: list[int] = []
    pins: list[int] = []
    for match in filter(None, map(_VERSION.fullmatch, entries)):
        (pins if match[1] else numbers).append(int(match[2]))
    return tuple(sorted(numbers, reverse=True)), min(filter(numbers.__contains__, pins), default=None)


def _entries(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - requests list folders, and Path.iterdir is slower
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise ArtifactError("store.unreadable_folder", folder=folder, detail=error.strerror) from None
