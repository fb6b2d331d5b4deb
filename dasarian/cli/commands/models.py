from typing import Annotated

from typer import Argument, Option

from dasarian.cli import options as shared


def models(
    name: Annotated[str | None, Argument(help="Show this model in detail.")] = None,
    family: Annotated[str | None, Option("--family", metavar="F", help="Show all that its fits found.")] = None,
    only: Annotated[str | None, Option(metavar="SITE", help="Show only the fits of this site.")] = None,
    version: shared.VersionNumber = None,
    artifacts: shared.Artifacts = shared.DEFAULT_STORE,
    output_format: shared.OutputFormat = shared.Format.TABLE,
) -> None:
    """List the store, or show one model with what its fits found."""
    from dasarian.cli.model_table import print_findings, print_listing, print_version
    from dasarian.cli.printing import print_json
    from dasarian.store.catalog import Catalog
    from dasarian.store.model import describe

    catalog, as_json = Catalog(artifacts), output_format is shared.Format.JSON
    if name is None:
        (print_json if as_json else print_listing)({"models": catalog.models()})
        return
    answer = describe(catalog.version(name, version), family, only)
    if family and not as_json:
        print_findings(answer, family)
    else:
        (print_json if as_json else print_version)(answer)
