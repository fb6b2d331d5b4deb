"""The `dasarian` command."""

import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from dasarian.cli import commands
from dasarian.errors import DasarianError


def _print_release(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"dasarian {version('dasarian')}")
        raise typer.Exit


_RELEASE = typer.Option("--version", callback=_print_release, is_eager=True, help="Show the release and exit.")


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Forecast the coming year, by ten-day period, from a station's records.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )

    @app.callback()
    def _root(release: Annotated[bool, _RELEASE] = False) -> None: ...

    for module in pkgutil.iter_modules(commands.__path__):
        command = getattr(import_module(f"{commands.__name__}.{module.name}"), module.name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=module.name)
        else:
            app.command()(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    # Our matrices are small, so more BLAS threads only contend. It is read when numpy is imported.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    try:
        build_app()(arguments, prog_name="dasarian")
    except (DasarianError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
