"""What a forecast is asked for."""

from typing import Annotated

from pydantic import Discriminator, Field, Tag

from dasarian.core.paths import PATHS
from dasarian.core.totals import Grouping
from dasarian.jobs.daily.request import DayFields
from dasarian.jobs.flags import Flag, amounts_typed, windows_typed
from dasarian.jobs.request import HistoryRequest, Moment, Name, Number, Request, VariableName

QUANTILES = (0.1, 0.5, 0.9)
# Ten years of dasarians. It stays below the 500 paths, so that every lead can have its own ranks.
MAX_HORIZON = 360


class WindowIn(Request):
    name: Name = "window"
    start: Moment = Field(description="The first day of its first period.")
    end: Moment = Field(description="Any day of its last period.")


Total = Annotated[
    Annotated[Grouping, Tag("<kind>")] | Annotated[WindowIn, Tag("<window>")],
    Discriminator(lambda item: "<window>" if isinstance(item, dict | WindowIn) else "<kind>"),
]


_TOTAL_HELP = "period, day, month, season, year, or a window NAME=START..END."


class ForecastRequest(DayFields, HistoryRequest):
    horizon: int | None = Field(
        None, ge=1, le=MAX_HORIZON, description="Periods. Default: a year, or a day for hourly data."
    )
    quantiles: Annotated[list[Annotated[float, Field(gt=0, lt=1)]] | None, Flag("--quantile", "P")] = Field(
        None, max_length=199, description="Default: 0.1, 0.5 and 0.9."
    )
    samples: int = Field(0, ge=0, le=PATHS, description="How many paths to return. It changes no other figure.")
    totals: Annotated[list[Total] | None, Flag("--total", "KIND", _TOTAL_HELP, windows_typed, repeated=True)] = Field(
        None, max_length=50, description="Windows to sum over, or to average over for variables that average."
    )
    thresholds: Annotated[
        dict[VariableName, Annotated[list[Number], Field(max_length=50)]] | None,
        Flag("--exceed", "VARIABLE=AMOUNT", parse=amounts_typed, repeated=True),
    ] = Field(None, description="By variable, the amounts whose chance of being exceeded each total gives.")

    @property
    def levels(self) -> tuple[float, ...]:
        return QUANTILES if self.quantiles is None else tuple(sorted(set(self.quantiles)))
