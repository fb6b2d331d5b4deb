from enum import StrEnum
from typing import Annotated

from typer import Option

from dasarian.cli import options as shared
from dasarian.cli.groups import with_groups
from dasarian.cli.inputs import HistoryOptions


class Subject(StrEnum):
    OBSERVATIONS = "observations"
    FORECAST = "forecast"


@with_groups
def classify(
    of: Annotated[Subject, Option(help="forecast is the next twelve whole months.")] = Subject.OBSERVATIONS,
    spi_scale: Annotated[int, Option(metavar="MONTHS")] = 3,
    normal_years: Annotated[
        tuple[int, int] | None, Option(metavar="FIRST LAST", help="The normal's years. Default: the latest 30.")
    ] = None,
    output_format: shared.OutputFormat = shared.Format.TABLE,
    *,
    inputs: HistoryOptions,
) -> None:
    """Give the climate classes and rainy seasons of a record, or of the coming year."""
    from dasarian import classes
    from dasarian.cli.classify_table import print_classes
    from dasarian.cli.printing import print_json, print_warnings

    as_table = output_format is shared.Format.TABLE
    history = inputs.history(from_today=as_table and of is Subject.FORECAST)
    answer = classes.classify(
        history, of=of.value, spi_scale=spi_scale, normal_years=normal_years, family=inputs.family
    )
    print_warnings(answer["warnings"])
    (print_classes if as_table else print_json)(answer)
