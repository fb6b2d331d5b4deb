"""One version on disk: a JSON manifest and the checksummed shards that it names."""

import hashlib
import json
import os
import re
import weakref
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from dasarian.core.errors import ArtifactError
from dasarian.core.messages import Message, restored, stored
from dasarian.store import shards
from dasarian.store.disk import sync_folder, try_lock, write_durably

FORMAT = 2
MANIFEST = "manifest.json"
_SHARD = re.compile(r"[a-z0-9_-]+")
# These hold no messages, and are too long in a large model to be searched for them.
_WORDLESS = ("sites", "site_shards", "checksums", "sizes")
_LIBRARIES = ("dasarian", "numpy", "scipy", "joblib", "scikit-learn")


class Version:
    """Opening checks the manifest and the shards' sizes. A checksum is checked as its shard loads, or by `verify`.

    While the object lives it holds a shared lock, which keeps the version from being pruned.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.name, self.number = folder, folder.parent.name, int(folder.name[1:])
        self.fault: Message | None = None  # the first that loading met
        self.opened: Any = None  # the model that was built from it
        try:
            file = (folder / MANIFEST).open("rb")
            weakref.finalize(self, file.close)
            try_lock(file.fileno(), shared=True)
            self._manifest_file = file.name, os.fstat(file.fileno()).st_ino
            written = json.load(file)
            newer = written["format"] > FORMAT
        except (OSError, ValueError, KeyError, TypeError):
            raise self._damaged(Message("store.incomplete", file=MANIFEST)) from None
        if newer:
            raise ArtifactError(
                "store.newer_format", name=self.name, number=self.number, format=written["format"], most=FORMAT
            )
        if written.get("checksum") != _digest(written):
            raise self._damaged(Message("store.altered", file=MANIFEST))
        self.manifest: Mapping[str, Any] = {
            key: each if key in _WORDLESS else restored(each) for key, each in written.items()
        }
        for shard, size in self.manifest["sizes"].items():
            path = folder / f"{shard}.joblib"
            if not (_SHARD.fullmatch(shard) and path.is_file() and path.stat().st_size == size):
                raise self._damaged(Message("store.incomplete", file=path.name))

    def __str__(self) -> str:
        return f"version {self.number} of {self.name}"

    @property
    def kind(self) -> str:
        return self.manifest["kind"]

    @property
    def replaced(self) -> bool:
        """Whether another version now has this number, as after a model is deleted and trained again."""
        path, inode = self._manifest_file
        try:
            return os.stat(path).st_ino != inode  # noqa: PTH116 - on every request's path
        except OSError:
            return True

    @property
    def size(self) -> int:
        return sum(self.manifest["sizes"].values())

    def load(self, shard: str) -> Any:
        data = self._checked_bytes(shard)
        try:
            return shards.from_bytes(data)
        except ArtifactError as error:
            raise self._damaged(Message("store.refused", file=f"{shard}.joblib", why=error.message)) from None

    def verify(self) -> None:
        for shard in self.manifest["sizes"]:
            self._checked_bytes(shard)

    def _checked_bytes(self, shard: str) -> bytes:
        try:
            data = (self.folder / f"{shard}.joblib").read_bytes() if shard in self.manifest["sizes"] else b""
        except OSError as error:
            raise self._damaged(Message("store.unreadable", file=f"{shard}.joblib", detail=error.strerror)) from None
        if hashlib.sha256(data).hexdigest() != self.manifest["checksums"].get(shard):
            raise self._damaged(Message("store.altered", file=f"{shard}.joblib"))
        return data

    def _damaged(self, reason: Message) -> ArtifactError:
        fault = Message("store.damaged", name=self.name, number=self.number, reason=reason)
        self.fault = self.fault or fault
        return ArtifactError(fault)


def write_shard(folder: Path, shard: str, content: object) -> tuple[str, int]:
    """Gives its checksum and its size."""
    data = shards.to_bytes(content)
    write_durably(folder / f"{shard}.joblib", data)
    return hashlib.sha256(data).hexdigest(), len(data)


def write_manifest(folder: Path, kind: str, details: Mapping[str, Any], written: Mapping[str, tuple[str, int]]) -> None:
    manifest = {
        "format": FORMAT,
        "kind": kind,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "libraries": {library: metadata.version(library) for library in _LIBRARIES},
        **json.loads(json.dumps(stored(details), allow_nan=False)),
        "checksums": {shard: checksum for shard, (checksum, _) in written.items()},
        "sizes": {shard: size for shard, (_, size) in written.items()},
    }
    write_durably(folder / MANIFEST, json.dumps(manifest | {"checksum": _digest(manifest)}, indent=1).encode())
    sync_folder(folder)


def _digest(manifest: Mapping[str, Any]) -> str:
    content = {key: value for key, value in manifest.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
