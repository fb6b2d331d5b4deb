"""A forecast's days and their risks as tables."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.daily.site import DECIMALS
from dasarian.jobs.table import SITE, VARIABLE, Column, Row, Table

if TYPE_CHECKING:
    from dasarian.jobs.forecast.result import ForecastResult, SeriesForecast

DATE = Column("date", "date", Message("daily.date"))
_SOURCE = Column("days_from", "text", Message("daily.days_from"), "daily")
_OF_RISK = [
    Column("name", "text", Message("column.period")),
    Column("start", "date", Message("column.from")),
    Column("end", "date", Message("column.to")),
    Column("event", "text", Message("daily.event"), "daily"),
    Column("size", title=Message("daily.size")),
    Column("probability", "share", Message("daily.chance")),
    Column("normal", "share", Message("daily.in_past_years")),
    Column("mean_days", title=Message("daily.mean_days")),
]


def daily_tables(result: "ForecastResult") -> dict[str, Table]:
    """Those that were asked for."""
    request, tables = result.request, {}
    if request.daily:
        paths = [Column(f"path_{n}", title=Message("column.path", number=n)) for n in range(1, request.samples + 1)]
        columns = [SITE, VARIABLE, Column("unit", "text"), DATE, *paths, _SOURCE]
        tables["daily"] = Table(columns, _day_rows(result.forecasts), ["site", "variable", "date"])
    if request.asks_risks:
        tables["day_risks"] = Table([SITE, VARIABLE, *_OF_RISK, _SOURCE], _risk_rows(result.forecasts))
    return tables


def dates_from(start: str, count: int) -> list[str]:
    return periods.labels(Step.DAY, periods.parse_period(Step.DAY, start), count)


def as_written(days: Floats) -> Floats:
    """Single precision would show 12.4 as 12.399999618530273."""
    return days.astype(float).round(DECIMALS)


def _day_rows(forecasts: Sequence["SeriesForecast"]) -> Iterator[Row]:
    for each in forecasts:
        if daily := each.daily:
            days = as_written(daily.samples.T)
            for date, values in zip(dates_from(daily.start, len(days)), days, strict=True):
                yield each.site, each.variable, each.unit, date, *values.tolist(), daily.source


def _risk_rows(forecasts: Sequence["SeriesForecast"]) -> Iterator[Row]:
    for each in forecasts:
        for window in each.day_risks:
            where = (each.site, each.variable, window.name, window.start, window.end)
            for spell in window.dry_spells:
                yield *where, "dry_spell", spell.days, spell.probability, spell.normal, None, window.source
            for over in window.days_over:
                yield *where, "day_over", over.amount, over.probability, over.normal, over.mean_days, window.source
