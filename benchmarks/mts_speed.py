"""The CPU time of /mts/significance, as a ratio to what pydantic needs just to parse the same body.

python benchmarks/mts_speed.py
"""

import asyncio
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from pydantic import TypeAdapter
from threadpoolctl import threadpool_limits
from typing_extensions import TypedDict

from dasarian.core import synthetic
from dasarian.core.jsontext import to_json
from dasarian.core.series import Records
from dasarian.jobs.significance.request import SignificanceRequest
from dasarian.mts import analyse
from service.app import create_app
from service.inprocess import call
from service.settings import Settings


def nine_parameters(years: int) -> Records:
    """The paper's columns, half-hourly."""
    log, generator = synthetic.logger(datetime(2026, 1, 1), days=365 * years), np.random.default_rng(0)
    temperature, humidity, rain = (log.columns[name] for name in ("temperature", "humidity", "rain"))
    first, second, third, fourth = generator.exponential(0.3, (4, len(rain)))
    columns = {
        "temperature": temperature,
        "temperature_max": temperature + first,
        "temperature_min": temperature - second,
        "humidity": humidity,
        "dew_point": log.columns["dew_point"],
        "heat_index": temperature + humidity / 20 + third,
        "rain": rain,
        "rain_rate": rain * (2 + 10 * fourth),
        "cooling_degree_days": (temperature + (first - second) / 2 - 18.3) / 48,
    }
    return Records(log.site, log.times, {name: values.round(3) for name, values in columns.items()})


def body_of(records: Records) -> bytes:
    columns = {"time": np.datetime_as_string(records.times, unit="m"), **records.columns}
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    return to_json({"records": [dict(zip(columns, row, strict=True)) for row in rows]})


async def post(app: Any, body: bytes) -> int:
    """Past the limits, which would send a large body to another process, where its time is not counted."""
    start, answer = await call(app, {"path": "/mts/significance"}, body)
    if start["status"] != 200:
        raise SystemExit(answer["body"].decode())
    return len(answer["body"])


def cpu_milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def measure(app: Any, years: int, repeats: int) -> None:
    records = nine_parameters(years)
    body = body_of(records)
    # The least that pydantic can do: known columns, with no bounds and no gaps allowed.
    row = TypedDict("row", {"time": str, **dict.fromkeys(records.columns, float)})
    bare = TypeAdapter(dict[str, list[row]])
    jobs: list[Callable[[], object]] = [
        lambda: SignificanceRequest.model_validate_json(body),
        lambda: bare.validate_json(body),
        lambda: asyncio.run(post(app, body)),
        lambda: analyse(records),
    ]
    # In turn, so that a busy moment slows them all.
    turns = [[cpu_milliseconds(job) for job in jobs] for _ in range(repeats)]
    parse, least, request, library = map(median, zip(*turns, strict=True))
    tracemalloc.start()
    size = asyncio.run(post(app, body))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"| {len(records.times):,} | {request:.0f} | {request / parse:.1f} | {request / least:.1f} | {library:.0f} "
        f"| {peak / 1e6:.0f} | {size / 1e3:.0f} |"
    )


def main() -> None:
    print("| rows | request, ms | ÷ parsing | ÷ bare parsing | library alone, ms | peak, MB | answer, kB |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        app = create_app(Settings(artifacts=Path(folder)))
        measure(app, 1, 15)
        measure(app, 10, 5)


if __name__ == "__main__":
    main()
