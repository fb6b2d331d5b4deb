"""Show or update the saved ocean indices."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option, Typer

from dasarian.cli import options as shared
from dasarian.core.errors import DasarianError
from dasarian.core.messages import Message

indices = Typer(rich_markup_mode=None)


@indices.callback(invoke_without_command=True)
def show(context: Context, artifacts: shared.Artifacts = shared.DEFAULT_STORE) -> None:
    context.obj = artifacts
    if context.invoked_subcommand is None:
        _print_saved(artifacts)


@indices.command()
def update(
    context: Context,
    artifacts: Annotated[Path | None, Option(metavar="DIR", help="The store of trained models.")] = None,
    source: Annotated[
        str | None, Option(metavar="URL", envvar="DASARIAN_INDICES_SOURCE", help="A mirror of NOAA's files.")
    ] = None,
) -> None:
    """Download NOAA's monthly indices and its weekly Niño 3.4. A failure keeps the last good copy."""
    from dasarian.store.indices import SavedIndices

    failures = SavedIndices(artifacts or context.obj).update(source)
    _print_saved(artifacts or context.obj)
    if failures:
        said = [Message("saved_indices.failed", name=name, reason=reason) for name, reason in failures.items()]
        raise DasarianError("saved_indices.failures", failures=said)


def _print_saved(artifacts: Path) -> None:
    from dasarian.cli.printing import figure, print_table, say, titles
    from dasarian.core.periods import label
    from dasarian.store.indices import SavedIndices

    saved = SavedIndices(artifacts).current()
    if not saved:
        say("saved_indices.none", store=artifacts)
        return
    rows = (
        [name, *(label(each.step, month)[:7] for month in (each.start, each.end - 1)), figure(each.values[-1])]
        for name, each in saved.items()
    )
    print_table(titles("index", "from", "to", "last_value", topic="listing"), rows)
