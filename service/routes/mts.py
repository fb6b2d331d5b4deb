"""POST /mts/significance."""

import random
from typing import Annotated, Any

from fastapi import Body as FromBody
from fastapi import Request, Response
from pydantic import Discriminator, Field, Tag

from dasarian.jobs.request import MAX_ROWS, MAX_SERIES, Name, RecordRows, SiteIn, VersionNumber
from dasarian.jobs.request import Request as Body
from dasarian.mts import Design, StoredAnalysis, analyse, open_analysis
from dasarian.mts.design import Scheme
from dasarian.mts.posted import stations_of
from dasarian.quality.rows import MAX_COLUMNS
from service.mts_answers import SignificanceOut
from service.routing import json_response, new_router
from service.transition import model_named, respond, version_named

router = new_router("mts")

NamedGroups = Annotated[dict[Name, Annotated[list[int], Field(max_length=12)]], Field(max_length=12)]
GroupBy = Annotated[
    Annotated[Scheme, Tag("<scheme>")] | Annotated[NamedGroups, Tag("<named>")],
    Discriminator(lambda given: "<named>" if isinstance(given, dict) else "<scheme>"),
]
Lead = Annotated[
    Annotated[int, Field(strict=True, ge=0), Tag("<intervals>")] | Annotated[Name, Tag("<time>")],
    Discriminator(lambda given: "<time>" if isinstance(given, str) else "<intervals>"),
]


class SignificanceIn(Body):
    """A station's records to analyse, or a stored analysis with any new records to score."""

    records: RecordRows | None = Field(None, description="With `rain` or `rain_rate`. Columns may have any name.")
    parameters: list[Name] | None = Field(None, max_length=MAX_COLUMNS, description="Default: every column.")
    group_by: GroupBy | None = Field(None, description='Default: month. Or name groups: {"wet": [11, 12, 1]}.')
    lead: Lead | None = Field(None, description="Test against later rain: a number of intervals, or 30min, 3h, 1d.")
    seed: int | None = Field(None, ge=0, lt=2**32, description="For the Bees Algorithm and the splits. Default: 0.")
    rows: int = Field(0, ge=0, le=MAX_ROWS, description="Give the values of up to this many rows of each group.")
    main_site: Name | None = Field(None, description="Default: the first. The others are compared with it.")
    sites: list[SiteIn] | None = Field(None, max_length=MAX_SERIES, description="For times in UTC: `utc_offset`.")
    model: Name | None = Field(None, description="A stored analysis, of kind mts.")
    version: VersionNumber | None = Field(None, description="Default: the newest.")

    def answer(self, stored: StoredAnalysis | None) -> dict[str, Any]:
        asked = self.model_dump(include=set(vars(Design())), exclude_none=True)
        sites = [site.site() for site in self.sites or ()]
        warnings: list[str] = []
        stations = stations_of(self.records or (), [stored.site, *sites] if stored else sites, warnings)
        if stored:
            stored.refuse_changes(asked)
            answer = stored.answer(stations, main_site=self.main_site, rows=self.rows)
        else:
            answer = analyse(stations, Design(**asked), main_site=self.main_site).answer(rows=self.rows)
        return answer | {"warnings": warnings + answer["warnings"]}


def _example_rows() -> list[dict[str, Any]]:
    """Four made-up weeks of daily rows, in which wet days are cool and humid and pressure is noise."""
    noise = random.Random(1)
    rain = [max(round(noise.gauss(-2, 12), 1), 0) for _ in range(28)]
    return [
        {
            "time": f"2026-02-{day:02}",
            "temperature": round(noise.gauss(26 if amount else 27.5, 0.7), 1),
            "humidity": round(noise.gauss(89 if amount else 79, 3)),
            "pressure": round(noise.gauss(1008, 1.5), 1),
            "rain": amount,
        }
        for day, amount in enumerate(rain, 1)
    ]


EXAMPLES: dict[str, Any] = {
    "A month of made-up records": {"records": _example_rows()},
    "Against the next day's rain, with rows to plot": {"records": _example_rows(), "lead": "1d", "rows": 10},
}


@router.post("/mts/significance", response_model=SignificanceOut)
async def significance(
    body: Annotated[
        SignificanceIn, FromBody(openapi_examples={name: {"value": each} for name, each in EXAMPLES.items()})
    ],
    request: Request,
) -> Response:
    """Which weather parameters go with rain: a significance test, and the Mahalanobis-Taguchi analysis beside it."""
    if body.model is None:
        await model_named(request, None, body.version)  # Refuses a version without a model.
    version = await version_named(request, body.model, body.version) if body.model else None
    return await respond(request, lambda: json_response(body.answer(open_analysis(version) if version else None)))
