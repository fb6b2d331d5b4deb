"""What a model is trained again from: its version's record and options, with everything that was added since."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any

from dasarian.core import periods
from dasarian.core.series import Indices, Panel, Series
from dasarian.core.steps import Step
from dasarian.jobs import notes
from dasarian.store.database.added import is_index
from dasarian.store.database.updated import BENEATH, UpdatedModel
from dasarian.store.extras import Extra
from dasarian.store.model import Model

# What a version keeps of the files that it was trained from, which a later one has no other way to know.
_OF_THE_FILES = (notes.EXTRA, "grid")


def record_of(model: Model, indices: Indices) -> Panel:
    members = [series for series in map(model.history, model.keys) if series.last_observed is not None]
    panel = Panel.of(members, (model.site(series.site) for series in members), indices)
    return replace(panel, days={key: days for key in panel.keys if (days := model.days(key))})


def extras_of(model: Model) -> dict[str, Extra]:
    extras = {}
    for name in _OF_THE_FILES:
        extra = Extra(model.extra(name), _BySite(model, name), model.manifest.get(name))
        if extra.whole is not None or extra.summary is not None:
            extras[name] = extra
    return extras | ({BENEATH: _beneath(model)} if isinstance(model, UpdatedModel) else {})


class _BySite(Mapping[str, Any]):
    def __init__(self, model: Model, name: str) -> None:
        self._model, self._name = model, name

    def __getitem__(self, site: str) -> Any:
        return self._model.extra(self._name, site)

    def __iter__(self) -> Iterator[str]:
        return iter(self._model.site_names)

    def __len__(self) -> int:
        return len(self._model.site_names)


def _beneath(model: UpdatedModel) -> Extra:
    """Each record as the files gave it, from the first period that an added reading touches."""
    added, bare, sites = model.added, model.bare(), set(model.site_names)
    by_site: dict[str, dict[str, Any]] = {}
    indices, new, from_files = {}, [], set(bare.keys)
    for key, own in added.kept.items():
        first = min(periods.containing(step, kept.series.start, Step.DAY) for step, kept in own.items())
        if is_index(key):
            indices[key.variable] = _tail(bare.indices.get(key.variable), Step.MONTH, first)
        elif key.site in sites and model.has(key):
            held = by_site.setdefault(key.site, {"periods": {}, "days": {}})
            known = key in from_files
            held["periods"][key.variable] = _tail(bare.history(key) if known else None, model.step, first)
            held["days"][key.variable] = _tail(bare.days(key) if known else None, Step.DAY, first)
            new += [] if known else [list(key)]
    for name in added.sites.keys() & set(bare.site_names):
        by_site.setdefault(name, {})["site"] = asdict(bare.site(name))
    summary = {"log": added.log, "revision": added.revision, "batch": added.last_batch, "end": bare.end}
    return Extra({"indices": indices, "new": new}, by_site, summary)


def _tail(series: Series | None, step: Step, day: int) -> dict[str, Any]:
    start = periods.containing(Step.DAY, day, step)
    if series is None:
        return {"start": start, "values": [], "partial": []}
    partial = [(period, *known) for period, known in (series.partial or {}).items()]
    return {"start": start, "values": series.between(start, max(start, series.end)), "partial": partial}
