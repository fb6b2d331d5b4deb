"""What the monitor is asked for."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from dasarian.core.errors import InputError
from dasarian.jobs.classify.request import Millimetres, NormalYears, SeasonRules
from dasarian.jobs.flags import Flag
from dasarian.jobs.forecast.request import ForecastRequest
from dasarian.jobs.request import Moment, Request


def _rising(field: str) -> AfterValidator:
    def check(levels: Any) -> Any:
        if not 0 < levels[0] <= levels[1] <= levels[2]:
            raise InputError("monitor.not_rising", field)
        return levels

    return AfterValidator(check)


class Thresholds(Request):
    """BMKG's, unless they are set. Three values are for its levels waspada, siaga and awas."""

    drought_days: Annotated[tuple[int, int, int], _rising("drought_days"), Flag(metavar="N N N")] = Field(
        (21, 31, 61), description="The dry days from which each level of drought is warned of."
    )
    drought_rain: Millimetres = Field(20, gt=0, le=500, description="A drought goes on if the next dasarian has less.")
    heavy_rain: Annotated[tuple[float, float, float], _rising("heavy_rain"), Flag(metavar="MM MM MM")] = Field(
        (150, 200, 300), description="The next dasarian's rain from which each level of heavy rain is warned of."
    )
    alert_chance: Annotated[float, Flag(metavar="P")] = Field(
        0.7, ge=0, lt=1, description="A warning needs a chance above this."
    )
    silent_days: int = Field(30, ge=1, le=3660, description="A late gauge is silent after so many days.")


class MonitorRequest(Thresholds, SeasonRules, ForecastRequest):
    """The body of /forecast. `horizon`, `samples`, `totals` and `thresholds` change nothing."""

    start: Annotated[Moment | None, Flag(metavar="DATE")] = Field(
        None, description="A period's first day: report as of the day before. Default: as of the last reading."
    )
    normal_years: NormalYears = None
