"""Two of NOAA's index layouts that are no tables: PSL's row a year, and CPC's weekly Niño values."""

import re

import numpy as np

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.indices import INDICES, index_series
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.reading.sources import plain

# A month of weekly values needs this share of its days, so that the latest month counts as soon as it has ended.
ENOUGH_OF_MONTH = 0.7
_MONTHS = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"]
_YEARS = re.compile(r"\s*(\d{4})[ \t]+(\d{4})\s*\n\s*\1[ \t]")
_WEEKLY_HEAD = re.compile(r"^\s*Nino1\+2\s+Nino3\s+Nino34\s+Nino4\s*\n\s*Week", re.MULTILINE)
# A minus sign may touch the number before it.
_WEEK = re.compile(rf"(\d\d)({'|'.join(_MONTHS)})(\d{{4}})((?:\s*-?\d+\.\d){{8}})")
_NINO34_ANOMALY = 5


def noaa_indices(file: str, content: bytes) -> dict[str, Series] | None:
    """None for a file in neither layout."""
    head = _text(content[:1000])
    if _WEEKLY_HEAD.search(head):
        return {"nino34": _from_weeks(file, _text(content))}
    if years := _YEARS.match(head):
        index = _from_years(file, _text(content), int(years[1]), int(years[2]))
        return {index.variable: index}
    return None


def _text(content: bytes) -> str:
    text = content.decode("utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
    return "\n".join(text.splitlines())


def _from_years(file: str, text: str, first: int, last: int) -> Series:
    """After the rows come the code for a missing value, and then the index's name."""
    lines, count = [line for line in text.split("\n") if line.strip()][1:], last - first + 1
    try:
        rows = np.array([line.split() for line in lines[:count]], dtype=float)
        missing = float(lines[count])
    except (ValueError, IndexError):
        raise InputError("noaa.broken_years", file, first=first, last=last) from None
    if rows.shape != (count, 13) or (rows[:, 0] != np.arange(first, last + 1)).any() or first < periods.FIRST_YEAR:
        raise InputError("noaa.broken_years", file, first=first, last=last)
    titles = [plain(each) for each in (*lines[count + 1 :], re.split(r"[/\\]", file)[-1].partition(".")[0])]
    name = next((name for title in titles for name, index in INDICES.items() if re.match(index.heading, title)), None)
    if name is None:
        raise InputError("noaa.other_index", file, allowed=list(INDICES))
    values = rows[:, 1:].ravel()
    return index_series(name, 12 * (first - 1970), np.where(np.isclose(values, missing), np.nan, values), file)


def _from_weeks(file: str, text: str) -> Series:
    """A week is dated by its middle day, and each of its days counts towards its own month."""
    weeks = {}
    for number, line in enumerate(text.split("\n"), 1):
        if week := _WEEK.fullmatch(line.strip()):
            middle = periods.parse_moment(f"{week[3]}-{_MONTHS.index(week[2]) + 1:02}-{week[1]}", file)
            weeks[middle] = float(re.findall(r"-?\d+\.\d", week[4])[_NINO34_ANOMALY])
        elif weeks and line.strip():
            raise InputError("noaa.broken_week", file, row=number)
    if not weeks:
        raise InputError("read.no_index", file)
    days = np.array(list(weeks), "datetime64[D]")[:, None] + np.arange(-3, 4).astype("timedelta64[D]")
    months = periods.periods_of(Step.MONTH, days.ravel())
    first = int(months.min())
    counts = np.bincount(months - first)
    means = np.bincount(months - first, np.repeat(list(weeks.values()), 7)) / np.maximum(counts, 1)
    enough = counts >= ENOUGH_OF_MONTH * periods.days_in(Step.MONTH, first + np.arange(len(counts)))
    return index_series("nino34", first, np.where(enough, means.round(3), np.nan), file)
