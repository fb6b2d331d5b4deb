"""What was assumed, changed or left out on the way in, and the questions that the data leave open."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal, Self, get_args

import numpy as np

from dasarian.core.arrays import Ints
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.parts import Text
from dasarian.core.space.grid import Grid

# The gravest come first.
Kind = Literal[
    "implausible", "future", "outage", "running_total", "level_step", "conflict", "impossible", "min_above_max",
    "stuck", "clock", "coordinates", "unreadable", "index", "dropped", "missing_code", "blank_rain", "trace",
    "repeat", "corrected", "converted", "assumed", "unused",
]  # fmt: skip
# The kinds whose rows had a reading and now give no value.
VOIDING_KINDS = ("future", "outage", "conflict", "impossible", "min_above_max", "unreadable", "dropped")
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

    questions: Sequence[Question] = ()

    @classmethod
    def of(cls, message: Message, field: str | None, questions: Sequence[Question]) -> Self:
        error = cls(message, field, extra={"questions": questions})
        error.questions = questions
        return error


def unsettled(*questions: Question) -> UnsettledError:
    lines = []
    for file, about_file in groupby(questions[:12], lambda question: question.file):
        first, *others = (question.with_cure for question in about_file)
        lines += [Message("ask.of_file", file=file, question=first), *others]
    if sum(question.option == "units" for question in questions) > 1:
        lines.append(Message("ask.all_units", us="us", metric="metric"))
    return UnsettledError.of(Message("ask.unsettled", lines=lines), None, questions)


@dataclass
class Findings:
    """Collects notes while data come in. A row's origin is one integer: its file's number, then its own."""

    files: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    # The numbers of the `files` that are fields of a request.
    _posted: set[int] = field(default_factory=set)
    grid: Grid | None = None  # the axes of the gridded files
    # The sites that only the name of a sheet, file or folder stands for, each with a file of it.
    guessed_sites: dict[str, str] = field(default_factory=dict)

    def origins(self, file: str, first_row: int, count: int) -> Ints:
        self.files.append(file)
        first = ((len(self.files) - 1) << _ROW_BITS) + first_row
        return np.arange(first, first + count)

    def posted_origins(self, field: str, positions: Ints) -> Ints:
        """`field` has `{}` for a value's position, as in `series[0].values[{}]`."""
        self.files.append(field)
        self._posted.add(len(self.files) - 1)
        return ((len(self.files) - 1) << _ROW_BITS) + positions

    def posted_places(self, origins: Ints) -> tuple[str, Ints]:
        """The reverse of `posted_origins`."""
        return self.files[int(origins[0]) >> _ROW_BITS], origins % (1 << _ROW_BITS)

    def is_posted(self, origin: int) -> bool:
        return int(origin) >> _ROW_BITS in self._posted

    def place(self, origin: int) -> Place:
        file, row = divmod(int(origin), 1 << _ROW_BITS)
        return Place(self.files[file].format(row)) if file in self._posted else Place(self.files[file], row or None)

    def rows(
        self, kind: Kind, message: Message, rows: Ints, site: str | None = None, variable: str | None = None
    ) -> None:
        """A note on these rows, if there are any."""
        if len(rows):
            places = tuple(map(self.place, rows[:MOST_PLACES]))
            self.notes.append(Note(kind, message, site, variable, len(rows), places))

    def file(self, kind: Kind, message: Message, file: str, variable: str | None = None) -> None:
        self.notes.append(Note(kind, message, variable=variable, places=(Place(file),)))

    def merged_notes(self) -> list[Note]:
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
        return sorted(notes, key=lambda note: get_args(Kind).index(note.kind))


def once_each(questions: Iterable[Question]) -> list[Question]:
    first: dict[tuple[str, str | None], Question] = {}
    for question in questions:
        first.setdefault((question.option, question.key), question)
    return list(first.values())
