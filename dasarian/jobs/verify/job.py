"""The verify job: a model's issued forecasts against its observations as they now stand."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.messages import Message
from dasarian.core.parts import Notice
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families.hindcasts import DECILES
from dasarian.jobs.add.request import OwnModel
from dasarian.jobs.context import Context
from dasarian.jobs.flags import Flag
from dasarian.jobs.history import SYNTHETIC
from dasarian.jobs.issue import cases
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.request import MAX_SERIES, Moment, Name, Request
from dasarian.jobs.verify.board import Board, range_losses, seasons_of, verified
from dasarian.jobs.verify.result import Verification
from dasarian.store.model import Model
from dasarian.verification import scores

# Fewer years of outcomes than this say more of the weather than of the forecasts.
FEW_YEARS = 3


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
    only = set(request.only or ())
    keys, starts = {key for key in model.keys if not only or key.site in only}, []
    boards: dict[bool, dict[str, Board]] = {False: {}, True: {}}  # by whether they are hindcasts
    awaited = 0
    for row in (row for row in rows if row.step == model.step):
        # A read of its own for each, so that SQLite's writers do not wait for the whole job.
        with database.reading() as connection:
            parts = issues.parts_of(connection, model.name, row.number) if connection else []
        start = periods.parse_period(model.step, row.start)
        if sum(_score(part, start, model, keys, boards[row.hindcast]) for part in parts):
            starts.append(start)
        elif parts:  # An issue for places or of a scenario has none, and is never scored.
            awaited += 1
    warnings = [SYNTHETIC] * bool(model.manifest["synthetic"])
    if not starts:
        warnings.append(Message("verify.no_outcome" if rows else "verify.nothing_issued", model=model.name))
    elif model.step is not Step.HOUR and model.end - min(starts) < FEW_YEARS * model.step.cycle:
        warnings.append(Message("verify.few_years", fewest=FEW_YEARS))
    if boards[True]:
        warnings.append(Message("verify.hindcasts"))
    return Verification(
        model=model.name,
        synthetic=bool(model.manifest["synthetic"]),
        step=model.step,
        issues=len(starts),
        awaited=awaited,
        forecasts=verified(boards[False].values()),
        hindcasts=verified(boards[True].values()),
        warnings=warnings,
        notices=[Notice.of(each) for each in warnings],
    )


def _within(rows: Sequence[Any], request: VerifyRequest) -> list[Any]:
    since = request.since and periods.parse_moment(request.since, "since")
    until = request.until and periods.parse_moment(request.until, "until")
    dated = ((row, periods.parse_moment(row.start, "start")) for row in rows)
    return [row for row, start in dated if (since or start) <= start <= (until or start)]


def _score(part: cases.Part, start: int, model: Model, wanted: set[Key], boards: dict[str, Board]) -> int:
    """Gives the number of cases that have an outcome."""
    keys, numbers, count = part[0], cases.unpacked(part), 0
    stop = start + numbers.shape[1]
    seasons = seasons_of(model.step, np.arange(start, stop))
    for variable in {key.variable for key in keys if key in wanted}:
        places = [place for place, key in enumerate(keys) if key.variable == variable and key in wanted]
        outcomes = np.array([model.history(keys[place]).between(start, stop) for place in places])
        rows, leads = np.nonzero(~np.isnan(outcomes))
        if len(rows):
            # Rounded, so that a sum of tenths does not miss a quantile that it equals.
            actual, kept = outcomes[rows, leads].round(9), numbers[np.array(places)[rows], leads]
            sites = np.array([keys[place].site for place in places], dtype=object)[rows]
            losses = _losses(actual, kept, VARIABLES[variable].low)
            board = boards.setdefault(variable, Board(variable))
            board.add(actual, kept[:, cases.MEAN], losses, site=sites, lead=leads + 1, season=seasons[leads])
            count += len(rows)
    return count


def _losses(actual: Floats, kept: Floats, lowest: float) -> dict[str, Any]:
    """As the backtest counts them."""
    base, terciles = kept[:, cases.BASE_QUANTILES], kept[:, cases.TERCILES]
    distinct = terciles[:, 0] < terciles[:, 1]
    return range_losses(actual, kept[:, cases.QUANTILES], DECILES, base[:, 0] > lowest) | {
        "baseline_pinball": scores.pinball(actual, base, DECILES),
        "baseline_squared": (kept[:, cases.BASE_MEAN] - actual) ** 2,
        "crps": scores.crps(actual, kept[:, cases.MEMBERS]),
        "rps": distinct * scores.ranked_probability_score(kept[:, cases.SHARES], actual[:, None] <= terciles),
        "rps_count": distinct,
    }


JOB = Job(
    name="verify",
    summary="Score a model's issued forecasts against what came, by site, lead and season.",
    request=VerifyRequest,
    result=Verification,
    run=run,
    files=("csv", "xlsx", "html"),
)
verify = as_function(JOB)
