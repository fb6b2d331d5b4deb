"""Copy the database of added observations and issued forecasts to a new file."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from dasarian.cli import options as shared
from dasarian.cli.printing import say
from dasarian.jobs.context import Workspace
from dasarian.store.database import backup as copying


def backup(file: Annotated[Path, Argument(metavar="FILE")], artifacts: shared.Artifacts = shared.DEFAULT_STORE) -> None:
    say("database.backed_up", count=copying.back_up(Workspace(artifacts).database, file), path=file)
