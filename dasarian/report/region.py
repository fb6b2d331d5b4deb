"""The few figures of each site that maps and the regional bulletin show, gathered from the jobs' own results."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self, get_args

from dasarian.classes.season_status import Status
from dasarian.classes.seasons import Rule
from dasarian.classes.year import Year
from dasarian.core import periods
from dasarian.core.errors import CannotFitError, InputError, TooLargeError
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.core.totals import NamedWindow, Window, windows
from dasarian.core.wording import Wording
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.classify.season import describe_seasons
from dasarian.jobs.classify.season_parts import Seasons, Timing
from dasarian.jobs.forecast.totals import Total, total_of
from dasarian.jobs.forecaster import Forecaster
from dasarian.jobs.history import History
from dasarian.jobs.monitor.job import monitor_parts
from dasarian.jobs.monitor.parts import Alert, DryDays
from dasarian.jobs.plan.job import plan_parts
from dasarian.jobs.plan.parts import Chosen
from dasarian.jobs.result import About
from dasarian.report.monitoring import for_readers

# On a page, which a browser must lay out with all its maps; and on one map in a file of its own.
MAX_SITES, MAX_SITES_ALONE = 20_000, 100_000
MOST_BACKTESTED = 500  # where there is no model to give the skill
LEVELS = (0.1, 0.5, 0.9)


@dataclass(frozen=True)
class Outlook:
    """Rain in the coming period, and in the coming three months."""

    next: Total
    season: Total


class Onset(NamedTuple):
    """All that a map needs of a `Timing`. `near` is the date by which its season is matched with other sites'."""

    status: Status
    median: str | None
    none: float
    near: str

    @classmethod
    def of(cls, timing: Timing) -> Self:
        onset = timing.onset
        return cls(timing.status, onset.median, onset.none, onset.median or onset.normal or timing.earliest)


class Onsets(NamedTuple):
    """A site's own rule, its foremost onset by that rule, and each season's onset by every rule."""

    rule: Rule
    foremost: str | None
    by_rule: dict[Rule, list[Onset]]

    @classmethod
    def of(cls, found: Seasons) -> Self:
        by_rule = {rule: [Onset.of(each.by(rule)) for each in found.seasons] for rule in get_args(Rule)}
        return cls(found.rule, found.foremost.onset.median if found.foremost else None, by_rule)


class SoFar(NamedTuple):
    start: str
    end: str
    percent: float | None


@dataclass
class Watched:
    """All that maps need of the monitor, by site. `unchecked` sites could not be checked for every alert."""

    start: str = ""
    dry_days: dict[str, DryDays] = field(default_factory=dict)
    seasons: dict[str, SoFar] = field(default_factory=dict)
    alerts: list[tuple[str, Alert]] = field(default_factory=list)
    unchecked: int = 0


