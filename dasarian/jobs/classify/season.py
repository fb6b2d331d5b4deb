"""The rainy seasons that touch twelve months, with their dates on every path set against the normal."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal

import numpy as np

from dasarian.classes import gaps
from dasarian.classes.normals import Years, joined
from dasarian.classes.seasons import (
    ALL_RULES,
    NONE,
    RULES,
    RUN,
    UNCONFIRMED,
    Agronomic,
    Regime,
    Rule,
    Season,
    begins,
    extremes,
)
from dasarian.classes.site_seasons import SiteSeasons, site_seasons
from dasarian.classes.year import Year
from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.parts import part
from dasarian.core.paths import Forecast
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.jobs.daily.onset import DailyOnset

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
    """The median of the normal's years, or for a forecast that of the smoothed climatology."""
    normal_count: int
    """The normal's years that have one. It takes five."""
    shift: int | None
    """Median − normal, or 0 if they lie under half a dasarian apart. Above 0 is longer."""


@part
class Event:
    """Observations count as one path. The median and quantiles are among the paths where it happens.

    The chances of an end are among the paths, and the years, that have a rainy season.
    """

    median: str | None
    quantiles: dict[str, str | None]
    normal: str | None
    normal_count: int
    shift: int | None
    """Median − normal in dasarians, or 0 if they lie under half a dasarian apart. Above 0 is later."""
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
    earliest: str
    """The first dasarian that this rule can take for the onset."""
    onset: Event
    end: Event
    """The first dasarian of the dry season."""
    length: Length


@part
class RainySeason:
    name: str
    """Its year or years, such as 2026/27."""
    search_from: str
    """The dasarian before it that is normally driest."""
    gaps: int
    """Its past dasarians without a total. A forecast fills them with likely amounts."""
    missing_days: int
    """From a month before the rains are due: the days lacking in dasarians that lack only a few."""
    empty: int
    """From then too: the dasarians that lack more."""
    strict: Timing
    alternative: Timing
    agronomic: Timing
    """Onset by the 25/20 rule, and the end by soil water."""
    daily: DailyOnset | None = None
    """The onset by the day, where the request has `daily`."""

    @property
    def gaps_in_words(self) -> Message | None:
        if self.empty:
            return Message("season.unobserved", name=self.name, count=self.empty)
        return Message("season.missing_days", name=self.name, count=self.missing_days) if self.missing_days else None

    def by(self, rule: Rule) -> Timing:
        return getattr(self, rule)


@part
class Seasons:
    regime: Regime
    rule: Rule
    """The rule that suits the site, which is a key of each season."""
    years: Years | None
    dry_spell: dict[Rule, float]
    """The chance that a dry season begins in the twelve months."""
    seasons: Sequence[RainySeason]
    """Those that touch the twelve months. None at an always-wet site."""

    @property
    def foremost(self) -> Timing | None:
        """The first season that has yet to begin, or else the last."""
        timings = [each.by(self.rule) for each in self.seasons]
        return next((each for each in timings if each.status == "awaited"), timings[-1] if timings else None)


def describe_seasons(
    rain: Year, levels: Sequence[float], settings: Agronomic | None = None, rule: Rule | None = None
) -> Seasons:
    """For the twelve months from the forecast's start, or the last twelve observed."""
    if rain.history.step is Step.MONTH:
        raise CannotFitError("classify.monthly")
    history, forecast, settings = aggregate(rain.history, Step.DASARIAN), rain.forecast, settings or Agronomic()
    if not forecast:
        history = history.until(gaps.mended(history).trimmed().end)
    site = site_seasons(history, rain.span, settings, rule, rain.family)
    since = forecast.start if forecast else history.end - 36
    wettest = extremes(joined(history if forecast else site.normal.series, forecast, since, since + 36))[-1]
    spells = {each: begins(wettest, each, rainy=False) for each in RULES}
    spells["agronomic"] = settings.empty(wettest, since, settings.capacity)
    ordinary = cache(partial(_ordinary_outcomes, site))  # Each year's occurrence of a season has the same.
    found = (_Occurrence(site, first, each, forecast, levels, ordinary) for first, each in site.occurrences(since))
    return Seasons(
        regime=site.regime,
        rule=site.rule,
        years=site.normal.years,
        dry_spell={name: float(each.any(axis=-1).mean()) for name, each in spells.items()},
        seasons=tuple(filter(None, (each.describe(since) for each in found))),
    )


