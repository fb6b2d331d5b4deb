"""The rainy seasons that touch twelve months, with their dates on every path set against the normal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dasarian.classes.normals import Normal, Years, joined, joined_without_gaps
from dasarian.classes.seasons import NONE, RULES, RUN, SOAKED, UNCONFIRMED, Regime, Rule, Season, begins, usual_seasons
from dasarian.classes.year import Year
from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.parts import part
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS

Status = Literal["awaited", "under_way", "finished", "no_onset", "no_end", "unknown"]


@part
class DateChance:
    date: str
    probability: float


@part
class Length:
    """In dasarians."""

    median: int | None
    quantiles: dict[str, int | None]
    normal: int | None
    normal_count: int
    """The years whose median is `normal`. It takes five."""
    shift: int | None
    """Median − normal. Above 0 is longer."""


@part
class Event:
    """Observations count as one path. The median and quantiles are among the paths where it happens."""

    median: str | None
    quantiles: dict[str, str | None]
    normal: str | None
    normal_count: int
    shift: int | None
    """Median − normal, in dasarians. Above 0 is later."""
    distribution: Sequence[DateChance]
    none: float
    """The chance that it does not happen."""
    unconfirmed: float
    """The share of paths where gaps, or the end of the data, hide it."""
    normal_none: float | None
    """The share of the normal's years without it."""

    @property
    def earliest(self) -> str | None:
        """Of the quantiles."""
        return min(filter(None, self.quantiles.values()), default=None)

    @property
    def latest(self) -> str | None:
        return max(filter(None, self.quantiles.values()), default=None)


@part
class Timing:
    status: Status
    """What the observations alone say."""
    onset: Event
    end: Event
    """The first dasarian of the dry season."""
    length: Length


@part
class RainySeason:
    search_from: str
    """The dasarian before it that is normally driest."""
    gaps: int
    """Its past dasarians without data. A forecast fills them from earlier years."""
    strict: Timing
    alternative: Timing

    def by(self, rule: Rule) -> Timing:
        return getattr(self, rule)


@part
class Seasons:
    regime: Regime
    years: Years | None
    dry_spell: dict[Rule, float]
    """The chance that a dry season begins in the twelve months."""
    seasons: Sequence[RainySeason]
    """Those that touch the twelve months. None at an always-wet site."""

    @property
    def foremost(self) -> Timing | None:
        """The first season that has yet to begin, or else the last."""
        timings = [each.strict for each in self.seasons]
        return next((each for each in timings if each.status == "awaited"), timings[-1] if timings else None)


def describe_seasons(rain: Year, levels: Sequence[float]) -> Seasons:
    """For the twelve months from the forecast's start, or the last twelve observed."""
    if rain.history.step is Step.MONTH:
        raise CannotFitError("classify.monthly")
    history, forecast = aggregate(rain.history, Step.DASARIAN).trimmed(), rain.forecast
    normal = Normal.of(history, rain.span)
    if normal.counts.sum() < RUN:
        raise CannotFitError("classify.few_dasarians", fewest=RUN)
    since = forecast.start if forecast else history.end - 36
    regime, usual = usual_seasons(normal.means)
    year = joined(history, forecast, since, since + 36)
    found = (_Occurrence(each, first, history, forecast, normal, levels) for first, each in occurrences(usual, since))
    return Seasons(
        regime=regime,
        years=normal.years,
        dry_spell={rule: _dry_spell(year, rule) for rule in RULES},
        seasons=tuple(filter(None, (each.describe(since) for each in found))),
    )


def _dry_spell(rain: Floats, rule: Rule) -> float:
    """The share of rows that surely hold the onset of a dry season."""
    return float(np.mean(begins(np.where(np.isnan(rain), np.inf, rain), rule, rainy=False).any(axis=-1)))


def occurrences(usual: Sequence[Season], since: int) -> list[tuple[int, Season]]:
    """Each season whose search touches the year from `since`, in order, with the period where that search starts."""
    found = [
        (first, season)
        for season in usual
        for first in range(since - 36 + (season.driest - since) % 36, since + 36, 36)
        if first + season.next_driest > since
    ]
    return sorted(found, key=lambda pair: pair[0])


def earlier_years(normal: Normal, season: Season, first: int) -> Floats:
    """The same season in the normal's years, one a row, without the one that starts at `first`."""
    firsts = np.arange(normal.first + (first - normal.first) % 36, normal.stop, 36)
    values = normal.series.between(normal.first, normal.stop + season.reach)
    return values[(firsts[firsts != first] - normal.first)[:, None] + np.arange(season.reach)]


