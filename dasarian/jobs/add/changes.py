"""Sets a batch against what the model already holds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.series import Series, Site
from dasarian.core.steps import Step
from dasarian.jobs.add.gate import MOST_NAMED
from dasarian.jobs.add.result import AddedSeries, Correction
from dasarian.store.database.added import is_index
from dasarian.store.database.updated import UpdatedModel
from dasarian.store.model import Model

# Less than this is the rounding of a sum or of a unit's conversion.
_SAME = 1e-6


@dataclass
class Changes:
    """`series` hold only the values that are new or different."""

    series: list[Series] = field(default_factory=list)
    summaries: list[AddedSeries] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    added: int = 0
    changed: int = 0
    unchanged: int = 0


def changes_to(model: Model, given: Iterable[Series], sites: Mapping[str, Site]) -> Changes:
    changes, known = Changes(), set(model.site_names)
    for series in given:
        before, after = _held(model, series, known), series.values
        same, is_given = np.abs(after - before) < _SAME, ~np.isnan(after)
        differing = np.flatnonzero(is_given & ~same & ~np.isnan(before)).tolist()
        added = int(np.count_nonzero(is_given & np.isnan(before)))
        changes.unchanged += int(np.count_nonzero(same))
        if not (added or differing):
            continue
        changes.series.append(new := series.with_values(series.start, np.where(same, np.nan, after)).trimmed())
        changes.added, changes.changed = changes.added + added, changes.changed + len(differing)
        site, variable, step = series.site, series.variable, series.step
        first, last = periods.label(step, new.start), periods.label(step, new.end - 1)
        changes.summaries.append(
            AddedSeries(
                site=site, variable=variable, step=step, first=first, last=last, added=added, changed=len(differing)
            )
        )
        for place in differing[: MOST_NAMED - len(changes.corrections)]:
            date, old, value = periods.label(step, series.start + place), float(before[place]), float(after[place])
            changes.corrections.append(
                Correction(site=site, variable=variable, step=step, date=date, before=old, after=value)
            )
    for name, described in sites.items():
        held = model.site(name) if name in known else Site(name)
        if held.updated(described) != held:
            changes.sites.append(described)
    return changes


def _held(model: Model, series: Series, sites: set[str]) -> Floats:
    """The values that now stand for the series' periods, at its own step."""
    key, held = series.key, None
    if is_index(key):
        held = model.indices.get(key.variable)
    elif key.site in sites and model.has(key):
        if series.step is model.step:
            held = model.history(key)
        elif series.step is Step.DAY:
            held = model.days(key)
        elif isinstance(model, UpdatedModel) and (kept := model.added.kept.get(key, {}).get(series.step)):
            held = kept.series
    return held.between(series.start, series.end) if held else np.full(len(series.values), np.nan)
