"""What a training run is asked for. The run itself is in `training`, which this package never imports."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, field_validator, model_validator

from dasarian.core.errors import InputError
from dasarian.core.steps import Step
from dasarian.families import REGISTRY
from dasarian.families.settings import assigned
from dasarian.jobs.flags import NO_FLAG, Flag
from dasarian.jobs.request import GuidanceRows, IndexIn, Name, Request, SharedElevation, SharedLatitude, SharedLongitude
from dasarian.store.versions import check_name

_IndexOrFile = Annotated[
    Annotated[Path, Tag("<file>")] | Annotated[IndexIn, Tag("<index>")],
    Discriminator(lambda item: "<index>" if isinstance(item, dict | IndexIn) else "<file>"),
]
ONE_OR_MANY = BeforeValidator(lambda given: [given] if isinstance(given, str | Path) else given)
_OPTION_HELP = "`dasarian families F` lists the names."


class FitRequest(Request):
    """How to fit and backtest."""

    families: Annotated[list[Name] | None, ONE_OR_MANY, Flag("--family", "F")] = Field(
        None, description=f"Of: {', '.join(REGISTRY)}. Default: all that suit."
    )
    options: Annotated[
        dict[str, dict[str, Any]] | None, Flag("--option", "FAMILY.NAME=VALUE", _OPTION_HELP, assigned, repeated=True)
    ] = Field(None, description='By family, such as {"svr": {"kernel": "linear"}}.')
    options_file: Annotated[Path | None, Flag("--options", "FILE")] = Field(
        None, description="The same in TOML, with a table for each family."
    )
    step: Step | None = Field(None, description="Default: dasarian, or month for monthly data.")
    indices: Annotated[list[_IndexOrFile] | None, ONE_OR_MANY, NO_FLAG] = Field(
        None, max_length=10, description="Ocean indices, or files of them, over the store's saved copy."
    )
    guidance: GuidanceRows = None
    jobs: int | None = Field(None, ge=1, description="Processes. Default: up to one for each core.")
    scheduler: Annotated[Name | None, Flag(metavar="ADDRESS")] = Field(
        None, description="Fit on a Dask cluster, such as tcp://10.0.0.5:8786."
    )

    @model_validator(mode="after")
    def _one_place_to_work(self) -> Self:
        if self.jobs and self.scheduler:
            raise InputError("training.jobs_and_scheduler", "jobs")
        return self


class TrainRequest(FitRequest):
    name: Annotated[str, Flag(metavar="NAME")] = Field(description="The model to make a new version of.")
    latitude: SharedLatitude = None
    longitude: Annotated[SharedLongitude, Field(description="Of a model's only site. West is below 0.")] = None
    elevation: SharedElevation = None

    @field_validator("name")
    @classmethod
    def _can_name_a_folder(cls, name: str) -> str:
        check_name(name)
        return name
