"""The fields that requests share: a model, observations, or both."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, NotRequired

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, with_config
from typing_extensions import TypedDict

from dasarian.core.errors import InputError
from dasarian.core.indices import INDICES
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families import DEFAULT_FAMILY, REGISTRY
from dasarian.jobs.flags import NO_FLAG, Flag, number
from dasarian.jobs.places.files import MAX_PLACES, areas_file, geojson_file, places_file

MAX_SERIES = 20_000
MAX_ROWS = 2_000_000
MAX_GUIDANCE_ROWS, MAX_MEMBERS = 200_000, 1000

Number = Annotated[float, Field(strict=True, ge=-1e12, le=1e12)]
Values = Annotated[list[Number | None], Field(max_length=MAX_ROWS, fail_fast=True, description="null is a gap.")]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Moment = Annotated[str, Field(max_length=40, examples=["2026-01-01"])]
Latitude = Annotated[float, Field(ge=-90, le=90)]
Longitude = Annotated[float, Field(ge=-180, le=360)]
Elevation = Annotated[float, Field(ge=-500, le=9000)]
VersionNumber = Annotated[int, Field(ge=1, le=999_999_999)]

if TYPE_CHECKING:
    VariableName = str
    FamilyName = str
    IndexName = str
else:
    VariableName = Literal[tuple(VARIABLES)]
    FamilyName = Literal[tuple(REGISTRY)]
    IndexName = Literal[tuple(INDICES)]


class Request(BaseModel):
    """A misspelt field is refused, never ignored."""

    # A validator is built when it is first used, since a command needs only one or two.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


Columns = Annotated[
    dict[Name, Annotated[str, Field(max_length=200)]] | None,
    Field(max_length=50, description="Other things known of it, such as its district. Tables of sites repeat them."),
]


class SiteIn(Request):
    name: Name
    latitude: Latitude | None = None
    longitude: Longitude | None = None
    elevation: Elevation | None = Field(None, description="Metres.")
    utc_offset: float | None = Field(None, ge=-12, le=14, description="Hours.")
    wind_height: float | None = Field(None, ge=0.5, le=100, description="Metres, of the anemometer.")
    columns: Columns = None

    def site(self) -> Site:
        return Site(**vars(self))


class PlaceIn(Request):
    """Coordinates that cannot be right cost only this place its answer. Only a plan uses the fields from `crops` on."""

    name: Name
    latitude: Number | None
    longitude: Number | None
    elevation: Elevation | None = Field(None, description="Metres. Temperature allows for it.")
    columns: Columns = None
    crops: list[Name | dict[Name, Any]] | None = Field(None, min_length=1, max_length=50, description="As a plan's.")
    soil: Name | None = Field(None, description="sand, sandy loam, loam, clay loam or clay.")
    soil_capacity: Number | None = Field(None, description="mm of available water in a metre of soil.")
    percolation: Number | None = Field(None, description="mm a day under a paddy.")
    water_supply: Number | None = Field(None, description="mm of irrigation at the field for the whole year.")
    planted: Moment | None = Field(None, description="The day that its first crop was, or will be, planted.")

    def site(self) -> Site:
        return Site(self.name, self.latitude, self.longitude, self.elevation)


class SeriesIn(Request):
    site: Name
    variable: VariableName
    start: Moment = Field(description="The first day of the first period.")
    values: Values
    unit: Name | None = Field(None, description="Default: the variable's own unit.")
    step: Step | None = Field(None, description="A finer step than the request's is aggregated.")
    unit_assumed: bool = Field(
        False, description="From /read: the file stated no unit, so `unit` is still to be judged."
    )


NetworkSite = Annotated[
    Annotated[Name, Tag("<name>")] | Annotated[SiteIn, Tag("<site>")],
    Discriminator(lambda item: "<site>" if isinstance(item, dict | SiteIn) else "<name>"),
]


class NetworkIn(Request):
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


class IndexIn(Request):
    """Monthly anomalies in °C."""

    name: IndexName
    start: Moment
    values: Values


class TercilesIn(Request):
    """Chances that add up to 1, or to 100."""

    below: Number
    normal: Number
    above: Number


class GuidanceIn(Request):
    """One source's forecast of one span of days. Its earlier issues are its hindcasts."""

    source: Name
    site: Name = Field(description='"ocean" for an ocean index.')
    variable: Name = Field(description="A variable, or an ocean index such as nino34.")
    issued: Moment
    start: Moment
    end: Moment = Field(description="The span's last day.")
    members: list[Number | None] | None = Field(
        None, max_length=MAX_MEMBERS, fail_fast=True, description="Raw values: totals for rain, means for the rest."
    )
    anomaly: Number | None = Field(None, description="In place of members: a calibrated departure from normal.")
    terciles: TercilesIn | None = Field(None, description="In place of members: calibrated chances.")


GuidanceRows = Annotated[
    list[GuidanceIn] | None,
    NO_FLAG,
    Field(max_length=MAX_GUIDANCE_ROWS, fail_fast=True, description="Weather centres' forecasts and hindcasts."),
]


class ScenarioIn(Request):
    index: IndexName
    value: Number = Field(description="An anomaly in °C.")
    month: Moment | None = Field(None, description="Default: when the index next peaks, which is December for nino34.")


