"""Text whose columns are set apart by spaces."""

import re
from statistics import median_low

import numpy as np

_WORD = re.compile(r"[^ ]+")
_NUMERIC = re.compile(r"(?<![^ ])[-+.]?\d")
_BEFORE_AM_PM = re.compile(r"(?<=:\d\d) (?=[ap]m?\b)", re.IGNORECASE)
_HASH_BEFORE_NAMES = re.compile(r"^#+", re.MULTILINE)
_WIDEST = 2000


def as_tab_separated(text: str) -> str:
    """The same lines with tabs between their cells.

    Where the numbers line up, their columns decide, so that blank cells and names of two words keep their place.
    """
    text = _HASH_BEFORE_NAMES.sub(lambda mark: " " * len(mark[0]), text)
    lines = _BEFORE_AM_PM.sub("\xa0", text.replace("\xa0", " ")).expandtabs().split("\n")
    # DSSAT marks its names with an @, which may stand apart from the first.
    lines = [re.sub(r"^@( +)", r"\1@", line) if line.startswith("@") else line for line in lines]
    holds_data = [0 < len(line.split()) <= 2 * len(_NUMERIC.findall(line)) and len(line) < _WIDEST for line in lines]
    data = [line for line, holds in zip(lines, holds_data, strict=True) if holds]
    # A lone line of numbers, such as the coordinates in a title, is not laid out as the table is.
    neighbours = zip([False, *holds_data], holds_data, [*holds_data[1:], False], lines, strict=False)
    data = [line for above, holds, below, line in neighbours if holds and (above or below)] or data
    if not data:
        return text
    counts = [len(_WORD.findall(line)) for line in data]
    usual = median_low(counts)
    spans = _spans([line for line, count in zip(data, counts, strict=True) if count >= usual])
    if len(spans) < usual and min(counts[len(counts) // 2 :]) == max(counts):
        return "\n".join("\t".join(_WORD.findall(line)) for line in lines)
    return "\n".join("\t".join(_cells(line, spans)) for line in lines)


def _spans(lines: list[str]) -> list[tuple[int, int]]:
    filled = np.zeros(_WIDEST + 1, dtype=bool)
    for first in range(0, len(lines), 4096):
        block = np.array(lines[first : first + 4096])
        characters = block.view(np.uint32).reshape(len(block), -1)
        filled[: characters.shape[1]] |= (characters > ord(" ")).any(axis=0)
    edges = np.flatnonzero(np.diff(filled, prepend=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _cells(line: str, spans: list[tuple[int, int]]) -> list[str]:
    cells = [line[start:stop].strip() for start, stop in spans]
    if " ".join(cells).split() == line.split():
        return cells
    if len(cells := _WORD.findall(line)) == len(spans):
        return cells
    # Names are wider than their numbers, so each word goes to the column that it overlaps most, or is nearest to.
    words: list[list[str]] = [[] for _ in spans]
    starts, stops = np.array(spans).T
    for word in _WORD.finditer(line):
        words[int(np.argmax(np.minimum(stops, word.end()) - np.maximum(starts, word.start())))].append(word[0])
    return [" ".join(cell) for cell in words]
