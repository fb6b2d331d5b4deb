"""Requests that run on the demo."""

from typing import Any

from dasarian.core.synthetic import SEASONS

EXAMPLES: dict[str, Any] = {
    "The coming year": {"model": "demo", "of": "forecast"},
    "A model's record": {"model": "demo", "spi_scale": 6},
    "A network": {"model": "demo-network", "of": "forecast", "only": ["synthetic-north"]},
    "Twelve months": {
        "step": "month",
        "series": [
            {"site": "farm", "variable": name, "start": "2022-01-01", "values": values}
            for name, values in SEASONS.items()
        ],
    },
}
