"""Every job as an HTTP request and as a command, on synthetic data at a chosen multiple of the usual size."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

import httpx
import orjson
import pandas as pd

from dasarian.core import periods, synthetic
from dasarian.core.jsontext import to_json
from dasarian.core.series import Panel, Site

TODAY = date(2026, 1, 1)


@dataclass(frozen=True)
class Job:
    name: str
    path: str
    content: bytes | None = None
    method: str = "POST"
    command: Sequence[str | Path] = ()

    def request(self, client: httpx.Client) -> httpx.Response:
        if self.path == "/read":
            return client.post(self.path, files={"files": ("station.csv", self.content)})
        return client.request(self.method, self.path, content=self.content)


def stations(count: int) -> Panel:
    """Thirty years of five variables at each site."""
    sites = [Site(f"site-{n}", -8.7, 116.2 + n / 100, 50) for n in range(count)]
    panels = [synthetic.station(TODAY, years=30, seed=100 + n, site=site) for n, site in enumerate(sites)]
    return Panel.of([series for panel in panels for series in panel.series], sites)


def write_station(folder: Path, count: int) -> Path:
    panel, path = stations(count), folder / f"stations-{count}.csv"
    dates = periods.labels(panel.step, panel.start, panel.end - panel.start)
    tables = (
        pd.DataFrame({**each.key._asdict(), "date": dates, "value": each.values, "latitude": -8.7, "longitude": 116.2})
        for each in panel.series
    )
    pd.concat(tables).to_csv(path, index=False)
    return path


def jobs(folder: Path, model: str, size: int) -> list[Job]:
    """`model` was trained on `write_station(folder, size)`."""
    panel, table = stations(size), write_station(folder, size)
    start = periods.label(panel.step, panel.start)
    history = {"series": [{**each.key._asdict(), "start": start, "values": each.values} for each in panel.series]}
    logger = synthetic.logger(datetime(2026, 1, 1), days=365 * size, seed=100)
    rows, log = pd.DataFrame({"time": logger.times.astype(str), **logger.columns}), folder / f"logger-{size}.csv"
    rows.to_csv(log, index=False)
    named, flags, crops = {"model": model}, ["--model", model, "--start", "2026-01-01"], ["paddy", "maize", "soybean"]

    def post(name: str, path: str, body: object, *command: str | Path) -> Job:
        return Job(name, path, to_json(body), command=command)

    return [
        Job("read", "/read", table.read_bytes(), command=["read", table]),
        post("forecast from a model", "/forecast", named, "forecast", *flags),
        post("forecast from a history", "/forecast", history, "forecast", table),
        post("totals", "/forecast", named | {"totals": ["month"]}, "forecast", *flags, "--total", "month"),
        post("workbook", "/forecast?format=xlsx", named, "forecast", *flags, "--output", folder / "out.xlsx"),
        post("bulletin", "/forecast?format=html", named, "forecast", *flags, "--output", folder / "out.html"),
        post("classify", "/classify", named | {"of": "forecast"}, "classify", *flags, "--of", "forecast"),
        post("plan", "/plan", named | {"crops": crops}, "plan", *flags, *(f"--crop={crop}" for crop in crops)),
        post("mts", "/mts/significance", {"records": orjson.loads(rows.to_json(orient="records"))}, "mts", log),
        Job("backtest scores", f"/metrics?model={model}", method="GET", command=["evaluate", "--model", model]),
    ]
