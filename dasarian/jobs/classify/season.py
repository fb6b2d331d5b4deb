"""The rainy seasons that touch twelve months, with their dates on every path set against the normal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from dasarian.classes import gaps
from dasarian.classes.normals import joined
from dasarian.classes.season_counts import Counts, counted
from dasarian.classes.season_status import possible_rains, statuses
from dasarian.classes.seasons import ALL_RULES, NONE, RULES, RUN, Agronomic, Dates, Rule, Season, begins, extremes
from dasarian.classes.site_seasons import SiteSeasons, site_seasons
from dasarian.classes.year import Year
from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import Forecast, level_names
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.jobs.classify.season_parts import DateChance, Event, Length, RainySeason, Seasons, Timing

# By rule, the counts of the onsets, the ends and the lengths.
Outcomes = Sequence[Sequence[Counts | None]]
_NO_OUTCOMES: Outcomes = ((None,) * 3,) * len(ALL_RULES)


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
    firsts = site.occurrences(since)
    if forecast:
        firsts = [(first, each) for first, each in firsts if first + _due(each, site.rule) < since + 36]
    found = [
        each
        for season in site.usual
        for each in _occurrences(site, season, [first for first, its in firsts if its is season], forecast, levels)
    ]
    return Seasons(
        regime=site.regime,
        rule=site.rule,
        years=site.normal.years,
        dry_spell={name: np.count_nonzero(each.any(axis=-1)) / len(each) for name, each in spells.items()},
        seasons=tuple(each.described() for each in sorted(found, key=lambda each: each.first) if each.touches(since)),
    )


def _due(season: Season, rule: Rule) -> int:
    return season.rise if rule == "agronomic" else season.usual_onset


def _occurrences(
    site: SiteSeasons, season: Season, firsts: Sequence[int], forecast: Forecast | None, levels: Sequence[float]
) -> Iterator["_Occurrence"]:
    """One season in several years. Every row of rain that they are judged by is dated in one block."""
    if not firsts:
        return
    usual = site.normal.smoothed(season.driest, season.driest + season.reach) if forecast else None
    (begun, years), groups, seen = site.normal_years(season), [], []
    for first in firsts:
        low, high = gaps.bounds(site.history, first, first + season.reach)
        rain = site.paths(first, season, forecast) if forecast else site.normal.series.between(first, first + len(low))
        groups += [extremes(rain) if forecast else extremes(low, high)]
        groups += [possible_rains(low, high, site.history.end - first)]
        seen.append(not np.isnan(np.atleast_2d(rain)[0, : season.next_driest]).all())
    dates = season.dates([*groups, extremes(years), *([] if usual is None else [[usual]])])
    onsets, ends = dates[len(groups)].agreed()
    ordinary = _NO_OUTCOMES if usual is None else counted(*dates[-1].agreed())
    for first, now, possible, is_seen in zip(firsts, dates[::2], dates[1::2], seen, strict=False):
        if is_seen:
            past = counted(onsets[:, begun != first], ends[:, begun != first])
            yield _Occurrence(site, first, season, levels, now.agreed(), possible, past, ordinary)


@dataclass(frozen=True)
class _Occurrence:
    site: SiteSeasons
    first: int
    season: Season
    levels: Sequence[float]
    now: tuple[Ints, Ints]  # (rule, path) onsets and ends
    possible: Dates
    past: Sequence[Sequence[Counts]]
    ordinary: Outcomes

    def touches(self, since: int) -> bool:
        """Unless it is over by then. One that never came is over when its usual time is."""
        onset, end = (each[ALL_RULES.index(self.site.rule)] for each in self.now)
        ended = np.where(onset == NONE, self.season.fall, end)
        return 2 * int(np.count_nonzero((ended >= 0) & (ended <= since - RUN - self.first))) <= len(ended)

    def described(self) -> RainySeason:
        history, season, first, status = self.site.history, self.season, self.first, statuses(self.possible)
        by_rule: dict[str, Any] = {}
        for rule, *counts in zip(ALL_RULES, counted(*self.now), self.past, self.ordinary, strict=True):
            onsets, ends, lengths = zip(*counts, strict=True)
            by_rule[rule] = Timing(
                status=status[rule],
                earliest=_date(first + season.earliest(rule)),
                onset=self._event(*onsets),
                end=self._event(*ends),
                length=Length(**self._spread(*lengths)),
            )
        # Gaps well before the rains are due, or after the next search has begun, tell nothing of this season.
        elapsed = min(max(history.end - first, 0), season.reach)
        since, until = min(elapsed, season.earliest("agronomic")), min(elapsed, season.next_driest)
        missing = gaps.missing_days(history, first + since, first + until)
        is_gap = np.isnan(history.between(first, first + elapsed))
        begin, finish = (1970 + (first + each) // 36 for each in (season.rise, season.fall))
        return RainySeason(
            name=str(begin) if begin == finish else f"{begin}/{finish % 100:02}",
            search_from=_date(first),
            gaps=int(np.count_nonzero(is_gap)),
            missing_days=int(missing.sum()),
            empty=int(np.count_nonzero(is_gap[since:until] & (missing == 0))),
            **by_rule,
        )

    def _spread(self, now: Counts, past: Counts, ordinary: Counts | None, first: int | None = None) -> dict[str, Any]:
        """Quantiles among the paths, and the median among the years, that have a value. From `first` they are dates."""
        usual = _usual(past, ordinary)
        median, normal, shift = now.quantile(0.5), usual.quantile(0.5) if usual else None, None
        if usual and median is not None and normal is not None:
            # Two medians that lie a day apart, on either side of a dasarian's end, are no shift.
            shift = 0 if ordinary and abs(now.fine_median() - usual.fine_median()) < 0.5 else median - normal
        figures: list[Any] = [median, normal, *map(now.quantile, self.levels)]
        if first is not None:
            figures = [None if each is None else _date(first + each) for each in figures]
        return {
            "median": figures[0],
            "quantiles": dict(zip(level_names(tuple(self.levels)), figures[2:], strict=True)),
            "normal": figures[1],
            "normal_count": past.known,
            "shift": shift,
        }

    def _event(self, now: Counts, past: Counts, ordinary: Counts | None) -> Event:
        paths, settled = max(now.known + now.none + now.unconfirmed, 1), past.known + past.none
        return Event(
            **self._spread(now, past, ordinary, self.first),
            distribution=tuple(
                [_chance(at, count / paths) for at, count in enumerate(now.by_value, self.first) if count]
            ),
            none=now.none / paths,
            unconfirmed=now.unconfirmed / paths,
            normal_none=round(past.none / settled, 3) if settled >= FEWEST_NORMAL_YEARS else None,
        )


@lru_cache(maxsize=1024)
def _date(dasarian: int) -> str:
    return periods.label(Step.DASARIAN, dasarian)


@lru_cache(maxsize=2**15)
def _chance(dasarian: int, probability: float) -> DateChance:
    """A site has over a hundred of these, and most recur at the next."""
    return DateChance(date=_date(dasarian), probability=probability)


def normal_onset(site: SiteSeasons, first: int, season: Season, *, smoothed: bool) -> int | None:
    """In dasarians from `first`, as `describe_seasons` gives it. Beside a forecast it is `smoothed`."""

    def onsets(rain: Floats) -> Counts:
        found = season.agreed_onset(rain, site.rule)[None]
        return counted(found, found)[0][0]

    ordinary = site.normal.smoothed(season.driest, season.driest + season.reach) if smoothed else None
    usual = _usual(onsets(site.earlier_years(first, season)), None if ordinary is None else onsets(ordinary))
    return usual.quantile(0.5) if usual else None


def _usual(past: Counts, ordinary: Counts | None) -> Counts | None:
    """The `ordinary` years if any of them has a value, or else the `past` ones. None if too few of those have."""
    if past.known < FEWEST_NORMAL_YEARS:
        return None
    return ordinary if ordinary and ordinary.known else past
