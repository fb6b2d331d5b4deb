"""How the notes on a record travel with it: into an answer's warnings, and into a model and its later answers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PureWindowsPath
from typing import Any, get_args

from dasarian.core.messages import Message, verbatim
from dasarian.quality.findings import Kind, Note, Place, Question
from dasarian.reading.report import Report
from dasarian.store.extras import Extra
from dasarian.store.model import Model

EXTRA = "quality"
MOST_WARNINGS = 20
MOST_IN_MANIFEST = 500
# These only say that a file was read as it asked to be, so they stay in its report.
_ROUTINE_KINDS = ("index", "repeat", "converted", "unused", "missing_code")
_ROUTINE_CODES = ("found.not_data", "found.site_list", "found.trace", "found.date_order", "found.site_above")
# The gate finds the others again in what is posted.
_POSTED_KINDS = set(get_args(Kind)) - {"level_step", "stuck", "clock"}
# These shape what a model has learnt, so each of its answers repeats them.
_LASTING_KINDS = ("implausible", "future", "outage", "running_total", "clock", "blank_rain")
_LASTING_CODES = ("found.assumed_units", "quality.unanswered")


def notes_of(report: Report) -> list[Note]:
    """With one note on the columns that were left out for want of an answer."""
    if not report.questions:
        return [*report.notes]
    names = dict.fromkeys(map(_asked_about, report.questions))
    asked = [question.with_cure for question in report.questions]
    return [*report.notes, Note("dropped", Message("quality.unanswered", names=names.keys(), questions=asked))]


def _asked_about(question: Question) -> str:
    if question.option == "units" and question.key:
        return Message("quality.variable", name=question.key)
    return question.key or PureWindowsPath(question.file or "").name


def posted_notes(report: Any) -> list[Note]:
    """From the `report` of an answer of /read that was posted on. Its words are kept, since its values are gone."""
    notes = report.get("notes") if isinstance(report, dict) else None
    found = []
    for note in notes[:MOST_IN_MANIFEST] if isinstance(notes, list) else ():
        match note:
            case {"kind": str(kind), "message": str(text), "site": str() | None, "variable": str() | None}:
                if kind in _POSTED_KINDS and note.get("code") not in _ROUTINE_CODES:
                    count = note.get("count") if isinstance(note.get("count"), int) else None
                    found.append(Note(note["kind"], verbatim(text), note["site"], note["variable"], count))
    return found


def data_warnings(notes: Sequence[Note], model: Model | None, selected: Collection[str]) -> list[Message]:
    """On the selected sites: the notes on what was given, and then those that the model was trained with."""
    if not notes and not (model and EXTRA in model.manifest):
        return []
    fresh = _worded(note for note in notes if note.site is None or note.site in selected)
    warnings = list(islice((one for each in (fresh, _stored(model, selected)) for one in each), MOST_WARNINGS + 1))
    return warnings if len(warnings) <= MOST_WARNINGS else [*warnings[:-1], Message("quality.more")]


def kept_notes(notes: Sequence[Note]) -> dict[str, Extra]:
    """For a version: the first notes in its manifest, and each site's lasting ones beside its fits."""
    lasting, notes = defaultdict(list), list(map(_without_folders, notes))
    for note in notes:
        if note.kind in _LASTING_KINDS or note.code in _LASTING_CODES:
            lasting[note.site].append(note)
    worded = {site: [Message("quality.trained", note=one) for one in _worded(own)] for site, own in lasting.items()}
    summary = [vars(note) | {"places": [*map(vars, note.places)]} for note in notes[:MOST_IN_MANIFEST]]
    by_site = {site: own for site, own in worded.items() if site is not None}
    return {EXTRA: Extra(worded.get(None), by_site, summary)} if notes else {}


def _without_folders(note: Note) -> Note:
    """A model is served and a bulletin is mailed, to people who need not learn how the user's disk is laid out."""
    places = (replace(place, file=PureWindowsPath(place.file).name) for place in note.places[:3])
    return replace(note, places=tuple(places))


def stored_notes(manifest: Mapping[str, Any]) -> tuple[Note, ...]:
    return tuple(
        Note(**note | {"places": tuple(Place(**place) for place in note["places"])}) for note in manifest.get(EXTRA, ())
    )


def _stored(model: Model | None, sites: Iterable[str]) -> Iterator[Message]:
    for site in (*sites, None) if model and EXTRA in model.manifest else ():
        yield from (model and model.extra(EXTRA, site)) or ()


def _worded(notes: Iterable[Note]) -> Iterator[Message]:
    """The same finding in several variables is said once."""
    alike: dict[Note, list[Note]] = defaultdict(list)
    for note in notes:
        if note.kind not in _ROUTINE_KINDS and note.code not in _ROUTINE_CODES:
            alike[replace(note, variable=None, places=())].append(note)
    for first, *others in alike.values():
        variables = [Message("quality.variable", name=one.variable) for one in (first, *others) if one.variable]
        said = first.message
        if first.count:
            said = Message("quality.counted", count=first.count, note=said)
        if first.count and first.places:
            said = Message("quality.placed", note=said, place=_without_folders(first).places[0].named)
        if first.site or variables:
            code = "quality.of_series" if first.site and variables else "quality.of_one"
            said = Message(code, name=first.site or variables[0], variables=variables, note=said)
        yield said
