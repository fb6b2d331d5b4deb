"""What the monitor says of one site."""

from collections.abc import Mapping, Sequence
from typing import Literal

from dasarian.classes.normals import Years
from dasarian.classes.season_status import Status
from dasarian.classes.seasons import Rule
from dasarian.core.arrays import Floats
from dasarian.core.parts import Hidden, Numbers, NumbersWithGaps, Reasons, Text, hidden, part
from dasarian.jobs.forecast.totals import Terciles

Level = Literal["waspada", "siaga", "awas"]


@part
class DryDays:
    as_of: str
    count: int | None
    """Days since the last recorded rain. null where most of them have no reading."""
    label: str | None
    """BMKG's class of `count`."""
    missing: int
    """Those of the days that have no reading. Above 0, the count crosses a gap."""
    at_least: int
    """The dry days since the last gap or rain."""
    last_rain: str | None
    text: Text


@part
class Fallen:
    """The rain of a span that is over, against the same span in the normal's years."""

    start: str
    end: str
    total: float | None
    """What was measured, in mm."""
    missing_days: int
    normal: float | None
    percent: float | None
    """Of the normal. null where the missing days could change it much."""
    label: str | None
    """Its sifat hujan. It is also given without `percent`, where the missing days could not change it."""
    spi: float | None
    spi_label: str | None
    years: Years | None
    undefined: Reasons


@part
class Onset:
    rule: Rule
    status: Status
    """What the observations alone say."""
    begun: bool | None
    """null where gaps hide it."""
    date: str | None
    """The dasarian in which the rains began."""
    chance_begun: float | None
    """That they have begun. A rule takes three dasarians to confirm it."""
    expected: str | None
    """The paths' median, while there is no `date`."""
    normal: str | None
    """The same that the bulletin and a forecast's classes give."""


@part
class PastSeason:
    name: str
    total: float


@part
class Heading:
    """The whole season's total: what fell, a likely amount for each gap, and then the paths."""

    end: str
    mean: float
    quantiles: dict[str, float]
    normal: float | None
    terciles: Terciles | None
    dates: Sequence[str]
    cumulative: dict[str, Numbers]
    """By quantile, the total up to the end of each of `dates`."""
    cumulative_normal: NumbersWithGaps
    past: Sequence[PastSeason]
    """The normal's seasons that have no gap."""
    _curves: Hidden[Mapping[str, Floats]] = hidden()

    @property
    def past_curves(self) -> Mapping[str, Floats]:
        return self._curves


@part
class SeasonSoFar(Fallen):
    """From the time of year that is normally driest, or from January where no time is dry."""

    name: str
    onset: Onset | None
    heading: Heading | None


@part
class Alert:
    kind: Literal["drought", "heavy_rain"]
    level: Level
    start: str
    """Of the dasarian that it is for."""
    chance: float
    text: Text


@part
class Reporting:
    status: Literal["on_time", "late", "silent"]
    """Late is without a reading for the end of the last whole period."""
    last_observation: str | None
    """The last day that a reading covers."""
    days_behind: int | None


@part
class SiteMonitor:
    site: str
    latitude: float | None
    longitude: float | None
    reporting: Reporting
    dry_days: DryDays | None
    last_dasarian: Fallen | None
    last_month: Fallen
    last_three_months: Fallen
    season: SeasonSoFar | None
    alerts: Sequence[Alert]
    undefined: Reasons
    """Why a part is null, or why `alerts` could not all be checked."""
