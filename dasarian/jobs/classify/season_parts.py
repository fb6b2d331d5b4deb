"""The rainy seasons in a result."""

from collections.abc import Sequence

from dasarian.classes.normals import Years
from dasarian.classes.season_status import Status
from dasarian.classes.seasons import Regime, Rule
from dasarian.core.messages import Message
from dasarian.core.parts import part
from dasarian.jobs.daily.onset import DailyOnset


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
