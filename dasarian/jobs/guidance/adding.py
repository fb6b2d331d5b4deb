"""The guidance in a batch, set against what the model already holds."""

import numpy as np

from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.guidance import Guidance, Issues, Stream, day_label, merged
from dasarian.core.indices import INDICES
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.guidance.archive import by_series
from dasarian.guidance.guide import MAX_SPANS
from dasarian.guidance.targets import targets_of
from dasarian.jobs.add.changes import Changes
from dasarian.jobs.add.gate import Passed
from dasarian.jobs.add.request import BatchIn
from dasarian.jobs.context import Context
from dasarian.jobs.guidance.given import given_guidance
from dasarian.jobs.guidance.result import AddedGuidance
from dasarian.store.guidance import held_by, stored_lesson
from dasarian.store.model import Model


def addable_guidance(request: BatchIn, context: Context, model: Model, passed: Passed) -> Guidance:
    """Rows for a misspelt site would be kept and never used, so they are refused."""
    if not (request.guidance or context.guidance):
        return {}
    sites = {name: model.site(name) for name in model.site_names} | passed.sites
    given, notes = given_guidance(request.guidance, context.guidance, sites.values())
    passed.warnings += notes
    known = {*model.keys, *(series.key for series in passed.series)}
    # A grid is read at every site, whether or not the site measures what it holds.
    measured = {stream: each for stream, each in given.items() if stream.key in known or stream.site not in sites}
    if given and model.step is Step.HOUR:
        raise InputError("guidance.not_hourly", "guidance")
    for stream in measured or given:
        if stream.variable not in INDICES and stream.key not in known:
            raise InputError("guidance.of_no_series", "guidance", **stream.key._asdict(), sites=model.site_names)
        if not stream.source.isprintable():
            raise InputError("guidance.odd_source", "guidance", source=stream.source)
    return measured


def _check_spans(step: Step, key: Key, guidance: Guidance) -> None:
    """A batch that took a series past the limit would have every later forecast of it refused."""
    newest = max(each.days[-1, 0] for each in guidance.values())
    current = [each.where(each.days[:, 2] >= newest) for each in guidance.values()]
    targets = (targets_of(step, each) for each in current if len(each.days))
    if sum(len(set(zip(each.first, each.stop, strict=True))) for each in targets) > MAX_SPANS:
        raise TooLargeError("guidance.too_many_spans", "guidance", series=key, most=MAX_SPANS)


def new_guidance(model: Model, given: Guidance, changes: Changes) -> tuple[Guidance, list[AddedGuidance]]:
    """The rows that are new or different, and what they are. They are counted in `changes`."""
    new: dict[Stream, Issues] = {}
    summaries = []
    for key, streams in by_series(given).items():
        held = merged(stored_lesson(model, key).guidance, held_by(model).added.get(key, {}))
        _check_spans(model.step, key, merged(held, streams))
        for stream, issues in streams.items():
            before = held[stream].numbers_on(issues.days) if stream in held else np.full(issues.numbers.shape, np.nan)
            same, added = np.abs(before - issues.numbers).max(axis=1) < 1e-6, np.isnan(before[:, 0])
            changes.unchanged += int(same.sum())
            if not same.all():
                issued = (new.setdefault(stream, issues.where(~same))).days[:, 0]
                summaries.append(
                    AddedGuidance(
                        source=stream.source,
                        site=stream.site,
                        variable=stream.variable,
                        first=day_label(issued[0]),
                        last=day_label(issued[-1]),
                        added=int(added.sum()),
                        changed=int((~same & ~added).sum()),
                    )
                )
    changes.added += sum(each.added for each in summaries)
    changes.changed += sum(each.changed for each in summaries)
    return new, summaries
