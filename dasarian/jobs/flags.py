"""How a request's field is typed on the command line, where its name and type do not settle that."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dasarian.core.errors import InputError


@dataclass(frozen=True)
class Flag:
    """Goes in a field's `Annotated`. `parse` makes its value from the flag's text, or its texts if `repeated`."""

    name: str | None = None
    metavar: str | None = None
    help: str | None = None
    parse: Callable[[Any], object] | None = None
    repeated: bool = False


# For data, which the command line takes as files.
NO_FLAG = Flag("")


def number(text: str, kind: type = float) -> Any:
    try:
        return kind(text)
    except ValueError:
        raise InputError("request.not_whole" if kind is int else "request.not_number", text=text) from None


def numbers(text: str, kind: type = float) -> list[Any]:
    """From a list with commas."""
    return [number(each, kind) for each in text.split(",")]
