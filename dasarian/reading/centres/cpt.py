"""The text grids of IRI's Climate Predictability Tool: a line of tags, the longitudes, and a row for each latitude."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.errors import InputError
from dasarian.core.guidance import Rows
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.reading.centres.points import Asking, unit_called, variable_called
from dasarian.reading.formats.delimited import decoded

_TAG = re.compile(r"cpt:(\w+)=([^,\t]*)")
_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?")


def is_cpt(content: bytes) -> bool:
    return b"xmlns:cpt" in content[:400].replace(b"\0", b"")


def cpt_rows(content: bytes, asking: Asking) -> Iterator[Rows]:
    """A block states only the tags that differ from the block before it."""
    text = decoded(asking.file, content)
    asking.budget.spend(asking.file, cells=len(text) // 6)
    lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    tags: dict[str, str] = {}
    found: dict[tuple[str, bool, tuple[str, ...]], dict[tuple[int, ...], dict[str, Floats]]] = defaultdict(dict)
    for number, line in lines:
        stated = {name: value.strip() for name, value in _TAG.findall(line)}
        if not stated.keys() - {"nfields", "ncats"}:
            continue
        tags |= stated
        if tags.get("row") != "Y" or tags.get("col") != "X" or not {"S", "T", "nrow"} <= tags.keys():
            raise InputError("centres.cpt_tags", asking.file, row=number)
        try:
            longitudes = np.array(next(lines)[1].split(), dtype=float)
            grid = np.array([next(lines)[1].split() for _ in range(int(tags["nrow"]))], dtype=float)
            grid, missing = grid.reshape(len(grid), 1 + len(longitudes)), float(tags.get("missing", "nan"))
            if np.isinf(grid).any() or not np.isfinite([*longitudes, *grid[:, 0]]).all():
                raise InputError("centres.cpt_block", asking.file, row=number)
            is_chance = "C" in tags
            if not len(grid) or (is_chance and abs(float(tags.get("clim_prob", 1 / 3)) - 1 / 3) > 0.01):
                raise InputError("centres.cpt_tags", asking.file, row=number)
        except (StopIteration, ValueError):
            raise InputError("centres.cpt_block", asking.file, row=number) from None
        sites, rows, columns = asking.cells(grid[:, 0], longitudes)
        asking.budget.spend(asking.file, rows=len(sites))
        values = np.where(np.isclose(grid[rows, columns + 1], missing), np.nan, grid[rows, columns + 1])
        days = (_days(tags["S"][:10], asking.file)[0], *_span(tags["T"], asking.file))
        variable = _variable(tags, asking)
        if not is_chance:
            values = unit_called(variable, tags.get("units", ""), asking.file).convert(values, days[2] - days[1] + 1)
        members = found[variable, is_chance, tuple(sites)].setdefault(days, {})
        members[tags["C"] if is_chance else str(len(members))] = values
    for (variable, is_chance, names), by_days in found.items():
        labels = ["1", "2", "3"] if is_chance else [str(n) for n in range(max(map(len, by_days.values())))]
        gap = np.full(len(names), np.nan)
        table = np.array([[members.get(label, gap) for label in labels] for members in by_days.values()])
        spans, source = np.array(list(by_days)), asking.source_name()
        yield from asking.rows(
            source, names, variable, "terciles" if is_chance else "members", spans, table.transpose(2, 0, 1)
        )


def _variable(tags: dict[str, str], asking: Asking) -> str:
    """A field may have any name, and then its unit tells."""
    by_unit = (name for name in ("rain", "temperature") if VARIABLES[name].find_unit(tags.get("units", "")))
    if not (variable := variable_called(tags.get("field", "")) or next(by_unit, None)):
        raise InputError("centres.no_variable", asking.file, names=[tags.get("field", "")])
    return variable


def _span(text: str, file: str) -> tuple[int, int]:
    """An end leaves out what it shares with the start, as in 1981-06/09 and 1981-06-01/07."""
    first, _, last = (each.partition("T")[0] for each in text.partition("/"))
    whole = first[: max(len(first) - len(last), 0)] + last
    if whole < first and first[:4].isdecimal() and len(last) < len(first):  # 1981-12/02 ends in the next year
        whole = str(int(first[:4]) + 1) + whole[4:]
    return _days(first, file)[0], _days(whole, file)[1]


def _days(text: str, file: str) -> tuple[int, int]:
    """The first and the last day of a month, or a day twice."""
    if not (date := _DATE.fullmatch(text)):
        raise InputError("periods.not_a_date", file, text=text)
    step = Step.DAY if date[1] else Step.MONTH
    period = periods.period_of(step, periods.parse_moment(text, file))
    return periods.containing(step, period, Step.DAY), periods.containing(step, period + 1, Step.DAY) - 1
