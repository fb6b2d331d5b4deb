"""A plan's result, and its tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any, cast

from dasarian.core.messages import Message
from dasarian.core.parts import part
from dasarian.jobs.plan.farms import by_site
from dasarian.jobs.plan.parts import Chosen, DasarianWater, SitePlan, Standing
from dasarian.jobs.plan.request import PlanRequest
from dasarian.jobs.result import About
from dasarian.jobs.table import SITE, Column, Row, Table


def columns_of(kind: Any, *names: str) -> list[Column]:
    return [Column(name, kind, Message(f"heading.{name}")) for name in names]


CROP = Column("crop", "text", Message("heading.crop"), names="crop")
_DATED = columns_of("date", "date", "planted", "harvest")
_CHOSEN = [
    *_DATED,
    *columns_of("flag", "irrigated"),
    *columns_of("share", "failure", "establishment"),
    *columns_of("number", "irrigation", "satisfaction", "usual_yield"),
    *columns_of("flag", "reduced"),
]
_CHANCES = ("establishment", "failure", "shortfall", "too_cold", "too_hot", "unsuitable")
_MARKS = ("safe", "irrigated", "reduced", "temperature_in_doubt")
_STANDING = [
    *columns_of("date", "own_planted", "own_harvest"),
    *columns_of("share", "own_failure"),
    *columns_of("number", "own_yield", "own_irrigation"),
    *columns_of("text", "own_advice"),
]


def _cells(chosen: Chosen) -> Row:
    return tuple(getattr(chosen, column.name) for column in _CHOSEN)


def _standing_cells(own: Standing | None) -> Row:
    if own is None:
        return (None,) * len(_STANDING)
    return (own.planted, own.harvest, own.failure, own.relative_yield.mean, own.irrigation.mean, own.advice.text)


@part
class PlanResult(About):
    conditions: dict[str, bool | float | str | None]
    """As used, with the defaults filled in."""
    dates: Sequence[str]
    """The next 36 dasarians."""
    sites: Sequence[SitePlan]

    default_map = "planting"

    @property
    def request(self) -> PlanRequest:
        return cast("PlanRequest", self.origin.request)

    def tables(self) -> Mapping[str, Table]:
        return {
            "plan": self.with_source(self._flat()),
            "plantings": self._plantings(),
            "sequence": self._sequence(),
            "schedule": self._schedule(),
        }

    def site_figures(self) -> Table:
        return by_site(self)

    def _flat(self) -> Table:
        """Each crop's best date. Where none is `safe`, the least risky. The `own_` columns are of its `planted`."""
        columns = [SITE, *columns_of("degrees", "latitude", "longitude"), CROP, *columns_of("flag", "safe")]
        columns += [*columns_of("date", "window_first", "window_last"), *_CHOSEN, *columns_of("text", "advice")]
        columns += [*_STANDING, *columns_of("text", "et0_method", "unchecked")]
        rows = (
            (
                *(site.site, site.place.latitude, site.place.longitude, crop.name, crop.best is not None),
                *((crop.window.first, crop.window.last) if crop.window else (None, None)),
                *(*_cells(crop.chosen), crop.advice.text, *_standing_cells(crop.standing)),
                *(site.et0.method, site.notes[0].text if site.notes else None),
            )
            for site in self.sites
            for crop in site.crops
        )
        return Table(columns, rows, ("site", "crop"))

    def _plantings(self) -> Table:
        columns = [SITE, CROP, *_DATED, *columns_of("number", "demand", "irrigation", "satisfaction", "relative_yield")]
        columns += [*columns_of("share", *_CHANCES), *columns_of("flag", *_MARKS)]
        return Table(columns, self._planting_rows(), ("site", "crop", "date"))

    def _planting_rows(self) -> Iterator[Row]:
        for site in self.sites:
            for crop in site.crops:
                for each in crop.plantings:
                    met = each.wrsi or each.rain_share
                    water = (each.demand, each.irrigation.mean, met and met.mean, each.relative_yield.mean)
                    chances = (getattr(each, name) for name in (*_CHANCES, *_MARKS))
                    yield (site.site, crop.name, each.date, each.planted, each.harvest, *water, *chances)

    def _sequence(self) -> Table:
        rows = (
            (site.site, each.crop, *_cells(each), sooner)
            for site in self.sites
            for sooner, crops in ((True, site.sequence.until_then), (False, site.sequence.crops))
            for each in crops
        )
        return Table([SITE, CROP, *_CHOSEN, *columns_of("flag", "until_then")], rows, ("site", "date"))

    def _schedule(self) -> Table:
        figures = [each.name for each in fields(DasarianWater)][2:]
        columns = [
            SITE,
            CROP,
            *columns_of("date", "start"),
            *columns_of("count", "days"),
            *columns_of("number", *figures),
        ]
        rows = (
            (site.site, crop.name, *vars(each).values())
            for site in self.sites
            for crop in site.crops
            for each in crop.schedule.dasarians
        )
        return Table(columns, rows, ("site", "crop", "start"))
