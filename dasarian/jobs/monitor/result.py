"""The monitor's result, and its table."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

from dasarian.core.messages import Message
from dasarian.core.parts import part
from dasarian.jobs.monitor.parts import SiteMonitor
from dasarian.jobs.result import About
from dasarian.jobs.table import SITE, Column, Table

_SPANS = {"dasarian": "last_dasarian", "month": "last_month", "three_months": "last_three_months", "season": "season"}


@part
class MonitorResult(About):
    as_of: str
    """The day before `start` if that was given, and else the latest day that any site has a reading for."""
    sites: Sequence[SiteMonitor]

    default_map = "dry_days"

    def tables(self) -> Mapping[str, Table]:
        columns = _columns()
        rows = (tuple(cell(site) for cell in columns.values()) for site in self.sites)
        return {"monitor": self.with_source(Table(list(columns), rows, keys=("site",)))}


def _at(path: str) -> Callable[[SiteMonitor], Any]:
    """A field's value, or None where a part on the way to it is missing."""
    return lambda site: reduce(lambda held, name: held and getattr(held, name), path.split("."), site)


def _level(kind: str) -> Callable[[SiteMonitor], Any]:
    return lambda site: next((alert.level for alert in site.alerts if alert.kind == kind), None)


def _heading(pick: Callable[[Any], float]) -> Callable[[SiteMonitor], Any]:
    def cell(site: SiteMonitor) -> float | None:
        heading = site.season and site.season.heading
        return pick(heading.quantiles.values()) if heading and heading.quantiles else None

    return cell


def _columns() -> dict[Column, Callable[[SiteMonitor], Any]]:
    def titled(name: str, kind: Any = "number", names: str | None = None) -> Column:
        return Column(name, kind, Message(f"watch.{name}"), names)

    columns = {
        SITE: _at("site"),
        Column("latitude", "degrees"): _at("latitude"),
        Column("longitude", "degrees"): _at("longitude"),
        titled("status", "text", "watch"): _at("reporting.status"),
        Column("last_observation", "date"): _at("reporting.last_observation"),
        titled("dry_days", "count"): _at("dry_days.count"),
        titled("dry_class", "text", "dry_days"): _at("dry_days.label"),
        titled("dry_days_missing", "count"): _at("dry_days.missing"),
        titled("last_rain", "date"): _at("dry_days.last_rain"),
        titled("drought", "text"): _level("drought"),
        titled("heavy_rain", "text"): _level("heavy_rain"),
    }
    figures: dict[str, Any] = {"start": "date", "total": "number", "missing_days": "count", "normal": "number"}
    figures |= {"percent": "number", "label": "text", "spi": "score"}
    for span, held in _SPANS.items():
        for name, kind in figures.items():
            title = Message("watch.of", span=Message(f"watch.{span}"), figure=Message(f"watch.{name}"))
            columns[Column(f"{span}_{name}", kind, title, "class")] = _at(f"{held}.{name}")
    return columns | {
        titled("rains_begun", "flag"): _at("season.onset.begun"),
        Column("onset", "date"): _at("season.onset.date"),
        titled("onset_expected", "date"): _at("season.onset.expected"),
        Column("onset_normal", "date"): _at("season.onset.normal"),
        titled("heading"): _at("season.heading.mean"),
        titled("heading_low"): _heading(min),
        titled("heading_high"): _heading(max),
        titled("heading_normal"): _at("season.heading.normal"),
    }