class Region:
    """Each part is worked out when first asked for, by site. A site that does not support one is left out of it."""

    def __init__(self, request: BulletinRequest, history: History, *, alone: bool = False) -> None:
        if history.step.finer_than(Step.DASARIAN):
            raise InputError("map.too_fine", "step", step=history.step)
        if (count := len(history.selected)) > MAX_SITES_ALONE:
            raise TooLargeError("map.too_many", "only", count=count, most=MAX_SITES_ALONE)
        if count > MAX_SITES and not alone:
            raise TooLargeError("map.too_many_on_page", "only", count=count, most=MAX_SITES)
        self.request, self.history = request, history
        self._rain = history.with_rain_alone()
        if not self._rain.selected:
            raise InputError("map.no_rain", "series")
        self._crops: set[str] = set()
        self._abouts: list[About] = []

    @property
    def about(self) -> About:
        """Of the first part that was worked out."""
        return self._abouts[0]

    @property
    def warnings(self) -> list[Message]:
        """Of all those parts, one of each kind."""
        return list({each.code: each for about in reversed(self._abouts) for each in about.warnings}.values())

    @cached_property
    def windows(self) -> list[Window]:
        """The coming period and the next three whole months, or for both the request's first window of its own."""
        step, start = self.history.step, self.history.start
        if own := [NamedWindow(**vars(each)) for each in self.request.totals or () if not isinstance(each, str)]:
            return 2 * windows(own[:1], step, start, self.request.horizon or step.cycle)
        month = step.cycle // 12
        first = start + -start % month
        return [Window("period", "", start, start + 1), Window("window", "", first, first + 3 * month)]

    def in_words(self, window: Window, t: Wording) -> str:
        step, month = self.history.step, self.history.step.cycle // 12
        shown = Step.MONTH if window.first % month == window.stop % month == 0 else step
        ends = (t.period(shown, periods.label(step, each)) for each in (window.first, window.stop - 1))
        return " – ".join(dict.fromkeys(ends))

    @cached_property
    def outlooks(self) -> dict[str, Outlook]:
        tested = self.request.model_copy(update={"backtest": len(self._rain.selected) <= MOST_BACKTESTED})
        forecaster, found = Forecaster(tested, self._rain, max(self.request.horizon or 0, self.history.step.cycle)), {}
        for site, by_variable in forecaster.sites():
            rain = by_variable["rain"]
            totals = [total_of(rain, window, LEVELS, (), self.request.family) for window in self.windows]
            found[site.name] = Outlook(*totals)
        self._abouts.append(forecaster.about())
        return found

    @cached_property
    def onsets(self) -> dict[str, Onsets]:
        if self.history.step is Step.MONTH:
            raise CannotFitError("season.monthly", "step")
        request, found, refusal = self.request, {}, None
        forecaster = Forecaster(request, self._rain, 2 * Step.DASARIAN.cycle)
        for site, by_variable in forecaster.sites():
            year = Year(by_variable["rain"].history, by_variable["rain"].forecast, request.normal_years, request.family)
            try:
                seasons = describe_seasons(year, LEVELS, settings=request.agronomic, rule=request.season_rule)
                found[site.name] = Onsets.of(seasons)
            except CannotFitError as error:
                refusal = error.with_traceback(None)
        if refusal and not found:
            raise refusal
        self._abouts.append(forecaster.about())
        return found

    @cached_property
    def rule(self) -> Rule:
        """The one that suits most sites. On one map, a change of rule would pass for a difference in the rains."""
        return Counter(each.rule for each in self.onsets.values()).most_common(1)[0][0]

    @cached_property
    def _usual_onset(self) -> int:
        """When the season that most sites await, or are in, begins."""
        dates = sorted(each.foremost for each in self.onsets.values() if each.foremost)
        return periods.parse_period(Step.DASARIAN, dates[len(dates) // 2]) if dates else self.history.start

    def onset(self, onsets: Onsets) -> Onset | None:
        """The same season for every site: where it has just begun at some, those do not jump to next year's."""

        def distance(onset: Onset) -> int:
            return abs(periods.parse_period(Step.DASARIAN, onset.near) - self._usual_onset)

        return min(onsets.by_rule[self.rule], key=distance, default=None)

    @cached_property
    def monitor(self) -> Watched:
        """As of where the data end, unless the request has a start."""
        found = Watched()
        for result in monitor_parts(*for_readers(self.request, self._rain)):
            for site in result.sites:
                if site.dry_days:
                    found.dry_days[site.site] = site.dry_days
                if season := site.season:
                    found.seasons[site.site] = SoFar(season.start, season.end, season.percent)
                found.alerts += ((site.site, alert) for alert in site.alerts)
                found.unchecked += "alerts" in site.undefined
        found.start = result.start
        self._abouts.append(result)
        return found

    @cached_property
    def plantings(self) -> dict[str, Chosen | None]:
        """The best date of each site's first crop, or None where no date is safe."""
        request, found = self.request, {}
        first = {"crops": request.crops[:1], "brief": True}
        for result in plan_parts(request.model_copy(update=first), self.history):
            for site in result.sites:
                found[site.site] = site.crops[0].best
                self._crops.add(site.crops[0].name)
        self._abouts.append(result)
        return found

    @property
    def crop(self) -> str | None:
        """That of `plantings`, unless the places have different ones."""
        return next(iter(self._crops)) if self.plantings and len(self._crops) == 1 else None
