"""Print station files as a tidy table, with a quality report on stderr.

Spans that the report calls implausible are printed too. Training leaves them out.
"""

import io
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dasarian.cli.files import FileReader
from dasarian.cli.groups import with_groups
from dasarian.core.steps import Step


@with_groups
def read(
    paths: Annotated[list[Path], Argument(help="Station files, or folders of them.")],
    step: Annotated[Step | None, Option(help="Aggregate to this step. Default: the file's own.")] = None,
    *,
    files: FileReader,
) -> None:
    from dasarian.reading.tidy import tidy_text

    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # the table is data, so its names must stay whole
    sys.stdout.writelines(tidy_text(files.read(paths).whole(), step))
