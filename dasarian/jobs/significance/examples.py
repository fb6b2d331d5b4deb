"""Requests for the API docs."""

import random
from typing import Any


def _example_rows() -> list[dict[str, Any]]:
    """Four made-up weeks of daily rows, in which wet days are cool and humid and pressure is noise."""
    noise = random.Random(1)
    rain = [max(round(noise.gauss(-2, 12), 1), 0) for _ in range(28)]
    return [
        {
            "time": f"2026-02-{day:02}",
            "temperature": round(noise.gauss(26 if amount else 27.5, 0.7), 1),
            "humidity": round(noise.gauss(89 if amount else 79, 3)),
            "pressure": round(noise.gauss(1008, 1.5), 1),
            "rain": amount,
        }
        for day, amount in enumerate(rain, 1)
    ]


EXAMPLES: dict[str, Any] = {
    "A month of made-up records": {"records": _example_rows()},
    "Against the next day's rain, with rows to plot": {"records": _example_rows(), "lead": "1d", "rows": 10},
}
