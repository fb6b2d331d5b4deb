"""The rainy seasons that touch twelve months, with their dates on every path set against the normal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dasarian.classes.normals import Normal, YearSpan, joined, joined_without_gaps
from dasarian.classes.seasons import NONE, RULES, RUN, SOAKED, UNCONFIRMED, Rule, Season, begins, usual_seasons
from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import Forecast
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.totals import FEWEST_NORMAL_YEARS


def describe_seasons(
    history: Series, forecast: Forecast | None, span: YearSpan | None, levels: Sequence[float]
) -> dict[str, Any]:
    """For the twelve months from the forecast's start, or the last twelve observed."""
    if history.step is not Step.DASARIAN:
        raise CannotFitError("Onset is defined on dasarians, and these data are monthly.")
    history = history.trimmed()
    normal = Normal.of(history, span)
    if normal.counts.sum() < RUN:
        raise CannotFitError(f"Onset needs at least {RUN} observed dasarians in the normal's years.")
    since = forecast.start if forecast else history.end - 36
    regime, usual = usual_seasons(normal.means)
    year = joined(history, forecast, since, since + 36)
    return {
        "regime": regime,
        "years": normal.years,
        "dry_spell": {rule: _dry_spell(year, rule) for rule in RULES},
        "seasons": [
            described
            for first, season in occurrences(usual, since)
            if (described := _Occurrence(season, first, history, forecast, normal, levels).describe(since))
        ],
    }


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

    def describe(self, since: int) -> dict[str, Any] | None:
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
        described: dict[str, Any] = {"search_from": self._date(0), "gaps": gaps}
        for rule, (onset, end) in timings.items():
            past_onset, past_end = season.timing(past, rule)
            described[rule] = {
                "status": _status(season, observed, start - first, rule),
                "onset": self._event(onset, past_onset),
                "end": self._event(end, past_end),
                "length": self._spread(_length(onset, end), _length(past_onset, past_end)),
            }
        return described

    def _date(self, index: int | None) -> str | None:
        return None if index is None else periods.label(Step.DASARIAN, self.first + index)

    def _spread(self, values: Ints, past: Ints) -> dict[str, Any]:
        """Quantiles among the paths, and the median among the years, that have a value."""
        known, known_past = np.sort(values[values >= 0]), np.sort(past[past >= 0])
        median = _quantile(known, 0.5)
        normal = _quantile(known_past, 0.5) if len(known_past) >= FEWEST_NORMAL_YEARS else None
        return {
            "median": median,
            "quantiles": {str(level): _quantile(known, level) for level in self.levels},
            "normal": normal,
            "normal_count": len(known_past),
            "shift": None if median is None or normal is None else median - normal,
        }

    def _event(self, indexes: Ints, past: Ints) -> dict[str, Any]:
        spread, settled = self._spread(indexes, past), past[past != UNCONFIRMED]
        return spread | {
            "median": self._date(spread["median"]),
            "quantiles": {level: self._date(index) for level, index in spread["quantiles"].items()},
            "normal": self._date(spread["normal"]),
            "distribution": list(self._distribution(indexes)),
            "none": float((indexes == NONE).mean()),
            "unconfirmed": float((indexes == UNCONFIRMED).mean()),
            "normal_none": round(float((settled == NONE).mean()), 3) if len(settled) >= FEWEST_NORMAL_YEARS else None,
        }

    def _distribution(self, indexes: Ints) -> Iterator[dict[str, Any]]:
        for index, count in enumerate(np.bincount(indexes[indexes >= 0]).tolist()):
            if count:
                yield {"date": self._date(index), "probability": count / len(indexes)}


def _quantile(ordered: Ints, level: float) -> int | None:
    return int(ordered[max(int(np.ceil(level * len(ordered))) - 1, 0)]) if len(ordered) else None


def _length(onset: Ints, end: Ints) -> Ints:
    return np.where((onset >= 0) & (end >= 0), end - onset, NONE)


def _status(season: Season, observed: Floats, elapsed: int, rule: Rule) -> str:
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
