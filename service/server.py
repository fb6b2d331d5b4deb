"""Runs the app under uvicorn."""

import gc
import os
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import uvicorn

from service import logs
from service.settings import Settings

if TYPE_CHECKING:
    from fastapi import FastAPI


def worker_app() -> "FastAPI":
    from service.app import create_app

    app = create_app()
    # Collections then skip the imported modules, and a heavy thread yields to a light request sooner.
    gc.freeze()
    # A lone worker would inherit the command line's far rarer collections, which suit only a process that soon ends.
    gc.set_threshold(20_000, 50, 10)
    sys.setswitchinterval(0.0005)
    return app


def serve(artifacts: Path, *, host: str = "127.0.0.1", port: int = 8000, workers: int = 1) -> None:
    # Workers are new processes, which find their settings in the environment.
    os.environ["DASARIAN_ARTIFACTS"] = str(artifacts)
    os.environ["DASARIAN_LISTENS_ON"] = host
    with tempfile.TemporaryDirectory(prefix="dasarian-metrics-") if workers > 1 else nullcontext() as counters:
        if counters:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = counters
        uvicorn.run(
            f"{__name__}:worker_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            log_config=logs.CONFIG,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=Settings().shutdown_seconds,
        )
