"""From a table in any layout to blocks: the readings of one variable, each with its site, time and origin."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from dasarian.core.aggregation import own_step
from dasarian.core.arrays import Flags, Ints
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.quality.findings import Findings, Question, unsettled
from dasarian.reading.formats.containers import Table
from dasarian.reading.headers.roles import Column, role_of, unit_in, without_unit
from dasarian.reading.headers.titles import units_in_legend
from dasarian.reading.layout.blocks import Block
from dasarian.reading.layout.columns import unnamed_variable, value_columns, variable_question
from dasarian.reading.layout.flags import flagged, without_superseded
from dasarian.reading.layout.timing import timing_of
from dasarian.reading.options import ReadOptions
from dasarian.reading.parsing.cells import distinct, each, filled_down, text_of
from dasarian.reading.parsing.numbers import Cell, numbers_in, without_typed_unit
from dasarian.reading.places.naming import facts_in, title_facts
from dasarian.reading.places.rows import sites_of, with_site_column
from dasarian.reading.sources import TIME_ROLES, Source, plain

_MOST_HEADERS = 2000


def blocks_of(table: Table, options: ReadOptions, findings: Findings) -> list[Block]:
    if not len(table.rows):
        raise InputError("read.no_rows", table.file)
    table = without_superseded(_without_false_days(table, options), findings)
    timing = timing_of(table, options, findings)
    dated = np.asarray(~np.isnat(timing.times).all(axis=0))
    if not dated.any():
        raise _undated(table, 0, findings)
    used = slice(None) if dated.all() else dated
    for extra in table.cells[len(table.header.columns) :]:
        if (filled := ~np.isnan(numbers_in(extra[used], table.file, ".")[0])).any():
            raise InputError("read.extra_cells", findings.place(table.rows[used][np.argmax(filled)]).named)
    table = with_site_column(table, timing.times[0], dated, findings)
    columns, of_sites = value_columns(table, dated, options, findings)
    legend = units_in_legend(table, _set_aside(table, dated, columns, findings))
    found = sites_of(table, dated, findings)
    offsets = None if timing.offsets is None else np.tile(timing.offsets[used], len(timing.times))
    blocks: list[Block] = []
    # Columns of periods are parts of one series, so they are read as one.
    for group in [columns] if table.header.periods else [[column] for column in columns]:
        column = group[0]
        parts = [table.cells[one.index][used] for one in group]
        cells = np.concatenate(parts) if len(parts) > 1 else parts[0]
        cells, typed_unit = without_typed_unit(cells, column.role or "")
        values, kinds = numbers_in(cells, table.file, options.decimal, options.missing)
        if (bad := flagged(table, group, used)).any():
            values, kinds = np.where(bad, np.nan, values), np.where(bad, np.int8(Cell.FLAGGED), kinds)
        codes, rows = (np.tile(one, len(group)) if len(group) > 1 else one for one in (found.codes, table.rows[used]))
        sites, unit = found.sites, typed_unit or column.unit or legend.get(column.role or "")
        if of_sites and (variable := unnamed_variable(table, options)):
            unit = unit_in(column.name, variable[0])
            if len(columns) > 1 or "site" not in title_facts(table.header):
                sites = [Site((without_unit(column.name) if unit else "") or column.name)]
        times = timing.times[:, used].ravel()
        block = Block(
            column.role or "", column.key, unit, sites, codes, times, values, kinds, rows, timing.step, offsets
        )
        if column.role in VARIABLES:
            named = _by_unit(block, table, _unit_column(table, column, len(columns)), dated)
        else:
            named = _named(block, table, dated, legend, options, findings)
        blocks += [_existing_days(one, options, findings) for one in named] if table.header.periods else named
    return blocks


def _without_false_days(table: Table, options: ReadOptions) -> Table:
    """Beside dates that are not months, columns such as `G1` to `G31` are gauges."""
    header = table.header
    if not (header.first("date") and len(header.periods) == 31) or header.periods[0].name.isdigit():
        return table
    columns = tuple(replace(one, period=None, role=None) if one.period else one for one in header.columns)
    by_site = replace(table, header=replace(header, columns=columns))
    times = timing_of(by_site, options, Findings()).times[0]
    times = np.unique(times[~np.isnat(times)])
    return table if len(times) < 2 or own_step(times) is Step.MONTH else by_site


def _existing_days(block: Block, options: ReadOptions, findings: Findings) -> Block:
    absent = np.isnat(block.times)
    stray = absent & (block.values > 0)
    findings.rows("dropped", Message("found.no_such_day"), block.rows[stray], variable=block.variable)
    # The blank rest of a year's or month's row has not been observed yet, so it is no part of the series.
    kept = ~absent & (block.kinds != Cell.BLANK)
    if options.blank_rain == "dry" and kept.any():
        kept = (block.times >= block.times[kept].min().astype("M8[M]")) & (
            block.times.astype("M8[M]") <= block.times[kept].max()
        )
    return block.only(kept)


def _date_text(table: Table, row: int) -> str:
    return " ".join(text_of(table.cells[one.index][row]) for one in table.header.columns if one.role in TIME_ROLES)


def _undated(table: Table, row: int, findings: Findings) -> InputError:
    place = findings.place(table.rows[row]).named
    return InputError("read.not_a_date", place, text=_date_text(table, row), answer={"NAME": "date"})


def _set_aside(table: Table, dated: Flags, columns: list[Column], findings: Findings) -> list[tuple[str, ...]]:
    """Reports the rows that have numbers but no date, and returns the text of the others, such as a legend."""
    undated = np.flatnonzero(~dated)
    if not len(undated):
        return []
    values = [numbers_in(table.cells[column.index][undated], table.file, ".")[0] for column in columns]
    has_numbers = ~np.isnan(values).all(axis=0)
    # A table may end with many rows such as `Mean` and `Std. dev.`.
    summaries = sum(bool(re.fullmatch(r"\W*[^\W\d]\D*", _date_text(table, row))) for row in undated[has_numbers][-20:])
    if has_numbers.sum() - summaries > max(5, dated.sum() / 4):
        raise _undated(table, undated[has_numbers][0], findings)
    _check_later_headers(table, undated, findings)
    findings.rows("dropped", Message("found.undated"), table.rows[undated[has_numbers]])
    worded = undated[~has_numbers]
    remarks = dict.fromkeys(zip(*(cells[worded].tolist() for cells in table.cells[:4]), strict=True))
    lines = list(dict.fromkeys(tuple(map(text_of, remark)) for remark in remarks))
    named = {
        facts_in(part, table.header.source).get("site") for part in (table.header.title, *([line] for line in lines))
    } - {None}
    if len(named) > 1 and not table.header.first("site"):
        raise InputError("read.stacked_sites", table.file, sites=sorted(map(str, named)))
    return lines


def _check_later_headers(table: Table, undated: Ints, findings: Findings) -> None:
    """Exports that were pasted under each other may not have the same columns or units."""
    header = table.header
    if not (first := next((column for column in header.columns if column.role in TIME_ROLES), None)):
        return
    repeats = each(table.cells[first.index][undated], lambda cell: plain(text_of(cell)) == plain(first.name)) > 0
    for row in undated[repeats][:_MOST_HEADERS].tolist():
        for column in (one for one in header.columns if one.role in VARIABLES):
            name = text_of(table.cells[column.index][row])
            if _contradicts(name, column, header.source):
                place = findings.place(table.rows[row]).named
                raise InputError("read.second_header", place, later=name, first=column.name)


def _contradicts(name: str, column: Column, source: Source) -> bool:
    role, unit = role_of(name, source)
    # The lower of two header rows has only the end of each name.
    if role not in VARIABLES or plain(column.name).endswith(plain(name)):
        return False
    variable = VARIABLES[str(role)]
    first_unit = variable.find_unit(column.unit or variable.unit)
    return role != role_of(column.name, source)[0] or bool(unit and variable.find_unit(unit) is not first_unit)


def _labels(
    block: Block, table: Table, column: Column | None, dated: Flags, within: Ints | int | None = None
) -> tuple[Ints, list[str]]:
    """Each reading's place among a column's distinct texts.

    A blank repeats the text above it. With `within`, that is the last one of the same site and group.
    """
    if not column:
        return np.zeros(len(block.rows), dtype=int), [""]
    codes, cells = distinct(table.cells[column.index])
    texts = list(map(text_of, cells))
    codes = np.where(np.array([not text for text in texts])[codes], -1, codes)
    if within is None and (codes < 0).any():
        codes = codes[filled_down(codes < 0)]
    codes = np.tile(codes[dated], len(block.rows) // dated.sum())
    if within is not None and codes.min() < 0 <= codes.max():
        series = pd.Series(codes).where(codes >= 0).groupby(within * len(block.sites) + block.site_codes)
        codes = series.ffill().fillna(-1).to_numpy(int)
    return codes % len(texts), texts


def _unit_column(table: Table, column: Column, count: int) -> Column | None:
    """That of a variable's own column, of which there are `count`: the next one, or else the table's."""
    units = {before.index: one for before, one in pairwise(table.header.columns) if one.role == "unit"}
    shared = table.header.first("unit") if count == 1 else None
    if (height := table.header.first("elevation")) and units.get(height.index) is shared:
        shared = None  # its metres are not the rain's
    return units.get(column.index, shared)


def _by_unit(block: Block, table: Table, column: Column | None, dated: Flags) -> Iterator[Block]:
    """A column headed `unit` may also name an office, and then says nothing."""
    codes, units = _labels(block, table, column, dated, 0) if column else (block.rows, [])
    if any(map(VARIABLES[block.variable].find_unit, filter(None, units))):
        for at in np.unique(codes):
            yield replace(block.only(codes == at), unit=_agreed_unit(block.variable, units[at], block.unit, table))
    else:
        yield block


def _agreed_unit(name: str, of_row: str, of_heading: str | None, table: Table) -> str | None:
    """A row's unit may be the one that its value was converted from, so neither outranks the other."""
    row, heading = (VARIABLES[name].find_unit(each) if each else None for each in (of_row, of_heading))
    if row and heading and not np.allclose([row.scale, row.offset], [heading.scale, heading.offset]):
        raise InputError("read.two_units", table.file, variable=name, row=row.name, heading=heading.name)
    return of_row or of_heading


