"""From a table in any layout to blocks: the readings of one variable, each with its site, time and origin."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dasarian.arrays import Flags, Floats, Ints, Times
from dasarian.errors import InputError, listing
from dasarian.reading.containers import Table
from dasarian.reading.delimited import too_many_cells
from dasarian.reading.header import Column, role_of, text_of, unit_in, without_unit
from dasarian.reading.naming import facts_in, title_facts
from dasarian.reading.numbers import Cell, distinct, numbers_in
from dasarian.reading.options import ReadOptions
from dasarian.reading.report import Findings, Question, unsettled
from dasarian.reading.sites import sites_of
from dasarian.reading.sources import ROLES, TIME_ROLES, plain
from dasarian.reading.timing import filled_down, timing_of
from dasarian.series import Site
from dasarian.steps import Step
from dasarian.variables import VARIABLES

_LEGEND = re.compile(r"([\w-]+)[:\s].*\(([^()]+)\)")


@dataclass(slots=True)
class Block:
    """Readings as the file has them. `label` is the file's name for the variable, and `unit` the one it states."""

    variable: str
    label: str
    unit: str | None
    sites: list[Site]
    site_codes: Ints
    times: Times
    values: Floats
    kinds: NDArray[np.int8]
    rows: Ints
    step: Step | None = None
    offsets: Floats | None = None

    def only(self, chosen: Flags | Ints | slice) -> "Block":
        arrays = (
            self.site_codes[chosen],
            self.times[chosen],
            self.values[chosen],
            self.kinds[chosen],
            self.rows[chosen],
        )
        offsets = None if self.offsets is None else self.offsets[chosen]
        return Block(self.variable, self.label, self.unit, self.sites, *arrays, self.step, offsets)


def blocks_of(table: Table, options: ReadOptions, findings: Findings) -> list[Block]:
    if not len(table.rows):
        raise InputError("There are no rows under the header.", table.file, "Export the data again.")
    timing = timing_of(table, options, findings)
    dated = np.asarray(~np.isnat(timing.times).all(axis=0))
    if not dated.any():
        raise _undated(table, 0, findings)
    used = slice(None) if dated.all() else dated
    for extra in table.cells[len(table.header.columns) :]:
        if (filled := ~np.isnan(numbers_in(extra[used], table.file, ".")[0])).any():
            raise too_many_cells(str(findings.place(table.rows[used][np.argmax(filled)])))
    columns, of_sites = _value_columns(table, dated, options, findings)
    legend = _legend(table, _set_aside(table, dated, columns, findings))
    found = sites_of(table, dated, findings)
    offsets = None if timing.offsets is None else timing.offsets[used]
    blocks: list[Block] = []
    # Columns of periods are parts of one series, so they are read as one.
    for group in [columns] if table.header.periods else [[column] for column in columns]:
        column = group[0]
        cells = np.concatenate([table.cells[one.index][used] for one in group])
        values, kinds = numbers_in(cells, table.file, options.decimal, options.missing)
        codes, rows = (np.tile(one, len(group)) if len(group) > 1 else one for one in (found.codes, table.rows[used]))
        sites, unit = found.sites, column.unit or legend.get(plain(column.name))
        if of_sites and (variable := _unnamed_variable(table, options)):
            unit = unit_in(column.name, variable[0])
            if len(columns) > 1 or "site" not in title_facts(table.header):
                sites = [Site((without_unit(column.name) if unit else "") or column.name)]
        times = timing.times[:, used].ravel()
        block = Block(
            column.role or "", column.key, unit, sites, codes, times, values, kinds, rows, timing.step, offsets
        )
        named = [block] if column.role in VARIABLES else _named(block, table, dated, legend, options, findings)
        blocks += [_existing_days(one, findings) for one in named] if table.header.periods else named
    return blocks


def _existing_days(block: Block, findings: Findings) -> Block:
    absent = np.isnat(block.times)
    stray = absent & (block.values > 0)
    findings.rows(
        "dropped", "a value on a day that does not exist: dropped.", block.rows[stray], variable=block.variable
    )
    # The blank rest of a year's or month's row has not been observed yet, so it is no part of the series.
    return block.only(~absent & (block.kinds != Cell.BLANK))


def _undated(table: Table, row: int, findings: Findings) -> InputError:
    cells = [table.cells[column.index][row] for column in table.header.columns if column.role in TIME_ROLES]
    cure = "Write dates as 2026-01-21, or say which column holds them with --column NAME=date."
    shown = " ".join(map(text_of, cells))[:60]
    return InputError(f"{shown!r} is not a date.", str(findings.place(table.rows[row])), cure)


def _set_aside(table: Table, dated: Flags, columns: list[Column], findings: Findings) -> list[tuple[str, ...]]:
    """Reports the rows that have numbers but no date, and returns the text of the others, such as a legend."""
    undated = np.flatnonzero(~dated)
    if not len(undated):
        return []
    values = [numbers_in(table.cells[column.index][undated], table.file, ".")[0] for column in columns]
    has_numbers = ~np.isnan(values).all(axis=0)
    if has_numbers.sum() > max(5, dated.sum() / 4):
        raise _undated(table, undated[has_numbers][0], findings)
    findings.rows("dropped", "a row with numbers but no valid date: dropped.", table.rows[undated[has_numbers]])
    worded = undated[~has_numbers]
    remarks = dict.fromkeys(zip(*(cells[worded].tolist() for cells in table.cells[:4]), strict=True))
    lines = list(dict.fromkeys(tuple(map(text_of, remark)) for remark in remarks))
    named = {
        facts_in(part, table.header.source).get("site") for part in (table.header.title, *([line] for line in lines))
    } - {None}
    if len(named) > 1 and not table.header.first("site"):
        problem = f"Tables of several sites follow each other: {listing(sorted(map(str, named)))}."
        raise InputError(problem, table.file, "Give each site its own file or sheet.")
    return lines


