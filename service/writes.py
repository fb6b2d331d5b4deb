"""Who may write. With a key, that is whoever has it. Without one, only this machine's own programs and our own page."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Depends, Request

from service.problems import ForbiddenError
from service.routing import Service

_PROXY_MARKS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


async def _may_write(request: Request, service: Service) -> None:
    """It reads only the settings and the request's head, so it also holds for a request that is handled apart."""
    settings, headers = service.settings, request.headers
    if settings.api_key:
        return
    if not (settings.open_writes or is_loopback(settings.listens_on or "")):
        raise ForbiddenError("database.closed")
    # A page can have its own name resolve to this machine, and then counts as of the same origin.
    if not is_loopback(_name_in(host := headers.get("host", ""))):
        raise ForbiddenError("database.foreign_host", "Host", host=host)
    # A proxy on this machine makes its callers look local, and most say that they passed the request on.
    if mark := next((name for name in _PROXY_MARKS if name in headers), None):
        raise ForbiddenError("database.proxied", mark)
    # nginx by default says nothing and rewrites the Host, but speaks HTTP/1.0, as no browser or usual client does.
    if request.scope.get("http_version") == "1.0":
        raise ForbiddenError("database.proxied")
    own = (f"http://{host}", f"https://{host}")
    if headers.get("origin", own[0]) not in own or headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        raise ForbiddenError("database.foreign_page", "Origin")


WRITES = [Depends(_may_write)]


def is_loopback(name: str) -> bool:
    try:
        return name.lower() == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False


def _name_in(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
