"""A history's guidance: a version's stored rows under the added and the given ones, and what they teach."""

import hashlib
from collections import OrderedDict
from collections.abc import Iterable
from threading import Lock
from typing import TYPE_CHECKING

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.guidance import Guidance, issued_by, merged
from dasarian.core.indices import INDICES
from dasarian.core.messages import Message
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.guidance.archive import OCEANS, Archive, by_series
from dasarian.guidance.guide import Lesson
from dasarian.guidance.hindcasts import has_hindcasts
from dasarian.guidance.hints import near
from dasarian.guidance.weights import Learnt
from dasarian.jobs.context import Context
from dasarian.jobs.guidance.given import given_guidance
from dasarian.jobs.request import HistoryRequest
from dasarian.store import guidance as kept
from dasarian.store.model import Model

if TYPE_CHECKING:
    from dasarian.jobs.history import History

ARCHIVES_IN_MEMORY = 4
QUICK_ROWS = 64
_NOTHING = Lesson({}, Learnt())
_ARCHIVES: OrderedDict[str, Archive] = OrderedDict()
_LOCK = Lock()


class Supply:
    """One for a request, shared by all its forecasters. `notes` are from reading its files."""

    def __init__(self, given: Guidance, notes: Iterable[Message]) -> None:
        self.given, self.notes, self._given = given, list(notes), by_series(given)
        self._archives: dict[int, Archive | None] = {}

    @classmethod
    def of(cls, request: HistoryRequest, context: Context, history: "History") -> "Supply | None":
        model, observations = history.model, history.observations
        if not (request.guidance or context.guidance or request.scenario or (model and kept.has_guidance(model))):
            return None
        # Every site is read, since every site teaches.
        names: Iterable[str] = ()
        if context.guidance:
            names = model.site_names if model else dict.fromkeys(key.site for key in observations.series)
        return cls(*given_guidance(request.guidance, context.guidance, map(observations.site, names)))

    def lesson(self, history: "History", key: Key) -> Lesson:
        """The rows that bear on the start."""
        model, today = history.model, periods.containing(history.step, history.start, Step.DAY)
        stored = kept.stored_lesson(model, key) if model else _NOTHING
        layers = stored.guidance, kept.held_by(model).added.get(key, {}) if model else {}, self._given.get(key, {})
        archive = self._archive(history)
        return Lesson(
            near(layers, today, is_index=key == OCEANS), archive.learnt(history.start) if archive else stored.learnt
        )

    def losses(self, history: "History", key: Key, *, measure: bool) -> Floats | None:
        """Of the backtest. A version's are given only beside its own weights."""
        archive = self._archive(history)
        if history.model:
            return None if archive else kept.stored_losses(history.model, key)
        if not measure:
            return None
        archive = archive or Archive(history.step, history.start, self.given, {}, history.indices)
        return archive.losses(history.panel([key]))

    def strangers(self, history: "History") -> set[Key]:
        """The series that the given rows name, and that do not exist."""
        return {key for key in self._given if key != OCEANS and not _exists(history, key)}

    def _archive(self, history: "History") -> Archive | None:
        """None if there is nothing to learn that the version has not learnt from before the start."""
        if history.start not in self._archives:
            model, archive = history.model, None
            learnt_too_much = model and kept.NAME in model.manifest and history.start < model.trained.end
            if (
                learnt_too_much
                or (model and kept.held_by(model).outdated)
                or any(map(has_hindcasts, self.given.values()))
            ):
                held = (kept.stored_guidance(model), kept.added_guidance(model)) if model else ()
                archive = _archive_of(history, merged(*held, self.given))
            self._archives[history.start] = archive
        return self._archives[history.start]


def is_quick(request: HistoryRequest, model: Model | None) -> bool:
    """Whether the request's guidance surely needs no learning."""
    rows = request.guidance or ()
    if request.scenario or len(rows) > QUICK_ROWS or len({row.issued[:4] for row in rows}) > 2:
        return False
    return not (model and kept.has_guidance(model)) or (request.start is None and kept.is_settled(model))


def _exists(history: "History", key: Key) -> bool:
    if (model := history.model) is None:
        return key in history.observations.series
    return (key.site in history.selected or key.site in model.site_names) and model.has(key)


def _archive_of(history: "History", guidance: Guidance) -> Archive:
    """Every site teaches, whichever are asked for. The latest few archives are kept, by all that they depend on."""
    known = issued_by(guidance, periods.containing(history.step, history.start, Step.DAY))
    keys = {stream.key for stream, one in known.items() if stream.variable not in INDICES and has_hindcasts(one)}
    units = {key: history.panel([key]) for key in sorted(keys) if _exists(history, key)}
    digest = hashlib.blake2b(repr((history.step, history.start, kept.digest_of(known), list(units))).encode())
    for each in (*(unit.series[0] for unit in units.values()), *history.indices.values()):
        digest.update(repr((each.key, each.start, len(each.values))).encode() + each.values.tobytes())
    with _LOCK:
        name = digest.hexdigest()
        archive = _ARCHIVES.pop(name, None) or Archive(history.step, history.start, known, units, history.indices)
        _ARCHIVES[name] = archive
        if len(_ARCHIVES) > ARCHIVES_IN_MEMORY:
            _ARCHIVES.popitem(last=False)
    return archive
