"""What a plan is asked for."""

from typing import Annotated, Any

from pydantic import AfterValidator, Discriminator, Field, Tag

from dasarian.core.errors import InputError
from dasarian.crops.catalog import CROPS, DEFAULT_CROPS, MAX_CROPS
from dasarian.crops.conditions import Conditions, DemandTerms, check_range
from dasarian.jobs.flags import Flag, number, numbers
from dasarian.jobs.forecast.request import ForecastRequest
from dasarian.jobs.request import MAX_SERIES, Moment, Name, Number, Request


class CropIn(Request):
    """Edits the known crop that `base` or `name` names, or defines a new one with `kc` and `stages`."""

    name: Name
    base: Name | None = None
    kc: list[Number] | None = Field(None, description="The initial, mid-season and end coefficients.")
    stages: list[int] | None = Field(None, description="Days: initial, development, mid-season and late.")
    root_depth: Number | None = Field(None, description="Metres.")
    depletion: Number | None = Field(None, description="The share of the soil's water that it draws without stress.")
    flooded: bool | None = Field(None, description="Grown as a paddy.")
    value: Number | None = Field(None, description="What a harvest counts for in a sequence. Paddy 2, others 1.")
    min_temperature: Number | None = Field(None, description="°C. A dasarian with a lower mean fails the crop.")
    best_temperature: list[Number] | None = Field(None, description="°C: the means between which it grows best.")
    max_temperature: Number | None = Field(None, description="°C: the mean at which it gives nothing.")
    heat_limit: Number | None = Field(None, description="°C. Hotter days, on average, in mid-season fail the crop.")
    most_rain: Number | None = Field(None, description="mm before its late stage, past which the yield falls.")
    cool_season: bool | None = Field(None, description="It yields less for each degree above its best range's start.")
    ky: Number | None = Field(None, description="The share of the yield lost for each share of water that it lacks.")
    dry_days: int | None = Field(None, description="For a flooded crop that is sown dry: the days until flooding.")

    def traits(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CropIn.model_fields}


class PlannedCrop(CropIn):
    planted: Moment | None = Field(None, description="The day that it was, or will be, sown or transplanted.")
    schedule_from: Moment | None = Field(None, description="The planting date to list by dasarian. Default: the best.")


CropItem = Annotated[
    Annotated[Name, Tag("<name>")] | Annotated[PlannedCrop, Tag("<crop>")],
    Discriminator(lambda item: "<crop>" if isinstance(item, dict | CropIn) else "<name>"),
]


def _twelve_months(months: list[float]) -> list[float]:
    if len(months) != 12:
        raise InputError("et0.by_month", "et0")
    return [check_range("et0", each, 0, 20, "mm_a_day") for each in months]


Months = Annotated[list[Number], AfterValidator(_twelve_months)]
MonthlyEt0 = Annotated[
    Annotated[Months, Tag("<all>")] | Annotated[dict[Name, Months], Field(max_length=MAX_SERIES), Tag("<by site>")],
    Discriminator(lambda item: "<by site>" if isinstance(item, dict) else "<all>"),
]
_CROP_HELP = (
    f"{', '.join(CROPS)}, or an Indonesian name. Edit one as maize:stages=15,30,35,20, date one as "
    "maize:planted=2026-12-05, or define one as bean:kc=0.4,1.05,0.35:stages=10,20,25,10. "
    "Default: paddy, maize and soybean."
)
_TEXTS = ("name", "base", "flooded", "cool_season", "planted", "schedule_from")


def crop_typed(text: str, kind: type[CropIn] = PlannedCrop) -> dict[str, Any]:
    """NAME, then any number of :FIELD=VALUE."""
    name, *edits = text.split(":")
    crop: dict[str, Any] = {"name": name}
    for field, _, value in (edit.partition("=") for edit in edits):
        if field not in kind.model_fields:
            raise InputError("field.unknown_trait", name=field, allowed=kind.model_fields)
        if field in ("kc", "stages", "best_temperature"):
            crop[field] = numbers(value, int if field == "stages" else float)
        else:
            crop[field] = value if field in _TEXTS else number(value)
    return crop


StartToday = Annotated[
    Moment | None, Flag(metavar="DATE"), Field(description="A period's first day. Default: today's period.")
]


class FieldRequest(DemandTerms):
    """What every job that works out a crop's water is told of the field."""

    et0: Annotated[
        MonthlyEt0 | None, Flag(metavar="MM,MM,...", help="Your own ET0 a day, for 12 months.", parse=numbers)
    ] = Field(
        None, description="Your own ET0: 12 monthly values from January, in mm a day; or such a list for each site."
    )

    @property
    def conditions(self) -> Conditions:
        return Conditions.model_construct(**{name: each for name, each in self if name in Conditions.model_fields})

    def et0_of(self, site: str) -> list[float] | None:
        return self.et0.get(site) if isinstance(self.et0, dict) else self.et0


class PlanRequest(Conditions, FieldRequest, ForecastRequest):
    """The body of /forecast. `horizon`, `samples`, `totals` and `thresholds` change only a bulletin."""

    start: StartToday = None
    crops: Annotated[
        list[CropItem], Flag("--crop", "NAME", _CROP_HELP, lambda texts: list(map(crop_typed, texts)), repeated=True)
    ] = Field(list(DEFAULT_CROPS), max_length=MAX_CROPS, description=f"Known crops: {', '.join(CROPS)}.")
    brief: bool = Field(False, description="Leave each crop's `plantings` and schedule empty, for many sites.")
