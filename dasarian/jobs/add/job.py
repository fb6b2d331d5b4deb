"""The jobs that keep a batch of observations, and that list and undo batches."""

from typing import Any

from dasarian.core.errors import InputError
from dasarian.core.parts import Notice
from dasarian.jobs.add.changes import Changes, changes_to
from dasarian.jobs.add.gate import Passed, through_gate
from dasarian.jobs.add.request import AddRequest, BatchesRequest
from dasarian.jobs.add.result import AddResult, Batch, Batches
from dasarian.jobs.add.room import check_room
from dasarian.jobs.context import Context
from dasarian.jobs.guidance.adding import addable_guidance, new_guidance
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function

_CARRYING = ("series", "network", "records", "indices", "sites", "guidance")


def run_add(request: AddRequest, context: Context) -> AddResult:
    # Here and below, so that a service which keeps nothing never loads SQLAlchemy.
    from dasarian.store.database import batches as log
    from dasarian.store.database.guidance import write_guidance

    model, database = context.model(request.model), context.workspace.database
    if not (context.data or context.indices or context.guidance or any(getattr(request, name) for name in _CARRYING)):
        raise InputError("add.nothing", "series")
    passed, number = through_gate(request, context, model), None
    guidance = addable_guidance(request, context, model, passed)
    with database.writing(model.name) as connection:
        # Compared under the lock, so that two writers of the same rows make one batch.
        changes = changes_to(held := database.updated(model.trained, connection), passed.series, passed.sites)
        rows, of_guidance = new_guidance(held, guidance, changes)
        if changes.series or changes.sites or rows:
            check_room(held, changes.series, rows)
            facts = _counts(changes, passed) | {
                "source": _source(request),
                "first": min((each.first for each in changes.summaries or of_guidance), default=None),
                "last": max((each.last for each in changes.summaries or of_guidance), default=None),
            }
            number = log.append(connection, model.name, changes.series, changes.sites, **facts)
            write_guidance(connection, model.name, number, rows)
        result = AddResult(
            model=model.name,
            batch=number,
            **_counts(changes, passed),
            new_sites=tuple(passed.new_sites),
            series=tuple(changes.summaries),
            guidance=tuple(of_guidance),
            corrections=tuple(changes.corrections),
            refusals=tuple(passed.refusals),
            warnings=passed.warnings,
            notices=[Notice.of(each) for each in passed.warnings],
        )
        context.before_keeping(result)
    return result


def _counts(changes: Changes, passed: Passed) -> dict[str, Any]:
    return {name: getattr(changes, name) for name in ("added", "changed", "unchanged")} | {"refused": passed.refused}


def _source(request: AddRequest) -> str:
    """Without control characters, one of which PostgreSQL would refuse."""
    return "".join(letter if letter.isprintable() else "?" for letter in request.source or "")


def run_batches(request: BatchesRequest, context: Context) -> Batches:
    from dasarian.store.database import batches as log

    name, database = request.model, context.workspace.database
    context.workspace.catalog.store.require(name)
    if request.undo:
        with database.writing(name) as writer:
            log.undo(writer, name, request.undo)
    with database.reading() as reader:
        rows = log.listed(reader, name) if reader else ()
    fields = Batch.__dataclass_fields__
    return Batches(model=name, batches=tuple(Batch(**{each: getattr(row, each) for each in fields}) for row in rows))


_DAYS = {"site": "synthetic-station", "variable": "rain", "step": "day", "start": "2026-01-01"}
ADD = Job(
    name="add",
    summary="Keep observations for a model. Every job on that model then uses them.",
    request=AddRequest,
    result=AddResult,
    run=run_add,
    examples={"Three days of rain": {"series": [{**_DAYS, "values": [0, 12.5, 3]}], "source": "an example"}},
)
BATCHES = Job(
    name="batches",
    summary="List the batches of observations that were added to a model, or undo one.",
    request=BatchesRequest,
    result=Batches,
    run=run_batches,
)
add, batches = as_function(ADD), as_function(BATCHES)
