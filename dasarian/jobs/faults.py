"""Checks a request against its type, and turns pydantic's complaints into our errors."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from dasarian.core.errors import DasarianError, InputError, TooLargeError
from dasarian.core.messages import Message

Checked = TypeVar("Checked", bound=BaseModel)

MOST_LISTED = 20
# Listing more than this many would take seconds.
MOST_FAULTS = 25_000
# Our code for each of pydantic's error types, or for the word that begins it.
_CODES = {
    "missing": "missing",
    "extra_forbidden": "unknown",
    "model": "object",
    "dict": "object",
    "list": "list",
    "tuple": "list",
    "float": "number",
    "finite_number": "number",
    "int": "whole",
    "bool": "flag",
    "string_too_long": "long_text",
    "string_too_short": "empty",
    "string": "text",
    "too_short": "too_few",
    "too_long": "too_many",
    "literal_error": "choice",
    "enum": "choice",
    "greater_than": "above",
    "greater_than_equal": "at_least",
    "less_than": "below",
    "less_than_equal": "at_most",
}


def checked(schema: type[Checked], given: object) -> Checked:
    try:
        return schema.model_validate(given)
    except ValidationError as error:
        if error.error_count() > MOST_FAULTS:
            raise InputError("request.many_faults", "body", count=error.error_count()) from None
        faults = error.errors(include_url=False, include_input=False)
        raise refusal(faults, list(schema.model_fields)) from None


def refusal(faults: list[Any], fields: list[str]) -> DasarianError:
    """The first fault, with the others in `errors`. `fields` are those that a misspelt one may have meant."""
    found = [(_field(fault["loc"]), _message(fault, fields)) for fault in faults[:MOST_LISTED]]
    field, message = found[0]
    kind = TooLargeError if faults[0]["type"] == "too_long" else InputError
    return kind(message, field, extra={"errors": [InputError(each, place) for place, each in found]})


def _message(fault: Mapping[str, Any], fields: list[str]) -> Message:
    kind, details = fault["type"], dict(fault.get("ctx", {}))
    code = _CODES.get(kind) or _CODES.get(kind.partition("_")[0])
    if code == "unknown" and len(fault["loc"]) == 1 and (near := get_close_matches(str(fault["loc"][0])[:80], fields)):
        return Message("request.misspelt", meant=near[0])
    if code == "choice":
        details = {"allowed": details["expected"].replace(" or ", ", ").replace("'", "").split(", ")}
    return Message(f"request.{code}", **details) if code else Message("request.invalid", detail=fault["msg"])


def _field(location: tuple[Any, ...]) -> str:
    # A part in angle brackets is the tag of a union's member, not a field.
    path = [part for part in location if str(part)[:1] != "<"]
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in path).lstrip(".") or "body"
