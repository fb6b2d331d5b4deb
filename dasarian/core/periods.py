"""A period is an integer: the count of steps since 1970-01-01, in local time. Its name is its first moment.

Dasarians are days 1-10, 11-20 and 21 to the month's end, so `period % step.cycle` is the place in the year.
"""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from dasarian.core.arrays import Floats, Ints, Times, read_only
from dasarian.core.errors import InputError
from dasarian.core.steps import Step

FIRST_YEAR, LAST_YEAR = 1700, 2200
_MONTH = re.compile(r"\d{4}-\d\d")
_NUMPY_UNIT = {Step.HOUR: "datetime64[h]", Step.DAY: "datetime64[D]", Step.MONTH: "datetime64[M]"}


def local_now(utc_offset: float | None) -> datetime:
    """The time on a clock that is so many hours ahead of UTC, or for None on this machine's. It has no zone."""
    if utc_offset is None:
        return datetime.now()
    return datetime.now(UTC).replace(tzinfo=None) + timedelta(hours=utc_offset)


def periods_of(step: Step, times: ArrayLike) -> Ints:
    """The period in which each local time falls."""
    moments = np.asarray(times, dtype="datetime64[s]")
    if step is not Step.DASARIAN:
        return moments.astype(_NUMPY_UNIT[step]).astype(np.int64)
    months = moments.astype("datetime64[M]")
    days_into_month = (moments.astype("datetime64[D]") - months).astype(np.int64)
    return 3 * months.astype(np.int64) + np.minimum(days_into_month // 10, 2)


def starts_of(step: Step, periods: ArrayLike) -> Times:
    """The first moment of each period, to the second."""
    counts = np.asarray(periods, dtype=np.int64)
    if step is not Step.DASARIAN:
        return counts.astype(_NUMPY_UNIT[step]).astype("datetime64[s]")
    return starts_of(Step.MONTH, counts // 3) + counts % 3 * np.timedelta64(10, "D")


def days_in(step: Step, periods: ArrayLike) -> Floats:
    """The length of each period in days."""
    counts = np.asarray(periods, dtype=np.int64)
    return (starts_of(step, counts + 1) - starts_of(step, counts)) / np.timedelta64(1, "D")


@lru_cache(maxsize=1024)
def days_from(step: Step, first: int, count: int) -> Floats:
    """`days_in` consecutive periods."""
    return read_only(days_in(step, np.arange(first, first + count)))


@lru_cache(maxsize=4096)
def period_of(step: Step, moment: date) -> int:
    return int(periods_of(step, np.datetime64(moment, "s")))


@lru_cache(maxsize=4096)
def containing(step: Step, period: int, other: Step) -> int:
    """The period of `other` in which this period begins."""
    return int(periods_of(other, starts_of(step, period)))


def labels(step: Step, first: int, count: int) -> list[str]:
    """The names of consecutive periods: `YYYY-MM-DD`, or `YYYY-MM-DDTHH:MM` for hours."""
    starts = starts_of(step, np.arange(first, first + count))
    return np.datetime_as_string(starts, unit="m" if step is Step.HOUR else "D").tolist()


@lru_cache(maxsize=4096)
def label(step: Step, period: int) -> str:
    return labels(step, period, 1)[0]


def last_day(step: Step, period: int) -> str:
    """The date on which a period ends; for an hour, its name."""
    if step is Step.HOUR:
        return label(step, period)
    return label(Step.DAY, containing(step, period + 1, Step.DAY) - 1)


def parse_moment(moment: str | date, field: str) -> datetime:
    """An ISO month, date or local time within the years that periods cover."""
    try:
        parsed = datetime.fromisoformat(f"{moment}-01" if _MONTH.fullmatch(str(moment)) else str(moment))
    except ValueError:
        raise InputError("periods.not_a_date", field, text=moment) from None
    if parsed.tzinfo is not None:
        raise InputError("periods.zoned", field)
    if not FIRST_YEAR <= parsed.year <= LAST_YEAR:
        raise InputError("periods.far_year", field, year=parsed.year, first=FIRST_YEAR, last=LAST_YEAR)
    return parsed


@lru_cache(maxsize=4096)
def parse_period(step: Step, moment: str | date, field: str = "start") -> int:
    """The period that begins at `moment`. A moment inside a period is refused, never rounded."""
    parsed = parse_moment(moment, field)
    period = period_of(step, parsed)
    if starts_of(step, period) != np.datetime64(parsed):
        starts = [label(step, period), label(step, period + 1)]
        raise InputError("periods.inside_period", field, step=step, date=moment, starts=starts)
    return period


def check_range(step: Step, end: int, field: str) -> None:
    if end > period_of(step, date(LAST_YEAR + 1, 1, 1)):
        raise InputError("periods.runs_too_far", field, step=step, year=LAST_YEAR)
