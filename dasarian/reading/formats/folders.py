"""From the paths that a user gives to the files to read."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from dasarian.core.errors import InputError
from dasarian.core.messages import Message, verbatim
from dasarian.quality.findings import Findings
from dasarian.reading.formats.containers import File

_NOT_DATA = (
    *(".md", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".toml", ".ini", ".db", ".lnk"),
    *(".png", ".jpg", ".jpeg", ".heic", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".mp4"),
)


def files_at(path: Path, findings: Findings) -> list[File]:
    if not path.is_dir():
        return [file_at(path)]
    return data_files([File(str(found), found) for found in _walk(path)], verbatim(str(path)), findings)


def data_files(files: Sequence[File], place: str, findings: Findings) -> list[File]:
    """Without the hidden files, documents and images that lie among exports."""
    kept = []
    for file in files:
        path = PurePosixPath(file.name.replace("\\", "/"))
        if path.name.startswith((".", "~$")) or path.suffix.lower() in _NOT_DATA:
            findings.file("dropped", Message("found.not_data"), file.name)
        else:
            kept.append(file)
    if not kept:
        raise InputError("read.no_data_files", place)
    return kept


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
