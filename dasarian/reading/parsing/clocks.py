"""Times of day as people write them."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dasarian.core.arrays import Floats
from dasarian.quality.track import DAY_SECONDS
from dasarian.reading.options import offset_hours
from dasarian.reading.parsing.cells import distinct, text_of

_CLOCK = re.compile(r"(\d\d?)(?:[:.h-]?(\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)?)? ?(?:([ap])\.?(?: ?m\.?)?)? ?([a-z+-].*)?")


@dataclass(frozen=True)
class Clocks:
    """Seconds into the day, and hours east of UTC; NaN where a cell gives none."""

    seconds: Floats
    offsets: Floats


def clocks_in(cells: NDArray[Any]) -> Clocks:
    codes, uniques = distinct(cells)
    if any(len(text := text_of(cell)) > 2 and text.isdecimal() for cell in uniques):
        # In a column of 0, 30, 100, 130, the number 30 is 00:30.
        uniques = [text.zfill(4) if (text := text_of(cell)).isdecimal() else cell for cell in uniques]
    seconds, offsets = np.array([_clock(cell) for cell in uniques]).T
    return Clocks(seconds[codes], offsets[codes])


def _clock(cell: Any) -> tuple[float, float]:
    if isinstance(cell, timedelta):
        return round(cell.total_seconds()), np.nan
    if isinstance(cell, datetime | time):
        cell = cell.strftime("%H:%M:%S")
    text = text_of(cell).casefold()
    if re.fullmatch(r"0[.,]\d{3,}|0[.,](5|25|75)", text):
        return 60 * round(float(text.replace(",", ".")) * 1440), np.nan
    if not (match := _CLOCK.fullmatch(text)):
        return np.nan, np.nan
    hour, minute, second = (int(part or 0) for part in match.groups()[:3])
    offset = offset_hours(match[5]) if match[5] else np.nan
    if match[4] and hour <= 12:
        hour = hour % 12 + (12 if match[4] == "p" else 0)
    seconds = 3600 * hour + 60 * minute + second
    return (np.nan, np.nan) if offset is None or minute > 59 or seconds > DAY_SECONDS else (seconds, offset)
