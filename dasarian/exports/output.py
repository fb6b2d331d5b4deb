"""Writes an export to a file, whole or not at all, and never over the data that it came from."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

from dasarian.answer import Summary
from dasarian.errors import InputError, listing
from dasarian.exports.formats import Language
from dasarian.jsontext import to_json

SUFFIXES = (".csv", ".xlsx", ".html", ".json", ".parquet", ".nc")
# The module that a format needs, and the extra that installs it.
_EXTRAS = {".parquet": ("pyarrow", "parquet"), ".nc": ("netCDF4", "netcdf")}


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """`inputs` are the files and folders that the job reads."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path.name!r} names no format.", "--output", f"End it with one of: {listing(SUFFIXES)}.")
    if suffix in _EXTRAS and not find_spec((needed := _EXTRAS[suffix])[0]):
        cure = f"""Install it with `pip install ".[{needed[1]}]"` in dasarian's folder."""
        raise InputError(f"A {suffix} file needs {needed[0]}.", "--output", cure)
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"{path} cannot be written.", "--output", "Name a file in a folder that exists.")
    if path.exists() and any(path.samefile(each) for each in _files(inputs, suffix)):
        raise InputError(f"{path} is one of the inputs.", "--output", "Choose another name or another folder.")


def _files(inputs: Iterable[Path], suffix: str) -> Iterator[Path]:
    for given in inputs:
        if given.is_file():
            yield given
        # A bulletin is never read as data, so one in a folder of data may be replaced.
        elif suffix != ".html":
            yield from filter(Path.is_file, given.rglob("*"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` only if all goes well."""
    draft = path.with_name(f".dasarian-{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_table(summary: Summary, path: Path, language: Language = Language.ENGLISH) -> None:
    """In the format of the path's suffix. All but JSON are written a site at a time."""
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        if suffix == ".nc":
            from dasarian.exports.netcdf import write_netcdf

            write_netcdf(summary, draft)
        else:
            with draft.open("wb") as file:
                write_stream(summary, file, suffix[1:], language)


def write_stream(summary: Summary, file: BinaryIO, kind: str, language: Language) -> None:
    if kind == "csv":
        from dasarian.exports.delimited import write_csv

        write_csv(summary, file)
    elif kind == "xlsx":
        from dasarian.exports.texts import Texts
        from dasarian.exports.workbook import write_workbook

        write_workbook(summary, file, Texts(language))
    elif kind == "parquet":
        from dasarian.exports.parquet import write_parquet

        write_parquet(summary, file)
    elif kind == "json":
        file.write(to_json(summary.answer()))
    else:
        raise InputError(f"{kind[:40]!r} is not a format of table.", "format", "Use csv, xlsx, parquet or json.")
