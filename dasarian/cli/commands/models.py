"""List the store, show one model with what its fits found, or pin and prune its versions."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dasarian.cli import options as shared
from dasarian.core.errors import InputError, listing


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
    from dasarian.cli.printing import print_json
    from dasarian.store.catalog import Catalog
    from dasarian.store.model import describe

    catalog, as_json = Catalog(artifacts), output_format is shared.Format.JSON
    if changes := [bool(pin), unpin, rollback, bool(prune)].count(True):
        if name is None or changes > 1:
            raise InputError("Name a model, and one of --pin, --unpin, --rollback and --prune.")
        _look_after(artifacts, name, pin=pin, rollback=rollback, prune=prune)
        (print_json if as_json else print_listing)({"models": [catalog.describe(name)]})
        return
    if name is None:
        (print_json if as_json else print_listing)({"models": catalog.models()})
        return
    answer = describe(catalog.version(name, version), family, only)
    if family and not as_json:
        print_findings(answer, family)
    else:
        (print_json if as_json else print_version)(answer)


def _look_after(artifacts: Path, name: str, *, pin: int | None, rollback: bool, prune: int | None) -> None:
    from dasarian.store import upkeep
    from dasarian.store.versions import Store

    store = Store(artifacts)
    if prune:
        print(f"Deleted versions: {listing(upkeep.prune(store, name, prune)) or 'none'}.", file=sys.stderr)
    elif rollback:
        upkeep.roll_back(store, name)
    else:
        upkeep.pin(store, name, pin)
