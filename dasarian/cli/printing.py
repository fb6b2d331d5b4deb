"""Plain text for the terminal."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

from dasarian.cli.speech import wording

Item = TypeVar("Item")
# The warnings that the report on the files has already given.
reported: ContextVar[Sequence[str]] = ContextVar("reported", default=())


def printable(text: object) -> str:
    """Names come from users' files, so control characters are shown and never obeyed."""
    said = wording().say(text).replace("\N{NO-BREAK SPACE}", " ")
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in said)


def say(code: str, /, **values: Any) -> None:
    print(printable(wording().sentence(code, **values)))


def line(name: str, /, **values: Any) -> str:
    """One of the terminal's own texts."""
    return worded(f"terminal.{name}", **values)


def worded(code: str, /, **values: Any) -> str:
    return printable(wording()(code, **values))


def titles(*names: str, topic: str = "terminal") -> list[str]:
    """A name that the catalogue lacks, such as a symbol, is the same in every language."""
    return [wording().name(topic, name) for name in names]


def figure(value: float | None, decimals: int = 2) -> str:
    return "-" if value is None else formatted(value, f"z.{decimals}f")


def formatted(value: float, spec: str) -> str:
    """With the language's decimal mark."""
    return wording().format_field(float(value), spec)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def chance(share: float | None) -> str:
    return "-" if share is None else wording().chance(share)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1) -> None:
    """The first `text_columns` are set left and the rest right."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for row in lines:
        cells = (f"{cell:{'<' if i < text_columns else '>'}{widths[i]}}" for i, cell in enumerate(row))
        print("  ".join(cells).rstrip())


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in (each for each in warnings if each not in reported.get()):
        print(line("warning", text=warning), file=sys.stderr)


def progress_bar(results: Iterable[Item], total: int) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    yield from track(results, wording()("training.progress"), total, console=console)
