"""The quality report, and the questions that a file leaves open."""

import shlex
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from itertools import groupby
from typing import Literal, get_args

import numpy as np

from dasarian.core.arrays import Ints
from dasarian.core.errors import InputError
from dasarian.core.steps import Step

Kind = Literal[
    "implausible", "level_step", "conflict", "impossible", "min_above_max", "stuck", "coordinates", "unreadable",
    "index", "dropped", "missing_code", "blank_rain", "trace", "repeat", "converted", "assumed", "unused",
]  # fmt: skip
MOST_PLACES = 10
_ROW_BITS = 32
_ANSWERS = {"columns": "ROLE", "units": "UNIT", "timezone": "ZONE"}
_FLAGS = {"columns": "--column", "units": "--unit"}


@dataclass(frozen=True)
class Place:
    file: str
    row: int | None = None

    def __str__(self) -> str:
        return self.file if self.row is None else f"{self.file} row {self.row}"


@dataclass(frozen=True)
class Note:
    """One finding. `count` is how many values or rows it covers, and `places` are the first of them."""

    kind: Kind
    message: str
    site: str | None = None
    variable: str | None = None
    count: int | None = None
    places: tuple[Place, ...] = ()
    start: str | None = None
    end: str | None = None


@dataclass(frozen=True)
class Question:
    """The answer goes in the option `option`, under `key` if there is one. Without `choices` it is free text."""

    question: str
    option: str
    key: str | None = None
    choices: tuple[str, ...] = ()
    suggestion: str | None = None
    file: str | None = None

    def __str__(self) -> str:
        few = 0 < len(self.choices) < 8
        answer = self.suggestion or ("|".join(self.choices) if few else _ANSWERS.get(self.option, "NAME"))
        flag = _FLAGS.get(self.option, "--" + self.option.replace("_", "-"))
        argument = f"{self.key}={answer}" if self.key else answer
        return f"{self.question} Answer with {flag} {shlex.quote(argument)}."


class UnsettledError(InputError):
    """Reading cannot go on until these questions are answered."""

    questions: tuple[Question, ...] = ()


def unsettled(*questions: Question) -> UnsettledError:
    lines = []
    for file, about_file in groupby(questions[:12], lambda question: question.file):
        lines.append(f"{file}: " + "\n".join(map(str, about_file)))
    if sum(question.option == "units" for question in questions) > 1:
        lines.append("--unit-system us or --unit-system metric answers for every unit at once.")
    error = UnsettledError("\n".join(lines), extra={"questions": [asdict(question) for question in questions]})
    error.questions = questions
    return error


@dataclass(frozen=True)
class Gap:
    start: str
    end: str
    periods: int


@dataclass(frozen=True)
class Coverage:
    """How much of one series there is, at its own step. `readings` counts the rows that gave a value."""

    site: str
    variable: str
    unit: str
    step: Step
    start: str
    end: str
    periods: int
    readings: int
    completeness: float
    gaps: int
    longest_gaps: tuple[Gap, ...]


@dataclass(frozen=True)
class Report:
    """`questions` are about columns that were left out; an answer brings them in."""

    files: int
    series: list[Coverage]
    notes: list[Note]
    questions: list[Question]

    def text(self, most: int = 12) -> str:
        """For a terminal: at most `most` series, and as few notes of each kind."""
        sites = len({series.site for series in self.series})
        lines = [f"Read {counted(self.files, 'file')}: {len(self.series):,} series at {counted(sites, 'site')}."]
        lines += _shortened([_coverage_line(series) for series in self.series], most, "series")
        by_kind: dict[Kind, dict[Note, list[str]]] = defaultdict(lambda: defaultdict(list))
        for note in self.notes:
            # The same finding in several variables takes one line.
            by_kind[note.kind][replace(note, variable=None)] += [note.variable] if note.variable else []
        for kind, notes in by_kind.items():
            shown = [_note_line(note, variables, name_site=sites > 1) for note, variables in notes.items()]
            lines += _shortened(shown, most // 2, f"notes of the kind '{kind}'")
        lines += _shortened([f"Left out: {question}" for question in self.questions], most, "questions")
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _shortened(lines: list[str], most: int, what: str) -> list[str]:
    return lines if len(lines) <= most + 1 else [*lines[:most], f"  ... and {len(lines) - most:,} more {what}"]


def _coverage_line(series: Coverage) -> str:
    line = f"  {series.site} {series.variable}: {series.start} to {series.end}, {counted(series.periods, series.step)}"
    line += f", {np.floor(1000 * series.completeness) / 10:g} % complete"
    if series.longest_gaps:
        longest = series.longest_gaps[0]
        line += f", {counted(series.gaps, 'gap')} (longest {longest.periods:,} from {longest.start})"
    return line


def _note_line(note: Note, variables: list[str], *, name_site: bool) -> str:
    named = f"{len(variables)} variables" if len(variables) > 4 else ", ".join(variables)
    subject = " ".join(filter(None, [note.site if name_site else None, named]))
    shown = note.places[: {"conflict": 2, "dropped": MOST_PLACES}.get(note.kind, 1)]
    more = ", ..." if len(note.places) > len(shown) else ""
    where = f" [{', '.join(map(str, shown))}{more}]" if shown else ""
    count = f"{note.count:,} × " if note.count else ""
    return f"- {subject}{': ' if subject else ''}{count}{note.message}{where}"


@dataclass
class Findings:
    """Collects notes while files are read. A row's origin is one integer: its file's number, then its own."""

    files: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def origins(self, file: str, first_row: int, count: int) -> Ints:
        self.files.append(file)
        first = ((len(self.files) - 1) << _ROW_BITS) + first_row
        return np.arange(first, first + count)

    def place(self, origin: int) -> Place:
        file, row = divmod(int(origin), 1 << _ROW_BITS)
        return Place(self.files[file], row or None)

    def rows(self, kind: Kind, message: str, rows: Ints, site: str | None = None, variable: str | None = None) -> None:
        """A note on these rows, if there are any."""
        if len(rows):
            places = tuple(map(self.place, rows[:MOST_PLACES]))
            self.notes.append(Note(kind, message, site, variable, len(rows), places))

    def file(self, kind: Kind, message: str, file: str, variable: str | None = None) -> None:
        self.notes.append(Note(kind, message, variable=variable, places=(Place(file),)))

    def report(self, files: int, series: list[Coverage]) -> Report:
        """The gravest kinds come first, and a note that several files share stands once."""
        alike = defaultdict(list)
        for note in self.notes:
            alike[note.kind, note.message, note.site, note.variable].append(note)
        notes = []
        for first, *others in alike.values():
            if others:
                places = tuple(dict.fromkeys(place for note in (first, *others) for place in note.places))
                count = sum(note.count or 0 for note in (first, *others)) or None
                # Every file that was not read is named.
                first = replace(first, count=count, places=places[: MOST_PLACES if count else None])
            notes.append(first)
        notes.sort(key=lambda note: get_args(Kind).index(note.kind))
        return Report(files, series, notes, once_each(self.questions))


def once_each(questions: Iterable[Question]) -> list[Question]:
    first: dict[tuple[str, str | None], Question] = {}
    for question in questions:
        first.setdefault((question.option, question.key), question)
    return list(first.values())
