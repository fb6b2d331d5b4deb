"""A pandas DataFrame or Series as a table of cells, so that it is read and checked as a file is."""

from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dasarian.core.errors import InputError
from dasarian.core.variables import VARIABLES
from dasarian.quality.findings import Findings
from dasarian.quality.observations import UNNAMED_SITE
from dasarian.reading.formats.containers import Budget, Table
from dasarian.reading.headers.header import Header
from dasarian.reading.headers.roles import FULL_DATE, YEAR, columns_named, role_of
from dasarian.reading.options import ReadOptions
from dasarian.reading.parsing.cells import text_of
from dasarian.reading.sources import PLAIN_TABLE, TIME_ROLES


def frame_table(name: str, given: Any, options: ReadOptions, budget: Budget, findings: Findings) -> Table:
    """The index's levels become columns. Rows are numbered from 1."""
    budget.spend(name, rows=len(given), cells=given.size)
    frame = given.to_frame("value" if given.name is None else given.name) if given.ndim == 1 else given
    frame = _with_flat_columns(frame)
    levels = [frame.index.get_level_values(at) for at in range(frame.index.nlevels)]
    columns = [(_label(label), cells) for label, cells in frame.items()]
    taken = {_role(label) for label, _ in columns} | ({"date"} if any(_is_dated(one) for _, one in columns) else set())
    for level in reversed(levels):
        label = _guessed_label(level) if level.name is None else _label(level.name)
        if label and (_role(label) or label) not in taken:
            columns.insert(0, (label, level))
    names = [label for label, _ in columns]
    dated = [at for at, (_, cells) in enumerate(columns) if _is_dated(cells)]
    # A column of dates needs no known name, and may be named `year` or `month`.
    if dated and "date" not in map(_role, names) and "date" not in options.columns.values():
        names[next((at for at in dated if _role(names[at]) in TIME_ROLES), dated[0])] = "date"
    header = Header(*columns_named(tuple(names), tuple(options.columns.items())), end=0)
    cells = [_cells(name, one) for _, one in columns]
    return Table(name, None, header, cells, findings.origins(name, 1, len(frame)), UNNAMED_SITE)


def with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Of its levels, those that have a name which no column has."""
    levels = [at for at, name in enumerate(frame.index.names) if name and name not in frame.columns]
    return frame.reset_index(levels, allow_duplicates=True).reset_index(drop=True)


def _role(label: object) -> str | None:
    return role_of(_label(label), PLAIN_TABLE)[0]


def _label(label: object) -> str:
    return f"{label:%Y-%m-%d}" if isinstance(label, date) else text_of(label)


def _is_dated(cells: Any) -> bool:
    return cells.dtype.kind == "M" or isinstance(cells.dtype, pd.PeriodDtype)


def _with_flat_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Of columns such as (site, variable), the level that names variables stays, and the others join the index."""
    if frame.columns.nlevels == 1:
        return frame
    levels = range(frame.columns.nlevels)
    kept = max(levels, key=lambda at: sum(_role(label) in VARIABLES for label in frame.columns.unique(at)))
    return frame.stack([at for at in levels if at != kept])


def _guessed_label(level: pd.Index) -> str | None:
    """For a level without a name. None for row numbers."""
    texts = [_label(cell) for cell in level[:50].dropna()]
    if _is_dated(level) or any(FULL_DATE.match(text) or (YEAR.match(text) and text[4:5] == "-") for text in texts):
        return "date"
    if level.dtype.kind in "iuf":
        return "year" if len(level) < 300 and all(map(YEAR.fullmatch, texts)) else None
    return "variable" if all(_role(text) in VARIABLES for text in texts) else "site"


def _cells(name: str, cells: Any) -> NDArray[Any]:
    if isinstance(cells.dtype, pd.PeriodDtype):
        spans = pd.PeriodIndex(cells)
        if spans.freqstr == "M":
            return np.asarray(spans.strftime("%Y-%m"), dtype=object)
        if spans.freqstr != "D" and not spans.freqstr.endswith(("h", "min", "s")):
            raise InputError("read.frequency", name, frequency=spans.freqstr)
        return spans.to_timestamp().to_numpy()
    if cells.dtype.kind in "fiu":
        return cells.to_numpy(dtype=float, na_value=np.nan)
    keeps_its_type = isinstance(cells.dtype, pd.DatetimeTZDtype | pd.StringDtype)
    return cells.array if keeps_its_type else cells.to_numpy(dtype=None if cells.dtype.kind == "M" else object)
