"""What the weather job is asked for."""

from typing import Annotated, Literal

from pydantic import Field

from dasarian.core.paths import PATHS
from dasarian.jobs.daily.request import DEFAULT_PATHS
from dasarian.jobs.flags import Flag
from dasarian.jobs.forecast.request import MAX_HORIZON
from dasarian.jobs.request import HistoryRequest, Moment

CropModel = Literal["dssat", "apsim", "aquacrop"]


class WeatherRequest(HistoryRequest):
    """Each site needs rain, the minimum and maximum temperatures, and its coordinates."""

    crop_model: CropModel = Field(description="The model whose files the archive holds.")
    samples: int = Field(DEFAULT_PATHS, ge=1, le=PATHS, description="Paths. Each is a file.")
    horizon: int | None = Field(None, ge=1, le=MAX_HORIZON, description="Periods. Default: a year.")
    since: Annotated[Moment | None, Flag(metavar="DATE")] = Field(
        None, description="Begin each file with the observed days from this one, up to two years before the start."
    )
    coastal: bool = Field(False, description="The site is on a coast, for radiation estimated from temperature.")
