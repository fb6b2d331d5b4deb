from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dasarian.cli import family_options
from dasarian.cli import options as shared
from dasarian.cli.files import FileReader, with_reading_options


@with_reading_options
def train(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Station files or folders.")],
    name: Annotated[str, Option("--name", metavar="NAME", help="The model to make a new version of.")],
    artifacts: shared.Artifacts = shared.DEFAULT_STORE,
    families: shared.FamilyNames = None,
    assignments: family_options.Assignments = None,
    options_file: family_options.OptionsFile = None,
    step: shared.ModelStep = None,
    indices: shared.IndexFiles = None,
    jobs: shared.Jobs = None,
    *,
    files: FileReader,
) -> None:
    """Fit and backtest every family that suits the data, and publish a new version."""
    from dasarian.cli.inputs import panel_from
    from dasarian.cli.model_table import print_backtest
    from dasarian.cli.printing import progress_bar
    from dasarian.families.settings import read_options
    from dasarian.store.versions import Store, check_name
    from training import run

    check_name(name, "--name")
    options = read_options(assignments or (), options_file)
    panel = panel_from(paths, files, step=step, artifacts=artifacts, indices=indices)
    model = run.train(
        panel, Store(artifacts), name, families=families or (), options=options, jobs=jobs or -1, progress=progress_bar
    )
    print_backtest(model.manifest["leaderboard"], model.manifest)
    if not panel.indices and panel.step != "hour":
        print(
            "\nNo ocean indices were used. `dasarian indices update` fetches them; they help most with dry-season rain."
        )
    print(f"\nPublished {model.version} in {model.version.folder}")
