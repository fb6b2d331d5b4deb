"""Which tables an answer is for: the one that was asked about, and those like it.

Each table is tried without the answer. If none of them asks for it, it is the user's word on all of them.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from dasarian.core.errors import InputError
from dasarian.quality.findings import Findings, Place, Question, UnsettledError
from dasarian.quality.units import in_hundredths
from dasarian.reading.formats.containers import Table
from dasarian.reading.layout.blocks import Block
from dasarian.reading.options import ReadOptions
from dasarian.reading.sources import Source
from dasarian.reading.values.codes import decoded
from dasarian.reading.values.loggers import proven_unit
from dasarian.reading.values.units import in_our_units, leader_of


@dataclass(frozen=True)
class Part:
    """The blocks of one table, still in its own units."""

    file: str
    source: Source
    blocks: list[Block]

    @classmethod
    def of(cls, file: str, source: Source, blocks: list[Block], options: ReadOptions, findings: Findings) -> "Part":
        return cls(file, source, decoded([block for block in blocks if len(block.values)], source, options, findings))


def layout_answers(
    tables: Sequence[Table], options: ReadOptions, read: Callable[[Table, ReadOptions, Findings], object]
) -> list[ReadOptions]:
    """The options for each table. A table that settles its own dates, numbers or variable keeps them."""
    chosen = [options] * len(tables)
    for name in ("date_order", "decimal", "variable") if len(tables) > 1 else ():
        if getattr(options, name):
            without = [each.model_copy(update={name: None}) for each in chosen]
            asks = [
                any(question.option == name for question in _questions(read, table, each)[0])
                for table, each in zip(tables, without, strict=True)
            ]
            if any(asks):
                chosen = [one if needs else other for needs, one, other in zip(asks, chosen, without, strict=True)]
    return chosen


def unit_answers(parts: Sequence[Part], options: ReadOptions) -> list[ReadOptions]:
    """The options for each part. A unit that is given for one file by name is always its own."""
    if len(parts) < 2 or not (options.units or options.unit_system):
        return [options] * len(parts)
    bare = options.model_copy(update={"units": {}, "unit_system": None})
    found = [_questions(in_our_units, part.blocks, part.file, part.source, bare) for part in parts]
    units: list[dict[str, str]] = [{} for _ in parts]
    for key, unit in options.units.items():
        names = {key.strip().casefold()}
        names |= {leader_of(one.variable) for part in parts for one in part.blocks if one.label.casefold() in names}
        asks = [any(question.key in names for question in (*stopping, *others)) for stopping, others in found]
        for given, applies in zip(units, _with_alike(parts, asks), strict=True):
            given |= {key: unit} if applies else {}
    stopped = [bool(stopping) for stopping, _ in found]
    in_system = _with_alike(parts, stopped if any(stopped) else [bool(others) for _, others in found])
    return [
        options.model_copy(update={"units": given, "unit_system": options.unit_system if applies else None})
        for given, applies in zip(units, in_system, strict=True)
    ]


def _questions(work: Callable[..., object], *arguments: Any) -> tuple[Sequence[Question], Sequence[Question]]:
    """Those that stop the work, and those that only leave a column out. Any other fault is met again later."""
    findings = _Unplaced()
    with suppress(InputError):
        try:
            work(*arguments, findings)
        except UnsettledError as error:
            return error.questions, ()
    return (), findings.questions


class _Unplaced(Findings):
    """For a trial, whose notes are thrown away."""

    def place(self, origin: int) -> Place:
        return Place("")


def _with_alike(parts: Sequence[Part], asks: Sequence[bool]) -> list[bool]:
    if not any(asks):
        return [True] * len(parts)
    asked: dict[object, set[str]] = {}
    for part in (part for part, does in zip(parts, asks, strict=True) if does):
        asked.setdefault(_columns(part), set()).update(_site_names(part))
    return [
        does or (_columns(part) in asked and _may_be_foreign(part, asked[_columns(part)]))
        for part, does in zip(parts, asks, strict=True)
    ]


def _columns(part: Part) -> object:
    return part.source, frozenset((block.label, block.unit) for block in part.blocks)


def _site_names(part: Part) -> set[str]:
    return {site.name for block in part.blocks[:1] for site in block.sites}


def _may_be_foreign(part: Part, asked_sites: set[str]) -> bool:
    """Of a table with the columns of one that was asked about: its rain tells, or else its site."""
    if any(proven_unit(block, part.blocks, part.source) for block in part.blocks):
        return False
    rain = np.concatenate([[], *(block.values for block in part.blocks if block.variable == "rain")])
    wet = rain[rain > 0]
    if len(wet) and (in_hundredths(wet) or wet.max() > 10):
        return bool(wet.max() <= 10)
    return _site_names(part) <= asked_sites
