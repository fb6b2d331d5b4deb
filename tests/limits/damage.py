"""Strategies that damage a sound text, or a sound JSON value, in a few places."""

import re
from copy import deepcopy

from hypothesis import strategies as st

NUMBERS = ["0", "-1", "13", "32", "366", "-99", "9999", "0000", "1e308", "1e999", "nan", "inf", "9" * 20, "9" * 5000]
DATES = ["2024-02-30", "0001-01-01", "9999-12-31", "1700-01-01", "2200-12-31", "2026-13", "02-29", "24:00", "T00:00+99"]
MARKS = [*",;\t|\n\r \"'=:@+-./()[]{}#*!%°", "", "..", "\0", "\ufeff", "\u2028", "²", "٣", "½", "İ", "é"]
WORDS = ["date", "rain", "site", "year", "month", "time", "value", "null", "Jan", "III", "mm", "S", "ocean", "x" * 300]
PIECES = st.sampled_from([*NUMBERS, *DATES, *MARKS, *WORDS]) | st.text(max_size=3)
_PLACE = st.integers(0, 4000)
_EDIT = st.tuples(st.sampled_from(["replace"] * 4 + ["insert", "all", "copy", "drop", "twice", "cut"]), _PLACE, _PLACE)

ODD_NUMBERS = [0, -1, 1, 2, 0.5, 1e-300, -1e12, 1e12, 1e308, 2**63, -(2**63), 90, -90, 180, 360, 1700, 2200]
ODD_TEXTS = ["", " ", "\0", "x" * 200, "²", "ocean", "rain", "day", "hour", "month", "2025-12-21", "2026-01", *DATES]
ODD_VALUES = [None, True, [], {}, [[]], [None], [{}], {"name": None}, *ODD_NUMBERS, *ODD_TEXTS]


def damaged_text(*samples):
    edits = st.lists(st.tuples(_EDIT, PIECES), min_size=1, max_size=4)
    return st.builds(_edited, st.sampled_from(samples), edits)


def _edited(text, edits):
    for (how, first, second), piece in edits:
        parts = text.splitlines(True) if how in ("drop", "twice") else re.findall(r"\w+|\W", text)
        if not parts:
            break
        at = first % len(parts)
        if how == "all":
            parts = [piece if each == parts[at] else each for each in parts]
        elif how == "cut":
            del parts[at:]
        else:
            old, other = parts[at], parts[second % len(parts)]
            parts[at] = {"replace": piece, "insert": old + piece, "copy": other, "drop": "", "twice": old * 2}[how]
        text = "".join(parts)
    return text


@st.composite
def damaged_json(draw, *samples):
    """Mostly a value gives way to an odd one of its own type, which gets past the schema."""
    document = deepcopy(draw(st.sampled_from(samples)))
    for _ in range(draw(st.integers(1, 2))):
        if not (slots := list(_slots(document))):
            break
        holder, key = slots[draw(st.integers(0, len(slots) - 1))]
        old = holder[key]
        alike = ODD_TEXTS if isinstance(old, str) else ODD_NUMBERS if isinstance(old, int | float) else [old]
        if isinstance(old, list):
            alike = [[], old[:1], old * 2, old[::-1]]
        how = draw(st.sampled_from(["alike", "alike", "alike", "any", "drop"]))
        if how == "drop":
            del holder[key]
        else:
            holder[key] = deepcopy(draw(st.sampled_from(alike if how == "alike" else ODD_VALUES)))
    return document


def _slots(value):
    items = value.items() if isinstance(value, dict) else enumerate(value[:4]) if isinstance(value, list) else ()
    for key, each in items:
        yield value, key
        yield from _slots(each)
