"""Which of a table's columns hold readings, and of what."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from dasarian.core.arrays import Flags
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.variables import VARIABLES
from dasarian.quality.findings import Findings, Question, unsettled
from dasarian.reading.formats.containers import Table
from dasarian.reading.headers.roles import Column, without_unit
from dasarian.reading.headers.titles import variables_in
from dasarian.reading.layout.flags import flag_columns
from dasarian.reading.options import ReadOptions
from dasarian.reading.parsing.numbers import Cell, numbers_in
from dasarian.reading.sources import ROLES, SUMMARY_NAMES, Source, plain


def value_columns(table: Table, dated: Flags, options: ReadOptions, findings: Findings) -> tuple[list[Column], bool]:
    """The columns to read, and whether each is a site."""
    header = table.header
    unknown = [column for column in header.columns if column.name and not column.role and not column.period]
    by_variable: dict[str, list[Column]] = defaultdict(list)
    for column in header.columns:
        if column.role in VARIABLES or column.role == "value":
            by_variable[str(column.role)].append(column)
    chosen, doubts, of_sites = list(header.periods), [], False
    for role, rivals in ({} if chosen else by_variable).items():
        if len(preferred := _preferred(role, rivals, header.source)) == 1:
            chosen += preferred
            unknown += [one for one in rivals if one not in chosen]
        else:
            names = [one.key for one in rivals]
            doubts += [column_question("ask.rival_column", one, table, role=role, names=names) for one in rivals]
    if not chosen and not doubts:
        chosen = [one for one in unknown if plain(one.name) and _holds_numbers(table.cells[one.index][dated])]
        chosen = [one for one in chosen if plain(one.name) not in SUMMARY_NAMES] or chosen
        if len(chosen) == 24 and all(re.fullmatch(r"([01]?\d|2[0-4])([:.]00){0,2}", one.name) for one in chosen):
            raise InputError("read.hour_columns", table.file)
        unknown = sorted(set(unknown) - set(chosen), key=lambda one: one.index)
        of_sites = not (header.first("site") or header.first("site_id") or header.first("variable"))
        if len(chosen) > 1 and not of_sites:
            chosen, doubts = [], [column_question("ask.unknown_column", one, table) for one in chosen]
        elif chosen and of_sites and not unnamed_variable(table, options):
            about = [column_question("ask.column_instead", one, table) for one in chosen[:40]]
            raise unsettled(
                replace(variable_question(table, Message("ask.variable_of_sites")), alternative="sites"),
                *(replace(question, alternative="variables") for question in about),
            )
    if not chosen:
        raise unsettled(*doubts) if doubts else InputError("read.no_value_column", table.file)
    findings.questions += doubts
    flags = set(flag_columns(header, chosen).values())
    if unknown := [one for one in unknown if one not in flags]:
        findings.file("unused", Message("found.unused_columns", names=[one.key for one in unknown]), table.file)
    return chosen, of_sites


def _preferred(role: str, rivals: list[Column], source: Source) -> list[Column]:
    if mapped := [one for one in rivals if one.mapped]:
        return mapped
    rivals = [one for one in rivals if plain(without_unit(one.name)) not in source.second_best] or rivals
    preferred = [one for one in rivals if plain(one.name) == plain(role)]
    if not preferred and (variable := VARIABLES.get(role)):  # `Rain (days)` is no rival of `Rain (mm)`
        preferred = [one for one in rivals if not one.unit or variable.find_unit(one.unit)]
    return preferred or rivals


def column_question(code: str, column: Column, table: Table, **values: Any) -> Question:
    return Question(Message(code, column=column.key, **values), "columns", column.key, ROLES, file=table.file)


def variable_question(table: Table, question: Message) -> Question:
    return Question(question, "variable", choices=tuple(VARIABLES), file=table.file)


def _holds_numbers(cells: NDArray[Any]) -> bool:
    kinds = numbers_in(cells, "", ".")[1]
    return bool((kinds == Cell.NUMBER).sum() > (kinds == Cell.UNREADABLE).sum())


def unnamed_variable(table: Table, options: ReadOptions) -> tuple[str, str | None] | None:
    """The variable of a table whose columns do not name it, and its unit: from the sheet's name, title or source."""
    source = table.header.source
    lines = [table.sheet or "", *(" ".join(row) for row in table.header.title)]
    stated: dict[str, str | None] = {}
    for name, unit in (item for line in lines for item in variables_in(line).items()):
        stated[name] = stated.get(name) or unit
    # Each sheet may hold another variable, so its name comes before the option.
    if len(stated) == 1 and (variables_in(lines[0]) or options.variable in (None, *stated)):
        return stated.popitem()
    variable = options.variable or source.variable
    return (variable, None) if variable else None
