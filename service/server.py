"""Runs the app under uvicorn."""

import os
from pathlib import Path

import uvicorn


def serve(artifacts: Path, *, host: str = "127.0.0.1", port: int = 8000, workers: int = 1) -> None:
    # Workers are new processes, which find their settings in the environment.
    os.environ["DASARIAN_ARTIFACTS"] = str(artifacts)
    uvicorn.run("service.app:create_app", factory=True, host=host, port=port, workers=workers, access_log=False)
