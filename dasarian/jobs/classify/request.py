"""What classify is asked for."""

from typing import Annotated, Literal

from pydantic import Field

from dasarian.classes.seasons import Agronomic, Rule
from dasarian.jobs.daily.request import DailyOnsetFields
from dasarian.jobs.flags import Flag
from dasarian.jobs.forecast.request import ForecastRequest
from dasarian.jobs.request import Request

MAX_SPI_SCALE = 48


Millimetres = Annotated[float, Flag(metavar="MM")]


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
    normal_years: Annotated[tuple[int, int] | None, Flag(metavar="FIRST LAST")] = Field(
        None, description="The normal's first and last year. Default: the latest 30."
    )