@dataclass(frozen=True)
class _Occurrence:
    season: Season
    first: int
    history: Series
    forecast: Forecast | None
    normal: Normal
    levels: Sequence[float]

    def describe(self, since: int) -> RainySeason | None:
        """None for a season that is over by `since`, or that lies beyond the year or the data."""
        season, first, stop = self.season, self.first, self.first + self.season.reach
        if self.forecast and first + season.usual_onset >= since + 36:
            return None
        observed = self.history.between(first, stop)
        rain = joined_without_gaps(self.history, self.forecast, first, stop) if self.forecast else observed[None]
        timings = {rule: season.timing(rain, rule) for rule in RULES}
        end = timings["strict"][1]
        if ((end >= 0) & (first + end + RUN <= since)).mean() > 0.5 or np.isnan(rain[0, : season.next_driest]).all():
            return None
        past = earlier_years(self.normal, season, first)
        start = since if self.forecast else self.history.end
        gaps = int(np.isnan(observed[: min(max(start - first, 0), season.reach)]).sum())
        by_rule: dict[str, Timing] = {}
        for rule, (onset, end) in timings.items():
            past_onset, past_end = season.timing(past, rule)
            by_rule[rule] = Timing(
                status=_status(season, observed, start - first, rule),
                onset=self._event(onset, past_onset),
                end=self._event(end, past_end),
                length=self._spread(_length(onset, end), _length(past_onset, past_end)),
            )
        return RainySeason(search_from=periods.label(Step.DASARIAN, first), gaps=gaps, **by_rule)

    def _date(self, index: int | None) -> str | None:
        return None if index is None else periods.label(Step.DASARIAN, self.first + index)

    def _spread(self, values: Ints, past: Ints) -> Length:
        """Quantiles among the paths, and the median among the years, that have a value."""
        known, known_past = np.sort(values[values >= 0]), np.sort(past[past >= 0])
        median = _quantile(known, 0.5)
        normal = _quantile(known_past, 0.5) if len(known_past) >= FEWEST_NORMAL_YEARS else None
        return Length(
            median=median,
            quantiles={str(level): _quantile(known, level) for level in self.levels},
            normal=normal,
            normal_count=len(known_past),
            shift=None if median is None or normal is None else median - normal,
        )

    def _event(self, indexes: Ints, past: Ints) -> Event:
        spread, settled = self._spread(indexes, past), past[past != UNCONFIRMED]
        counts = np.bincount(indexes[indexes >= 0]).tolist()
        dated = zip(periods.labels(Step.DASARIAN, self.first, len(counts)), counts, strict=True)
        return Event(
            median=self._date(spread.median),
            quantiles={level: self._date(index) for level, index in spread.quantiles.items()},
            normal=self._date(spread.normal),
            normal_count=spread.normal_count,
            shift=spread.shift,
            distribution=tuple(DateChance(date=day, probability=count / len(indexes)) for day, count in dated if count),
            none=float((indexes == NONE).mean()),
            unconfirmed=float((indexes == UNCONFIRMED).mean()),
            normal_none=round(float((settled == NONE).mean()), 3) if len(settled) >= FEWEST_NORMAL_YEARS else None,
        )


def _quantile(ordered: Ints, level: float) -> int | None:
    return int(ordered[max(int(np.ceil(level * len(ordered))) - 1, 0)]) if len(ordered) else None


def _length(onset: Ints, end: Ints) -> Ints:
    return np.where((onset >= 0) & (end >= 0), end - onset, NONE)


def _status(season: Season, observed: Floats, elapsed: int, rule: Rule) -> Status:
    """What the observations alone say. The first `elapsed` of them are past, so a NaN there is a gap."""
    onset, end = season.timing(observed, rule)
    gaps = np.isnan(observed) & (np.arange(len(observed)) < elapsed)
    if end >= 0:
        return "finished"
    if onset == NONE:
        return "no_onset"
    if onset == UNCONFIRMED:
        return "unknown" if gaps.any() else "awaited"
    if end == NONE:
        return "no_end"
    if_dry, if_wet = (season.timing(np.where(gaps, amount, observed), rule)[1] >= 0 for amount in (0, SOAKED))
    return "finished" if if_wet else "unknown" if if_dry else "under_way"
