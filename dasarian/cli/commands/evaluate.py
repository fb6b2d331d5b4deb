from typing import Annotated

from typer import Option

from dasarian.cli import family_options
from dasarian.cli import options as shared
from dasarian.cli.files import FileReader, with_reading_options
from dasarian.errors import InputError


@with_reading_options
def evaluate(
    paths: shared.Paths = None,
    model: shared.ModelName = None,
    version: shared.VersionNumber = None,
    artifacts: shared.Artifacts = shared.DEFAULT_STORE,
    families: shared.FamilyNames = None,
    assignments: family_options.Assignments = None,
    options_file: family_options.OptionsFile = None,
    step: shared.ModelStep = None,
    indices: shared.IndexFiles = None,
    jobs: shared.Jobs = None,
    only: Annotated[str | None, Option(metavar="SITE", help="One site's scores. Default: pooled.")] = None,
    by_lead: Annotated[bool, Option("--by-lead", help="A row for each lead.")] = False,
    actual: Annotated[str | None, Option(metavar="1,2,3", help="Observed values, to score --forecast.")] = None,
    forecast: Annotated[str | None, Option(metavar="1,2,3", help="A forecast from anywhere.")] = None,
    output_format: shared.OutputFormat = shared.Format.TABLE,
    *,
    files: FileReader,
) -> None:
    """Show a model's backtest, backtest station files without publishing, or score given numbers."""
    from dasarian.cli.inputs import panel_from, stored_model
    from dasarian.cli.model_table import print_backtest
    from dasarian.cli.printing import print_json, progress_bar
    from dasarian.families.settings import read_options
    from dasarian.leaderboard import score_tables

    if [bool(paths), bool(model), bool(actual or forecast)].count(True) != 1:
        raise InputError("Give station files, or --model, or --actual with --forecast.")
    if (assignments or options_file) and not paths:
        raise InputError("Options apply to a new backtest.", "--option", "Give station files, or leave them out.")
    if actual or forecast:
        _compare(actual, forecast, output_format)
        return
    if model:
        answer = stored_model(artifacts, model, version).metrics(only)
    else:
        from training.run import fit_and_backtest

        options = read_options(assignments or (), options_file)
        panel = panel_from(paths or [], files, step=step, artifacts=artifacts, indices=indices)
        panel = panel.with_series([series for series in panel.series if only in (None, series.site)])
        if not panel.series:
            raise InputError(f"The files have no site {only!r}.", "--only")
        trained = fit_and_backtest(
            panel, families=families or (), options=options, jobs=jobs or -1, progress=progress_bar
        )
        answer = {"step": panel.step, "skipped": [vars(each) for each in trained.skipped], "notes": trained.notes}
        answer |= score_tables(trained.tallies, panel.step)
    if output_format is shared.Format.JSON:
        print_json(answer)
        return
    if answer.get("synthetic"):
        print("These scores are on synthetic data.")
    rows = answer["scores" if by_lead else "leaderboard"]
    print_backtest([row for row in rows if not families or row["family"] in families], answer)


def _compare(actual: str | None, forecast: str | None, output_format: shared.Format) -> None:
    from dasarian.cli.printing import print_json, print_table
    from dasarian.scores import compare

    scores = compare(_numbers(actual, "--actual"), _numbers(forecast, "--forecast"))
    if output_format is shared.Format.JSON:
        print_json(scores)
        return
    reasons = scores.pop("undefined")
    shown = {name: f"{value:.6g}" if isinstance(value, float) else value for name, value in scores.items()}
    print_table(["score", "value"], ([name, reasons.get(name, value)] for name, value in shown.items()), text_columns=2)


def _numbers(text: str | None, option: str) -> list[float | None]:
    try:
        numbers = [float(part) if part.strip() else None for part in (text or "?").split(",")]
    except ValueError:
        numbers = []
    if not numbers or any(abs(number or 0) > 1e12 for number in numbers):
        raise InputError("It needs a list of numbers.", option, "Write it as 80,120.5,,45.")
    return numbers
