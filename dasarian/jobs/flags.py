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


def windows_typed(texts: list[str]) -> list[Any]:
    """Each is a kind of window, or NAME=START..END, where the name may be left out."""

    def window(text: str) -> dict[str, str]:
        name, _, span = text.rpartition("=")
        start, _, end = span.partition("..")
        return {"name": name or "window", "start": start, "end": end}

    return [window(text) if ".." in text else text for text in texts]


def amounts_typed(texts: list[str]) -> dict[str, list[float]]:
    amounts: dict[str, list[float]] = {}
    for text in texts:
        variable, _, amount = text.partition("=")
        try:
            amounts.setdefault(variable, []).append(float(amount))
        except ValueError:
            raise InputError("request.no_amount", text=text) from None
    return amounts
