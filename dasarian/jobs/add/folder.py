"""Adds the files of a folder that have not been added before. They are only read, and never moved."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import select

from dasarian.core.errors import InputError, TooLargeError
from dasarian.jobs.add.job import run_add
from dasarian.jobs.add.request import AddRequest, source_named
from dasarian.jobs.add.result import AddResult
from dasarian.jobs.context import Context, Workspace
from dasarian.quality.findings import Findings
from dasarian.reading.formats.folders import files_at
from dasarian.store.database.schema import files as taken

if TYPE_CHECKING:
    from dasarian.reading import Reading

Reader = Callable[[Sequence[Path]], "Reading"]


@dataclass(frozen=True)
class Unread:
    """It is tried again at the next run."""

    path: Path
    error: Exception


@dataclass(frozen=True)
class _File:
    path: Path
    stamp: str
    digest: str


def add_folder(folder: Path, model: str, workspace: Workspace, read: Reader) -> Iterator[AddResult | Unread]:
    """The new files make one batch. Where they disagree or one is refused, each makes its own, the oldest first.

    A file is known by its content, so that an old one never takes back a later correction.
    """
    with workspace.database.reading() as connection:
        rows = connection.execute(taken.select().where(taken.c.model == model)) if connection else ()
        known = {row.stamp: row.digest for row in rows}
    digests = set(known.values())
    new: list[_File] = []
    copies: list[_File] = []
    for path, stamp in _stamped(folder):
        if stamp not in known:
            try:
                with path.open("rb") as content:
                    file = _File(path, stamp, hashlib.file_digest(content, "sha256").hexdigest())
            except OSError as error:
                yield Unread(path, error)
            else:
                (copies if file.digest in digests else new).append(file)
    _note(copies, model, workspace)
    if len(new) > 1 and isinstance(together := _add(new, model, workspace, read), AddResult):
        yield together
    else:
        yield from filter(None, (_add([file], model, workspace, read) for file in new))


def _stamped(folder: Path) -> Iterator[tuple[Path, str]]:
    """The oldest first."""
    if not folder.is_dir():
        raise InputError("routine.no_folder", path=folder)
    try:
        paths = [Path(file.name) for file in files_at(folder, Findings())]
    except InputError:  # It has no data files.
        return
    statuses = {path: path.stat() for path in paths}
    for path in sorted(paths, key=lambda each: (statuses[each].st_mtime_ns, each)):
        status = statuses[path]
        yield path, ascii((path.relative_to(folder).as_posix(), status.st_size, status.st_mtime_ns))


def _add(files: Sequence[_File], model: str, workspace: Workspace, read: Reader) -> AddResult | Unread | None:
    """None where several files disagree."""
    paths = [file.path for file in files]
    try:
        data = read(paths)
        if len(files) > 1 and any(note.kind == "conflict" for note in data.report.notes):
            return None
        result = run_add(AddRequest(model=model, source=source_named(paths)), Context(workspace, data))
    except (InputError, TooLargeError, OSError) as error:
        return Unread(paths[0], error)
    # A run that is killed before this adds the same values again, which changes nothing.
    _note(files, model, workspace)
    return result


def _note(files: Sequence[_File], model: str, workspace: Workspace) -> None:
    if files:
        with workspace.database.writing(model) as connection:
            # Another run may have noted some by now.
            noted = set(connection.scalars(select(taken.c.stamp).where(taken.c.model == model)))
            rows = [
                {"model": model, "stamp": one.stamp, "digest": one.digest} for one in files if one.stamp not in noted
            ]
            if rows:
                connection.execute(taken.insert(), rows)
