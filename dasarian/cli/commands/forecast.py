from typing import Annotated, Any

from typer import Option

from dasarian.cli import options as shared
from dasarian.cli.files import FileReader, with_reading_options
from dasarian.errors import InputError
from dasarian.families import DEFAULT_FAMILY

_TOTAL_HELP = "period, day, month, season, year, or a window NAME=START..END. Repeatable."


@with_reading_options
def forecast(
    paths: shared.Paths = None,
    model: shared.ModelName = None,
    version: shared.VersionNumber = None,
    artifacts: shared.Artifacts = shared.DEFAULT_STORE,
    family: shared.FamilyName = DEFAULT_FAMILY,
    step: shared.ModelStep = None,
    start: shared.Start = None,
    only: shared.Only = None,
    indices: shared.IndexFiles = None,
    horizon: Annotated[int | None, Option(metavar="N", help="Periods. Default: a year, or a day of hours.")] = None,
    quantile: Annotated[list[float] | None, Option(metavar="P", help="Repeatable. Default: 0.1, 0.5, 0.9.")] = None,
    samples: Annotated[int, Option(metavar="N", help="Paths to include in JSON.")] = 0,
    total: Annotated[list[str] | None, Option(metavar="KIND", help=_TOTAL_HELP)] = None,
    exceed: Annotated[list[str] | None, Option(metavar="VARIABLE=AMOUNT", help="Each total's chance of more.")] = None,
    backtest: Annotated[bool, Option("--backtest", help="Measure skill when there is no model.")] = False,
    output_format: shared.OutputFormat = shared.Format.TABLE,
    *,
    files: FileReader,
) -> None:
    """Forecast the coming year from a trained model, from station files, or from both."""
    from dasarian.answer import QUANTILES, forecast_answer
    from dasarian.cli.forecast_table import print_forecast
    from dasarian.cli.inputs import history_from
    from dasarian.cli.printing import print_json, print_warnings
    from dasarian.forecasting import Prediction

    as_table = output_format is shared.Format.TABLE
    history = history_from(
        paths,
        files,
        artifacts=artifacts,
        model=model,
        version=version,
        step=step,
        start=start,
        only=only,
        indices=indices,
        from_today=as_table,
    )
    answer = forecast_answer(
        Prediction(history, family=family, horizon=horizon, backtest=backtest),
        quantiles=quantile or QUANTILES,
        samples=samples,
        totals=[_total(text) for text in total or ()],
        thresholds=_thresholds(exceed or []),
    )
    print_warnings(answer["warnings"])
    (print_forecast if as_table else print_json)(answer)


def _total(text: str) -> Any:
    from dasarian.totals import NamedWindow

    if ".." not in text:
        return text
    name, _, span = text.rpartition("=")
    return NamedWindow(name or "window", *span.split("..", 1))


def _thresholds(texts: list[str]) -> dict[str, list[float]]:
    amounts: dict[str, list[float]] = {}
    for text in texts:
        variable, _, amount = text.partition("=")
        try:
            amounts.setdefault(variable, []).append(float(amount))
        except ValueError:
            raise InputError(f"{text!r} has no amount.", "--exceed", "Write it as rain=200.") from None
    return amounts