def _named(
    block: Block, table: Table, dated: Flags, legend: dict[str, str], options: ReadOptions, findings: Findings
) -> Iterator[Block]:
    """Splits a column of values by the variable and unit that each row gives."""
    name_codes, names = _labels(block, table, table.header.first("variable"), dated)
    alike = pd.factorize(np.array(list(map(plain, names)), dtype=object))[0]
    unit_codes, units = _labels(block, table, table.header.first("unit"), dated, alike[name_codes])
    pairs = name_codes * len(units) + unit_codes
    mapped = {key.casefold(): role for key, role in options.columns.items()}
    order = np.argsort(pairs.astype(np.min_scalar_type(len(names) * len(units))), kind="stable")
    total = table.header.source.rain_total
    unknown, known, has_total = [], 0, total in set(map(plain, names))
    for chosen in np.split(order, np.flatnonzero(np.diff(pairs[order])) + 1):
        name, unit = names[name_codes[chosen[0]]], units[unit_codes[chosen[0]]]
        found = role_of(name, table.header.source) if name else unnamed_variable(table, options)
        if found is None:
            raise unsettled(variable_question(table, Message("ask.variable")))
        variable = mapped.get(name.casefold(), found[0] or "")
        if variable == "rain" and has_total and plain(name) != total:
            findings.file("unused", Message("found.unused_rate", name=name[:40]), table.file)
        elif variable in VARIABLES:
            stated = "mm" if plain(name) == total else _agreed_unit(variable, unit, found[1] or block.unit, table)
            stated = stated or legend.get(variable)
            known += 1
            yield replace(block.only(chosen), variable=variable, label=name or variable, unit=stated)
        elif variable != "ignore":
            question = Message("ask.unknown_variable", name=name)
            unknown.append(Question(question, "columns", name, (*VARIABLES, "ignore"), file=table.file))
    if unknown and not known:
        raise unsettled(*unknown[:40])
    findings.questions += unknown[:40]
