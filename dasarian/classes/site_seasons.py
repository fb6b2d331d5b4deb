"""A site's usual rainy seasons, the rule that suits them, and their dates in a record or on a forecast's paths."""

from dataclasses import dataclass, replace

import numpy as np

from dasarian.classes import gaps
from dasarian.classes.normals import Normal, YearSpan, joined, joined_without_gaps
from dasarian.classes.seasons import ALL_RULES, RUN, UNCONFIRMED, WET, Agronomic, Regime, Rule, Season, usual_seasons
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.totals import FEWEST_NORMAL_YEARS
from dasarian.families import DEFAULT_FAMILY

# Shares of years in which a rule finds the onset.
NEARLY_ALL, MOST = 0.9, 0.8
# The smoothed climatology breaks a run of wet dasarians a little more often than real years do.
_SMOOTHED_ALLOWANCE = 0.05
_AMPLE_YEARS, _BEYOND_DOUBT = 20, 0.96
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
        firsts, years = self._years(first, season)
        return years[firsts != first]

    def _years(self, first: int, season: Season) -> tuple[Ints, Floats]:
        normal = self.normal
        firsts = np.arange(normal.first + (first - normal.first) % 36, normal.stop, 36)
        values = normal.series.between(normal.first, normal.stop + season.reach)
        return firsts, values[(firsts - normal.first)[:, None] + np.arange(season.reach)]

    def found_share(self, rule: Rule) -> float | None:
        """The share of years in which the rule finds an onset, for the season where that is least."""
        shares = []
        for season in self.usual:
            onsets = season.agreed_onset(self._years(season.driest, season)[1], rule)
            if len(settled := onsets[onsets != UNCONFIRMED]) >= FEWEST_NORMAL_YEARS:
                shares.append(float(np.mean(settled >= 0)))
                # A second opinion takes a fit, and is needed only where a few years either way would decide.
                if len(settled) >= _AMPLE_YEARS and not MOST <= shares[-1] < _BEYOND_DOUBT:
                    continue
            if (usual := self.normal.smoothed(season.driest, season.driest + season.reach)) is not None:
                shares.append(min(float(np.mean(season.onset(usual, rule) >= 0)) + _SMOOTHED_ALLOWANCE, 1))
        return min(shares, default=None)


def site_seasons(
    history: Series,
    span: YearSpan | None = None,
    settings: Agronomic = _DEFAULTS,
    rule: Rule | None = None,
    family: str = DEFAULT_FAMILY,
) -> SiteSeasons:
    """From rain by dasarian. Without a `rule`, it takes the one that suits the site."""
    normal = Normal.of(gaps.mended(history), span)
    if normal.counts.sum() < RUN:
        raise CannotFitError("classify.few_dasarians", fewest=RUN)
    site = SiteSeasons(history, normal, *usual_seasons(normal.means, settings), rule="strict")
    rule = rule or _suitable_rule(site, settings)
    if rule == "agronomic":
        # Where 50 mm is a good dasarian, a rainy season shows in the normals at a lower level.
        regime, usual = usual_seasons(normal.means, settings, min(settings.first, WET))
        if usual and (site.regime == "always_dry" or len(usual) > len(site.usual)):
            site = replace(site, regime=regime, usual=usual)
    return replace(site, rule=rule, normal=replace(normal, family=family))


def _suitable_rule(site: SiteSeasons, settings: Agronomic) -> Rule:
    """BMKG's where they work. Its alternative finds some wet month almost anywhere, so it only backs up the strict."""
    strict = site.found_share("strict")
    if strict is None:
        return "agronomic" if site.regime == "always_dry" else "strict"
    if strict >= NEARLY_ALL:
        return "strict"
    shares = {rule: strict if rule == "strict" else site.found_share(rule) or 0 for rule in ALL_RULES}
    # Where the driest months still bring half of the 25 mm, that rule would find an onset in them.
    humid = np.nanmin(site.normal.means.reshape(12, 3).mean(axis=1), initial=np.inf) >= settings.first / 2
    if shares["alternative"] >= NEARLY_ALL and (strict >= MOST or humid):
        return "alternative"
    return "agronomic" if shares["agronomic"] >= NEARLY_ALL else max(shares, key=shares.__getitem__)
