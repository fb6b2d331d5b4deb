"""The app factory."""

import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module, metadata

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from threadpoolctl import threadpool_limits

from dasarian.jobs.context import Workspace
from service import routes
from service.access import RequireKey, describe_key
from service.admission import Admission
from service.problems import handle_errors
from service.routing import State
from service.settings import Settings
from service.telemetry import Metrics, Telemetry
from service.turns import Turns
from service.warmup import warm_up

# More threads only contend for the interpreter. Two keep one long request from holding up the rest.
HEAVY_THREADS = 2


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with threadpool_limits(1):
        await warm_up(app, app.state.dasarian.workspace.catalog)
        yield


def create_app(settings: Settings | None = None, *, only: str | None = None) -> FastAPI:
    """`only` names the one module of routes to load, for a process that answers one request."""
    settings = settings or Settings()
    app = FastAPIOffline(
        title="dasarian",
        summary="Calibrated forecasts of the coming year, by ten-day period.",
        version=metadata.version("dasarian"),
        lifespan=_lifespan,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    workspace = Workspace(
        settings.artifacts, settings.database_url.get_secret_value() if settings.database_url else None
    )
    app.state.dasarian = State(settings, workspace, Turns(HEAVY_THREADS, settings.max_waiting))
    app.state.metrics = Metrics()
    handle_errors(app)
    names = [only] if only else [module.name for module in pkgutil.iter_modules(routes.__path__)]
    by_module = {name: import_module(f"{routes.__name__}.{name}").router.routes for name in names}
    found = [route for own in by_module.values() for route in own]
    # Routes are tried in order, so the busiest goes first.
    app.router.routes[:0] = sorted(found, key=lambda route: route.path != "/forecast")

    # The last one added is the first to see a request.
    app.add_middleware(Admission, settings, by_module)
    if settings.api_key:
        app.add_middleware(RequireKey, settings.api_key.get_secret_value())
        describe_key(app.openapi())
    if settings.cors_origins:
        exposed = ["Content-Disposition", "Retry-After", "X-Request-ID"]
        app.add_middleware(
            CORSMiddleware,
            settings.cors_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=exposed,
        )
    app.add_middleware(Telemetry, app.state.metrics, {route.path for route in found}, request_log=settings.request_log)
    return app
