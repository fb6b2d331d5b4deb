"""The demo's three models and its analysis of rain signals, trained on synthetic data that run up to the present."""

from datetime import UTC, datetime, timedelta

from dasarian.core import periods, synthetic
from dasarian.core.aggregation import series_of
from dasarian.core.errors import ArtifactError
from dasarian.core.series import Panel
from dasarian.core.steps import Step
from dasarian.store.artifact import Version
from dasarian.store.model import Model
from dasarian.store.upkeep import prune
from dasarian.store.versions import Store
from training.mts import train_mts
from training.run import Progress, train

VERSIONS_KEPT = 2
SIGNALS = "demo-signals"


def demo_panels(now: datetime | None = None) -> dict[str, Panel]:
    now = now or datetime.now(UTC).replace(tzinfo=None) + timedelta(hours=synthetic.STATION.utc_offset or 0)
    hourly = series_of(synthetic.logger(now), Step.HOUR)
    return {
        "demo": synthetic.station(now.date()),
        "demo-network": synthetic.network(now.date()),
        "demo-hourly": Panel.of(
            [each for each in hourly if each.variable in ("temperature", "humidity")], [synthetic.LOGGER]
        ),
    }


def refresh(panel: Panel, store: Store, name: str, progress: Progress | None = None) -> Model | None:
    """Trains a demo model, unless the stored one is up to date or the name has been used for real data."""
    versions = _whole_versions(store, name)
    if not all(version.manifest.get("synthetic") for version in versions):
        return None
    if versions and versions[0].manifest.get("span", {}).get("last") == periods.label(panel.step, panel.end - 1):
        return None
    versions.clear()  # An open version cannot be pruned.
    model = train(panel, store, name, synthetic=True, progress=progress)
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
