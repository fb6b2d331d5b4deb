"""The job that exports a model's observations."""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import read_only
from dasarian.core.errors import NotFoundError, TooLargeError
from dasarian.core.series import Key, Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.jobs.add.request import RecordRequest
from dasarian.jobs.add.result import KeptRecord, KeptSeries
from dasarian.jobs.context import Context
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.store.database.updated import UpdatedModel
from dasarian.store.model import Model

MAX_NUMBERS = 20_000_000
NUMBERS_IN_PART = 100_000


def run(request: RecordRequest, context: Context) -> KeptRecord:
    model = context.model(request.model)
    return _result(model, _within(_chosen(request, context, model), MAX_NUMBERS))


def in_parts(request: RecordRequest, context: Context) -> Iterator[KeptRecord]:
    model, found, count = context.model(request.model), [], 0
    for series in _within(_chosen(request, context, model), context.most_numbers):
        found.append(series)
        if (count := count + len(series.values)) > NUMBERS_IN_PART:
            yield _result(model, found)
            found, count = [], 0
    yield _result(model, found)


def _within(members: Iterable[Series], most: int | None) -> Iterator[Series]:
    count = 0
    for series in members:
        if most and (count := count + len(series.values)) > most:
            raise TooLargeError("add.large_record", "only", most=most)
        yield series


def _chosen(request: RecordRequest, context: Context, model: Model) -> Iterator[Series]:
    for site in request.only or ():
        model.require_site(site, "only")
    only = set(request.only or ())
    if request.batch:
        members: Iterable[Series] = _of_batch(context, model.name, request.batch)
    elif request.added:
        kept = model.added.kept if isinstance(model, UpdatedModel) else {}
        members = (each.series for own in kept.values() for each in own.values())
    else:
        members = (series for key in model.keys if not only or key.site in only for series in _whole(model, key))
    return (series for series in members if len(series.values) and (not only or series.site in only))


def _of_batch(context: Context, model: str, number: int) -> list[Series]:
    from dasarian.store.database import batches as log

    with context.workspace.database.reading() as connection:
        if not connection or all(row.number != number for row in log.listed(connection, model)):
            raise NotFoundError("batches.unknown", "batch", model=model, number=number)
        pieces: dict[tuple[Key, Step], list[Series]] = {}
        for piece in log.readings_of(connection, model, number):
            pieces.setdefault((piece.key, piece.step), []).append(piece)
    return [reduce(Series.updated, each) for each in pieces.values()]


def _whole(model: Model, key: Key) -> Iterator[Series]:
    """By day where the days are known, and by the model's period where they do not give its value."""
    whole, days = model.history(key), model.days(key)
    if days is None:
        yield whole.trimmed()
        return
    from_days = aggregate(days, whole.step).between(whole.start, whole.end)
    own = np.where(np.isclose(from_days, whole.values), np.nan, whole.values)
    replaced = whole.start + np.flatnonzero(~np.isnan(own))
    places = periods.periods_of(whole.step, periods.starts_of(Step.DAY, np.arange(days.start, days.end)))
    yield whole.with_values(whole.start, own).trimmed()
    yield days.with_values(days.start, np.where(np.isin(places, replaced), np.nan, days.values)).trimmed()


def _result(model: Model, members: Iterable[Series]) -> KeptRecord:
    return KeptRecord(model=model.name, version=model.version.number, series=tuple(map(as_posted, members)))


def as_posted(series: Series) -> KeptSeries:
    return KeptSeries(
        site=series.site,
        variable=series.variable,
        unit=VARIABLES[series.variable].unit if series.variable in VARIABLES else "°C",
        step=series.step,
        start=periods.label(series.step, series.start),
        values=read_only(series.values.round(6)),
    )


JOB = Job(
    name="observations",
    summary="Export a model's observations, with all that was added, as a tidy table.",
    request=RecordRequest,
    result=KeptRecord,
    run=run,
    in_parts=in_parts,
)
observations = as_function(JOB)
