"""Serve the store over HTTP. An empty store still forecasts from posted histories."""

from typing import Annotated

from typer import Option

from dasarian.cli import options as shared


def serve(
    artifacts: shared.Artifacts = shared.DEFAULT_STORE,
    port: shared.Port = 8000,
    host: shared.Host = "127.0.0.1",
    workers: Annotated[int, Option(min=1, metavar="N", help="Processes; one for each core is best.")] = 1,
) -> None:
    from service import server

    server.serve(artifacts, host=host, port=port, workers=workers)
