"""From the paths that a user gives to the files to read."""

import os
from collections.abc import Iterator
from pathlib import Path

from dasarian.core.errors import InputError
from dasarian.core.messages import Message, verbatim
from dasarian.reading.formats.containers import File
from dasarian.reading.report import Findings

_NOT_DATA = (".md", ".pdf", ".doc", ".docx", ".png", ".jpg", ".jpeg", ".toml", ".ini", ".db")


def files_at(path: Path, findings: Findings) -> list[File]:
    if not path.is_dir():
        return [file_at(path)]
    files = []
    for found in _walk(path):
        if found.name.startswith((".", "~$")) or found.suffix.lower() in _NOT_DATA:
            findings.file("dropped", Message("found.not_data"), str(found))
        else:
            files.append(File(str(found), found))
    if not files:
        raise InputError("read.no_data_files", verbatim(str(path)))
    return files


def file_at(path: Path) -> File:
    if not path.exists() or path.is_dir():
        raise InputError("read.no_file", verbatim(str(path)))
    return File(str(path), path if path.is_file() else path.read_bytes())


def _walk(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (Path(parent, name) for name in sorted(names))