@dataclass(frozen=True)
class _Occurrence:
    site: SiteSeasons
    first: int
    season: Season
    forecast: Forecast | None
    levels: Sequence[float]
    ordinary: Callable[[Season, Rule], Sequence[Ints | None]]

    def describe(self, since: int) -> RainySeason | None:
        """None for a season that is over by `since`, or that lies beyond the year or the data."""
        site, season, first, stop = self.site, self.season, self.first, self.first + self.season.reach
        if self.forecast and first + (season.rise if site.rule == "agronomic" else season.usual_onset) >= since + 36:
            return None
        low, high = gaps.bounds(site.history, first, stop)
        rain, most = (site.paths(first, season, self.forecast), None) if self.forecast else (low[None], high[None])
        rain = np.asfortranarray(rain)  # The rules go a dasarian at a time.
        onset, end = settled = season.timing(rain, site.rule, most)
        # One that never came is over when its usual time is.
        ended = np.where(onset == NONE, season.fall, end)
        unseen = np.isnan(rain[0] if self.forecast else site.normal.series.between(first, stop))[: season.next_driest]
        if ((ended >= 0) & (first + ended + RUN <= since)).mean() > 0.5 or unseen.all():
            return None
        elapsed = min(max(site.history.end - first, 0), season.reach)
        past = site.earlier_years(first, season)
        by_rule: dict[str, Any] = {}
        for rule in ALL_RULES:
            now = _outcomes(*(settled if rule == site.rule else season.timing(rain, rule, most)))
            before = _outcomes(*season.timing(past, rule))
            ordinary = self.ordinary(season, rule) if self.forecast else (None,) * 3
            onsets, ends, lengths = zip(now, before, ordinary, strict=True)
            by_rule[rule] = Timing(
                status=status_of(season, low, high, elapsed, rule),
                earliest=periods.label(Step.DASARIAN, first + season.earliest(rule)),
                onset=self._event(*onsets),
                end=self._event(*ends),
                length=self._spread(*lengths),
            )
        # Gaps well before the rains are due, or after the next search has begun, tell nothing of this season.
        span = first + min(elapsed, season.earliest("agronomic")), first + min(elapsed, season.next_driest)
        missing = gaps.missing_days(site.history, *span)
        begin, finish = (1970 + (first + each) // 36 for each in (season.rise, season.fall))
        return RainySeason(
            name=str(begin) if begin == finish else f"{begin}/{finish % 100:02}",
            search_from=periods.label(Step.DASARIAN, first),
            gaps=int(np.isnan(site.history.between(first, first + elapsed)).sum()),
            missing_days=int(missing.sum()),
            empty=int((np.isnan(site.history.between(*span)) & (missing == 0)).sum()),
            **by_rule,
        )

    def _date(self, index: int | None) -> str | None:
        return None if index is None else periods.label(Step.DASARIAN, self.first + index)

    def _spread(self, values: Ints, past: Ints, ordinary: Ints | None) -> Length:
        """Quantiles among the paths, and the median among the years, that have a value."""
        known = np.sort(values[values >= 0])
        usual = _usual(past, ordinary)
        median, normal = _quantile(known, 0.5), _quantile(usual, 0.5)
        shift = None if median is None or normal is None else median - normal
        # Two medians that lie a day apart, on either side of a dasarian's end, are no shift.
        if shift and ordinary is not None and abs(_fine_median(known) - _fine_median(usual)) < 0.5:
            shift = 0
        return Length(
            median=median,
            quantiles={str(level): _quantile(known, level) for level in self.levels},
            normal=normal,
            normal_count=int(np.count_nonzero(past >= 0)),
            shift=shift,
        )

    def _event(self, indexes: Ints, past: Ints, ordinary: Ints | None) -> Event:
        spread, settled, paths = self._spread(indexes, past, ordinary), past[past != UNCONFIRMED], max(len(indexes), 1)
        counts = np.bincount(indexes[indexes >= 0]).tolist()
        dated = ((periods.label(Step.DASARIAN, self.first + at), count) for at, count in enumerate(counts) if count)
        return Event(
            median=self._date(spread.median),
            quantiles={level: self._date(index) for level, index in spread.quantiles.items()},
            normal=self._date(spread.normal),
            normal_count=spread.normal_count,
            shift=spread.shift,
            distribution=tuple(DateChance(date=day, probability=count / paths) for day, count in dated),
            none=int(np.count_nonzero(indexes == NONE)) / paths,
            unconfirmed=int(np.count_nonzero(indexes == UNCONFIRMED)) / paths,
            normal_none=round(float((settled == NONE).mean()), 3) if len(settled) >= FEWEST_NORMAL_YEARS else None,
        )


def normal_onset(site: SiteSeasons, first: int, season: Season, *, smoothed: bool) -> int | None:
    """In dasarians from `first`, as `describe_seasons` gives it. Beside a forecast it is `smoothed`."""
    past = season.agreed_onset(site.earlier_years(first, season), site.rule)
    usual = site.normal.smoothed(season.driest, season.driest + season.reach) if smoothed else None
    return _quantile(_usual(past, None if usual is None else season.onset(usual, site.rule)), 0.5)


def _usual(past: Ints, ordinary: Ints | None) -> Ints:
    """In order: the values of the `ordinary` years if there are any, or else of the `past` ones. None of too few."""
    if len(known_past := past[past >= 0]) < FEWEST_NORMAL_YEARS:
        return past[:0]
    return np.sort(known_past if ordinary is None or ordinary.max(initial=NONE) < 0 else ordinary[ordinary >= 0])


def _ordinary_outcomes(site: SiteSeasons, season: Season, rule: Rule) -> Sequence[Ints | None]:
    usual = site.normal.smoothed(season.driest, season.driest + season.reach)
    return (None,) * 3 if usual is None else _outcomes(*season.timing(usual, rule))


def _outcomes(onset: Ints, end: Ints) -> tuple[Ints, Ints, Ints]:
    """Each row's onset, and the end and length of those that may have one."""
    return onset, end[onset != NONE], (end - onset)[(onset >= 0) & (end >= 0)]


def _quantile(ordered: Ints, level: float) -> int | None:
    return int(ordered[max(math.ceil(level * len(ordered)) - 1, 0)]) if len(ordered) else None


def _fine_median(ordered: Ints) -> float:
    """With each dasarian's share spread evenly over it."""
    median = ordered[(len(ordered) - 1) // 2]
    before, through = ordered.searchsorted([median, median + 1])
    return float(median + (len(ordered) / 2 - before) / (through - before))


def status_of(season: Season, low: Floats, high: Floats, elapsed: int, rule: Rule) -> Status:
    """What the observations alone say. The first `elapsed` dasarians are past, and the gaps among them are bounded."""
    is_past, (driest, wettest) = np.arange(len(low)) < elapsed, extremes(low, high)
    if season.onset(wettest, rule) == NONE:
        return "no_onset"
    if (latest := season.onset(driest, rule)) == NONE:
        return "awaited" if season.onset(np.where(is_past, wettest, 0), rule) == NONE else "unknown"
    if season.end(wettest, rule, latest) >= 0:
        return "finished"
    earliest = season.onset(wettest, rule)
    if season.end(driest, rule, earliest) == NONE:
        return "no_end"
    return "under_way" if season.end(np.where(is_past, driest, wettest), rule, earliest) == NONE else "unknown"
