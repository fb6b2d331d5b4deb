"""A site's usual rainy seasons, the rule that suits them, and their dates in a record or on a forecast's paths."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from dasarian.classes import gaps
from dasarian.classes.normals import Normal, YearSpan, joined, joined_without_gaps
from dasarian.classes.seasons import ALL_RULES, RUN, UNCONFIRMED, WET, Agronomic, Regime, Rule, Season, usual_seasons
from dasarian.core.arrays import Floats, Ints
from dasarian.core.caching import cached_arrays
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.families import DEFAULT_FAMILY

# Shares of years in which a rule finds the onset.
NEARLY_ALL, MOST = 0.9, 0.8
# A rule takes the place of the one in use only when its shares clear those by this much.
_CLEARLY = 0.06
# The rule is reviewed at the end of each year that this divides, and in between no new reading can change it.
_REVIEWED_EVERY = 5
# Fewer years than this can all have an onset by luck, so they are also dealt out anew, a dasarian at a time.
_AMPLE_YEARS, _DEALS = 20, 200
# That breaks a run of wet dasarians more often than real years do.
_DEALT_ALLOWANCE = 0.05
_DEFAULTS = Agronomic()


@dataclass(frozen=True)
class SiteSeasons:
    """`history` is rain by dasarian. A season's dates count in dasarians from the period where its search starts."""

    history: Series
    normal: Normal
    regime: Regime
    usual: list[Season]
    rule: Rule

    def occurrences(self, since: int, count: int = 36) -> list[tuple[int, Season]]:
        """Each season whose search touches `count` dasarians from `since`, in order, with that search's first period.

        With a `count` of 1 it is the season that `since` belongs to. A site that is always wet has none.
        """
        found = [
            (first, season)
            for season in self.usual
            for first in range(since - 36 + (season.driest - since) % 36, since + count, 36)
            if first + season.next_driest > since
        ]
        return sorted(found, key=lambda pair: pair[0])

    def dates(
        self, first: int, season: Season, forecast: Forecast | None = None, rule: Rule | None = None
    ) -> tuple[Ints, Ints]:
        """The onset and the end on each path, or `NONE` or `UNCONFIRMED`. Observations alone are one path."""
        if forecast:
            return season.timing(self.paths(first, season, forecast), rule or self.rule)
        low, high = gaps.bounds(self.history, first, first + season.reach)
        return season.timing(low[None], rule or self.rule, high[None])

    def paths(self, first: int, season: Season, forecast: Forecast) -> Floats:
        """(500, dasarian) of one season: what fell, a likely amount in each gap, and then the forecast."""
        stop = first + season.reach
        rain = joined(self.history, forecast, first, stop)
        if past := max(min(forecast.start, stop) - first, 0):
            if (unknown := np.isnan(rain[:, :past])).any():
                usual = self.normal.smoothed(first, stop)
                filler = joined_without_gaps(self.history, forecast, first, stop) if usual is None else usual
                rain[:, :past] = np.where(unknown, filler[:, :past], rain[:, :past])
            # A date that the observations settle must be the same on every path.
            lacking = np.flatnonzero(gaps.missing_days(self.history, first, first + past))
            if len(lacking):
                rain[:, lacking] = np.minimum(rain[:, lacking], gaps.bounds(self.history, first, stop)[1][lacking])
        return rain

    def earlier_years(self, first: int, season: Season) -> Floats:
        """The same season in the normal's years, one a row, without the one that starts at `first`."""
        firsts, years = self.normal_years(season)
        return years[firsts != first]

    def normal_years(self, season: Season) -> tuple[Ints, Floats]:
        """Where the season's search begins in each of the normal's years, and a row of rain from there."""
        normal = self.normal
        firsts = np.arange(normal.first + (season.driest - normal.first) % 36, normal.stop, 36)
        values = normal.series.between(normal.first, normal.stop + season.reach)
        return firsts, values[(firsts - normal.first)[:, None] + np.arange(season.reach)]

    def found_share(self, rule: Rule) -> float | None:
        """The share of years in which the rule finds an onset, for the season where that is least."""
        shares = []
        for season in self.usual:
            onsets = season.agreed_onset(self.normal_years(season)[1], rule)
            if len(settled := onsets[onsets != UNCONFIRMED]) >= FEWEST_NORMAL_YEARS:
                shares.append(float(np.mean(settled >= 0)))
            if len(settled) < _AMPLE_YEARS and self.normal.counts.min() > 1:
                dealt = self._dealt.take(season.driest + np.arange(season.reach), axis=1, mode="wrap")
                shares.append(min(float(np.mean(season.onset(dealt, rule) >= 0)) + _DEALT_ALLOWANCE, 1))
        return min(shares, default=None)

    @cached_property
    def _dealt(self) -> Floats:
        """(deal, place in the year): each dasarian is that of any year which has it."""
        rows = (_draws() * self.normal.counts).astype(np.intp)
        return np.take_along_axis(np.sort(self.normal.grid, axis=0), rows, axis=0)


