"""What is asked about a scheme."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Discriminator, Field, Tag

from dasarian.core.errors import InputError
from dasarian.crops.calendar import YEAR
from dasarian.jobs.flags import Flag, number, numbers
from dasarian.jobs.plan.request import CropIn, FieldRequest, StartToday, crop_typed
from dasarian.jobs.request import HistoryRequest, Moment, Name, Request

MAX_GROUPS, MAX_PATTERNS, MAX_STAGGER = 12, 8, 6

Hectares = Annotated[float, Field(gt=0, le=1e7)]
PatternCrop = Annotated[
    Annotated[Name, Tag("<name>")] | Annotated[CropIn, Tag("<crop>")],
    Discriminator(lambda item: "<crop>" if isinstance(item, dict | CropIn) else "<name>"),
]
PatternCrops = Annotated[list[PatternCrop], Field(min_length=1, max_length=12)]


class PatternIn(Request):
    crops: PatternCrops = Field(description="In order, each from the last one's harvest. `fallow` is 30 idle days.")
    share: Hectares = Field(1, description="Its part of every group, against the other patterns'. Hectares will do.")


PatternItem = Annotated[
    Annotated[PatternCrops, Tag("<crops>")] | Annotated[PatternIn, Tag("<pattern>")],
    Discriminator(lambda item: "<pattern>" if isinstance(item, dict | PatternIn) else "<crops>"),
]
Groups = Annotated[
    Annotated[int, Field(ge=1, le=MAX_GROUPS), Tag("<count>")]
    | Annotated[list[Hectares], Field(min_length=1, max_length=MAX_GROUPS), Tag("<hectares>")],
    Discriminator(lambda item: "<hectares>" if isinstance(item, list) else "<count>"),
]


def _whole_year(flows: list[float]) -> list[float]:
    if len(flows) != YEAR:
        raise InputError("scheme.not_36", "supply", count=len(flows))
    return flows


Supply = Annotated[list[Annotated[float, Field(ge=0, le=1e9)]], AfterValidator(_whole_year)]


def _pattern_typed(text: str) -> dict[str, Any]:
    """CROP+CROP..., and then @SHARE if it has one."""
    crops, _, share = text.partition("@")
    # A comma parts crops too, unless a crop's edits need it for their own lists.
    names = (crops if ":" in crops else crops.replace(",", "+")).split("+")
    return {"crops": [crop_typed(each.strip(), CropIn) for each in names], "share": number(share or "1")}


def _groups_typed(text: str) -> Any:
    return numbers(text) if "," in text else number(text, int)


_PATTERN_HELP = "Crops in order, as paddy+paddy+soybean. Add @600 for its share of the land. `fallow` is 30 idle days."


class SchemeRequest(FieldRequest, HistoryRequest):
    """A site's rain as for /forecast, and the scheme.

    The supply is `supply`, or else a series of `river_flow` among the observations, at any site.
    """

    start: StartToday = None
    hectares: Hectares | None = Field(None, description="The scheme's area. Default: the sum of the groups'.")
    groups: Annotated[Groups, Flag(metavar="N|HA,HA,...", parse=_groups_typed)] = Field(
        1, description="How many equal groups of fields (golongan), or each one's hectares, in the order of starting."
    )
    patterns: Annotated[
        list[PatternItem],
        Flag("--pattern", "CROPS", _PATTERN_HELP, lambda texts: list(map(_pattern_typed, texts)), repeated=True),
    ] = Field([["paddy", "paddy", "soybean"]], min_length=1, max_length=MAX_PATTERNS, description="Grown side by side.")
    supply: Annotated[Supply | None, Flag(metavar="FLOW,FLOW,...", parse=numbers)] = Field(
        None, description="The dependable flow at the intake in each of the 36 dasarians, from 1 January."
    )
    supply_unit: Literal["l/s", "m3/s"] = Field("l/s", description="Of `supply`.")
    first_date: Annotated[Moment | None, Flag(metavar="DATE")] = Field(
        None, description="The dasarian in which the first group starts, in any year. Default: the best."
    )
    stagger: int | None = Field(
        None, ge=0, le=MAX_STAGGER, description="Dasarians between one group's start and the next. Default: the best."
    )
