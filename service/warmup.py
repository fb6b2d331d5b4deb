"""Sends the app a few forecasts before it listens, so that its first real request is as fast as its hundredth."""

from starlette.types import ASGIApp

from dasarian.store.catalog import Catalog
from dasarian.store.model import KIND
from service.inprocess import post

WARM_MODELS = 16


async def warm_up(app: ASGIApp, catalog: Catalog) -> None:
    history = {"site": "warm-up", "start": "2000-01-01", "values": [10 + period % 7 for period in range(108)]}
    series = [history | {"variable": name} for name in ("rain", "temperature")]
    await post(app, "/forecast", {"series": series, "samples": 1})
    await post(app, "/classify", {"series": series, "of": "forecast"})
    await post(app, "/plan", {"series": series[:1], "et0": [4] * 12})
    for name in catalog.store.names()[:WARM_MODELS]:
        if (version := catalog.in_use(name)) and version.kind == KIND:
            await post(app, "/forecast", {"model": name, "only": [version.manifest["sites"][0]["name"]]})
