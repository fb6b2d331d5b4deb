"""A request's fields as a command's options, and the options' values as a request."""

from collections.abc import Iterator, Mapping
from enum import Enum, StrEnum
from inspect import Parameter
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo
from typer import Option

from dasarian.core.errors import InputError
from dasarian.jobs.flags import NO_FLAG, Flag

_METAVARS = {int: "N", float: "N", str: "TEXT"}


def options_for(fields: Mapping[str, FieldInfo], note: str = "") -> Iterator[Parameter]:
    """Each is None when it is not typed, so that the request's own default holds. `note` ends each one's help."""
    for name, field in fields.items():
        if (flag := _flag_of(field)) is NO_FLAG:
            continue
        kind = (list[str] if flag.repeated else str) if flag.parse else _plain(field.annotation)
        item = get_args(kind)[0] if get_origin(kind) is list else kind
        words = [flag.help or field.description, "Repeatable." if get_origin(kind) is list else None]
        if not (field.is_required() or field.default is None or kind is bool or flag.parse):
            default = " ".join(map(str, field.default)) if isinstance(field.default, tuple) else field.default
            words.append(f"Default: {default}.")
        option = Option(
            flag.name or "--" + name.replace("_", "-"),
            metavar=flag.metavar or _METAVARS.get(item),
            help=" ".join(filter(None, [*words, note])).replace("`", ""),
            show_default=False,
        )
        yield Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option])


def typed(fields: Mapping[str, FieldInfo], values: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that were typed, as a route would get them."""
    given = {}
    for name, field in fields.items():
        flag, value = _flag_of(field), values.get(name)
        if flag is NO_FLAG or value is None:
            continue
        try:
            given[name] = flag.parse(value) if flag.parse else _without_enums(value)
        except InputError as error:
            raise error.at(error.field or name) from None
    return given


def _flag_of(field: FieldInfo) -> Flag:
    return next((each for each in field.metadata if isinstance(each, Flag)), Flag())


def _plain(kind: Any) -> Any:
    """The type without None and without its limits, which the request checks."""
    origin, members = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _plain(members[0])
    if origin in (Union, UnionType):
        (only,) = (each for each in members if each is not NoneType)
        return _plain(only)
    if origin is Literal:
        return StrEnum("Choice", {each: each for each in members})
    return origin[tuple(map(_plain, members))] if origin else kind


def _without_enums(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_without_enums(each) for each in value]
    return value.value if isinstance(value, Enum) else value
