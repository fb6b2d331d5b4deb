"""A model's kept observations, and the batches that they came in."""

from typing import Annotated

from fastapi import Query, Response

from dasarian.core.language import Language
from dasarian.jobs.add import record
from dasarian.jobs.add.job import ADD, BATCHES
from dasarian.jobs.add.request import BatchIn
from dasarian.jobs.add.result import AddResult, Batches, KeptRecord
from dasarian.jobs.request import Name, VersionNumber
from service.kept import TABLES, ModelInPath, TableFormat, answer
from service.routing import Lang, Service, new_router, with_examples
from service.writes import WRITES

router = new_router("observations")


@router.post("/models/{name}/observations", response_model=AddResult, dependencies=WRITES, description=ADD.summary)
async def add(
    service: Service,
    name: ModelInPath,
    body: Annotated[BatchIn, with_examples(ADD.examples)],
    lang: Lang = Language.ENGLISH,
) -> Response:
    return await answer(service, ADD, vars(body) | {"model": name, "source": body.source or "HTTP"}, lang)


@router.get("/models/{name}/observations", response_model=KeptRecord, responses=TABLES)
async def observations(
    service: Service,
    name: ModelInPath,
    site: Name | None = None,
    added: Annotated[bool, Query(description="Only what has been added.")] = False,
    batch: Annotated[VersionNumber | None, Query(description="Only what this batch added or changed.")] = None,
    kind: TableFormat = "json",
    lang: Lang = Language.ENGLISH,
) -> Response:
    """A model's observations, with all that was added. The CSV is a tidy table."""
    fields = {"model": name, "only": site and [site], "added": added, "batch": batch}
    return await answer(service, record.JOB, fields, lang, kind)


@router.get("/models/{name}/batches", response_model=Batches, responses=TABLES)
async def batches(
    service: Service, name: ModelInPath, kind: TableFormat = "json", lang: Lang = Language.ENGLISH
) -> Response:
    """Every batch that was added to a model, with its time and source."""
    return await answer(service, BATCHES, {"model": name}, lang, kind)


@router.post("/models/{name}/batches/{number}/undo", response_model=Batches, dependencies=WRITES)
async def undo(service: Service, name: ModelInPath, number: VersionNumber, lang: Lang = Language.ENGLISH) -> Response:
    """Takes a batch's values back. The batch stays in the list, marked as undone."""
    return await answer(service, BATCHES, {"model": name, "undo": number}, lang)
