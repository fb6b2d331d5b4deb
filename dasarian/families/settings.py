"""Options for several families, from a TOML file and from `FAMILY.NAME=VALUE` assignments."""

import tomllib
from collections import ChainMap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dasarian.core.errors import InputError
from dasarian.families import family_named
from dasarian.families.options import Options


def assigned(assignments: Iterable[str]) -> dict[str, dict[str, str]]:
    """By family, and then by option."""
    given: dict[str, dict[str, str]] = {}
    for assignment in assignments:
        path, equals, value = assignment.partition("=")
        family, dot, name = path.strip().partition(".")
        if not (equals and dot):
            raise InputError("option.not_assignment", "options", text=assignment)
        given.setdefault(family, {})[name] = value.strip()
    return given


def read_options(
    given: Mapping[str, Mapping[str, Any]],
    file: Path | None = None,
    earlier: Mapping[str, Mapping[str, Any]] | None = None,
) -> dict[str, Options]:
    """By family. `given` values stand over the file, which has a table for each family, and both over `earlier`."""
    kept = _tables(file) if file else {}
    layers = (earlier or {}, kept, given)
    names = dict.fromkeys(name for layer in layers for name in layer)
    return {
        name: _options_of(name, dict(ChainMap(*(dict(each.get(name, {})) for each in layers[::-1])))) for name in names
    }


def _tables(file: Path) -> dict[str, dict[str, Any]]:
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError("option.not_toml", "options_file", file=file, detail=str(error)) from None
    if loose := [name for name, table in tables.items() if not isinstance(table, dict)]:
        raise InputError("option.no_family", "options_file", name=loose[0], file=file)
    return tables


def _options_of(name: str, values: dict[str, Any]) -> Options:
    family = family_named(name)
    try:
        return family.options.of(values)
    except InputError as error:
        raise error.at(f"{name}.{error.field}") from None
