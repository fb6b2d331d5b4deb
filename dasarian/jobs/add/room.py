"""How much a model's batches may hold together, since each process that serves the model keeps it all in memory."""

from collections.abc import Iterable

from dasarian.core.errors import TooLargeError
from dasarian.core.guidance import Guidance
from dasarian.core.series import Series
from dasarian.store.database.updated import UpdatedModel
from dasarian.store.model import Model

# A period takes 12 bytes, and a row of guidance 40.
MAX_PERIODS = 100_000_000
MAX_GUIDANCE_ROWS = 10_000_000


def check_room(model: Model, changes: Iterable[Series], rows: Guidance) -> None:
    """A series counts from its first added value to its last, so a correction within them always has room."""
    kept, guidance = (model.added.kept, model.added.guidance) if isinstance(model, UpdatedModel) else ({}, {})
    spans = {(key, step): (one.series.start, one.series.end) for key, own in kept.items() for step, one in own.items()}
    for series in changes:
        start, end = spans.get((series.key, series.step), (series.start, series.end))
        spans[series.key, series.step] = min(start, series.start), max(end, series.end)
    if sum(end - start for start, end in spans.values()) > MAX_PERIODS:
        raise TooLargeError("add.no_room", "series", model=model.name, most=MAX_PERIODS)
    if rows and sum(len(each.days) for each in (*guidance.values(), *rows.values())) > MAX_GUIDANCE_ROWS:
        raise TooLargeError("add.no_room_for_guidance", "guidance", model=model.name, most=MAX_GUIDANCE_ROWS)
