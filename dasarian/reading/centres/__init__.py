"""Weather centres' forecasts from files: the tidy table, NetCDF in IRI's, ECMWF's or Copernicus' layout, and CPT."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from dasarian.core.errors import InputError
from dasarian.core.guidance import Rows
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.quality.findings import Findings
from dasarian.reading.centres.cpt import cpt_rows, is_cpt
from dasarian.reading.centres.grids import dataset_rows
from dasarian.reading.centres.points import Asking
from dasarian.reading.centres.table import file_rows, frame_rows
from dasarian.reading.formats.containers import Budget, File
from dasarian.reading.formats.folders import files_at
from dasarian.reading.formats.netcdf import XARRAY, as_dataset, blamed, is_netcdf, opened
from dasarian.reading.options import Limits


def read_guidance(
    given: Sequence[Any], sites: Sequence[Site], source: str | None = None, limits: Limits | None = None
) -> tuple[list[Rows], list[Message]]:
    """The rows, and notes on the sites that a grid could not serve.

    Each of `given` is a path, a `File`, a data frame or an xarray object. `source` names the source of them all, and
    a path written as NAME=PATH that of its own files.
    """
    budget, notes, rows = Budget(limits or Limits()), list[Message](), list[Rows]()
    for each in given:
        for name, item in _items(each):
            label = item.name if isinstance(item, File) else XARRAY if hasattr(item, "coords") else "DataFrame"
            if not (found := list(_rows(item, Asking(label, name or source, sites, budget, notes)))):
                raise InputError("centres.no_values", label)
            rows += found
    return rows, list(dict.fromkeys(notes))


def _items(given: Any) -> Iterator[tuple[str | None, Any]]:
    if isinstance(given, File | pd.DataFrame) or hasattr(given, "coords"):
        yield None, given
    elif isinstance(given, str | os.PathLike):
        name, equals, path = os.fspath(given).partition("=")
        named = bool(name and equals) and not Path(given).exists()
        yield from ((name if named else None, file) for file in files_at(Path(path if named else given), Findings()))
    else:
        raise InputError("read.not_data", "guidance", kind=type(given).__name__)


def _rows(item: Any, asking: Asking) -> Iterator[Rows]:
    if isinstance(item, pd.DataFrame):
        yield from frame_rows(item, asking)
        return
    if not isinstance(item, File):
        with blamed(asking.file):
            found = list(dataset_rows(as_dataset(item), asking))
        yield from found
        return
    asking.budget.spend(item.name, files=1, size=item.size)
    content = _unpacked(item.load(), asking)
    if content.startswith(b"GRIB"):
        raise InputError("centres.grib", item.name)
    if is_netcdf(content):
        with opened(item.name, content, asking.budget) as dataset:
            found = list(dataset_rows(dataset, asking))
        yield from found
    else:
        yield from (cpt_rows if is_cpt(content) else file_rows)(content, asking)


def _unpacked(content: bytes, asking: Asking) -> bytes:
    if not content.startswith(b"\x1f\x8b"):
        return content
    pieces = []
    try:
        with gzip.open(io.BytesIO(content)) as packed:
            while piece := packed.read(1 << 24):
                asking.budget.spend(asking.file, unpacked_size=len(piece))
                pieces.append(piece)
    except (OSError, EOFError, zlib.error):
        raise InputError("centres.broken_gzip", asking.file) from None
    return b"".join(pieces)
