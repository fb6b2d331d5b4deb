"""A result's warnings for a reader of paper, who has neither the files nor the options."""

from collections.abc import Iterable

from dasarian.core.messages import Message

_BAD_READINGS = {
    f"found.{name}"
    for name in (
        "code_value", "conflict", "crossed", "endless_dark", "false_zero", "flagged", "impossible", "no_such_day",
        "placeholder", "stray_date", "text", "undated",
    )
}  # fmt: skip


def plain_notes(notes: Iterable[str]) -> list[str]:
    """The counts of bad readings become one sentence."""
    return list(dict.fromkeys(map(_plain, notes)))


def _plain(note: str) -> str:
    inner, count = note, None
    while isinstance(inner, Message) and "note" in inner.values:
        inner, count = inner.values["note"], inner.values.get("count", count)
    code = getattr(inner, "code", None)
    if code in _BAD_READINGS:
        return Message("quality.bad_readings")
    return Message("quality.blanks_as_dry", count=count) if code == "found.blank_rain" and count else note
