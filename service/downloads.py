"""Exports as responses. Their writers load on first use."""

import io
from collections.abc import Iterator
from itertools import chain
from typing import Any

from fastapi import Response

from dasarian.core import periods
from dasarian.core.language import Language
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.history import History
from dasarian.jobs.result import About, Result
from dasarian.report.formats import MEDIA_TYPES, MOST_NUMBERS, file_name

# A CSV row repeats its site and source, so it takes far more room than the same numbers in JSON.
MAX_NUMBERS = 5_000_000
_BINARY = {"type": "string", "format": "binary"}


def described(*kinds: str) -> dict[str, Any]:
    """A response of these formats, for the API docs."""
    schemas = dict.fromkeys(kinds, _BINARY) | ({"geojson": {"type": "object"}} if "geojson" in kinds else {})
    return {"content": {MEDIA_TYPES[kind].partition(";")[0]: {"schema": each} for kind, each in schemas.items()}}


def most_numbers(kind: str) -> int:
    return MOST_NUMBERS.get(kind, MAX_NUMBERS)


def table_file(
    parts: Iterator[Result], kind: str, language: Language, subject: str, table: str | None = None
) -> Response:
    """`subject` names a file that is of no site or model."""
    from dasarian.report.output import write_stream

    first = next(parts)
    write_stream(chain([first], parts), file := io.BytesIO(), kind, language, table)
    name = _named_for(first.origin.history, kind) if isinstance(first, About) else file_name(subject, "", kind)
    return attachment(file.getvalue(), name)


def bulletin_file(
    request: BulletinRequest, history: History, language: Language, kind: str = "html", default_map: str = "outlook"
) -> Response:
    from dasarian.report.output import drawn

    return attachment(drawn(request, history, kind, language, default_map).encode(), _named_for(history, kind))


def attachment(content: bytes, name: str) -> Response:
    """`name` comes from `file_name`."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "X-Content-Type-Options": "nosniff"}
    return Response(content, media_type=MEDIA_TYPES[name.rpartition(".")[2]], headers=headers)


def _named_for(history: History, kind: str) -> str:
    model, sites = history.model, history.selected
    subject = next(iter(sites)) if len(sites) == 1 else model.name if model else ""
    return file_name(subject, periods.label(history.step, history.start), kind)
