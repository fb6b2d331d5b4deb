"""The result of classify, and its tables."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Literal

from dasarian.classes.seasons import ALL_RULES
from dasarian.core.parts import Reasons, part
from dasarian.jobs.classify.climate import Level, Oldeman, SchmidtFerguson
from dasarian.jobs.classify.months import Classed
from dasarian.jobs.classify.rainfall import AgainstNormal, Amounts, Spi
from dasarian.jobs.classify.season_parts import Seasons
from dasarian.jobs.result import About
from dasarian.jobs.skill import StatedSkill
from dasarian.jobs.table import SITE, Column, Row, Table

BY_MONTH = ("oldeman", "temperature", "humidity", "wind", "rain_amount", "sifat_hujan", "imd", "spi")


@part
class SiteClasses:
    site: str
    last_observation: str | None
    last_observations: dict[str, str | None]
    """By variable, since one may have stopped long before the others."""
    oldeman: Oldeman | None
    """A month's `value` is in mm. Labels: dry, humid, wet."""
    schmidt_ferguson: SchmidtFerguson | None
    temperature: Level | None
    """Labels: cold, cool, temperate, tropical, hot."""
    humidity: Level | None
    """Labels: dry, moderate, humid."""
    wind: Level | None
    """Labels: Beaufort's forces, from calm and light_air to hurricane."""
    rain_amount: Amounts | None
    """`value` is in mm. Labels: low, medium, high, very_high."""
    sifat_hujan: AgainstNormal | None
    """`value` is in % of normal. Labels: below_normal, normal, above_normal."""
    imd: AgainstNormal | None
    """`value` is the departure from normal in %. Labels: no_rain, large_deficient, deficient, normal, excess,
    large_excess."""
    spi: Spi | None
    """`value` is the index. Labels: extremely_dry, severely_dry, moderately_dry, near_normal, moderately_wet, very_wet,
    extremely_wet."""
    season: Seasons | None
    undefined: Reasons
    """Why a part is null."""
    skill: StatedSkill | None
    """Of the rain forecast."""

    def months_of(self, name: str) -> Sequence[Classed]:
        """Of one of `BY_MONTH`."""
        return found.months if (found := getattr(self, name)) else ()


# Each column, with the attributes that lead from a site, or from a season's timing, to its cell.
_OF_SITE = {
    Column("last_observation", "date"): "last_observation",
    Column("oldeman", "text", brief=True): "oldeman.site_zone",
    Column("oldeman_year", "text"): "oldeman.year_zone",
    Column("p_oldeman_year", "share"): "oldeman.chance",
    Column("schmidt_ferguson", "text", brief=True): "schmidt_ferguson.site_type",
    Column("rain_total", brief=True): "rain_amount.total",
    **{Column(name, "text", names="class"): f"{name}.label" for name in ("temperature", "humidity", "wind")},
    Column("regime", "text", names="class"): "season.regime",
    Column("rule", "text", names="class"): "season.rule",
}
_OF_TIMING = {
    Column("status", "text", names="class"): "status",
    Column("onset", "date", brief=True): "onset.median",
    Column("onset_low", "date"): "onset.earliest",
    Column("onset_high", "date"): "onset.latest",
    Column("onset_normal", "date"): "onset.normal",
    Column("onset_shift", "count", brief=True): "onset.shift",
    Column("p_no_onset", "share"): "onset.none",
    Column("season_end", "date", brief=True): "end.median",
    Column("season_end_normal", "date"): "end.normal",
    Column("season_end_shift", "count"): "end.shift",
    Column("season_length", "count"): "length.median",
}
_PLACE = (Column("latitude", "degrees"), Column("longitude", "degrees"))
_MONTH = (Column("scale", "text", names="class"), Column("date", "date"), Column("month", "count"), Column("value"))
_LABEL = (
    Column("label", "text", names="class"),
    Column("probability", "share"),
    Column("normal"),
    Column("missing_days", "count"),
)
_SEASON = (Column("season", "text"), Column("search_from", "date"), Column("rule", "text", names="class"))


def _cells(found: object, columns: Mapping[Column, str]) -> Row:
    return tuple(reduce(lambda at, name: at and getattr(at, name), path.split("."), found) for path in columns.values())


@part
class ClassifyResult(About):
    of: Literal["observations", "forecast"]
    sites: Sequence[SiteClasses]

    default_map = "onset"

    def tables(self) -> Mapping[str, Table]:
        """A site's row has the season that it awaits, or else its latest."""
        sites = Table([SITE, *_PLACE, *_OF_SITE, *_OF_TIMING], self._sites(), ["site"])
        return {
            "classes": self.with_source(sites),
            "months": Table([SITE, *_MONTH, *_LABEL], self._months(), ["site", "scale", "month"]),
            "seasons": Table([SITE, *_SEASON, *_OF_TIMING], self._seasons(), ["site", "search_from", "rule"]),
        }

    def _sites(self) -> Iterator[Row]:
        for each in self.sites:
            site, timing = self.origin.history.observations.site(each.site), each.season and each.season.foremost
            yield each.site, site.latitude, site.longitude, *_cells(each, _OF_SITE), *_cells(timing, _OF_TIMING)

    def _months(self) -> Iterator[Row]:
        for each in self.sites:
            for name in BY_MONTH:
                for row in each.months_of(name):
                    normal = getattr(row, "normal", None)
                    yield (
                        each.site,
                        name,
                        row.start,
                        row.month,
                        row.value,
                        row.label,
                        row.chance,
                        normal,
                        row.missing_days,
                    )

    def _seasons(self) -> Iterator[Row]:
        for each in self.sites:
            for season in each.season.seasons if each.season else ():
                for rule in ALL_RULES:
                    yield each.site, season.name, season.search_from, rule, *_cells(season.by(rule), _OF_TIMING)
                if day := season.daily:
                    dates = sorted(filter(None, day.quantiles.values()))
                    onset = {"earliest": min(dates, default=None), "latest": max(dates, default=None)}
                    by_path = {f"onset.{name}": cell for name, cell in (vars(day) | onset).items()}
                    yield each.site, season.name, day.earliest, "daily", *map(by_path.get, _OF_TIMING.values())
