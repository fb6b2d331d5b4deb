"""The app factory."""

import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module, metadata

from anyio import CapacityLimiter
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from threadpoolctl import threadpool_limits

from dasarian.indices import SavedIndices
from dasarian.store.catalog import Catalog
from service import routes
from service.problems import handle_errors
from service.routing import State
from service.settings import Settings
from service.warmup import warm_up

# More threads only contend for the interpreter. Two keep one long request from holding up the rest.
HEAVY_THREADS = 2


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with threadpool_limits(1):
        await warm_up(app, app.state.dasarian.catalog)
        yield


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()
    app = FastAPIOffline(
        title="dasarian",
        summary="Calibrated forecasts of the coming year, by ten-day period.",
        version=metadata.version("dasarian"),
        lifespan=_lifespan,
        redoc_url=None,
    )
    store = settings.artifacts
    app.state.dasarian = State(settings, Catalog(store), SavedIndices(store), CapacityLimiter(HEAVY_THREADS))
    handle_errors(app)
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(import_module(f"{routes.__name__}.{module.name}").router)
    return app
