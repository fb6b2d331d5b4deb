"""What results are made of: frozen dataclasses, which orjson writes as they are and pydantic describes in /docs."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, TypeVar, dataclass_transform

from dasarian.core.arrays import Floats
from dasarian.core.messages import Message

Kind = TypeVar("Kind")
_FIELDS: dict[type, tuple[str, ...]] = {}


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def part(cls: type[Kind]) -> type[Kind]:
    """Declares a result, or a part of one. A field's docstring is its description in the API's schema."""
    cls.__pydantic_config__ = {"use_attribute_docstrings": True, "extra": "forbid"}  # type: ignore[attr-defined]
    made: Any = dataclass(frozen=True, kw_only=True)(cls)
    _FIELDS[made] = tuple(each.name for each in fields(made))
    return made


def from_columns(cls: type[Kind], **columns: Iterable[Any]) -> tuple[Kind, ...]:
    """A part for each row, up to the end of the shortest column. It is four times as fast as a frozen `__init__`."""
    names, made = _FIELDS[cls], []
    for row in zip(*[columns[name] for name in names], strict=False):
        made.append(each := object.__new__(cls))
        vars(each).update(zip(names, row, strict=True))
    return tuple(made)


@dataclass(frozen=True)
class Shown:
    """Tells pydantic what a field looks like in JSON, without importing it. `None` is for one that is left out."""

    kind: Any

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler.generate_schema(self.kind or Any)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        if self.kind is None:
            from pydantic_core import PydanticOmit

            raise PydanticOmit
        return handler(schema)


# Make each array `read_only`.
Numbers = Annotated[Floats, Shown(list[float])]
NumbersWithGaps = Annotated[Floats, Shown(list[float | None])]
NumberRows = Annotated[Floats, Shown(list[list[float]])]
Text = Annotated[Message, Shown(str)]
# Why each field that is null has no value.
Reasons = dict[str, Text]
# For a field that is no part of the JSON. Begin its name with an underscore, and give it the default `hidden()`.
Hidden = Annotated[Kind, Shown(None)]


def hidden() -> Any:
    return field(default=None, repr=False, compare=False)


@part
class Notice:
    """A warning, a note or a piece of advice, for programs."""

    code: str
    text: Text
    values: dict[str, Any]

    @classmethod
    def of(cls, message: Message) -> "Notice":
        return cls(code=message.code, text=message, values=dict(message.values))