def _legend(table: Table, remarks: list[tuple[str, ...]]) -> dict[str, str]:
    """Units from lines such as `RR: Curah hujan (mm)`, by the name that they explain."""
    lines = (" ".join(cells).strip() for cells in (*table.header.title, *remarks))
    units: dict[str, str] = {}
    for match in filter(None, map(_LEGEND.fullmatch, lines)):
        name = plain(match[1])
        if table.header.source.role(name) in VARIABLES and units.setdefault(name, match[2]) != match[2]:
            problem = f"The legends give {match[1]} both in {units[name]} and in {match[2]}."
            raise InputError(problem, table.file, "Read the files of each unit separately.")
    return units


def _value_columns(table: Table, dated: Flags, options: ReadOptions, findings: Findings) -> tuple[list[Column], bool]:
    """The columns to read, and whether each is a site."""
    header = table.header
    unknown = [column for column in header.columns if column.name and not column.role and not column.period]
    by_variable = defaultdict(list)
    for column in header.columns:
        if column.role in VARIABLES or column.role == "value":
            by_variable[column.role].append(column)
    chosen, doubts, of_sites = list(header.periods), [], False
    for role, rivals in ({} if chosen else by_variable).items():
        preferred = [one for one in rivals if one.mapped] or [one for one in rivals if plain(one.name) == plain(role)]
        if len(preferred or rivals) == 1:
            chosen += preferred or rivals
            unknown += [one for one in rivals if one not in chosen]
        else:
            names = listing(one.key for one in rivals)
            doubts += [column_question(f"Several columns could be {role} ({names}).", one, table) for one in rivals]
    if not chosen and not doubts:
        chosen = [one for one in unknown if plain(one.name) and _holds_numbers(table.cells[one.index][dated])]
        unknown = [one for one in unknown if one not in chosen]
        of_sites = not (header.first("site") or header.first("site_id") or header.first("variable"))
        if len(chosen) > 1 and not of_sites:
            chosen, doubts = [], [column_question("No column is a known variable.", one, table) for one in chosen]
        elif chosen and of_sites and not _unnamed_variable(table, options):
            about = [column_question("Or, if each column is a variable:", one, table) for one in chosen[:40]]
            raise unsettled(_variable_question(table, "If each column is a site, which variable do they hold?"), *about)
    if not chosen:
        raise unsettled(*doubts) if doubts else InputError("No column holds readings.", table.file, "Check the export.")
    findings.questions += doubts
    if unknown:
        findings.file("unused", f"Columns not used: {listing((one.key for one in unknown), 40)}.", table.file)
    return chosen, of_sites


def column_question(cause: str, column: Column, table: Table) -> Question:
    return Question(f"{cause} What does {column.key!r} hold?", "columns", column.key, ROLES, file=table.file)


def _variable_question(table: Table, question: str) -> Question:
    return Question(question, "variable", choices=tuple(VARIABLES), file=table.file)


def _holds_numbers(cells: NDArray[Any]) -> bool:
    kinds = numbers_in(cells, "", ".")[1]
    return bool((kinds == Cell.NUMBER).sum() > (kinds == Cell.UNREADABLE).sum())


def _unnamed_variable(table: Table, options: ReadOptions) -> tuple[str, str | None] | None:
    """The variable of a table whose columns do not name it, and its unit: from the sheet's name, title or source."""
    source = table.header.source
    lines = [table.sheet or "", *(cell for row in table.header.title for cell in row)]
    stated = {role: unit for role, unit in (role_of(line, source) for line in lines) if role in VARIABLES}
    if len(stated) == 1 and (table.sheet or not options.variable or options.variable in stated):
        return next((str(role), unit) for role, unit in stated.items())
    variable = options.variable or source.variable
    return (variable, None) if variable else None


def _named(
    block: Block, table: Table, dated: Flags, legend: dict[str, str], options: ReadOptions, findings: Findings
) -> Iterator[Block]:
    """Splits a column of values by the variable and unit that each row gives."""
    labels = []
    for role in ("variable", "unit"):
        column = table.header.first(role)
        codes, cells = distinct(table.cells[column.index]) if column else (np.zeros(len(dated), dtype=int), [""])
        if role == "variable" and column and (codes < 0).any():
            codes = codes[filled_down(codes < 0)]
        labels.append((np.tile(codes[dated] % len(cells), len(block.rows) // dated.sum()), list(map(text_of, cells))))
    (name_codes, names), (unit_codes, units) = labels
    pairs = name_codes * len(units) + unit_codes
    mapped = {key.casefold(): role for key, role in options.columns.items()}
    order = np.argsort(pairs.astype(np.min_scalar_type(len(names) * len(units))), kind="stable")
    unknown, known = [], 0
    for chosen in np.split(order, np.flatnonzero(np.diff(pairs[order])) + 1):
        name, unit = names[name_codes[chosen[0]]], units[unit_codes[chosen[0]]]
        found = role_of(name, table.header.source) if name else _unnamed_variable(table, options)
        if found is None:
            raise unsettled(_variable_question(table, "Which variable does the table hold?"))
        variable = mapped.get(name.casefold(), found[0] or "")
        if variable in VARIABLES:
            stated = unit or found[1] or block.unit or legend.get(plain(name))
            known += 1
            yield replace(block.only(chosen), variable=variable, label=name or variable, unit=stated)
        elif variable != "ignore":
            question = f"{name[:40]!r} is not a known variable. Which is it?"
            unknown.append(Question(question, "columns", name, (*VARIABLES, "ignore"), file=table.file))
    if unknown and not known:
        raise unsettled(*unknown[:40])
    findings.questions += unknown[:40]
