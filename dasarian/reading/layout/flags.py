"""What a publisher's own flags and revisions say of its readings."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dasarian.core.arrays import Flags
from dasarian.core.messages import Message
from dasarian.quality.findings import Findings
from dasarian.reading.formats.containers import Table
from dasarian.reading.headers.header import Header
from dasarian.reading.headers.roles import Column
from dasarian.reading.parsing.cells import each, text_of
from dasarian.reading.parsing.numbers import number_in
from dasarian.reading.sources import plain


def flag_columns(header: Header, columns: Sequence[Column]) -> dict[Column, Column]:
    """The column of flags for each of these that has one."""
    if not (rule := header.source.flags):
        return {}
    by_name = {plain(column.name): column for column in header.columns}
    return {
        column: flags
        for column in columns
        for name in rule.names
        if rule.variable in (None, column.role) and (flags := by_name.get(name.format(plain(column.name))))
    }


def flagged(table: Table, columns: Sequence[Column], used: Flags | slice) -> Flags:
    """For the `used` cells of these columns, one column after another."""
    beside, rule = flag_columns(table.header, columns), table.header.source.flags
    if not beside or not rule:
        return np.zeros(1, dtype=bool)
    bad = np.zeros((len(columns), len(table.rows)), dtype=bool)
    for at, column in enumerate(columns):
        if column in beside:
            bad[at] = each(table.cells[beside[column].index], lambda cell: bool(re.match(rule.bad, text_of(cell)))) > 0
    return bad[:, used].ravel()


def without_superseded(table: Table, findings: Findings) -> Table:
    """Some publishers list a month twice: as it was reported, and as it was checked."""
    header = table.header
    revision = next((one for one in header.columns if plain(one.name) == header.source.revision), None)
    keys = [table.cells[one.index] for role in ("site_id", "date") if (one := header.first(role))]
    if not revision or len(keys) < 2:
        return table
    levels = pd.Series(each(table.cells[revision.index], lambda cell: number_in(text_of(cell))))
    stale = (levels < levels.groupby(keys).transform("max")).to_numpy()
    findings.rows("repeat", Message("found.revised"), table.rows[stale])
    return replace(table, cells=[cells[~stale] for cells in table.cells], rows=table.rows[~stale])
