from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from dasarian.cli import options as shared
from dasarian.cli.groups import with_groups
from dasarian.cli.inputs import HistoryOptions
from dasarian.errors import InputError
from dasarian.exports.formats import Language

if TYPE_CHECKING:
    from dasarian.history import History

_TOTAL_HELP = "period, day, month, season, year, or a window NAME=START..END. Repeatable."
_OUTPUT_HELP = "Write a file: .html (the bulletin, from today's period), .csv, .xlsx, .json, .parquet or .nc."


@with_groups
def forecast(
    horizon: Annotated[int | None, Option(metavar="N", help="Periods. Default: a year, or a day of hours.")] = None,
    quantile: Annotated[list[float] | None, Option(metavar="P", help="Repeatable. Default: 0.1, 0.5, 0.9.")] = None,
    samples: Annotated[int, Option(metavar="N", help="Paths to include in JSON.")] = 0,
    total: Annotated[list[str] | None, Option(metavar="KIND", help=_TOTAL_HELP)] = None,
    exceed: Annotated[list[str] | None, Option(metavar="VARIABLE=AMOUNT", help="Each total's chance of more.")] = None,
    backtest: Annotated[bool, Option("--backtest", help="Measure skill when there is no model.")] = False,
    output_format: shared.OutputFormat = shared.Format.TABLE,
    output: Annotated[Path | None, Option(metavar="FILE", help=_OUTPUT_HELP)] = None,
    lang: Annotated[Language, Option(help="The language of a bulletin or a workbook.")] = Language.ENGLISH,
    crop: Annotated[list[str] | None, Option(metavar="NAME", help="A bulletin's crop. Repeatable.")] = None,
    water_supply: Annotated[float, Option(metavar="MM", help="A bulletin's irrigation for the year.")] = 0,
    et0: Annotated[str | None, Option(metavar="MM,MM,...", help="A bulletin's own ET0 a day, for 12 months.")] = None,
    *,
    inputs: HistoryOptions,
) -> None:
    """Forecast the coming year from a trained model, from station files, or from both."""
    from dasarian.answer import QUANTILES, Summary
    from dasarian.cli.forecast_table import print_forecast
    from dasarian.cli.printing import print_json, print_warnings
    from dasarian.exports.output import check_output, write_table
    from dasarian.forecasting import Prediction

    if output:
        check_output(output, inputs.paths_read())
    as_bulletin = output is not None and output.suffix.lower() == ".html"
    if (crop or water_supply or et0) and not as_bulletin:
        raise InputError("--crop, --water-supply and --et0 shape a bulletin.", cure="Add --output FILE.html.")
    as_table = output is None and output_format is shared.Format.TABLE
    history = inputs.history(from_today=as_table or as_bulletin)
    if output and as_bulletin:
        _write_bulletin(history, output, lang, inputs.family, crop, water_supply, et0)
        return
    summary = Summary(
        Prediction(history, family=inputs.family, horizon=horizon, backtest=backtest),
        quantiles=quantile or QUANTILES,
        samples=samples,
        totals=[_total(text) for text in total or ()],
        thresholds=_thresholds(exceed or []),
    )
    if output:
        write_table(summary, output, lang)
        print_warnings(summary.prediction.about()["warnings"])
    else:
        answer = summary.answer()
        print_warnings(answer["warnings"])
        (print_forecast if as_table else print_json)(answer)


def _write_bulletin(
    history: "History",
    output: Path,
    lang: Language,
    family: str,
    crops: list[str] | None,
    water: float,
    et0: str | None,
) -> None:
    from dasarian.crops.catalog import DEFAULT_CROPS
    from dasarian.crops.conditions import Conditions
    from dasarian.exports.bulletin import bulletin
    from dasarian.exports.output import replacing

    conditions = Conditions(water_supply=water, et0=shared.numbers(et0, "--et0") if et0 else None)
    text = bulletin(history, lang, family=family, crops=crops or DEFAULT_CROPS, conditions=conditions)
    with replacing(output) as draft:
        draft.write_text(text, encoding="utf-8")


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
