"""The quality report, and the questions that a file leaves open."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import Any, Literal, get_args

import numpy as np

from dasarian.core.arrays import Ints
from dasarian.core.errors import InputError
from dasarian.core.language import Interface
from dasarian.core.messages import Message
from dasarian.core.parts import Text
from dasarian.core.space.grid import Grid
from dasarian.core.steps import Step
from dasarian.core.wording import Wording

Kind = Literal[
    "implausible", "level_step", "conflict", "impossible", "min_above_max", "stuck", "coordinates", "unreadable",
    "index", "dropped", "missing_code", "blank_rain", "trace", "repeat", "converted", "assumed", "unused",
]  # fmt: skip
MOST_PLACES = 10
_ROW_BITS = 32
_ANSWERS = {"columns": "ROLE", "units": "UNIT", "timezone": "ZONE"}


@dataclass(frozen=True)
class Place:
    file: str
    row: int | None = None

    @property
    def named(self) -> str:
        return self.file if self.row is None else Message("read.place", file=self.file, row=self.row)


@dataclass(frozen=True)
class Note:
    """One finding. `count` is how many values or rows it covers, and `places` are the first of them."""

    kind: Kind
    message: Text
    site: str | None = None
    variable: str | None = None
    count: int | None = None
    places: tuple[Place, ...] = ()
    start: str | None = None
    end: str | None = None
    code: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", self.message.code)


@dataclass(frozen=True)
class Question:
    """The answer goes in the option `option`, under `key` if there is one. Without `choices` it is free text.

    Questions with different `alternative`s are ways of reading one table: answer those of one, and leave the rest.
    """

    question: Text
    option: str
    key: str | None = None
    choices: tuple[str, ...] = ()
    suggestion: str | None = None
    file: str | None = None
    alternative: str | None = None
    code: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "code", self.question.code)

    @property
    def with_cure(self) -> Message:
        """The question, and how to answer it."""
        few = 0 < len(self.choices) < 8
        answer = self.suggestion or ("|".join(self.choices) if few else _ANSWERS.get(self.option, "NAME"))
        setting = Message(f"ask.set_{self.option}", answer={self.key: answer} if self.key else answer)
        return Message("ask.answer", question=self.question, setting=setting)


class UnsettledError(InputError):
    """Reading cannot go on until these questions are answered."""

    questions: tuple[Question, ...] = ()


def unsettled(*questions: Question) -> UnsettledError:
    lines = []
    for file, about_file in groupby(questions[:12], lambda question: question.file):
        first, *others = (question.with_cure for question in about_file)
        lines += [Message("ask.of_file", file=file, question=first), *others]
    if sum(question.option == "units" for question in questions) > 1:
        lines.append(Message("ask.all_units", us="us", metric="metric"))
    error = UnsettledError("ask.unsettled", lines=lines, extra={"questions": questions})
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

    def text(self, t: Wording | None = None, most: int = 12) -> str:
        """For a terminal: at most `most` series, and as few notes of each kind."""
        t, sites = t or Wording(interface=Interface.LIBRARY), len({series.site for series in self.series})
        lines = [t("quality.read", files=self.files, series=len(self.series), sites=sites)]
        lines += _shortened(self.series, partial(_coverage_line, t), most, partial(t, "quality.more_series"))
        by_kind: dict[Kind, dict[Note, list[str]]] = defaultdict(lambda: defaultdict(list))
        for note in self.notes:
            # The same finding in several variables takes one line.
            by_kind[note.kind][replace(note, variable=None)] += [note.variable] if note.variable else []
        for kind, notes in by_kind.items():
            more = partial(t, "quality.more_notes", kind=kind)
            lines += _shortened([*notes.items()], lambda one: _note_line(t, *one, name_site=sites > 1), most // 2, more)
        asked = [Message("quality.left_out", question=question.with_cure) for question in self.questions]
        lines += _shortened(asked, t.say, most, partial(t, "quality.more_questions"))
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def _shortened(items: list[Any], line: Callable[[Any], str], most: int, more: Callable[..., str]) -> list[str]:
    if len(items) <= most + 1:
        return list(map(line, items))
    return [*map(line, items[:most]), "  " + more(count=len(items) - most)]


def _coverage_line(t: Wording, series: Coverage) -> str:
    line = "  " + t("quality.coverage", percent=np.floor(1000 * series.completeness) / 10, **vars(series))
    for longest in series.longest_gaps[:1]:
        line += t("quality.gaps", count=series.gaps, longest=longest.periods, start=longest.start)
    return line


def _note_line(t: Wording, note: Note, variables: list[str], *, name_site: bool) -> str:
    named = t("quality.variables", count=len(variables)) if len(variables) > 4 else ", ".join(variables)
    subject = " ".join(filter(None, [note.site if name_site else None, named]))
    shown = note.places[: {"conflict": 2, "dropped": MOST_PLACES}.get(note.kind, 1)]
    more = ", ..." if len(note.places) > len(shown) else ""
    where = f" [{', '.join(t.say(place.named) for place in shown)}{more}]" if shown else ""
    count = f"{t.number(note.count, 0)} × " if note.count else ""
    return f"- {subject}{': ' if subject else ''}{count}{t.say(note.message)}{where}"


@dataclass
class Findings:
    """Collects notes while files are read. A row's origin is one integer: its file's number, then its own."""

    files: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    grid: Grid | None = None  # the axes of the gridded files

    def origins(self, file: str, first_row: int, count: int) -> Ints:
        self.files.append(file)
        first = ((len(self.files) - 1) << _ROW_BITS) + first_row
        return np.arange(first, first + count)

    def place(self, origin: int) -> Place:
        file, row = divmod(int(origin), 1 << _ROW_BITS)
        return Place(self.files[file], row or None)

    def rows(
        self, kind: Kind, message: Message, rows: Ints, site: str | None = None, variable: str | None = None
    ) -> None:
        """A note on these rows, if there are any."""
        if len(rows):
            places = tuple(map(self.place, rows[:MOST_PLACES]))
            self.notes.append(Note(kind, message, site, variable, len(rows), places))

    def file(self, kind: Kind, message: Message, file: str, variable: str | None = None) -> None:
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
