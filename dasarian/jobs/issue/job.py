"""The jobs that issue a forecast, and that list or fetch those that were issued."""

import hashlib
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from dasarian.core import periods
from dasarian.core.errors import NotFoundError, TooLargeError
from dasarian.core.jsontext import to_json
from dasarian.core.steps import Step
from dasarian.jobs.add.record import as_posted
from dasarian.jobs.add.request import OwnModel
from dasarian.jobs.context import Context
from dasarian.jobs.flags import Flag
from dasarian.jobs.forecast.job import answered, prepared
from dasarian.jobs.forecast.request import ForecastRequest
from dasarian.jobs.forecaster import Forecaster
from dasarian.jobs.issue.cases import parts_to_keep
from dasarian.jobs.issue.result import Issue, IssuedForecast, Issues, KeptIssue, Known
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.request import Moment, Request, VersionNumber
from dasarian.jobs.result import Origin, Result
from dasarian.store.database.updated import UpdatedModel

# Series times periods. Each takes about 120 bytes in the database.
MAX_CASES = 1_000_000


class IssueRequest(ForecastRequest):
    model: OwnModel
    start: Annotated[Moment | None, Flag(metavar="DATE")] = Field(
        None, description="A period's first day. Default: the first period that the observations do not finish."
    )


class IssuedRequest(Request):
    model: OwnModel
    number: VersionNumber | None = Field(None, description="Give this one as it was issued, in place of the list.")


def run_issue(request: IssueRequest, context: Context) -> IssuedForecast:
    from dasarian.store.database import issues
    from dasarian.store.database.batches import now

    # What is kept must not depend on the format that it is shown in.
    context.from_today, model = False, context.model(request.model, request.version)
    asked, forecaster, spans = prepared(request, context)
    history = forecaster.history
    if (count := forecaster.horizon * sum(map(len, history.selected.values()))) > MAX_CASES:
        raise TooLargeError("issue.too_large", "only", count=count, most=MAX_CASES)
    result = answered(asked, forecaster, spans)
    # No gauge will tell what fell at a place, and a what-if is no forecast.
    is_scored = not (history.places or result.scenario)
    parts = list(parts_to_keep(Forecaster(request, history, request.horizon))) if is_scored else []
    added = model.added if isinstance(model, UpdatedModel) else None
    known = Known(
        batch=added.last_batch if added else 0,
        undone=tuple(added.undone) if added else (),
        posted=tuple(as_posted(each) for given in history.observations.given.values() for each in given),
    )
    digest = hashlib.sha256(to_json(result)).hexdigest()
    own: dict[str, Any] = vars(result) | {"known": known}
    own["_origin"] = Origin(request.model_copy(update={"start": result.start}), history)
    hindcast = history.start < periods.period_of(history.step, history.local_now())
    context.before_keeping(result)
    with context.workspace.database.writing(model.name) as connection:
        if same := issues.repeated(connection, model.name, result.start, digest):
            return IssuedForecast(**own, number=same.number, time=same.time, hindcast=same.hindcast, repeated=True)
        number = issues.next_number(connection, model.name)
        issued = IssuedForecast(**own, number=number, time=now(), hindcast=hindcast, repeated=False)
        facts = {name: getattr(issued, name) for name in ("time", "start", "family", "version", "hindcast")}
        facts |= {"step": issued.step.value, "digest": digest, "batch": known.batch, "series": len(issued.forecasts)}
        issues.keep(connection, model.name, number, to_json(issued), parts, **facts)
    return issued


def run_issued(request: IssuedRequest, context: Context) -> Result:
    """What was issued outlives the model's versions, so a model is unknown only if it has neither."""
    from dasarian.store.database import issues

    name = request.model
    with context.workspace.database.reading() as connection:
        if request.number and connection and (text := issues.answer_of(connection, name, request.number)):
            return KeptIssue(_text=text)
        rows = issues.listed(connection, name) if connection else ()
    if not rows:
        context.workspace.catalog.store.require(name)
    if request.number:
        raise NotFoundError("issue.unknown", "number", model=name, number=request.number)
    found = (Issue(**{each: getattr(row, each) for each in Issue.__dataclass_fields__}) for row in rows)
    return Issues(model=name, issued=tuple(replace(each, step=Step(each.step)) for each in found))


ISSUE = Job(
    name="issue",
    summary="Forecast from a model, and keep the forecast as it was given out, to be verified later.",
    request=IssueRequest,
    result=IssuedForecast,
    run=run_issue,
    keeps=True,
    examples={"The coming year": {}, "With totals": {"totals": ["month"]}},
)
ISSUED = Job(
    name="issued",
    summary="List the forecasts that were issued from a model, or give one as it was given out.",
    request=IssuedRequest,
    result=Result,
    run=run_issued,
)
issue, issued = as_function(ISSUE), as_function(ISSUED)
