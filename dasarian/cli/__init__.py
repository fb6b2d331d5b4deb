"""The `dasarian` command."""

import ast
import gc
import io
import os
import sys
from contextvars import copy_context
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from dasarian.cli import commands
from dasarian.cli.speech import speaking, wording
from dasarian.core.errors import DasarianError


def _print_release(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"dasarian {version('dasarian')}")
        raise typer.Exit


_RELEASE = typer.Option("--version", callback=_print_release, is_eager=True, help="Show the release and exit.")


def build_app(chosen: str | None) -> typer.Typer:
    """Only the chosen command is imported. The others are listed by their modules' docstrings."""
    app = typer.Typer(
        help="Forecast the coming year, by ten-day period, from a station's records.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )

    @app.callback()
    def _root(release: Annotated[bool, _RELEASE] = False) -> None: ...

    files = {file.stem: file for file in sorted(Path(commands.__file__).parent.glob("[a-z]*.py"))}
    if chosen not in files:
        for name, file in files.items():
            app.command(name, help=ast.get_docstring(ast.parse(file.read_bytes())))(lambda: None)
        return app
    module = import_module(f"{commands.__name__}.{chosen}")
    if isinstance(command := getattr(module, chosen), typer.Typer):
        app.add_typer(command, name=chosen, help=module.__doc__)
    else:
        app.command(chosen, help=module.__doc__)(speaking(command))
    return app


def _app_of_process() -> typer.Typer:
    """What is imported lasts as long as the process, so the collector need not walk it, now or at the exit."""
    gc.disable()
    app = build_app(next(iter(sys.argv[1:]), None))
    gc.freeze()
    # A grid's results are millions of small objects with no cycles, and by default a tenth of the time goes on them.
    gc.set_threshold(200_000, 50, 100)
    gc.enable()
    return app


def main(arguments: list[str] | None = None) -> None:
    # Our matrices are small, so more BLAS threads only contend. It is read when numpy is imported.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a terminal may lack the letters of a site's name
            stream.reconfigure(errors="backslashreplace")
    # A command's language and the warnings it has printed end with it.
    copy_context().run(_run, arguments)


def _run(arguments: list[str] | None) -> None:
    try:
        app = _app_of_process() if arguments is None else build_app(next(iter(arguments), None))
        app(arguments, prog_name="dasarian")
    except (DasarianError, OSError) as error:
        print(wording()("terminal.error", text=error), file=sys.stderr)
        sys.exit(1)
