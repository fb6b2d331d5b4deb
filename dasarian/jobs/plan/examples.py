"""Requests that run on the demo."""

from typing import Any

EXAMPLES: dict[str, Any] = {
    "Rain-fed": {"model": "demo", "crops": ["paddy", "maize", "soybean"]},
    "With a water supply": {"model": "demo", "crops": ["paddy", "soybean"], "water_supply": 900, "risk": 0.1},
    "Your own crops": {
        "model": "demo",
        "crops": [
            {"name": "maize", "stages": [15, 30, 35, 20]},
            {"name": "bean", "kc": [0.4, 1.05, 0.35], "stages": [10, 20, 25, 10], "root_depth": 0.8},
        ],
        "soil_capacity": 140,
    },
    "Rain gauges, with ET0 estimated": {"model": "demo-network", "crops": ["jagung", "gogo rancah"]},
    "Rain gauges with their own ET0": {
        "model": "demo-network",
        "crops": ["maize"],
        "et0": [3.4, 3.8, 3.7, 3.9, 3.5, 3.1, 3.4, 3.9, 4.3, 4.3, 3.5, 3.4],
    },
}
