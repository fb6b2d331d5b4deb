"""A plan's result, and its tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any, cast

from dasarian.core.messages import Message
from dasarian.core.parts import part
from dasarian.jobs.plan.parts import Chosen, DasarianWater, SitePlan
from dasarian.jobs.plan.request import PlanRequest
from dasarian.jobs.result import About
from dasarian.jobs.table import SITE, Column, Row, Table


def _columns(kind: Any, *names: str) -> list[Column]:
    return [Column(name, kind, Message(f"heading.{name}")) for name in names]


CROP = Column("crop", "text", Message("heading.crop"), names="crop")
_DATED = _columns("date", "date", "planted", "harvest")
_CHOSEN = [
    *_DATED,
    *_columns("flag", "irrigated"),
    *_columns("share", "failure"),
    *_columns("number", "irrigation", "satisfaction"),
]


def _cells(chosen: Chosen) -> Row:
    return tuple(getattr(chosen, column.name) for column in _CHOSEN)


@part
class PlanResult(About):
    conditions: dict[str, bool | float | str | None]
    """As used, with the defaults filled in."""
    dates: Sequence[str]
    """The next 36 dasarians."""
    sites: Sequence[SitePlan]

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

    def _flat(self) -> Table:
        """Each crop's best date. Where none is `safe`, the least risky."""
        columns = [SITE, *_columns("number", "latitude", "longitude"), CROP, *_columns("flag", "safe")]
        columns += [*_columns("date", "window_first", "window_last"), *_CHOSEN, *_columns("text", "advice")]
        rows = (
            (
                *(site.site, site.place.latitude, site.place.longitude, crop.name, crop.best is not None),
                *((crop.window.first, crop.window.last) if crop.window else (None, None)),
                *(*_cells(crop.chosen), crop.advice.text),
            )
            for site in self.sites
            for crop in site.crops
        )
        return Table(columns, rows, ("site", "crop"))

    def _plantings(self) -> Table:
        columns = [SITE, CROP, *_DATED, *_columns("number", "demand", "irrigation", "satisfaction")]
        columns += [*_columns("share", "failure", "shortfall", "too_cold"), *_columns("flag", "safe")]
        return Table(columns, self._planting_rows(), ("site", "crop", "date"))

    def _planting_rows(self) -> Iterator[Row]:
        for site in self.sites:
            for crop in site.crops:
                for each in crop.plantings:
                    met = each.wrsi or each.rain_share
                    water = (each.demand, each.irrigation.mean, met and met.mean)
                    chances = (each.failure, each.shortfall, each.too_cold, each.safe)
                    yield (site.site, crop.name, each.date, each.planted, each.harvest, *water, *chances)

    def _sequence(self) -> Table:
        rows = ((site.site, each.crop, *_cells(each)) for site in self.sites for each in site.sequence.crops)
        return Table([SITE, CROP, *_CHOSEN], rows, ("site", "date"))

    def _schedule(self) -> Table:
        figures = [each.name for each in fields(DasarianWater)][2:]
        columns = [SITE, CROP, *_columns("date", "start"), *_columns("count", "days"), *_columns("number", *figures)]
        rows = (
            (site.site, crop.name, *vars(each).values())
            for site in self.sites
            for crop in site.crops
            for each in crop.schedule.dasarians
        )
        return Table(columns, rows, ("site", "crop", "start"))
