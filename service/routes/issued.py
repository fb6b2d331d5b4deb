"""A model's issued forecasts, and their verification."""

from typing import Annotated, Literal

from fastapi import Query, Response

from dasarian.core.errors import InputError
from dasarian.core.language import Language
from dasarian.jobs.forecast.request import ForecastRequest
from dasarian.jobs.issue.job import ISSUE, ISSUED
from dasarian.jobs.issue.result import IssuedForecast, Issues
from dasarian.jobs.request import Moment, Name, VersionNumber
from dasarian.jobs.verify.job import JOB as VERIFY
from dasarian.jobs.verify.result import Verification
from service.downloads import described
from service.kept import TABLES, ModelInPath, TableFormat, answer
from service.routing import Lang, Service, new_router, with_examples
from service.writes import WRITES

router = new_router("issued")


@router.post("/models/{name}/issued", response_model=IssuedForecast, dependencies=WRITES, description=ISSUE.summary)
async def issue(
    service: Service,
    name: ModelInPath,
    body: Annotated[ForecastRequest, with_examples(ISSUE.examples)],
    lang: Lang = Language.ENGLISH,
) -> Response:
    if body.model not in (None, name):
        raise InputError("issue.other_model", "model", model=name, other=body.model)
    return await answer(service, ISSUE, vars(body) | {"model": name}, lang)


@router.get("/models/{name}/issued", response_model=Issues, responses=TABLES)
async def issues(
    service: Service, name: ModelInPath, kind: TableFormat = "json", lang: Lang = Language.ENGLISH
) -> Response:
    """Every forecast that was issued from a model."""
    return await answer(service, ISSUED, {"model": name}, lang, kind)


@router.get("/models/{name}/issued/{number}", response_model=IssuedForecast, responses=TABLES)
async def issued(
    service: Service,
    name: ModelInPath,
    number: VersionNumber,
    kind: TableFormat = "json",
    lang: Lang = Language.ENGLISH,
) -> Response:
    """One forecast as it was given out. Its JSON is in English, and never changes."""
    return await answer(service, ISSUED, {"model": name, "number": number}, lang, kind)


@router.get(
    "/models/{name}/verification", response_model=Verification, responses={200: described("csv", "xlsx", "html")}
)
async def verification(
    service: Service,
    name: ModelInPath,
    site: Name | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    kind: Annotated[Literal["json", "csv", "xlsx", "html"], Query(alias="format")] = "json",
    lang: Lang = Language.ENGLISH,
) -> Response:
    """The issued forecasts' scores. `since` and `until` choose them by their start."""
    return await answer(
        service, VERIFY, {"model": name, "only": site and [site], "since": since, "until": until}, lang, kind
    )
