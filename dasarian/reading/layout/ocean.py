"""Tables of ocean indices: NOAA PSL's files, NOAA's ONI table, or months with a column for each index."""

from contextlib import suppress

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints, Times
from dasarian.core.errors import InputError
from dasarian.core.indices import index_series
from dasarian.core.messages import Message
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.quality.findings import Findings
from dasarian.quality.screening import MISSING_CODES
from dasarian.reading.formats.containers import Table
from dasarian.reading.headers.roles import Column
from dasarian.reading.layout.timing import timing_of
from dasarian.reading.options import ReadOptions
from dasarian.reading.parsing.cells import each, text_of
from dasarian.reading.parsing.numbers import Cell, numbers_in
from dasarian.reading.sources import INDEX_HEADINGS, ONI_SEASONS, plain


def index_columns(table: Table) -> dict[str, Column]:
    """Empty unless the table holds indices and no weather."""
    columns = table.header.columns
    if any(column.role in VARIABLES for column in columns):
        return {}
    if _is_oni(table):
        return {"nino34": columns[3]}
    return {name: one for name, pattern in INDEX_HEADINGS.items() for one in columns if pattern.match(plain(one.name))}


def holds_indices(table: Table, options: ReadOptions) -> bool:
    """Where the user names a variable, a column such as `Dmitrovo` among others is a site."""
    found = index_columns(table).values()
    others = [one for one in table.header.columns if one.name and not one.role and one not in found]
    return bool(found) and (_is_oni(table) or not (options.variable and others))


def _is_oni(table: Table) -> bool:
    return [plain(column.name) for column in table.header.columns] == ["seas", "yr", "total", "anom"]


def indices_in(table: Table, options: ReadOptions, findings: Findings) -> dict[str, Series]:
    def place(flags: np.ndarray) -> str:
        return findings.place(table.rows[np.argmax(flags)]).named

    if not len(table.rows) or not (table.header.dated or _is_oni(table)):
        raise InputError("read.index_undated", table.file)
    for extra in table.cells[len(table.header.columns) :]:
        if (filled := each(extra, lambda cell: bool(text_of(cell))) > 0).any():
            raise InputError("read.extra_cells", place(filled))
    times, found = _times(table, options, findings), {}
    for name, column in index_columns(table).items():
        cells = np.asarray(table.cells[column.index])
        # An index never reaches the thousands, so a comma is a decimal mark.
        values, kinds = numbers_in(cells, table.file, "," if any("," in str(cell) for cell in cells) else ".")
        known = ~np.isnan(values) & ~np.isin(values, MISSING_CODES)
        if (wrong := np.where(np.isnat(times), known, kinds == Cell.UNREADABLE)).any():
            raise InputError("read.index_row", place(wrong))
        if known.any():
            months = periods.periods_of(Step.MONTH, times[known])
            found[name] = index_series(
                name, int(months.min()), _by_month(months, values[known], table.file), table.file
            )
    return noted(found, table.file, findings)


def noted(indices: dict[str, Series], file: str, findings: Findings) -> dict[str, Series]:
    """Puts each index's span in the report."""
    for name, index in indices.items():
        first, last = (periods.label(Step.MONTH, month)[:7] for month in (index.start, index.end - 1))
        findings.file("index", Message("found.index", first=first, last=last), file, name)
    return indices


def _times(table: Table, options: ReadOptions, findings: Findings) -> Times:
    if _is_oni(table):
        # A three-month mean is dated by its last month, which is when it can be known.
        season = each(table.cells[0], lambda cell: ONI_SEASONS.get(plain(text_of(cell))))
        months = 12 * (numbers_in(np.asarray(table.cells[1]), table.file)[0].clip(1700, 2200) - 1970) + season
        return np.where(
            np.isnan(months), np.datetime64("NaT", "s"), periods.starts_of(Step.MONTH, np.nan_to_num(months))
        )
    # Of two orders for 01/02/2024, the one that gives the firsts of months is meant.
    for order in () if options.date_order else ("dmy", "mdy"):
        with suppress(InputError):
            times = timing_of(table, options.updated({"date_order": order}), Findings()).times[0]
            dated = times[~np.isnat(times)]
            if len(dated) > len(times) / 2 and (dated == dated.astype("datetime64[M]")).all():
                return times
    return timing_of(table, options, findings).times[0]


def _by_month(months: Ints, values: Floats, file: str) -> Floats:
    series = np.full(months.max() - months.min() + 1, np.nan)
    series[months - months.min()] = values
    if (differing := series[months - months.min()] != values).any():
        month = periods.label(Step.MONTH, int(months[differing][0]))[:7]
        raise InputError("read.index_repeat", file, month=month)
    return series
