"""Versions on disk: `NAME/vN/` holds a manifest and its shards. One appears whole or not at all, and never changes."""

import errno
import hashlib
import json
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from dasarian.errors import ArtifactError, InputError, NotFoundError, listing
from dasarian.store import shards

FORMAT = 1
MANIFEST = "manifest.json"
NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}"
_NAME, _VERSION = re.compile(NAME_PATTERN), re.compile(r"v[1-9][0-9]{0,8}")
_LIBRARIES = ("dasarian", "numpy", "scipy", "joblib", "scikit-learn")


@dataclass(frozen=True, eq=False)
class Version:
    name: str
    number: int
    folder: Path
    manifest: Mapping[str, Any]

    @property
    def kind(self) -> str:
        return self.manifest["kind"]

    def __str__(self) -> str:
        return f"version {self.number} of {self.name}"

    def load(self, shard: str) -> Any:
        return shards.from_bytes(self._checked_bytes(shard))

    def verify(self) -> None:
        for shard in self.manifest["checksums"]:
            self._checked_bytes(shard)

    def _checked_bytes(self, shard: str) -> bytes:
        try:
            data = (self.folder / f"{shard}.joblib").read_bytes() if _NAME.fullmatch(shard) else b""
        except OSError as error:
            raise _damaged(self, f"{shard}.joblib cannot be read ({error.strerror})") from None
        if hashlib.sha256(data).hexdigest() != self.manifest["checksums"].get(shard):
            raise _damaged(self, f"{shard}.joblib does not match its checksum")
        return data


def _damaged(version: object, reason: str) -> ArtifactError:
    return ArtifactError(f"The stored {version} is damaged: {reason}.", cure="Restore it, or train again.")


def check_name(name: str, field: str = "name") -> None:
    if not _NAME.fullmatch(name):
        cure = "Use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit."
        raise InputError(f"{name[:80]!r} cannot name a model.", field, cure)


def _digest(manifest: Mapping[str, Any]) -> str:
    content = {key: value for key, value in manifest.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


class Store:
    def __init__(self, root: Path | str) -> None:
        self.root = Path(root)

    def names(self) -> list[str]:
        return sorted(name for name in _entries(str(self.root)) if self.numbers(name))

    def numbers(self, name: str) -> list[int]:
        """The model's version numbers, newest first."""
        entries = _entries(f"{self.root}/{name}") if _NAME.fullmatch(name) else []
        return sorted((int(entry[1:]) for entry in entries if _VERSION.fullmatch(entry)), reverse=True)

    def require(self, name: str, number: int | None = None) -> list[int]:
        """The version numbers that a request may get, newest first."""
        numbers = self.numbers(name)
        if not numbers:
            cure = f"Use one of: {listing(names)}." if (names := self.names()) else "Train one with `dasarian train`."
            raise NotFoundError(f"There is no model {name[:80]!r}.", "model", cure)
        if number is not None and number not in numbers:
            raise NotFoundError(f"{name} has no version {number}.", "version", f"Use one of: {listing(numbers)}.")
        return numbers if number is None else [number]

    def open(self, name: str, number: int) -> Version:
        """Reads the manifest. Shards are checked as they are loaded, or all at once by `verify`."""
        folder, title = self.root / name / f"v{number}", f"version {number} of {name}"
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            newer = manifest["format"] > FORMAT
        except (OSError, ValueError, KeyError, TypeError):
            raise _damaged(title, "its manifest is missing or incomplete") from None
        if newer:
            problem = f"The stored {title} has format {manifest['format']}, and this release reads up to {FORMAT}."
            raise ArtifactError(problem, cure="Upgrade dasarian.")
        if manifest.get("checksum") != _digest(manifest):
            raise _damaged(title, "its manifest does not match its checksum")
        return Version(name, number, folder, manifest)

    def publish(
        self, name: str, kind: str, details: Mapping[str, Any], contents: Iterable[tuple[str, object]]
    ) -> Version:
        """Writes the named shards and a manifest with `details` as the model's next version."""
        check_name(name)
        staging = self.root / name / f".staging-{uuid.uuid4().hex}"
        staging.mkdir(parents=True)
        try:
            checksums = {}
            for shard, content in contents:
                data = shards.to_bytes(content)
                write_durably(staging / f"{shard}.joblib", data)
                checksums[shard] = hashlib.sha256(data).hexdigest()
            manifest = {
                "format": FORMAT,
                "kind": kind,
                "created": datetime.now(UTC).isoformat(timespec="seconds"),
                "libraries": {library: metadata.version(library) for library in _LIBRARIES},
                **json.loads(json.dumps(details, allow_nan=False)),
                "checksums": checksums,
            }
            write_durably(staging / MANIFEST, json.dumps(manifest | {"checksum": _digest(manifest)}, indent=1).encode())
            return self.open(name, self._claim_number(name, staging))
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _claim_number(self, name: str, staging: Path) -> int:
        while True:
            number = max(self.numbers(name), default=0) + 1
            try:
                staging.rename(staging.with_name(f"v{number}"))
            except OSError as error:
                # A rename onto a folder that holds files fails, so two runs cannot take one number.
                if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
                    raise
            else:
                return number


def write_durably(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _entries(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - every request lists a folder, and Path.iterdir is 3 times slower
    except (FileNotFoundError, NotADirectoryError):
        return []
