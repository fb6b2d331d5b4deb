"""The errors that users see. Each says what is wrong, where, and what to do."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any


class DasarianError(Exception):
    """`field` is a path into the request or an option's name; `extra` joins the HTTP problem document."""

    def __init__(
        self, problem: str, field: str | None = None, cure: str | None = None, extra: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(problem, field, cure, extra)
        self.problem, self.field, self.cure, self.extra = problem, field, cure, extra or {}

    def __str__(self) -> str:
        return " ".join(filter(None, [self.field and f"{self.field}:", self.problem, self.cure]))


class InputError(DasarianError):
    """The input is malformed, impossible or ambiguous."""


class CannotFitError(InputError):
    """The data are valid but do not support this model."""


class NotFoundError(DasarianError):
    """The store has no such model or version."""


class TooLargeError(DasarianError):
    """The input is past a stated limit."""


class ArtifactError(DasarianError):
    """A stored version is damaged, doctored or of an unknown format."""


def listing(names: Iterable[object], most: int = 20) -> str:
    """Allowed values for a message, cut short when there are many."""
    shown = [str(name) for name in islice(names, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")
