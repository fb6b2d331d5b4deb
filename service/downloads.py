"""Exports as responses: what `?format=` and `?lang=` ask for, and the file that answers. Writers load on first use."""

import io
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import Response

from dasarian import periods
from dasarian.answer import Summary
from dasarian.errors import InputError, listing
from dasarian.exports.formats import MEDIA_TYPES, Language, file_name
from dasarian.history import History

# A CSV row repeats its site and source, so it takes far more room than the same numbers in JSON.
MAX_NUMBERS = 5_000_000
_FORMATS = ("json", *MEDIA_TYPES)
_LANGUAGES = tuple(map(str, Language))


def _parameter(name: str, choices: tuple[str, ...], description: str) -> dict[str, Any]:
    schema = {"type": "string", "enum": list(choices), "default": choices[0]}
    return {"name": name, "in": "query", "required": False, "schema": schema, "description": description}


def described(*kinds: str) -> dict[str, Any]:
    """A response of these formats, for the API docs."""
    binary = {"schema": {"type": "string", "format": "binary"}}
    return {"content": {MEDIA_TYPES[kind].partition(";")[0]: binary for kind in kinds}}


LANGUAGE = _parameter("lang", _LANGUAGES, "The language of what people read.")
QUERY = [
    _parameter("format", _FORMATS, "html is the bulletin, which starts at today's period unless `start` is given."),
    LANGUAGE,
]
FILES = described(*MEDIA_TYPES)


def _chosen(query: Mapping[str, str], name: str, choices: Collection[str]) -> str:
    if (choice := query.get(name, next(iter(choices)))) not in choices:
        raise InputError(f"{choice[:40]!r} is not offered.", name, f"Use one of: {listing(choices)}.")
    return choice


def language_of(query: Mapping[str, str]) -> Language:
    return Language(_chosen(query, "lang", _LANGUAGES))


@dataclass(frozen=True)
class Export:
    kind: str
    language: Language

    @classmethod
    def asked(cls, query: Mapping[str, str]) -> "Export | None":
        """None for JSON."""
        kind, language = _chosen(query, "format", _FORMATS), language_of(query)
        return None if kind == "json" else cls(kind, language)

    def table(self, summary: Summary) -> Response:
        from dasarian.exports.output import write_stream

        summary.check_size(MAX_NUMBERS)
        write_stream(summary, file := io.BytesIO(), self.kind, self.language)
        return self._attachment(file.getvalue(), summary.prediction.history)

    def bulletin(self, history: History, **choices: Any) -> Response:
        from dasarian.exports.bulletin import bulletin

        return self._attachment(bulletin(history, self.language, **choices).encode(), history)

    def _attachment(self, content: bytes, history: History) -> Response:
        model, sites = history.model, history.selected
        subject = next(iter(sites)) if len(sites) == 1 else model.name if model else ""
        name = file_name(subject, periods.label(history.step, history.start), self.kind)
        headers = {"Content-Disposition": f'attachment; filename="{name}"', "X-Content-Type-Options": "nosniff"}
        return Response(content, media_type=MEDIA_TYPES[self.kind], headers=headers)
