"""The errors that users see. Each says what is wrong, where, and what to do."""

from collections.abc import Mapping
from typing import Any, Self

from dasarian.core.language import Interface, Language
from dasarian.core.messages import Message
from dasarian.core.wording import Wording


class DasarianError(Exception):
    """`code` and `values` make its `message`, or `code` is one.

    `field` is its place in the request, such as `series[0].start`. `extra` joins the HTTP problem document.
    """

    def __init__(
        self, code: str, field: str | None = None, /, *, extra: Mapping[str, Any] | None = None, **values: Any
    ) -> None:
        super().__init__()
        self.message = code if isinstance(code, Message) else Message(code, **values)
        self.field, self.extra = field, extra or {}
        self.subject: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Exception.__new__, (type(self),), vars(self)

    def __str__(self) -> str:
        return self.worded(Wording(Language.ENGLISH, Interface.LIBRARY))

    @property
    def code(self) -> str:
        return self.message.code

    def about(self, subject: object) -> Self:
        """Names the series or the file that the error is about."""
        self.subject = str(subject)
        return self

    def at(self, field: str | None) -> Self:
        self.field = field
        return self

    def worded(self, t: Wording) -> str:
        return ": ".join(filter(None, [self.field and t.field(self.field), self.subject, t.say(self.message)]))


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
