"""A message is a code with values. Its words are in `texts/`."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice
from typing import Any, Self

from dasarian.core.wording import MOST_LISTED, PLAIN, Wording

_LONGEST_VALUE = 1000


class Message(str):
    """As a string it reads as the API words it in English. `Wording.say` words it for any other reader."""

    code: str
    values: Mapping[str, Any]

    def __new__(cls, code: str, /, **values: Any) -> Self:
        plain = {name: _plain(value) for name, value in values.items()}
        message = super().__new__(cls, PLAIN.sentence(code, **plain))
        message.code, message.values = code, plain
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, self.code, **self.values), ()

    def worded(self, t: Wording) -> str:
        return str(self) if t is PLAIN else t.sentence(self.code, **self.values)


def _plain(value: Any) -> Any:
    """A value that JSON can hold, and no more of it than a sentence shows. Of a table of things, only its names."""
    if value is None or type(value) in (Message, int, float):
        return value
    if type(value) is str:
        return value[:_LONGEST_VALUE]
    if type(value) is list:
        return [_plain(each) for each in value[: MOST_LISTED + 1]]
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, int | float):
        return value
    if isinstance(value, dict) and all(isinstance(each, str) for each in value.values()):
        return dict(islice(value.items(), MOST_LISTED + 1))
    if getattr(value, "_fields", None) == ("site", "variable"):
        return Message("word.series", site=value.site, variable=value.variable)
    # Any other named tuple is one name too.
    if isinstance(value, Iterable) and not isinstance(value, str) and not hasattr(value, "_fields"):
        return [_plain(each) for each in islice(value, MOST_LISTED + 1)]
    return str(value)[:_LONGEST_VALUE]


def stored(value: Any) -> Any:
    """Plain values, with each message among them as its code, its values and its English words."""
    if isinstance(value, Message):
        return {"code": value.code, "values": stored(value.values), "text": str(value)}
    if isinstance(value, Mapping):
        return {key: stored(each) for key, each in value.items()}
    return [stored(each) for each in value] if isinstance(value, list | tuple) else value


def restored(value: Any) -> Any:
    """The reverse of `stored`. A message that this release cannot word keeps the words that it was stored with."""
    if isinstance(value, list):
        return [restored(each) for each in value]
    if not isinstance(value, dict):
        return value
    if value.keys() != {"code", "values", "text"}:
        return {key: restored(each) for key, each in value.items()}
    try:
        return Message(value["code"], **restored(value["values"]))
    except (KeyError, OSError):
        return verbatim(value["text"])


def verbatim(text: str) -> Message:
    """Words that have no code, such as those in a format-1 manifest."""
    return text if isinstance(text, Message) else Message("word.verbatim", text=text)
