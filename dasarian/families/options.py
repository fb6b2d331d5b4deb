"""A family's options: a frozen dataclass whose fields are converted and checked as it is made."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from functools import cache
from typing import Any, ClassVar, Literal, Self, TypeVar, get_args, get_origin

from dasarian.core.errors import InputError
from dasarian.core.messages import Message

Value = TypeVar("Value")
MOST_CANDIDATES = 40


def option(default: Value, text: str, limits: tuple[float, float] | None = None) -> Value:
    """`limits` are inclusive, and hold for each member of a list."""
    return field(default=default, metadata={"text": text, "limits": limits})


@dataclass(frozen=True)
class Options:
    """A list may be given as text, as in "1,2,3", or as its only member."""

    # Named groups of values, chosen with `preset`.
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    def __post_init__(self) -> None:
        for declared in fields(self):
            object.__setattr__(self, declared.name, _checked(declared, getattr(self, declared.name)))

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Values given by name stand over those of the `preset`."""
        names = [declared.name for declared in fields(cls)] + ["preset"] * bool(cls.PRESETS)
        if unknown := [name for name in given if name not in names]:
            raise InputError("option.unknown" if names else "option.none", unknown[0][:40], names=names)
        values = dict(given)
        if (preset := values.pop("preset", None)) is None:
            return cls(**values)
        if str(preset) not in cls.PRESETS:
            raise InputError("option.no_preset", "preset", preset=preset, names=cls.PRESETS)
        return cls(**{**cls.PRESETS[preset], **values})


def _kind(declared: Field[Any]) -> tuple[bool, Any]:
    """Whether the option is a list, and the type of one value."""
    many = get_origin(declared.type) is tuple
    return many, get_args(declared.type)[0] if many else declared.type


def allowed(declared: Field[Any]) -> Message:
    """The values that an option takes, in words."""
    many, kind = _kind(declared)
    if kind is bool:
        return Message("option.flag")
    if get_origin(kind) is Literal:
        return Message(f"option.choice{'s' * many}", choices=get_args(kind))
    # As they are typed, with a decimal point in any language.
    low, high = (f"{limit:g}" for limit in declared.metadata["limits"])
    return Message(f"option.{'whole' if kind is int else 'number'}{'s' * many}", low=low, high=high)


def _checked(declared: Field[Any], given: Any) -> Any:
    if given is declared.default:
        return given
    (many, kind), limits = _kind(declared), declared.metadata["limits"]
    members: list[Any]
    if many and isinstance(given, str):
        members = [part.strip() for part in given.split(",") if part.strip()]
    else:
        members = list(given) if many and isinstance(given, list | tuple | range) else [given]
    try:
        values = [_converter(kind)(member) for member in members]
        valid = not limits or all(limits[0] <= value <= limits[1] for value in values)
    except ValueError:
        valid = False
    if not valid or not (members or declared.default == ()) or len(members) > MOST_CANDIDATES:
        takes = Message("option.up_to", allowed=allowed(declared), most=MOST_CANDIDATES) if many else allowed(declared)
        raise InputError("option.refused", declared.name, given=str(given), allowed=takes)
    return tuple(dict.fromkeys(values)) if many else values[0]


@cache
def _converter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind).validate_python


def as_text(value: object) -> str:
    """A value as the command line takes it."""
    return ",".join(map(as_text, value)) if isinstance(value, tuple) else str(value).lower()
