"""Show a model's backtest, backtest station files without publishing, or score given numbers."""

from typing import Annotated

from typer import Option

from dasarian.cli import options as shared
from dasarian.cli.files import FileReader
from dasarian.cli.groups import with_groups
from dasarian.cli.inputs import FitOptions, stored_model
from dasarian.core.errors import InputError


@with_groups
def evaluate(
    paths: shared.Paths = None,
    model: shared.ModelName = None,
    version: shared.VersionNumber = None,
    artifacts: shared.Artifacts = shared.DEFAULT_STORE,
    only: Annotated[str | None, Option(metavar="SITE", help="One site's scores. Default: pooled.")] = None,
    by_lead: Annotated[bool, Option("--by-lead", help="A row for each lead.")] = False,
    actual: Annotated[str | None, Option(metavar="1,2,3", help="Observed values, to score --forecast.")] = None,
    forecast: Annotated[str | None, Option(metavar="1,2,3", help="A forecast from anywhere.")] = None,
    output_format: shared.OutputFormat = shared.Format.TABLE,
    *,
    fitting: FitOptions,
    files: FileReader,
) -> None:
    from dasarian.cli.model_table import print_backtest
    from dasarian.cli.printing import print_json
    from dasarian.verification.leaderboard import score_tables

    if [bool(paths), bool(model), bool(actual or forecast)].count(True) != 1:
        raise InputError("Give station files, or --model, or --actual with --forecast.")
    if (fitting.assignments or fitting.options_file or fitting.step or fitting.indices) and not paths:
        problem = "--option, --options, --step and --indices apply to a new backtest."
        raise InputError(problem, cure="Give station files, or leave them out.")
    if actual or forecast:
        _compare(actual, forecast, output_format)
        return
    if model:
        stored = stored_model(artifacts, model, version)
        for family in fitting.families or ():
            stored.require_family(family)
        answer = stored.metrics(only)
    else:
        from training.run import fit_and_backtest

        settings, panel = fitting.settings(), fitting.panel(paths or [], files, artifacts)
        panel = panel.with_series([series for series in panel.series if only in (None, series.site)])
        if not panel.series:
            raise InputError(f"The files have no site {only!r}.", "--only")
        trained = fit_and_backtest(panel, **settings)
        answer = {"step": panel.step, "skipped": [vars(each) for each in trained.skipped], "notes": trained.notes}
        answer |= score_tables(trained.tallies, panel.step)
    if output_format is shared.Format.JSON:
        print_json(answer)
        return
    if answer.get("synthetic"):
        print("These scores are on synthetic data.")
    rows = answer["scores" if by_lead else "leaderboard"]
    print_backtest([row for row in rows if not fitting.families or row["family"] in fitting.families], answer)


def _compare(actual: str | None, forecast: str | None, output_format: shared.Format) -> None:
    from dasarian.cli.printing import print_json, print_table
    from dasarian.verification.scores import compare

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
