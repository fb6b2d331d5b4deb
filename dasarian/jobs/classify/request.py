"""What classify is asked for."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from dasarian.classes.seasons import Agronomic, Rule
from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.jobs.daily.request import DailyOnsetFields
from dasarian.jobs.flags import Flag
from dasarian.jobs.forecast.request import ForecastRequest
from dasarian.jobs.request import Request

MAX_SPI_SCALE = 48


Millimetres = Annotated[float, Flag(metavar="MM")]


def _in_order(span: tuple[int, int] | None) -> tuple[int, int] | None:
    if span and not periods.FIRST_YEAR <= span[0] <= span[1] <= periods.LAST_YEAR:
        raise InputError("classify.not_years", "normal_years", first=periods.FIRST_YEAR, last=periods.LAST_YEAR)
    return span


NormalYears = Annotated[
    tuple[int, int] | None,
    AfterValidator(_in_order),
    Flag(metavar="FIRST LAST"),
    Field(description="The normal's first and last year. Default: the latest 30."),
]


class SeasonRules(Request):
    """How a rainy season is told, for every request that speaks of one."""

    season_rule: Rule | None = Field(None, description="The rule to lead with. Default: the one that suits each site.")
    onset_rain: Millimetres = Field(Agronomic.first, gt=0, le=200, description="The agronomic onset's first dasarian.")
    onset_next_rain: Millimetres = Field(Agronomic.following, ge=0, le=400, description="Its next two, together.")
    end_capacity: Millimetres = Field(
        Agronomic.capacity, gt=0, le=500, description="The soil water that ends the agronomic season by running out."
    )
    end_loss: Millimetres = Field(Agronomic.loss, gt=0, le=20, description="What that soil loses in a day.")

    @property
    def agronomic(self) -> Agronomic:
        return Agronomic(self.onset_rain, self.onset_next_rain, self.end_capacity, self.end_loss)


class ClassifyRequest(DailyOnsetFields, SeasonRules, ForecastRequest):
    """The body of /forecast. `horizon`, `samples`, `totals` and `thresholds` change only a bulletin."""

    of: Literal["observations", "forecast"] = Field(
        "observations", description="With forecast: the next twelve whole months, with probabilities."
    )
    spi_scale: int = Field(3, ge=1, le=MAX_SPI_SCALE, description="Months.")
    normal_years: NormalYears = None
