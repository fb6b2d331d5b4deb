"""The demo's three models, trained on synthetic data that run up to the present."""

from datetime import UTC, datetime, timedelta

from dasarian import synthetic
from dasarian.aggregation import series_of
from dasarian.series import Panel
from dasarian.steps import Step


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