def _scenario_typed(texts: list[str]) -> list[dict[str, Any]]:
    if wrong := [text for text in texts if "=" not in text]:
        raise InputError("guidance.scenario_typed", text=wrong[0])
    parts = ((index, *rest.partition("@")) for index, _, rest in (text.partition("=") for text in texts))
    return [{"index": index, "value": number(value), "month": month or None} for index, value, _, month in parts]


ModelName = Annotated[Name | None, Flag(metavar="NAME")]
SharedLatitude = Annotated[
    Latitude | None, Flag(metavar="DEGREES"), Field(description="Of every site. South is below 0.")
]
SharedLongitude = Annotated[
    Longitude | None, Flag(metavar="DEGREES"), Field(description="Of every site. West is below 0.")
]
SharedElevation = Annotated[Elevation | None, Flag(metavar="M"), Field(description="Of every site, in metres.")]


class ObservationsIn(Request):
    """Observations in any of the three schemas, which can be mixed."""

    step: Step | None = Field(None, description="Default: the model's, else dasarian, or month for monthly data.")
    series: Annotated[list[SeriesIn] | None, NO_FLAG] = Field(
        None, max_length=MAX_SERIES, fail_fast=True, description="Consecutive values of one variable at one site."
    )
    network: Annotated[NetworkIn | None, NO_FLAG] = Field(None, description="Rain at several sites.")
    records: Annotated[RecordRows | None, NO_FLAG] = Field(None, description="Weather-station rows.")
    units: Annotated[dict[VariableName, Name] | None, NO_FLAG] = Field(
        None, description="By variable, for records and for series that state no unit."
    )
    sites: Annotated[list[SiteIn] | None, NO_FLAG] = Field(
        None, max_length=MAX_SERIES, fail_fast=True, description="Each site's coordinates."
    )
    indices: Annotated[list[IndexIn] | None, NO_FLAG] = Field(None, max_length=10, description="Ocean indices.")
    keep_implausible: Annotated[bool, NO_FLAG] = Field(
        False, description="Use spans that contradict the site's record."
    )
    allow_future: Annotated[bool, NO_FLAG] = Field(
        False, description="Use values dated after today, for a what-if or a climate projection."
    )
    guidance: GuidanceRows = None
    report: Annotated[Any, NO_FLAG] = Field(None, description="From /read. Its notes join the warnings.")


MapName = Literal["outlook", "terciles", "onset", "dry_days", "season", "planting"]
GeoJson = Annotated[dict[str, Any], Field(description="A GeoJSON FeatureCollection, in WGS 84.")]
Areas = Annotated[
    Annotated[Name, Tag("<column>")] | Annotated[GeoJson, Tag("<geojson>")],
    Discriminator(lambda item: "<geojson>" if isinstance(item, dict) else "<column>"),
]
_START_HELP = "A period's first day. Default: today's period in a table or a bulletin, else where the data end."


class HistoryRequest(ObservationsIn):
    """A trained model, observations, or both."""

    model: ModelName = Field(None, description="A trained model. Without one, the given history is fitted.")
    version: VersionNumber | None = Field(None, description="Default: the pinned or the newest.")
    family: FamilyName = Field(DEFAULT_FAMILY, description="The model family.")
    start: Annotated[Moment | None, Flag(metavar="DATE", help=_START_HELP)] = Field(
        None, description="Default: the first period that the input does not finish."
    )
    only: Annotated[list[Name] | None, Flag(metavar="SITE")] = Field(
        None, max_length=MAX_SERIES, description="Answer for these sites alone."
    )
    places: Annotated[
        list[PlaceIn] | None, Flag(metavar="FILE", help="A CSV, Excel or GeoJSON file of places.", parse=places_file)
    ] = Field(None, min_length=1, max_length=MAX_PLACES, description="Answer for these in place of the sites.")
    areas: Annotated[Areas | None, Flag(metavar="COLUMN|FILE", parse=areas_file)] = Field(
        None, description="Answer for the mean of each area: a column of the sites, or GeoJSON polygons."
    )
    area_name: Annotated[Name | None, Flag(metavar="PROPERTY")] = Field(
        None, description="The GeoJSON property that names the areas. Default: name, or one like it."
    )
    max_distance: Annotated[float | None, Flag(metavar="KM")] = Field(
        None, gt=0, le=300, description="How far a rain gauge reaches. Default: 100 km, or 40 for areas."
    )
    regional: bool = Field(False, description="Make a bulletin of maps and one table, in place of a sheet a site.")
    map: MapName | None = Field(None, description="Which map an SVG file shows. Default: the job's own.")
    boundaries: Annotated[GeoJson | None, Flag(metavar="FILE", parse=geojson_file)] = Field(
        None, description="GeoJSON outlines to draw on the maps."
    )
    scenario: Annotated[
        list[ScenarioIn] | None, Flag(metavar="INDEX=VALUE[@MONTH]", parse=_scenario_typed, repeated=True)
    ] = Field(None, max_length=48, description="What if an ocean index reaches this value, such as nino34=2?")
    backtest: bool = Field(False, description="Measure the skill of a history that is given without a model.")
    latitude: SharedLatitude = None
    longitude: SharedLongitude = None
    elevation: SharedElevation = None
