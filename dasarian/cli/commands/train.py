"""Fit and backtest every family that suits the data, and publish a new version."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dasarian.cli import mts_options
from dasarian.cli import options as shared
from dasarian.cli.files import FileReader
from dasarian.cli.groups import with_groups
from dasarian.cli.inputs import FitOptions
from dasarian.core.errors import InputError


class Kind(StrEnum):
    FORECAST = "forecast"
    MTS = "mts"


@with_groups
def train(
    paths: Annotated[list[Path], Argument(metavar="PATH", help="Station files or folders.")],
    name: Annotated[str, Option("--name", metavar="NAME", help="The model to make a new version of.")],
    artifacts: shared.Artifacts = shared.DEFAULT_STORE,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Fit on a Dask cluster, such as tcp://10.0.0.5:8786.")
    ] = None,
    kind: Annotated[
        Kind, Option(help="mts stores the analysis of `dasarian mts`, and takes the next four options.")
    ] = Kind.FORECAST,
    parameters: mts_options.Parameters = None,
    group_by: mts_options.GroupBy = None,
    lead: mts_options.Lead = None,
    main_site: mts_options.MainSite = None,
    *,
    fitting: FitOptions,
    files: FileReader,
) -> None:
    from dasarian.store.versions import Store, check_name

    check_name(name, "--name")
    store = Store(artifacts)
    if kind is Kind.MTS:
        from dasarian.cli.mts_training import train_analysis

        of_fits: dict[str, object]
        of_fits = {"--family": fitting.families, "--option": fitting.assignments, "--options": fitting.options_file}
        of_fits |= {"--step": fitting.step, "--indices": fitting.indices, "--jobs": fitting.jobs}
        _refuse(of_fits | {"--scheduler": scheduler}, Kind.FORECAST)
        train_analysis(paths, files, name, artifacts, mts_options.design_fields(parameters, group_by, lead), main_site)
    else:
        from dasarian.cli.model_table import print_backtest
        from training import run

        _refuse({"--parameter": parameters, "--group-by": group_by, "--lead": lead, "--main-site": main_site}, Kind.MTS)
        if fitting.jobs and scheduler is not None:
            raise InputError("With --scheduler, the cluster's workers do the work.", "--jobs", "Leave it out.")
        settings, panel = fitting.settings(), fitting.panel(paths, files, artifacts)
        model = run.train(panel, store, name, scheduler=scheduler, **settings)
        print_backtest(model.manifest["leaderboard"], model.manifest)
        if not panel.indices and panel.step != "hour":
            cure = "`dasarian indices update` fetches them; they help most with dry-season rain."
            print(f"\nNo ocean indices were used. {cure}")
        print(f"\nPublished {model.version} in {model.version.folder}")
    if pinned := store.pinned(name):
        print(f"{name} is pinned to version {pinned}, which goes on answering until `dasarian models {name} --unpin`.")


def _refuse(options: Mapping[str, object], owner: Kind) -> None:
    for flag, value in options.items():
        if value is not None:
            raise InputError(f"It belongs to --kind {owner}.", flag, f"Leave it out, or use --kind {owner}.")
