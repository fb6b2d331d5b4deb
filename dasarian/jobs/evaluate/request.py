"""What can be scored: a stored model, new data, or given numbers."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from dasarian.core.errors import InputError
from dasarian.jobs.flags import NO_FLAG, Flag
from dasarian.jobs.request import MAX_SERIES, ModelName, Name, Request, Values, VersionNumber
from dasarian.jobs.train import ONE_OR_MANY, FitRequest


def _numbers_with_gaps(text: str) -> list[float | None]:
    try:
        return [float(part) if part.strip() else None for part in text.split(",")]
    except ValueError:
        raise InputError("evaluate.not_numbers") from None


_TYPED = Flag(metavar="1,2,3", parse=_numbers_with_gaps)
_Level = Annotated[float, Field(gt=0, lt=1)]


class _Spread(Request):
    """What a forecast may have beside its mean."""

    quantiles: Annotated[dict[_Level, Values] | None, NO_FLAG] = Field(None, max_length=199, description="By level.")
    samples: Annotated[list[Values] | None, NO_FLAG] = Field(
        None, min_length=1, max_length=10_000, description="One row a path."
    )
    climatology: Annotated[Values | None, NO_FLAG] = Field(None, description="A baseline forecast, for `mse_skill`.")
    terciles: Annotated[dict[Literal["lower", "upper"], Values] | None, NO_FLAG] = Field(
        None, min_length=2, description="The normal's terciles for each case. With `samples` they give `rps`."
    )


class ComparisonRequest(_Spread):
    actual: Values = Field(min_length=1)
    forecast: Values


class BacktestRequest(FitRequest):
    model: ModelName = Field(None, description="A trained model, whose stored backtest is shown.")
    version: VersionNumber | None = Field(None, description="Default: the pinned or the newest.")
    only: Annotated[list[Name] | None, Flag(metavar="SITE")] = Field(
        None, max_length=MAX_SERIES, description="The scores of these sites alone. Default: pooled over all."
    )
    by_lead: bool = Field(False, description="The table has a row for each lead.")


class EvaluateRequest(_Spread, BacktestRequest):
    actual: Annotated[Values | None, _TYPED] = Field(None, description="Observed values, to score `forecast`.")
    forecast: Annotated[Values | None, _TYPED] = Field(None, description="A forecast from anywhere.")
    exports: Annotated[list[Path] | None, ONE_OR_MANY, Flag("--export", "FILE")] = Field(
        None, max_length=5000, description="Forecasts that were written as CSV, to score against the observations."
    )
