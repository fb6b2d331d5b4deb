"""A centre's file as the `guidance` rows that requests take."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np

from dasarian.core.guidance import TERCILES, Rows, day_label, guidance_of
from dasarian.core.messages import Message
from dasarian.core.parts import Notice, Shown, Text, part
from dasarian.jobs.request import GuidanceIn

DECIMALS = 3


@part
class ReadGuidance:
    guidance: Annotated[list[dict[str, Any]], Shown(list[GuidanceIn])]
    """For the field of this name in any request that forecasts."""
    warnings: list[Text]
    notices: list[Notice]

    @classmethod
    def of(cls, found: Sequence[Rows], notes: list[Message]) -> "ReadGuidance":
        guidance_of(found)  # what a request would refuse is refused here
        rows = [row for each in found for row in _posted(each)]
        return cls(guidance=rows, warnings=notes, notices=[Notice.of(each) for each in notes])


def _posted(rows: Rows) -> Iterator[dict[str, Any]]:
    source, site, variable, kind = rows.stream
    for days, values in zip(rows.days.tolist(), np.split(rows.values, rows.counts.cumsum()[:-1]), strict=True):
        dates = dict(zip(("issued", "start", "end"), map(day_label, days), strict=True))
        said: Any = values.round(DECIMALS).tolist()
        if kind != "members":
            said = dict(zip(TERCILES, said, strict=True)) if kind == "terciles" else float(values.mean())
        yield {"source": source, "site": site, "variable": variable, **dates, kind: said}
