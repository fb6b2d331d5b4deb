"""Plain text for the terminal."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from dasarian.cli.speech import wording

Item = TypeVar("Item")
MOST_SKIPPED = 40


def printable(text: object) -> str:
    """Names come from users' files, so control characters are shown and never obeyed."""
    said = wording().say(text).replace("\N{NO-BREAK SPACE}", " ")
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in said)


def figure(value: float | None, decimals: int = 2) -> str:
    return "-" if value is None else f"{value:z.{decimals}f}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1) -> None:
    """The first `text_columns` are set left and the rest right."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (f"{cell:{'<' if i < text_columns else '>'}{widths[i]}}" for i, cell in enumerate(line))
        print("  ".join(cells).rstrip())


def print_json(answer: object) -> None:
    from dasarian.core.jsontext import to_json

    print(to_json(answer).decode())


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def print_scores(rows: Sequence[Mapping[str, Any]]) -> None:
    """A leaderboard, or its rows by lead."""
    if not rows:
        print("There is no backtest: the record is too short to hold years back.")
        return
    by_lead = "lead" in rows[0]
    header = [
        "variable",
        "family",
        "skill",
        "lead" if by_lead else "95 % interval",
        "CRPS",
        "RMSE",
        "MAE",
        "80 % cover",
    ]
    lines = []
    for row in rows:
        detail = row["lead"] if by_lead else " to ".join(figure(end, 3) for end in row["skill_interval"] or [None])
        errors = [figure(row[name]) for name in ("crps", "rmse", "mae")]
        lines.append([row["variable"], row["family"], figure(row["skill"], 3), detail, *errors, percent(row["cover"])])
    print_table(header, lines, text_columns=2)


def print_skipped(skipped: Sequence[Mapping[str, str]]) -> None:
    if skipped:
        print("\nNot fitted:")
    for each in skipped[:MOST_SKIPPED]:
        print(printable(f"  {each['site']} {each['variable']}: {each['reason']}"))
    if len(skipped) > MOST_SKIPPED:
        print(f"  and {len(skipped) - MOST_SKIPPED} more, listed by `dasarian models NAME --format json`")


def progress_bar(results: Iterable[Item], total: int) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    yield from track(results, "Fitting and backtesting", total, console=console)
