"""The options of every command that reads station files."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from dasarian.cli.printing import reported
from dasarian.cli.speech import wording
from dasarian.core.errors import InputError

if TYPE_CHECKING:
    from dasarian.reading import Reading, ReadOptions


def _option(flag: str, metavar: str, text: str) -> Any:
    return Option(flag, metavar=metavar, help=text, show_default=False)


@dataclass(frozen=True)
class FileReader:
    """Reads files as the command line asks. Each field is one of its options."""

    sites: Annotated[
        Path | None, _option("--sites", "FILE", "A table of site, latitude, longitude, elevation, utc_offset.")
    ] = None
    site: Annotated[str | None, _option("--site", "NAME", "The name of the one site in the files.")] = None
    variable: Annotated[str | None, _option("--variable", "NAME", "The variable, where the table names none.")] = None
    columns: Annotated[
        list[str] | None, _option("--column", "NAME=ROLE", "What a column holds: a variable, date, site, ignore...")
    ] = None
    units: Annotated[
        list[str] | None, _option("--unit", "NAME=UNIT", "The unit of a variable or column, such as rain=in.")
    ] = None
    unit_system: Annotated[str | None, _option("--unit-system", "metric|us", "For all units not stated.")] = None
    date_order: Annotated[str | None, _option("--date-order", "dmy|mdy|ymd", "For dates like 01/02/2024.")] = None
    data_step: Annotated[str | None, _option("--data-step", "STEP", "What a row covers, if dates do not show it.")] = (
        None
    )
    decimal: Annotated[str | None, _option("--decimal", ".|,", "The decimal mark, for numbers like 1,234.")] = None
    timezone: Annotated[
        str | None, _option("--timezone", "ZONE", "The site's zone, such as +7 or Asia/Jakarta, for times in UTC.")
    ] = None
    missing: Annotated[list[str] | None, _option("--missing", "CODE", "A code that stands for no reading.")] = None
    blank_rain: Annotated[
        str | None, _option("--blank-rain", "dry|gap", "Blank rain. Default: dry only in BMKG's fuller rows.")
    ] = None
    keep_implausible: Annotated[
        bool, Option("--keep-implausible", help="Use spans that contradict the site's own record.")
    ] = False
    allow_future: Annotated[
        bool, Option("--allow-future", help="Use rows dated after today: a what-if or a projection.")
    ] = False
    corrections: Annotated[
        list[Path] | None, _option("--corrections", "FILE", "A table whose values replace those of the other files.")
    ] = None
    read_options: Annotated[Path | None, _option("--read-options", "FILE", "These options, kept in TOML.")] = None

    @property
    def options(self) -> "ReadOptions":
        from dasarian.reading import ReadOptions

        given = {name: value for name, value in vars(self).items() if value and name in ReadOptions.model_fields}
        given |= {"columns": _pairs(self.columns, "columns"), "units": _pairs(self.units, "units")}
        return (ReadOptions.from_toml(self.read_options) if self.read_options else ReadOptions()).updated(given)

    def read(self, paths: Sequence[Path | str]) -> "Reading":
        """Prints the short report to stderr."""
        from dasarian.jobs.notes import data_warnings, notes_of
        from dasarian.reading import read

        reading = read(paths, self.options, sites=self.sites, corrections=self.corrections or ())
        print(reading.report.text(wording()), file=sys.stderr)
        reported.set(data_warnings(notes_of(reading.report), None, reading.sites))
        return reading


def _pairs(given: list[str] | None, field: str) -> dict[str, str]:
    pairs = {}
    for pair in given or []:
        name, equals, value = pair.rpartition("=")
        if not equals:
            raise InputError("read.not_a_pair", field, text=pair)
        pairs[name.strip()] = value.strip()
    return pairs
