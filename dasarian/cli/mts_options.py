"""The options that `dasarian mts` and `dasarian train --kind mts` share."""

from collections.abc import Sequence
from typing import Annotated, Any

from typer import Option

from dasarian.core.errors import InputError

Parameters = Annotated[
    list[str] | None, Option("--parameter", metavar="NAME", help="A parameter to analyse. Repeatable. Default: all.")
]
GroupBy = Annotated[
    list[str] | None,
    Option(
        "--group-by", metavar="HOW", help="month (the default), season, all, or repeat NAME=MONTHS, as wet=11,12,1."
    ),
]
Lead = Annotated[
    str | None, Option("--lead", metavar="TIME", help="Test against later rain: 30min, 3h, 1d, or a number of rows.")
]
MainSite = Annotated[
    str | None, Option("--main-site", metavar="SITE", help="Default: the first. The others are compared with it.")
]


def design_fields(
    parameters: Sequence[str] | None, group_by: Sequence[str] | None, lead: str | None, seed: int | None = None
) -> dict[str, Any]:
    """The fields of a `Design` that were given."""
    given = {"parameters": parameters or None, "group_by": _grouping(group_by or ()), "lead": lead, "seed": seed}
    return {name: value for name, value in given.items() if value is not None}


def _grouping(texts: Sequence[str]) -> str | dict[str, list[int]] | None:
    if len(texts) == 1 and "=" not in texts[0]:
        return texts[0]
    groups: dict[str, list[int]] = {}
    for text in texts:
        name, _, months = text.rpartition("=")
        try:
            groups.setdefault(name or months, []).extend(map(int, months.split(",")))
        except ValueError:
            raise InputError(f"{text[:40]!r} names no months.", "--group-by", "Write it as wet=11,12,1.") from None
    return groups or None
