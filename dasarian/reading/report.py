"""The quality report of a reading."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from dasarian.core.language import Interface
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.quality.findings import MOST_PLACES, Kind, Note, Question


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
