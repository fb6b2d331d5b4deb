"""From cells to numbers."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dasarian.core.arrays import Floats
from dasarian.core.messages import Message
from dasarian.core.variables import VARIABLES
from dasarian.quality.findings import Question, unsettled
from dasarian.reading.parsing.cells import distinct
from dasarian.reading.sources import MISSING_WORDS, TRACE_WORDS, plain

_SPELLING = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?"
    )
    for mark, group in ((".", ","), (",", "."))
}
_WITH_UNIT = re.compile(r"\s*(-?[\d.,]+)\s*([^\d\s.,]\S*)\s*")
_GROUPED_CODES = {"8,888", "9,999", "-9,999"}


class Cell:
    """What a cell held. Plain integers, which numpy compares with int8 far faster than it does an enum."""

    NUMBER = 0
    BLANK = 1
    MISSING = 2
    TRACE = 3
    UNREADABLE = 4
    DRY = 5  # blank rain that counts as none
    FLAGGED = 6  # marked as no good by its publisher


def numbers_in(
    cells: NDArray[Any], file: str, decimal: str | None = None, missing: Sequence[str] = ()
) -> tuple[Floats, NDArray[np.int8]]:
    """The values, and the kind of each cell."""
    if cells.dtype.kind in "fiu":
        values = cells.astype(float, copy=False)
        return values, np.isnan(values).view(np.int8)
    codes, uniques = distinct(cells)
    texts = {at: cleaned(cell) for at, cell in enumerate(uniques) if type(cell) not in (float, int)}
    values = np.array([np.nan if at in texts else cell for at, cell in enumerate(uniques)], dtype=float)
    kinds = np.zeros(len(uniques), dtype=np.int8)
    mark = decimal or _decimal_mark(list(texts.values()), file)
    declared = {cleaned(code) for code in missing}
    for at, text in texts.items():
        number = None if text in declared else number_in(text, mark)
        if number is None:
            kinds[at] = Cell.MISSING if text in declared else _kind(text)
        else:
            values[at] = number
    return values[codes], kinds[codes]


def number_in(text: str, mark: str = ".") -> float | None:
    """The number as written with this decimal mark, or else with the other."""
    for decimal in (mark, "," if mark == "." else "."):
        if _SPELLING[decimal].fullmatch(text):
            for grouping in " '.,".replace(decimal, ""):
                text = text.replace(grouping, "")
            return float(text.replace(",", "."))
    return None


def cleaned(cell: Any) -> str:
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split())
    return text.lstrip("'").casefold().replace("−", "-").replace("–", "-").replace("—", "-")


def _kind(text: str) -> int:
    if text in ("", "-"):
        return Cell.BLANK
    if re.fullmatch(r"< ?0[.,]\d+", text):
        return Cell.TRACE
    word = plain(text)
    return Cell.TRACE if word in TRACE_WORDS else Cell.MISSING if not word or word in MISSING_WORDS else Cell.UNREADABLE


def _decimal_mark(texts: list[str], file: str) -> str:
    if not any("," in text for text in texts):
        return "."
    with_point, with_comma = ({text for text in texts if _SPELLING[mark].fullmatch(text)} for mark in ".,")
    only_point, only_comma = len(with_point - with_comma), len(with_comma - with_point)
    if only_point == only_comma and (
        both := [text for text in with_point & with_comma - _GROUPED_CODES if "," in text]
    ):
        question = Message("ask.comma", example=min(both))
        raise unsettled(Question(question, "decimal", choices=(".", ","), file=file))
    return "," if only_comma > only_point else "."


def without_typed_unit(cells: NDArray[Any], role: str) -> tuple[NDArray[Any], str | None]:
    """Takes the unit off cells such as `80%` and `12.5 mm`, where all that are not 0 have the same."""
    if cells.dtype.kind != "O" or role not in VARIABLES:
        return cells, None
    if not any(isinstance(cell, str) and _WITH_UNIT.fullmatch(cell) for cell in cells[:200]):
        return cells, None
    codes, uniques = distinct(cells)
    matches = [_WITH_UNIT.fullmatch(str(cell)) for cell in uniques]
    units = {match[2] for match in matches if match}
    if len(units) > 1 or not VARIABLES[role].find_unit(*units) or any(number_in(cleaned(cell)) for cell in uniques):
        return cells, None
    bare = [match[1] if match else cell for match, cell in zip(matches, uniques, strict=True)]
    return np.array(bare, dtype=object)[codes], units.pop()
