from typing import Annotated

from typer import Argument

from dasarian.cli import options as shared


def models(
    name: Annotated[str | None, Argument(help="Show this model in detail.")] = None,
    version: shared.VersionNumber = None,
    artifacts: shared.Artifacts = shared.DEFAULT_STORE,
    output_format: shared.OutputFormat = shared.Format.TABLE,
) -> None:
    """List the store, or show one model."""
    from dasarian.cli.model_table import print_listing, print_version
    from dasarian.cli.printing import print_json
    from dasarian.store.catalog import Catalog

    catalog, as_json = Catalog(artifacts), output_format is shared.Format.JSON
    if name is None:
        (print_json if as_json else print_listing)({"models": catalog.models()})
    else:
        stored = catalog.version(name, version)
        (print_json if as_json else print_version)({"name": name, "version": stored.number, **stored.manifest})
