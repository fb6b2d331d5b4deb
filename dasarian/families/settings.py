"""Options for several families, from a TOML file and from `FAMILY.NAME=VALUE` assignments."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dasarian.core.errors import InputError
from dasarian.families import family_named
from dasarian.families.options import Options


def read_options(assignments: Iterable[str] = (), file: Path | None = None) -> dict[str, Options]:
    """By family. The file has a table for each family, and assignments stand over it."""
    given = _tables(file) if file else {}
    for assignment in assignments:
        path, equals, value = assignment.partition("=")
        family, dot, name = path.strip().partition(".")
        if not (equals and dot):
            cure = "Write it as FAMILY.NAME=VALUE, such as svr.kernel=linear. `dasarian families` lists them."
            raise InputError(f"{assignment[:40]!r} does not set an option.", "--option", cure)
        given.setdefault(family, {})[name] = value.strip()
    return {family: _options_of(family, values) for family, values in given.items()}


def _tables(file: Path) -> dict[str, dict[str, Any]]:
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{file} is not valid TOML: {error}.", "--options") from None
    if loose := [name for name, table in tables.items() if not isinstance(table, dict)]:
        cure = "Put it under its family's heading, such as [svr]."
        raise InputError(f"{loose[0][:40]!r} in {file} belongs to no family.", "--options", cure)
    return tables


def _options_of(name: str, values: dict[str, Any]) -> Options:
    family = family_named(name)
    try:
        return family.options.of(values)
    except InputError as error:
        raise InputError(error.problem, f"{name}.{error.field}", error.cure) from None