@cached_arrays
def _draws() -> Floats:
    return np.random.default_rng(0).random((_DEALS, 36))


def site_seasons(
    history: Series,
    span: YearSpan | None = None,
    settings: Agronomic = _DEFAULTS,
    rule: Rule | None = None,
    family: str = DEFAULT_FAMILY,
) -> SiteSeasons:
    """From rain by dasarian. Without a `rule`, it takes the one that suits the site."""
    normal = Normal.of(gaps.mended(history), span, family=family)
    if normal.counts.sum() < RUN:
        raise CannotFitError("classify.few_dasarians", fewest=RUN)
    means = normal.settled.means
    site = SiteSeasons(history, normal, *usual_seasons(means, settings), rule="strict")
    rule = rule or (_rule_by(_shares(site), site, settings) if span else _rule_in_use(site, settings))
    if rule == "agronomic":
        # Where 50 mm is a good dasarian, a rainy season shows in the normals at a lower level.
        regime, usual = usual_seasons(means, settings, min(settings.first, WET))
        if usual and (site.regime == "always_dry" or len(usual) > len(site.usual)):
            site = replace(site, regime=regime, usual=usual)
    return replace(site, rule=rule)


def _rule_in_use(site: SiteSeasons, settings: Agronomic) -> Rule:
    """Two rules can put the normal onset a month apart, so a site near a threshold keeps the one that it had."""
    reviews = _reviews(site)
    latest = next(reviews, site)
    shares = _shares(latest)
    rule, close = _rule_by(shares, latest, settings), _rule_by(shares, latest, settings, _CLEARLY)
    if close == rule or shares(close) < NEARLY_ALL:
        return rule
    for earlier in reviews:
        shares = _shares(earlier)
        if _rule_by(shares, earlier, settings) == close:
            return close
        if _rule_by(shares, earlier, settings, _CLEARLY) != close:
            break
    return rule


def _reviews(site: SiteSeasons) -> Iterator[SiteSeasons]:
    """The site as each review knew it, from the latest back. The first is when the record had enough for a normal."""
    record, every = site.normal.series.trimmed(), 36 * _REVIEWED_EVERY
    first = record.start + 36 * FEWEST_NORMAL_YEARS
    stops = range(record.end - (record.end - 36) % every, first, -every)
    for stop in (*stops, first):
        if (normal := Normal.of(record.until(min(stop, record.end)))).counts.min() > 1:
            yield replace(site, normal=normal)


def _shares(site: SiteSeasons) -> Callable[[Rule], float]:
    """Where the years are too few to tell, BMKG's rules are taken to work, unless the site is always dry."""

    @cache
    def share(rule: Rule) -> float:
        found = site.found_share(rule)
        return float(rule == "agronomic" or site.regime != "always_dry") if found is None else found

    return share


def _rule_by(share: Callable[[Rule], float], site: SiteSeasons, settings: Agronomic, margin: float = 0) -> Rule:
    """BMKG's where they work. Its alternative finds some wet month almost anywhere, so it only backs up the strict."""
    if share("strict") >= NEARLY_ALL + margin:
        return "strict"
    # Where the driest months still bring half of the 25 mm, that rule would find an onset in them.
    driest = np.nanmin(site.normal.means.reshape(12, 3).mean(axis=1), initial=np.inf)
    humid = driest >= (0.5 + margin) * settings.first
    if share("alternative") >= NEARLY_ALL + margin and (share("strict") >= MOST + margin or humid):
        return "alternative"
    return "agronomic" if share("agronomic") >= NEARLY_ALL else max(ALL_RULES, key=share)
