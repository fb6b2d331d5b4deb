"""The verify job: a model's issued forecasts against its observations as they now stand."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from dasarian.core import periods
from dasarian.core.interruption import stop_if_abandoned
from dasarian.core.messages import Message
from dasarian.core.parts import Notice
from dasarian.core.steps import Step
from dasarian.jobs.add.request import OwnModel
from dasarian.jobs.context import Context
from dasarian.jobs.flags import Flag
from dasarian.jobs.history import SYNTHETIC
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.request import MAX_SERIES, Moment, Name, Request
from dasarian.jobs.verify.result import Verification
from dasarian.jobs.verify.scorer import Scorer

# Fewer years of outcomes than this say more of the weather than of the forecasts.
FEW_YEARS = 3
_SERIES_AT_ONCE = 1000


class VerifyRequest(Request):
    model: OwnModel
    only: Annotated[list[Name] | None, Flag(metavar="SITE")] = Field(
        None, max_length=MAX_SERIES, description="These sites alone."
    )
    since: Annotated[Moment | None, Flag(metavar="DATE")] = Field(None, description="Forecasts that start from then.")
    until: Annotated[Moment | None, Flag(metavar="DATE")] = Field(None, description="Forecasts that start by then.")


def run(request: VerifyRequest, context: Context) -> Verification:
    from dasarian.store.database import issues

    model, database = context.model(request.model), context.workspace.database
    for site in request.only or ():
        model.require_site(site, "only")
    with database.reading() as connection:
        rows = _within(issues.listed(connection, model.name) if connection else (), request)
        # An issue for places or of a scenario has no cases, and is never scored.
        scorable = issues.scorable(connection, model.name) if connection else set()
    issued = {row.number: row for row in rows if row.step == model.step and row.number in scorable}
    scorers = {hindcast: Scorer(model, request.only or ()) for hindcast in (False, True)}
    starts: dict[int, int] = {}  # of the issues that have an outcome
    due = {number: row for number, row in issued.items() if periods.parse_period(model.step, row.start) < model.end}
    for numbers in _groups(due):
        # A read of its own for each, so that SQLite's writers do not wait for the whole job.
        with database.reading() as connection:
            parts = issues.parts_of(connection, model.name, numbers) if connection else []
        for number, part in parts:
            stop_if_abandoned()
            if scorers[due[number].hindcast].take(part, start := periods.parse_period(model.step, due[number].start)):
                starts[number] = start
    forecasts, hindcasts = scorers[False].verified(), scorers[True].verified()
    warnings = [SYNTHETIC] * bool(model.manifest["synthetic"])
    if not starts:
        warnings.append(Message("verify.no_outcome" if rows else "verify.nothing_issued", model=model.name))
    elif model.step is not Step.HOUR and model.end - min(starts.values()) < FEW_YEARS * model.step.cycle:
        warnings.append(Message("verify.few_years", fewest=FEW_YEARS))
    if hindcasts:
        warnings.append(Message("verify.hindcasts"))
    return Verification(
        model=model.name,
        synthetic=bool(model.manifest["synthetic"]),
        step=model.step,
        issues=len(starts),
        awaited=len(issued) - len(starts),
        forecasts=forecasts,
        hindcasts=hindcasts,
        warnings=warnings,
        notices=[Notice.of(each) for each in warnings],
    )


def _within(rows: Sequence[Any], request: VerifyRequest) -> list[Any]:
    since = request.since and periods.parse_moment(request.since, "since")
    until = request.until and periods.parse_moment(request.until, "until")
    dated = ((row, periods.parse_moment(row.start, "start")) for row in rows)
    return [row for row, start in dated if (since or start) <= start <= (until or start)]


def _groups(rows: Mapping[int, Any]) -> Iterator[list[int]]:
    numbers = list(rows)
    size = max(_SERIES_AT_ONCE // max((row.series for row in rows.values()), default=1), 1)
    return (numbers[first : first + size] for first in range(0, len(numbers), size))


JOB = Job(
    name="verify",
    summary="Score a model's issued forecasts against what came, by site, lead and season.",
    request=VerifyRequest,
    result=Verification,
    run=run,
    files=("csv", "xlsx", "html"),
)
verify = as_function(JOB)
