"""What classify is asked for."""

from typing import Annotated, Literal

from pydantic import Field

from dasarian.jobs.flags import Flag
from dasarian.jobs.forecast.request import ForecastRequest

MAX_SPI_SCALE = 48


class ClassifyRequest(ForecastRequest):
    """The body of /forecast. `horizon`, `samples`, `totals` and `thresholds` change only a bulletin."""

    of: Literal["observations", "forecast"] = Field(
        "observations", description="With forecast: the next twelve whole months, with probabilities."
    )
    spi_scale: int = Field(3, ge=1, le=MAX_SPI_SCALE, description="Months.")
    normal_years: Annotated[tuple[int, int] | None, Flag(metavar="FIRST LAST")] = Field(
        None, description="The normal's first and last year. Default: the latest 30."
    )
