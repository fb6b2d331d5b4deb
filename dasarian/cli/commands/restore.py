"""Fill an empty database from a file that `dasarian backup` wrote."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from dasarian.cli import options as shared
from dasarian.cli.printing import say
from dasarian.jobs.context import Workspace
from dasarian.store.database import backup as copying


def restore(
    file: Annotated[Path, Argument(metavar="FILE")], artifacts: shared.Artifacts = shared.DEFAULT_STORE
) -> None:
    say("database.restored", count=copying.restore(Workspace(artifacts).database, file), path=file)
