"""How a version keeps its guidance: the rows, what was learnt from them, and their backtest.

Rows that were added to the model stay in the database, so that they can be undone. A version keeps only what they
taught it, and a digest to tell whether they still stand.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from dasarian.core.arrays import Floats
from dasarian.core.guidance import Guidance, Issues, Stream, issued_by
from dasarian.core.indices import OCEAN
from dasarian.core.series import Key
from dasarian.guidance.archive import OCEANS, Archive, by_series
from dasarian.guidance.guide import Lesson
from dasarian.guidance.hindcasts import has_hindcasts
from dasarian.guidance.weights import Learnt, Source, Weight, source_of
from dasarian.store.database.updated import UpdatedModel
from dasarian.store.extras import Extra
from dasarian.store.model import Model

NAME = "guidance"


@dataclass(frozen=True)
class Held:
    """What a model holds for all its sites. `outdated` says that added rows have more to teach, or have changed."""

    ocean: Lesson
    added: Mapping[Key, Guidance]
    outdated: bool


_HELD: WeakKeyDictionary[Model, Held] = WeakKeyDictionary()


def extra_of(archive: Archive, own: Guidance, added: Guidance, losses: Mapping[Key, Floats], summary: Any) -> Extra:
    learnt, rows = archive.learnt(archive.end), by_series(own)

    def entry(key: Key) -> dict[str, Any]:
        streams = archive.guidance.get(key, {})
        return {
            "rows": [(stream, each.days, each.numbers) for stream, each in rows.get(key, {}).items()],
            "normals": [(each, list(learnt.normals[each].items())) for each in streams if each in learnt.normals],
            "losses": losses.get(key),
        }

    by_site: dict[str, dict[str, Any]] = {}
    for key in sorted({*archive.guidance, *losses} - {OCEANS}):
        by_site.setdefault(key.site, {})[key.variable] = entry(key)
    whole: dict[str, Any] = {
        OCEAN: entry(OCEANS),
        "weights": [(source, list(by_group.items())) for source, by_group in learnt.weights.items()],
        "likeness": list(learnt.likeness.items()),
    }
    if added:
        whole["added"] = max(int(each.days[-1, 0]) for each in added.values()), digest_of(added)
    return Extra(whole=whole, by_site=by_site, summary=summary)


def digest_of(guidance: Guidance) -> str:
    digest = hashlib.blake2b()
    for stream, issues in sorted(guidance.items()):
        digest.update(repr((*stream, len(issues.days))).encode() + issues.days.tobytes() + issues.numbers.tobytes())
    return digest.hexdigest()


def added_guidance(model: Model) -> Guidance:
    return model.added.guidance if isinstance(model, UpdatedModel) else {}


def has_guidance(model: Model) -> bool:
    return NAME in model.manifest or bool(added_guidance(model))


def held_by(model: Model) -> Held:
    if (held := _HELD.get(model)) is None:
        whole, added = model.extra(NAME) or {}, added_guidance(model)
        weights = {
            Source(*source): {group: Weight(*one) for group, one in by_group}
            for source, by_group in whole.get("weights", ())
        }
        likeness = {tuple(names): value for names, value in whole.get("likeness", ())}
        ocean = _lesson(whole.get(OCEAN, {}), Learnt(weights, likeness))
        changed, newer = False, added
        if "added" in whole and isinstance(model, UpdatedModel):
            through, digest = whole["added"]
            changed = digest_of(issued_by(added, through)) != digest
            newer = {stream: one.where(one.days[:, 0] > through) for stream, one in added.items()}
        unlearnt = (
            one for stream, one in added.items() if source_of(stream) not in weights and len(newer[stream].days)
        )
        outdated = changed or any(map(has_hindcasts, [*newer.values(), *unlearnt]))
        held = _HELD[model] = Held(ocean, by_series(added), outdated)
    return held


def is_settled(model: Model) -> bool:
    """Whether its weights are loaded, and stand."""
    return model in _HELD and not _HELD[model].outdated


def stored_lesson(model: Model, key: Key) -> Lesson:
    ocean = held_by(model).ocean
    return ocean if key == OCEANS else _lesson(_entry(model, key), ocean.learnt)


def _lesson(entry: Mapping[str, Any], shared: Learnt) -> Lesson:
    guidance = {Stream(*stream): Issues(days, numbers) for stream, days, numbers in entry.get("rows", ())}
    normals = {Stream(*stream): dict(by_group) for stream, by_group in entry.get("normals", ())}
    return Lesson(guidance, Learnt(shared.weights, shared.likeness, normals))


def _entry(model: Model, key: Key) -> Mapping[str, Any]:
    return (model.extra(NAME, key.site) or {}).get(key.variable, {})


def stored_losses(model: Model, key: Key) -> Floats | None:
    return _entry(model, key).get("losses")


def stored_guidance(model: Model) -> Guidance:
    """Every row that the version was given in training."""
    keys = [OCEANS, *model.keys] if NAME in model.manifest else []
    return {stream: issues for key in keys for stream, issues in stored_lesson(model, key).guidance.items()}
