"""Guidance in training: learn from it, backtest it, and describe it for the manifest."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.errors import InputError
from dasarian.core.guidance import Guidance, day_label, merged
from dasarian.core.indices import INDICES
from dasarian.core.messages import Message
from dasarian.core.series import Key, Panel
from dasarian.core.steps import Step
from dasarian.guidance.archive import OCEANS, Archive
from dasarian.guidance.weights import source_of
from dasarian.jobs.guidance.result import GuidedSkill, KeptGuidance, KeptSource, LeadSkill, LeadWeight
from dasarian.jobs.guidance.words import skill_from, span_in_words
from dasarian.store.extras import Extra
from dasarian.store.guidance import extra_of


def guidance_extra(panel: Panel, given: Guidance, added: Guidance) -> tuple[Extra, list[Message]]:
    """With a note of the rows that belong to no series, and so are left out."""
    if panel.step is Step.HOUR:
        raise InputError("guidance.not_hourly", "guidance")
    units = {series.key: panel.with_series([series]) for series in panel.series}
    every = merged(given, added)
    if strangers := [stream for stream in every if stream.variable not in INDICES and stream.key not in units]:
        if len(strangers) == len(every) and given:
            raise InputError("guidance.of_no_series", "guidance", **strangers[0].key._asdict(), sites=list(panel.sites))
        for stream in strangers:
            del every[stream]
    archive = Archive(panel.step, panel.end, every, units, panel.until(panel.end).indices)
    losses = {key: archive.losses(units[key]) for key in (units if OCEANS in archive.guidance else archive.guidance)}
    own = {stream: issues for stream, issues in given.items() if stream in every}
    notes = [Message("guidance.left_out", series=list(dict.fromkeys(each.key for each in strangers)))] * bool(strangers)
    return extra_of(archive, own, added, losses, _summary(archive, every, losses)), notes


def _summary(archive: Archive, guidance: Guidance, losses: Mapping[Key, Floats]) -> dict[str, Any]:
    streams, weights = defaultdict(list), archive.learnt(archive.end).weights
    for stream in sorted(guidance):
        streams[source_of(stream)].append(guidance[stream].days[:, 0])
    sources = [
        {
            "source": source.name,
            "variable": source.variable,
            "first_issued": day_label(min(each[0] for each in issued)),
            "last_issued": day_label(max(each[-1] for each in issued)),
            "sites": len(issued),
            "weights": [
                {"span": span_in_words(archive.step, group), "weight": each.value, "years": each.years}
                for group, each in sorted(weights.get(source, {}).items())
            ],
        }
        for source, issued in streams.items()
    ]
    skill: list[dict[str, Any]] = []
    for variable in sorted({key.variable for key in losses}):
        pooled = np.sum([each for key, each in losses.items() if key.variable == variable], axis=0)
        skill += map(asdict, skill_from(archive.step, None, variable, pooled))
    return {"sources": sources, "skill": skill}


def kept_guidance(summary: Mapping[str, Any] | None) -> KeptGuidance | None:
    """From a manifest."""
    if summary is None:
        return None
    return KeptGuidance(
        sources=[
            KeptSource(**each | {"weights": [LeadWeight(**one) for one in each["weights"]]})
            for each in summary["sources"]
        ],
        skill=[
            GuidedSkill(
                **each | {"by_lead": [LeadSkill(**one | {"leads": tuple(one["leads"])}) for one in each["by_lead"]]}
            )
            for each in summary["skill"]
        ],
    )
