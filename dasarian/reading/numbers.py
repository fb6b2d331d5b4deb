"""From cells to numbers."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dasarian.arrays import Floats
from dasarian.reading.cells import distinct
from dasarian.reading.report import Question, unsettled
from dasarian.reading.sources import MISSING_WORDS, TRACE_WORDS, plain

_SPELLING = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?"
    )
    for mark, group in ((".", ","), (",", "."))
}


class Cell:
    """What a cell held. Plain integers, which numpy compares with int8 far faster than it does an enum."""

    NUMBER = 0
    BLANK = 1
    MISSING = 2
    TRACE = 3
    UNREADABLE = 4
    DRY = 5  # blank rain that counts as none


def numbers_in(
    cells: NDArray[Any], file: str, decimal: str | None = None, missing: Sequence[str] = ()
) -> tuple[Floats, NDArray[np.int8]]:
    """The values, and the kind of each cell."""
    if cells.dtype.kind in "fiu":
        values = cells.astype(float, copy=False)
        return values, np.isnan(values).view(np.int8)
    codes, uniques = distinct(cells.astype(object, copy=False))
    texts = {at: _cleaned(cell) for at, cell in enumerate(uniques) if type(cell) not in (float, int)}
    values = np.array([np.nan if at in texts else cell for at, cell in enumerate(uniques)], dtype=float)
    kinds = np.zeros(len(uniques), dtype=np.int8)
    mark = decimal or _decimal_mark(list(texts.values()), file)
    declared = {_cleaned(code) for code in missing}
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


def _cleaned(cell: Any) -> str:
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split())
    return text.lstrip("'").casefold().replace("−", "-").replace("–", "-").replace("—", "-")


def _kind(text: str) -> int:
    if text in ("", "-"):
        return Cell.BLANK
    word = plain(text)
    return Cell.TRACE if word in TRACE_WORDS else Cell.MISSING if not word or word in MISSING_WORDS else Cell.UNREADABLE


def _decimal_mark(texts: list[str], file: str) -> str:
    if not any("," in text for text in texts):
        return "."
    with_point, with_comma = ({text for text in texts if _SPELLING[mark].fullmatch(text)} for mark in ".,")
    only_point, only_comma = len(with_point - with_comma), len(with_comma - with_point)
    if only_point == only_comma and (both := [text for text in with_point & with_comma if "," in text]):
        question = f"Is the comma in {min(both)} a decimal mark (,) or is the point (.)?"
        raise unsettled(Question(question, "decimal", choices=(".", ","), file=file))
    return "," if only_comma > only_point else "."
