"""Each rainy season's onset by the daily rule, on the paths' days or in the observed ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from dasarian.classes.daily_onset import DailyRule
from dasarian.classes.seasons import NONE, UNCONFIRMED
from dasarian.core import periods
from dasarian.core.arrays import Ints
from dasarian.core.errors import InputError
from dasarian.core.parts import part
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS, NORMAL_YEARS
from dasarian.daily.site import Days, Source
from dasarian.jobs.daily.days import earlier_years

LONGEST_SEARCH, SHORTEST_SEARCH = 180, 60


@part
class DailyOnset:
    """Observations count as one path. The median and quantiles are among the paths where it happens."""

    earliest: str
    latest: str
    """The last day that is searched."""
    source: Source
    median: str | None
    quantiles: dict[str, str | None]
    none: float
    """The chance that no day meets the rule."""
    unconfirmed: float
    """The share of paths where gaps, or the end of the data, hide it."""
    normal: str | None
    """The median of the latest 30 years whose days settle it. It takes five with an onset."""
    normal_count: int
    normal_none: float | None


@dataclass(frozen=True)
class Search:
    """The days from `first` up to `stop` may be the onset."""

    rule: DailyRule
    first: int
    stop: int

    @classmethod
    def of(cls, rule: DailyRule, earliest: str, usual_end: str | None, from_day: str | None) -> "Search":
        """`from_day` is a date without its year, which takes the place of `earliest`."""
        first = periods.parse_period(Step.DAY, earliest)
        if from_day:
            year = int(earliest[:4])
            try:
                dates = [date.fromisoformat(f"{each}-{from_day}") for each in (year - 1, year, year + 1)]
            except ValueError:
                raise InputError("daily.not_a_day", "daily_onset_from", text=from_day) from None
            days = [periods.period_of(Step.DAY, each) for each in dates]
            first = days[int(np.abs(np.array(days) - first).argmin())]
        length = periods.parse_period(Step.DAY, usual_end) - first if usual_end else LONGEST_SEARCH
        return cls(rule, first, first + min(max(length, SHORTEST_SEARCH), LONGEST_SEARCH))

    @property
    def read_from(self) -> int:
        return self.first - self.rule.days + 1

    def onset(self, days: Days, record: Series | None, levels: Sequence[float]) -> DailyOnset:
        count = self.stop + self.rule.within - self.read_from
        rain = np.full((count, days.values.shape[1]), np.nan)
        known = days.values[self.read_from - days.first :][:count]
        rain[: len(known)] = known
        found, past = self.rule.onsets(rain), self.rule.onsets(earlier_years(record, self.read_from, count))
        past = past[past != UNCONFIRMED][-NORMAL_YEARS:]
        normal_count = int((past >= 0).sum())
        return DailyOnset(
            earliest=periods.label(Step.DAY, self.first),
            latest=periods.label(Step.DAY, self.stop - 1),
            source=days.source,
            median=self._date(found, 0.5),
            quantiles={str(level): self._date(found, level) for level in levels},
            none=float((found == NONE).mean()),
            unconfirmed=float((found == UNCONFIRMED).mean()),
            normal=self._date(past, 0.5) if normal_count >= FEWEST_NORMAL_YEARS else None,
            normal_count=normal_count,
            normal_none=round(float((past == NONE).mean()), 3) if len(past) >= FEWEST_NORMAL_YEARS else None,
        )

    def _date(self, onsets: Ints, level: float) -> str | None:
        if not len(known := onsets[onsets >= 0]):
            return None
        return periods.label(Step.DAY, self.first + int(np.quantile(known, level, method="inverted_cdf")))
