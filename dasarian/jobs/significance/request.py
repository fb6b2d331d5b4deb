"""What the significance job is asked."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Discriminator, Field, Tag

from dasarian.core.errors import InputError
from dasarian.jobs.flags import NO_FLAG, Flag
from dasarian.jobs.request import MAX_ROWS, MAX_SERIES, ModelName, Name, RecordRows, Request, SiteIn, VersionNumber
from dasarian.mts.design import Scheme
from dasarian.quality.rows import MAX_COLUMNS

NamedGroups = Annotated[dict[Name, Annotated[list[int], Field(max_length=12)]], Field(max_length=12)]
GroupBy = Annotated[
    Annotated[Scheme, Tag("<scheme>")] | Annotated[NamedGroups, Tag("<named>")],
    Discriminator(lambda given: "<named>" if isinstance(given, dict) else "<scheme>"),
]
Lead = Annotated[
    Annotated[int, Field(strict=True, ge=0), Tag("<intervals>")] | Annotated[Name, Tag("<time>")],
    Discriminator(lambda given: "<time>" if isinstance(given, str) else "<intervals>"),
]


def _grouping(texts: Sequence[str]) -> str | dict[str, list[int]]:
    if len(texts) == 1 and "=" not in texts[0]:
        return texts[0]
    groups: dict[str, list[int]] = {}
    for text in texts:
        name, _, months = text.rpartition("=")
        try:
            groups.setdefault(name or months, []).extend(map(int, months.split(",")))
        except ValueError:
            raise InputError("mts.no_months", "group_by", text=text) from None
    return groups


_GROUP_BY = Flag(
    metavar="HOW",
    help="month (the default), season, all, or NAME=MONTHS, as wet=11,12,1.",
    parse=_grouping,
    repeated=True,
)


class SignificanceRequest(Request):
    """A station's records to analyse, or a stored analysis with any new records to score."""

    records: Annotated[RecordRows | None, NO_FLAG] = Field(
        None, description="With `rain` or `rain_rate`. Columns may have any name."
    )
    parameters: Annotated[list[Name] | None, Flag("--parameter", "NAME")] = Field(
        None, max_length=MAX_COLUMNS, description="The columns to analyse. Default: all."
    )
    group_by: Annotated[GroupBy | None, _GROUP_BY] = Field(
        None, description='Default: month. Or name groups: {"wet": [11, 12, 1]}.'
    )
    lead: Annotated[Lead | None, Flag(metavar="TIME", parse=str)] = Field(
        None, description="Test against later rain: a number of intervals, or 30min, 3h, 1d."
    )
    seed: int | None = Field(None, ge=0, lt=2**32, description="For the Bees Algorithm and the splits. Default: 0.")
    rows: int = Field(0, ge=0, le=MAX_ROWS, description="Give the values of up to this many rows of each group.")
    main_site: Annotated[Name | None, Flag(metavar="SITE")] = Field(
        None, description="Default: the first. The others are compared with it."
    )
    sites: Annotated[list[SiteIn] | None, NO_FLAG] = Field(
        None, max_length=MAX_SERIES, description="For times in UTC: `utc_offset`."
    )
    allow_future: Annotated[bool, NO_FLAG] = Field(False, description="Use rows dated after today, for a what-if.")
    model: ModelName = Field(None, description="A stored analysis, of kind mts.")
    version: VersionNumber | None = Field(None, description="Default: the pinned or the newest.")
