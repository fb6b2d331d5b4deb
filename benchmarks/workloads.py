"""Every job as an HTTP request and as a command, on synthetic data at a chosen multiple of the usual size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from pathlib import Path

import httpx
import orjson
import pandas as pd
import shapely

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
        if self.path.startswith("/read"):
            return client.post(self.path, files={"files": ("upload.csv", self.content)})
        return client.request(self.method, self.path, content=self.content)


def stations(count: int) -> Panel:
    """Thirty years of five variables at each site."""
    sites = [Site(f"site-{n}", -8.7, 116.2 + n / 100, 50) for n in range(count)]
    panels = [synthetic.station(TODAY, years=30, seed=100 + n, site=site) for n, site in enumerate(sites)]
    return Panel.of([series for panel in panels for series in panel.series], sites)


def write_station(folder: Path, count: int) -> Path:
    return _written(stations(count), folder / f"stations-{count}.csv")


def write_extremes(folder: Path, count: int) -> Path:
    """The same sites' minimum and maximum temperatures, which crop models need."""
    panel = stations(count)
    extremes = [
        replace(each, variable=name, values=each.values + shift)
        for each in panel.series
        if each.variable == "temperature"
        for name, shift in (("temperature_min", -4), ("temperature_max", 4))
    ]
    rain = [each for each in panel.series if each.variable == "rain"]
    return _written(Panel.of(rain + extremes, list(panel.sites.values())), folder / f"extremes-{count}.csv")


def _written(panel: Panel, path: Path) -> Path:
    dates = periods.labels(panel.step, panel.start, panel.end - panel.start)
    where = {name: {"latitude": site.latitude, "longitude": site.longitude} for name, site in panel.sites.items()}
    tables = (
        pd.DataFrame({**each.key._asdict(), "date": dates, "value": each.values, **where[each.site]})
        for each in panel.series
    )
    pd.concat(tables).to_csv(path, index=False)
    return path


def training(folder: Path, model: str, size: int) -> list[list[str | Path]]:
    """The commands that make the two models which `jobs` asks."""
    files = {model: write_station(folder, size), f"{model}-crops": write_extremes(folder, size)}
    return [["train", path, "--name", name, "--family", "outlook"] for name, path in files.items()]


def post(name: str, path: str, body: object, *command: str | Path) -> Job:
    return Job(name, path, to_json(body), command=command)


def jobs(folder: Path, model: str, size: int) -> list[Job]:
    """Those that change nothing. The models come from `training(folder, model, size)`."""
    panel, table = stations(size), write_station(folder, size)
    start = periods.label(panel.step, panel.start)
    history = {"series": [{**each.key._asdict(), "start": start, "values": each.values} for each in panel.series]}
    logger = synthetic.logger(datetime(2026, 1, 1), days=365 * size, seed=100)
    rows, log = pd.DataFrame({"time": logger.times.astype(str), **logger.columns}), folder / f"logger-{size}.csv"
    rows.to_csv(log, index=False)
    named, flags, crops = {"model": model}, ["--model", model, "--start", "2026-01-01"], ["paddy", "maize", "soybean"]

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
        *_of_places(folder, model, size),
        *_of_guidance(folder, model, size),
        *_of_days(folder, model),
        post("monitor", "/monitor", named, "monitor", *flags),
        post(
            "scheme",
            "/scheme",
            named | {"only": ["site-0"], "hectares": 900, "groups": size + 2, "supply": [900] * 36},
            *("scheme", *flags, "--only=site-0", "--hectares=900", f"--groups={size + 2}"),
            "--supply=" + ",".join(["900"] * 36),
        ),
        *(
            Job(name, f"/models/{model}/{name}", method="GET", command=[command, "--model", model])
            for name, command in (("observations", "observations"), ("batches", "batches"), ("issued", "issued"))
        ),
    ]


def _of_places(folder: Path, model: str, size: int) -> list[Job]:
    places = [{"name": f"farm-{n}", "latitude": -8.6, "longitude": 116.2 + n / 1000} for n in range(10 * size)]
    pd.DataFrame(places).to_csv(listed := folder / f"places-{size}.csv", index=False)
    circles = (shapely.Point(116.2 + n / 100, -8.7).buffer(0.1, quad_segs=250) for n in range(size))
    features = [{"type": "Feature", "geometry": each.__geo_interface__} for each in circles]
    areas = {"type": "FeatureCollection", "features": features}
    (drawn := folder / f"areas-{size}.geojson").write_bytes(orjson.dumps(areas))
    named, command = {"model": model}, ["forecast", "--model", model, "--start", "2026-01-01"]
    return [
        post("places", "/forecast", named | {"places": places}, *command, "--places", listed),
        post(
            "map of areas",
            "/forecast?format=svg",
            named | {"areas": areas},
            *(*command, "--areas", drawn, "--output", folder / "out.svg"),
        ),
    ]


def _of_guidance(folder: Path, model: str, size: int) -> list[Job]:
    span = {"source": "centre", "variable": "rain", "issued": "2025-12-20", "start": "2026-01-01", "end": "2026-03-31"}
    chances, sites = {"below": 50, "normal": 30, "above": 20}, [span | {"site": f"site-{n}"} for n in range(size)]
    rows = [each | {"member": name, "value": value} for each in sites for name, value in chances.items()]
    pd.DataFrame(rows).to_csv(table := folder / f"guidance-{size}.csv", index=False)
    body = {"model": model, "guidance": [each | {"terciles": chances} for each in sites]}
    return [
        Job("read guidance", "/read/guidance", table.read_bytes()),
        post("guidance", "/forecast", body, "forecast", "--model", model, "--start=2026-01-01", "--guidance", table),
    ]


def _of_days(folder: Path, model: str) -> list[Job]:
    named, flags = {"model": f"{model}-crops"}, ["--model", f"{model}-crops", "--start", "2026-01-01"]
    return [
        post("daily paths", "/forecast", named | {"daily": True}, "forecast", *flags, "--daily", "--format=json"),
        post("dry spells", "/forecast", named | {"dry_spells": [10]}, "forecast", *flags, "--dry-spell=10"),
        post(
            "crop-model files",
            "/weather?format=zip",
            named | {"crop_model": "dssat"},
            *("weather", *flags, "--crop-model=dssat", "--output", folder / "out.zip"),
        ),
    ]


def writes(folder: Path, model: str, size: int, turn: int) -> list[Job]:
    """An office's round: a dasarian's rain by day, an issue and its scores. Each turn has other readings."""
    days, place = [TODAY + timedelta(n) for n in range(10)], f"/models/{model}"
    rain = {f"site-{n}": [(7 * turn + 3 * day + n) % 23 for day in range(10)] for n in range(size)}
    pd.DataFrame({"date": days, **rain}).melt("date", var_name="site", value_name="rain").to_csv(
        table := folder / f"added-{size}.csv", index=False
    )
    about = {"variable": "rain", "step": "day", "start": TODAY.isoformat()}
    series = [about | {"site": site, "values": values} for site, values in rain.items()]
    start = {"start": TODAY.isoformat(), "horizon": 1 + turn % 36}
    return [
        post("issue", f"{place}/issued", start, "issue", "--model", model, "--start", TODAY.isoformat()),
        post("add", f"{place}/observations", {"series": series}, "add", table, "--model", model),
        Job("verification", f"{place}/verification", method="GET", command=["verify", "--model", model]),
    ]
