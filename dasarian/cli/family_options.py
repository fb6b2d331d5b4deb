"""The command-line options that set a family's own options."""

from pathlib import Path
from typing import Annotated

from typer import Option

Assignments = Annotated[
    list[str] | None,
    Option("--option", metavar="FAMILY.NAME=VALUE", help="Repeatable. `dasarian families F` lists the names."),
]
OptionsFile = Annotated[
    Path | None, Option("--options", metavar="FILE", help="The same in TOML, with a table for each family.")
]
