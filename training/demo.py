"""The demo's models and its analysis of rain signals, trained on synthetic data that run up to the present."""

from dataclasses import replace
from datetime import date, datetime
from typing import Any

import numpy as np

from dasarian.core import periods, synthetic
from dasarian.core.aggregation import aggregate, series_of
from dasarian.core.errors import ArtifactError
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.core.synthetic_network import COUNT, province
from dasarian.daily.site import site_days
from dasarian.daily.span import Span
from dasarian.store.artifact import Version
from dasarian.store.model import Model
from dasarian.store.upkeep import prune
from dasarian.store.versions import Store
from training.mts import train_mts
from training.run import MANY_SITES, Progress, train

VERSIONS_KEPT = 2
SIGNALS = "demo-signals"
NETWORK_FAMILIES = ("outlook", "gstar-sur")


def demo_panels(now: datetime | None = None, gauges: int = COUNT) -> dict[str, Panel]:
    now = now or periods.local_now(synthetic.STATION.utc_offset)
    hourly = series_of(synthetic.logger(now), Step.HOUR)
    return {
        "demo": synthetic.station(now.date()),
        "demo-network": with_days(province(now.date(), gauges)),
        "demo-daily": daily_station(now.date()),
        "demo-hourly": Panel.of(
            [each for each in hourly if each.variable in ("temperature", "humidity")], [synthetic.LOGGER]
        ),
    }


def with_days(panel: Panel) -> Panel:
    """Generic days behind each gauge's rain, so that dry days can be counted."""
    days = {}
    for series in (each.trimmed() for each in panel.series):
        span, site = Span(panel.step, series.start, len(series.values)), panel.sites[series.site]
        made = site_days(site, span, {"rain": series.values[:, None]}, lambda key: None)["rain"]
        days[series.key] = Series(*series.key, Step.DAY, made.first, made.values[:, 0].astype(float).round(2))
    return replace(panel, days=days)


def daily_station(until: date, years: int = 10) -> Panel:
    """A station that reports by day, with the extremes that crop models need. Its days are the generic ones.

    A made-up Niño 3.4 dries it, so that a scenario can be tried.
    """
    site = replace(synthetic.STATION, name="synthetic-daily")
    panel = synthetic.station(until, years=years, seed=4, site=site)
    values = {series.variable: series.values[:, None] for series in panel.series}
    index, months = synthetic.nino34(until, years), np.arange(panel.start, panel.end) // 3
    values["rain"] = values["rain"] * np.exp(-0.25 * index.values[months - 1 - index.start, None])
    mean, half_range = values["temperature"], 2.5 + 0.3 * values["sunshine"]
    chosen = {"rain": values["rain"], "temperature_min": mean - half_range, "temperature_max": mean + half_range}
    made = site_days(site, Span(panel.step, panel.start, len(mean)), chosen, lambda key: None)
    days = [
        Series(site.name, name, Step.DAY, each.first, each.values[:, 0].astype(float).round(1))
        for name, each in made.items()
    ]
    by_dasarian = Panel.of([aggregate(each, panel.step) for each in days], [site], {"nino34": index})
    return replace(by_dasarian, days={each.key: each for each in days})


def refresh(panel: Panel, store: Store, name: str, progress: Progress | None = None) -> Model | None:
    """Trains a demo model, unless the stored one is up to date or the name has been used for real data."""
    versions = _whole_versions(store, name)
    if not all(version.manifest.get("synthetic") for version in versions):
        return None
    if versions and versions[0].manifest.get("span", {}).get("last") == periods.label(panel.step, panel.end - 1):
        return None
    versions.clear()  # An open version cannot be pruned.
    # The other slow families would take a minute on a whole network.
    chosen: dict[str, Any] = {"families": NETWORK_FAMILIES} if len(panel.sites) > MANY_SITES else {}
    model = train(panel, store, name, synthetic=True, progress=progress, **chosen)
    prune(store, name, VERSIONS_KEPT)
    return model


def store_signals(store: Store) -> Version | None:
    """An analysis says nothing of today, so any that is stored under the name is kept."""
    if _whole_versions(store, SIGNALS):
        return None
    records = synthetic.logger(datetime(2026, 1, 1))
    return train_mts(records, store, SIGNALS, sites={records.site: synthetic.LOGGER}, synthetic=True).version


def _whole_versions(store: Store, name: str) -> list[Version]:
    """Newest first."""
    versions = []
    for number in store.numbers(name):
        try:
            version = store.open(name, number)
            version.verify()
        except ArtifactError:
            continue
        versions.append(version)
    return versions
