"""The guidance that batches have added to a model."""

from collections import defaultdict

import numpy as np
from sqlalchemy import ColumnElement, Connection

from dasarian.core.arrays import read_only
from dasarian.core.guidance import Guidance, Issues, Stream, layered
from dasarian.store.database.schema import guidance

_DAY, _NUMBER = np.dtype("<i8"), np.dtype("<f8")


def write_guidance(connection: Connection, model: str, batch: int, rows: Guidance) -> None:
    values = [
        {"model": model, "batch": batch, **stream._asdict()}
        | {"days": each.days.astype(_DAY).tobytes(), "numbers": each.numbers.astype(_NUMBER).tobytes()}
        for stream, each in rows.items()
    ]
    if values:
        connection.execute(guidance.insert(), values)


def load_guidance(connection: Connection, which: ColumnElement[bool]) -> Guidance:
    """A later batch's row replaces an earlier one's."""
    layers = defaultdict(list)
    for row in connection.execute(guidance.select().where(which).order_by(guidance.c.batch)):
        days, numbers = np.frombuffer(row.days, _DAY).reshape(-1, 3), np.frombuffer(row.numbers, _NUMBER).reshape(-1, 2)
        layers[Stream(row.source, row.site, row.variable, row.kind)].append(Issues(days, numbers))
    joined = {stream: layered(layers[stream]) for stream in sorted(layers)}
    return {stream: Issues(read_only(each.days), read_only(each.numbers)) for stream, each in joined.items()}
