"""List the store, show one model with what its fits found, or pin and prune its versions."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dasarian.cli import options as shared
from dasarian.cli.speech import wording
from dasarian.core.errors import InputError


def models(
    name: Annotated[str | None, Argument(help="Show this model in detail.")] = None,
    family: Annotated[str | None, Option("--family", metavar="F", help="Show all that its fits found.")] = None,
    only: Annotated[str | None, Option(metavar="SITE", help="Show only the fits of this site.")] = None,
    version: shared.VersionNumber = None,
    pin: Annotated[int | None, Option(min=1, metavar="N", help="Serve version N, whatever is trained later.")] = None,
    unpin: Annotated[bool, Option("--unpin", help="Serve the newest version again.")] = False,
    rollback: Annotated[bool, Option("--rollback", help="Pin the version before the one in use.")] = False,
    prune: Annotated[int | None, Option(min=1, metavar="N", help="Delete all but the newest N and any in use.")] = None,
    artifacts: shared.Artifacts = shared.DEFAULT_STORE,
    output_format: shared.OutputFormat = shared.Format.TABLE,
) -> None:
    from dasarian.cli.model_table import print_findings, print_listing, print_version
    from dasarian.jobs.context import Workspace
    from dasarian.jobs.models.job import all_models, described, listed
    from dasarian.jobs.models.result import Models
    from dasarian.jobs.result import Result

    catalog = (workspace := Workspace(artifacts)).catalog
    result: Result
    show: Callable[[Any], None] = print_listing
    if changes := [bool(pin), unpin, rollback, bool(prune)].count(True):
        if name is None or changes > 1:
            raise InputError("store.one_change")
        _look_after(artifacts, name, pin=pin, rollback=rollback, prune=prune)
        result = Models(models=[listed(catalog, name)])
    elif name is None:
        result = all_models(workspace)
    else:
        result = described(catalog.version(name, version), family, only)
        show = partial(print_findings, family=family) if family else print_version
    if output_format is shared.Format.JSON:
        print(result.to_json(wording().language))
    else:
        show(result)


def _look_after(artifacts: Path, name: str, *, pin: int | None, rollback: bool, prune: int | None) -> None:
    from dasarian.store import upkeep
    from dasarian.store.versions import Store

    store = Store(artifacts)
    if prune:
        numbers = upkeep.prune(store, name, prune)
        print(wording()("store.pruned" if numbers else "store.none_pruned", numbers=numbers), file=sys.stderr)
    elif rollback:
        upkeep.roll_back(store, name)
    else:
        upkeep.pin(store, name, pin)
