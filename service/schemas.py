"""The request bodies that the routes share."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, NotRequired

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, with_config
from typing_extensions import TypedDict

from dasarian.families import DEFAULT_FAMILY, REGISTRY
from dasarian.history import History
from dasarian.indices import NOAA_FILES
from dasarian.observations import Observations
from dasarian.series import Indices, Site
from dasarian.steps import Step
from dasarian.store.model import Model
from dasarian.variables import VARIABLES

MAX_SERIES = 20_000
MAX_ROWS = 2_000_000

Number = Annotated[float, Field(strict=True, ge=-1e12, le=1e12)]
Values = Annotated[list[Number | None], Field(max_length=MAX_ROWS, fail_fast=True, description="null is a gap.")]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Moment = Annotated[str, Field(max_length=40, examples=["2026-01-01"])]
VersionNumber = Annotated[int, Field(ge=1, le=999_999_999)]

if TYPE_CHECKING:
    VariableName = str
    FamilyName = str
    IndexName = str
else:
    VariableName = Literal[tuple(VARIABLES)]
    FamilyName = Literal[tuple(REGISTRY)]
    IndexName = Literal[tuple(NOAA_FILES)]


class Body(BaseModel):
    """A misspelt field is refused, never ignored."""

    model_config = ConfigDict(extra="forbid")


class SiteIn(Body):
    name: Name
    latitude: float | None = Field(None, ge=-90, le=90)
    longitude: float | None = Field(None, ge=-180, le=360)
    elevation: float | None = Field(None, ge=-500, le=9000, description="Metres.")
    utc_offset: float | None = Field(None, ge=-12, le=14, description="Hours.")
    wind_height: float | None = Field(None, ge=0.5, le=100, description="Metres, of the anemometer.")

    def site(self) -> Site:
        return Site(**vars(self))


class SeriesIn(Body):
    site: Name
    variable: VariableName
    start: Moment = Field(description="The first day of the first period.")
    values: Values
    unit: Name | None = Field(None, description="Default: the variable's own unit.")
    step: Step | None = Field(None, description="A finer step than the request's is aggregated.")


NetworkSite = Annotated[
    Annotated[Name, Tag("<name>")] | Annotated[SiteIn, Tag("<site>")],
    Discriminator(lambda item: "<site>" if isinstance(item, dict | SiteIn) else "<name>"),
]


class NetworkIn(Body):
    """Rain at several sites."""

    start: Moment
    sites: list[NetworkSite] = Field(min_length=1, max_length=MAX_SERIES)
    values: list[Values] = Field(
        max_length=MAX_ROWS, fail_fast=True, description="One row a period, one column a site."
    )
    unit: Name | None = None
    step: Step | None = None


@with_config(extra="allow")
class Record(TypedDict, extra_items=Number | None):  # type: ignore[call-arg]
    """A weather-station row. Every other key is a variable."""

    time: Moment
    site: NotRequired[Name | None]


RecordRows = Annotated[list[Record], Field(max_length=MAX_ROWS, fail_fast=True)]


class IndexIn(Body):
    """Monthly anomalies in °C."""

    name: IndexName
    start: Moment
    values: Values


class HistoryIn(Body):
    """A trained model, observations, or both."""

    model: Name | None = Field(None, description="A trained model. Without one, the posted history is fitted.")
    version: VersionNumber | None = Field(None, description="Default: the newest.")
    family: FamilyName = DEFAULT_FAMILY
    step: Step | None = Field(None, description="Default: the model's, else dasarian, or month for monthly data.")
    series: list[SeriesIn] | None = Field(None, max_length=MAX_SERIES, fail_fast=True)
    network: NetworkIn | None = None
    records: RecordRows | None = None
    units: dict[VariableName, Name] | None = Field(
        None, description="By variable, for records and for series that state no unit."
    )
    sites: list[SiteIn] | None = Field(None, max_length=MAX_SERIES, fail_fast=True)
    indices: list[IndexIn] | None = Field(None, max_length=10)
    start: Moment | None = Field(None, description="Default: the first period that the input does not finish.")
    only: list[Name] | None = Field(None, max_length=MAX_SERIES, description="Answer for these sites alone.")
    backtest: bool = Field(False, description="Measure the skill of a history that is posted without a model.")
    report: Any = Field(None, description="Ignored, so that the answer of /read can be posted as it is.")

    def _own_step(self) -> Step | None:
        """Series that say they are monthly, or monthly records, need no `step` beside them."""
        stated = [each.step for each in [*(self.series or ()), self.network] if each]
        if self.step or not all(stated):
            return self.step
        rows = self.records or ()
        monthly_rows = all(row["time"][8:] == "01" for row in rows) and len({row["time"] for row in rows}) > 1
        return Step.MONTH if monthly_rows or Step.MONTH in stated else None

    def history(self, model: Model | None, published: Indices) -> History:
        observations, units = Observations.at(self.step if model else self._own_step(), model), self.units or {}
        for position, site in enumerate(self.sites or ()):
            observations.add_site(site.site(), f"sites[{position}].name")
        for position, series in enumerate(self.series or ()):
            given: dict[str, Any] = vars(series) | {"unit": series.unit or units.get(series.variable)}
            observations.add_values(**given, field=f"series[{position}]")
        if network := self.network:
            for described in network.sites:
                if isinstance(described, SiteIn):
                    observations.add_site(described.site(), "network.sites")
            names = [each if isinstance(each, str) else each.name for each in network.sites]
            unit = network.unit or units.get("rain")
            observations.add_network(network.start, names, network.values, step=network.step, unit=unit)
        if self.records:
            observations.add_records(self.records, units)
        for position, index in enumerate(self.indices or ()):
            observations.add_index(**vars(index), field=f"indices[{position}]")
        return History(observations, start=self.start, only=self.only or (), published=published)
