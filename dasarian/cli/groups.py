"""Options that several commands share, declared once as the fields of a dataclass."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import is_dataclass
from inspect import Parameter, Signature, signature
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer a parameter that is a dataclass as that class's fields, and builds it again for the call."""
    return taking(flattened(command), lambda **values: called(command, values))


def taking(parameters: Iterable[Parameter], run: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer these parameters as those of `run`, which takes them as keywords."""
    keywords = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in parameters]
    run.__dict__["__signature__"] = Signature(keywords)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in keywords}
    return run


def flattened(target: Any) -> Iterator[Parameter]:
    for parameter in signature(target).parameters.values():
        if is_dataclass(parameter.annotation):
            yield from flattened(parameter.annotation)
        else:
            yield parameter


def called(target: Any, values: dict[str, Any]) -> Any:
    return target(
        **{
            name: called(parameter.annotation, values) if is_dataclass(parameter.annotation) else values[name]
            for name, parameter in signature(target).parameters.items()
        }
    )
