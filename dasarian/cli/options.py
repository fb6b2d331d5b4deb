"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

DEFAULT_STORE = Path("artifacts")


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


Paths = Annotated[list[Path] | None, Argument(metavar="PATH", help="Station files or folders.", show_default=False)]
Artifacts = Annotated[Path, Option(envvar="DASARIAN_ARTIFACTS", metavar="DIR", help="The store of trained models.")]
VersionNumber = Annotated[
    int | None, Option("--version", min=1, metavar="N", help="Default: the pinned or the newest.")
]
IndexFiles = Annotated[
    list[Path] | None,
    Option("--indices", metavar="FILE", help="Ocean indices, over those from `indices update`. Repeatable."),
]
GuidanceFiles = Annotated[
    list[str] | None,
    Option("--guidance", metavar="[SOURCE=]FILE", help="A weather centre's forecasts or hindcasts. Repeatable."),
]
Port = Annotated[int, Option(min=1, max=65535, metavar="N")]
Host = Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 listens on every network.")]
OutputFormat = Annotated[Format, Option("--format", help="json is what the API answers.")]
