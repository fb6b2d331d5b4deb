"""The web page at /, and its files under /page. They hold no data, so they need no key."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, HTTPException, Request, Response

from dasarian.core.catalogue import topic
from dasarian.core.jsontext import to_json
from dasarian.core.language import Language
from dasarian.report.bulletin import stylesheet

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Checked on every visit, so that an upgrade never mixes old scripts with new.
    "Cache-Control": "no-cache",
}
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".json": "application/json",
}
# The topics that the scripts word things from. The views come worded.
TOPICS = (
    *(
        "page",
        "view",
        "control",
        "needs",
        "download",
        "start",
        "note",
        "question",
        "choice",
        "recent",
        "kept",
        "centre",
    ),
    *("key", "error", "entry", "variable", "unit", "one", "crop", "group"),
)

router = APIRouter(include_in_schema=False)


@cache
def _assets() -> dict[str, bytes]:
    """Held by name, so that no request ever becomes a path."""
    folder = files("service") / "page"
    assets = {each.name: each.read_bytes() for each in folder.iterdir() if PurePath(each.name).suffix in _MEDIA_TYPES}
    assets["report.css"] = stylesheet("report").encode()
    for language in Language:
        texts = {code: text for name in TOPICS for code, text in topic(name, language).items()}
        assets[f"texts-{language}.json"] = to_json(texts)
    return assets


@router.get("/")
async def page(request: Request) -> Response:
    return await asset("index.html", request)


@router.get("/page/{name}")
async def asset(name: str, request: Request) -> Response:
    if (content := _assets().get(name)) is None:
        raise HTTPException(404)
    headers = _HEADERS | {"ETag": f'"{hashlib.sha256(content).hexdigest()[:16]}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[PurePath(name).suffix])
