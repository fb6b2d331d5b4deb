"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dasarian.core.steps import Step
from dasarian.families import REGISTRY

DEFAULT_STORE = Path("artifacts")


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


Paths = Annotated[list[Path] | None, Argument(metavar="PATH", help="Station files or folders.", show_default=False)]
Artifacts = Annotated[Path, Option(envvar="DASARIAN_ARTIFACTS", metavar="DIR", help="The store of trained models.")]
ModelName = Annotated[str | None, Option("--model", metavar="NAME", help="A trained model.")]
VersionNumber = Annotated[
    int | None, Option("--version", min=1, metavar="N", help="Default: the pinned or the newest.")
]
FamilyNames = Annotated[
    list[str] | None,
    Option("--family", metavar="F", help=f"Repeat for several of: {', '.join(REGISTRY)}. Default: all that suit."),
]
Assignments = Annotated[
    list[str] | None,
    Option("--option", metavar="FAMILY.NAME=VALUE", help="Repeatable. `dasarian families F` lists the names."),
]
OptionsFile = Annotated[
    Path | None, Option("--options", metavar="FILE", help="The same in TOML, with a table for each family.")
]
ModelStep = Annotated[Step | None, Option("--step", help="Default: dasarian, or month for monthly data.")]
IndexFiles = Annotated[
    list[Path] | None,
    Option("--indices", metavar="FILE", help="Niño 3.4 or DMI values, over those from `indices update`. Repeatable."),
]
Jobs = Annotated[int | None, Option(min=1, metavar="N", help="Processes. Default: up to one for each core.")]
Port = Annotated[int, Option(min=1, max=65535, metavar="N")]
Host = Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 listens on every network.")]
OutputFormat = Annotated[Format, Option("--format", help="json is what the API answers.")]
