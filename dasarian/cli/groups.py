"""Options that several commands share, declared once as the fields of a dataclass."""

from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer a parameter that is a dataclass as that class's fields, and builds it again for the call."""
    parameters = list(_flattened(command))

    @wraps(command)
    def run(**values: Any) -> None:
        _called(command, values)

    run.__dict__["__signature__"] = Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _flattened(target: Any) -> Iterator[Parameter]:
    for parameter in signature(target).parameters.values():
        if is_dataclass(parameter.annotation):
            yield from _flattened(parameter.annotation)
        else:
            yield parameter.replace(kind=Parameter.KEYWORD_ONLY)


def _called(target: Any, values: dict[str, Any]) -> Any:
    return target(
        **{
            name: _called(parameter.annotation, values) if is_dataclass(parameter.annotation) else values[name]
            for name, parameter in signature(target).parameters.items()
        }
    )
