"""Writes, lists and undoes batches of observations, and loads the readings that stand."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import islice
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Row, Table, bindparam, func, select

from dasarian.core.arrays import Floats, Ints, read_only
from dasarian.core.errors import InputError, NotFoundError
from dasarian.core.series import Key, Series, Site
from dasarian.core.steps import Step
from dasarian.store.database.added import Added, Kept
from dasarian.store.database.guidance import load_guidance
from dasarian.store.database.schema import batches, guidance, logs, places, readings, standing

# A series is stored in blocks of this many periods, so that a batch rewrites only those that it touches.
BLOCK = 512
_BLOCKS_AT_ONCE = 500
_NUMBER, _BATCH = np.dtype("<f8"), np.dtype("<i4")
_NAMING = ("site", "variable", "step", "start")

# A block's site, variable, step and first period; and its values with their batches.
_Place = tuple[str, str, str, int]
_Blocks = dict[_Place, tuple[Floats, Ints]]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def token_of(connection: Connection, model: str) -> str | None:
    return connection.scalar(select(logs.c.token).where(logs.c.model == model))


def stands(table: Table, model: str) -> ColumnElement[bool]:
    """Picks the rows of a table with `model` and `batch` whose batch has not been undone."""
    live = select(batches.c.number).where(batches.c.model == model, batches.c.undone.is_(None))
    return (table.c.model == model) & table.c.batch.in_(live)


def load(connection: Connection, model: str) -> Added | None:
    if (log := connection.execute(logs.select().where(logs.c.model == model)).first()) is None:
        return None
    blocks = defaultdict(list)
    columns = standing.c[(*_NAMING, "numbers", "batches")]
    for site, variable, step, *block in connection.execute(select(*columns).where(standing.c.model == model)):
        blocks[site, variable, step].append(block)
    kept: dict[Key, dict[Step, Kept]] = defaultdict(dict)
    for site, variable, step in sorted(blocks):
        kept[Key(site, variable)][Step(step)] = _joined(site, variable, Step(step), blocks.pop((site, variable, step)))
    sites: dict[str, Site] = {}
    for described in connection.scalars(select(places.c.sites).where(stands(places, model)).order_by(places.c.batch)):
        for site in (Site(**each) for each in described):
            sites[site.name] = sites.get(site.name, site).updated(site)
    last, rows = _last_number(connection, model), load_guidance(connection, stands(guidance, model))
    undone = select(batches.c.number).where(batches.c.model == model, batches.c.undone.is_not(None))
    gone = sorted(connection.scalars(undone))
    return Added(log.log, log.token, log.revision, log.last_undo, last, dict(kept), sites, gone, rows)


def _joined(site: str, variable: str, step: Step, blocks: Sequence[Sequence[Any]]) -> Kept:
    starts = [start for start, _, _ in blocks]
    first, size = min(starts), max(starts) + BLOCK - min(starts)
    values, origins = np.full(size, np.nan), np.zeros(size, _BATCH)
    for start, numbers, numbered in blocks:
        values[start - first : start - first + BLOCK] = np.frombuffer(numbers, _NUMBER)
        origins[start - first : start - first + BLOCK] = np.frombuffer(numbered, _BATCH)
    series = Series(site, variable, step, first, values).trimmed()
    # Copies, since a grid's first batch fills one period of each block.
    origins = read_only(origins[series.start - first : series.end - first].copy())
    return Kept(series.with_values(series.start, read_only(series.values.copy())), origins)


def append(connection: Connection, model: str, changes: Iterable[Series], sites: Sequence[Site], **facts: Any) -> int:
    """Keeps a batch and gives its number. `facts` are its source, counts and dates."""
    number = _last_number(connection, model) + 1
    own = {"model": model, "batch": number}
    connection.execute(batches.insert(), {"model": model, "number": number, "time": now(), **facts})
    if sites:
        connection.execute(places.insert(), own | {"sites": [asdict(site) for site in sites]})
    waiting = (piece for series in changes for piece in _pieces(series))
    while pieces := list(islice(waiting, _BLOCKS_AT_ONCE)):
        rows = [own | _named(_place(each, each.start)) | {"numbers": _bytes(each.values)} for each in pieces]
        connection.execute(readings.insert(), rows)
        blocks = _standing(connection, model, {_block_of(piece) for piece in pieces})
        for piece in pieces:
            _lay(blocks, piece, number)
        _replace(connection, model, blocks)
    _advance(connection, model)
    return number


def undo(connection: Connection, model: str, number: int) -> None:
    """The batch stays on record. What it replaced stands again, except where a later batch has replaced it too."""
    this = (batches.c.model == model) & (batches.c.number == number)
    if (batch := connection.execute(batches.select().where(this)).first()) is None:
        raise NotFoundError("batches.unknown", "undo", model=model, number=number)
    if batch.undone:
        raise InputError("batches.undone_before", "undo", number=number, time=batch.undone)
    connection.execute(batches.update().where(this).values(undone=now()))
    its_own = (readings.c.model == model) & (readings.c.batch == number)
    if blocks := {_block_of(piece): _empty() for _, piece in _logged(connection, its_own)}:
        starts = [start for *_, start in blocks]
        near = readings.c.start.between(min(starts), max(starts) + BLOCK)
        for origin, piece in _logged(connection, stands(readings, model) & near):
            if _block_of(piece) in blocks:
                _lay(blocks, piece, origin)
        _replace(connection, model, blocks)
    _advance(connection, model, undoing=True)


def listed(connection: Connection, model: str) -> Sequence[Row[Any]]:
    return connection.execute(batches.select().where(batches.c.model == model).order_by(batches.c.number)).all()


def readings_of(connection: Connection, model: str, number: int) -> list[Series]:
    """What one batch added or changed, whether or not it stands."""
    return [piece for _, piece in _logged(connection, (readings.c.model == model) & (readings.c.batch == number))]


def _logged(connection: Connection, which: ColumnElement[bool]) -> Iterator[tuple[int, Series]]:
    for row in connection.execute(readings.select().where(which).order_by(*readings.primary_key)):
        yield row.batch, Series(row.site, row.variable, Step(row.step), row.start, np.frombuffer(row.numbers, _NUMBER))


def _last_number(connection: Connection, model: str) -> int:
    return connection.scalar(select(func.max(batches.c.number)).where(batches.c.model == model)) or 0


def _advance(connection: Connection, model: str, *, undoing: bool = False) -> None:
    token = uuid.uuid4().hex
    values = {"token": token, "revision": logs.c.revision + 1} | ({"last_undo": logs.c.revision + 1} if undoing else {})
    if not connection.execute(logs.update().where(logs.c.model == model).values(values)).rowcount:
        connection.execute(logs.insert(), {"model": model, "log": token, "token": token, "revision": 1, "last_undo": 0})


def _pieces(series: Series) -> Iterator[Series]:
    """Cut at the blocks' edges."""
    for start in np.unique((series.start + np.flatnonzero(~np.isnan(series.values))) // BLOCK * BLOCK).tolist():
        yield series.with_values(start, series.between(start, start + BLOCK)).trimmed()


def _place(series: Series, start: int) -> _Place:
    return series.site, series.variable, series.step.value, start


def _block_of(piece: Series) -> _Place:
    return _place(piece, piece.start // BLOCK * BLOCK)


def _named(place: _Place) -> dict[str, Any]:
    return dict(zip(_NAMING, place, strict=True))


def _bytes(values: Floats) -> bytes:
    return values.astype(_NUMBER).tobytes()


def _empty() -> tuple[Floats, Ints]:
    return np.full(BLOCK, np.nan), np.zeros(BLOCK, _BATCH)


def _lay(blocks: _Blocks, piece: Series, batch: int) -> None:
    values, origins = blocks[_block_of(piece)]
    given = np.flatnonzero(~np.isnan(piece.values))
    values[given + piece.start % BLOCK], origins[given + piece.start % BLOCK] = piece.values[given], batch


def _standing(connection: Connection, model: str, wanted: set[_Place]) -> _Blocks:
    blocks = {place: _empty() for place in wanted}
    near = (standing.c[name].in_({place[at] for place in wanted}) for at, name in enumerate(_NAMING))
    for row in connection.execute(standing.select().where(standing.c.model == model, *near)):
        if block := blocks.get((row.site, row.variable, row.step, row.start)):
            block[0][:], block[1][:] = np.frombuffer(row.numbers, _NUMBER), np.frombuffer(row.batches, _BATCH)
    return blocks


def _replace(connection: Connection, model: str, blocks: _Blocks) -> None:
    one = standing.delete().where(standing.c.model == model, *(standing.c[name] == bindparam(name) for name in _NAMING))
    connection.execute(one, [_named(place) for place in blocks])
    rows = [
        {"model": model, **_named(place), "numbers": _bytes(values), "batches": origins.tobytes()}
        for place, (values, origins) in blocks.items()
        if origins.any()
    ]
    if rows:
        connection.execute(standing.insert(), rows)
