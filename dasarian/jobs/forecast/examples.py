"""Requests that run on the demo."""

from typing import Any

_STATION = {"site": "synthetic-station", "start": "2026-01-01"}
_TWO_YEARS = [345, 295, 133, 239, 176, 177, 83, 53, 23, 92, 225, 468]
_TWO_YEARS += [410, 260, 190, 150, 95, 60, 31, 4, 40, 130, 280, 330]
EXAMPLES: dict[str, Any] = {
    "A model alone": {"model": "demo"},
    "A model with observations": {
        "model": "demo",
        "series": [{**_STATION, "variable": "rain", "values": [112.5, None, 80]}],
    },
    "Totals": {"model": "demo", "totals": ["season", "year"], "thresholds": {"rain": [500, 2000]}},
    "A network": {
        "model": "demo-network",
        "network": {
            "start": "2026-01-01",
            "sites": ["synthetic-north", "synthetic-east"],
            "values": [[90, 104], [75, 61]],
        },
        "samples": 2,
    },
    "Weather-station records": {
        "model": "demo-hourly",
        "records": [
            {"time": "2026-01-01T06:00", "temperature": 23.5},
            {"time": "2026-01-01T07:00", "temperature": 24.4},
        ],
    },
    "A history alone": {
        "step": "month",
        "series": [{"site": "farm", "variable": "rain", "start": "2025-01-01", "values": _TWO_YEARS}],
    },
}
