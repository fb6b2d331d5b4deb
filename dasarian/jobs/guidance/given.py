"""The guidance and the scenario that a request brings, as rows or as files."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.guidance import TERCILES, Guidance, Kind, Rows, Stream, check_days, guidance_of, merged, stream_of
from dasarian.core.indices import INDICES
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.guidance.plume import Scenario
from dasarian.jobs.request import GuidanceIn, ScenarioIn
from dasarian.quality.screening import MISSING_CODES

SCENARIO_MONTHS = 24
WILDEST_SCENARIO = 4.5  # standard deviations
_NO_VALUE = frozenset([None, *MISSING_CODES])


def given_guidance(
    rows: Sequence[GuidanceIn] | None, files: Sequence[Any], sites: Iterable[Site]
) -> tuple[Guidance, list[Message]]:
    """Rows replace the same rows in `files`, which are read at the coordinates of `sites` and may bring notes."""
    posted = guidance_of(_streams(rows)) if rows else {}
    if not files:
        return posted, []
    from dasarian.reading.centres import read_guidance

    found, notes = read_guidance(files, list(sites))
    return merged(guidance_of(found), posted), notes


def _streams(rows: Sequence[GuidanceIn]) -> Iterable[Rows]:
    found: dict[tuple[str, str, str, Kind], tuple[Stream, list[tuple[int, ...]], list[int], list[float]]] = {}
    for position, row in enumerate(rows):
        try:
            kind, values = _values(row)
            days = _days(row.issued, row.start, row.end)
            if values:
                if (name := (row.source, row.site, row.variable, kind)) not in found:
                    found[name] = stream_of(*name, "site"), [], [], []
                found[name][1].append(days)
                found[name][2].append(len(values))
                found[name][3].extend(values)
        except InputError as error:
            raise error.at(f"guidance[{position}].{error.field}") from None
    return (Rows(stream, *map(np.array, columns)) for stream, *columns in found.values())


def _values(row: GuidanceIn) -> tuple[Kind, list[Any]]:
    if (row.members is None) + (row.anomaly is None) + (row.terciles is None) != 2:
        raise InputError("guidance.one_kind", "members")
    if row.members is not None:
        return "members", [each for each in row.members if each not in _NO_VALUE]
    if row.terciles:
        return "terciles", [getattr(row.terciles, each) for each in TERCILES]
    return "anomaly", [row.anomaly]


@lru_cache(maxsize=4096)
def _days(*moments: str) -> tuple[int, ...]:
    named = zip(moments, ("issued", "start", "end"), strict=True)
    issued, start, end = (periods.period_of(Step.DAY, periods.parse_moment(*each)) for each in named)
    if len(moments[2]) == len("2026-10"):  # a month ends on its last day
        end += int(periods.days_in(Step.MONTH, periods.containing(Step.DAY, end, Step.MONTH))) - 1
    check_days((issued, start, end), "end")
    return issued, start, end


def scenarios_of(given: Sequence[ScenarioIn], step: Step, start: int) -> tuple[Scenario, ...]:
    """A value with no month is reached when the index's events next peak."""
    now = periods.containing(step, start, Step.MONTH)
    found: dict[tuple[str, int], Scenario] = {}
    for position, each in enumerate(given):
        index, field = INDICES[each.index], f"scenario[{position}]"
        month = now + (index.peak - 1 - now) % 12
        if each.month:
            month = periods.period_of(Step.MONTH, periods.parse_moment(each.month, f"{field}.month"))
        if not now <= month < now + SCENARIO_MONTHS:
            first, last = (periods.label(Step.MONTH, at)[:7] for at in (now, now + SCENARIO_MONTHS - 1))
            raise InputError("guidance.scenario_month", f"{field}.month", first=first, last=last)
        if abs(each.value) > (most := round(WILDEST_SCENARIO * index.typical, 1)):
            raise InputError("guidance.scenario_value", f"{field}.value", index=each.index, most=most)
        if found.setdefault((each.index, month), Scenario(each.index, month, each.value)).value != each.value:
            raise InputError("posted.twice", field, name=each.index)
    return tuple(found.values())


def split_files(fields: Mapping[str, Any]) -> tuple[dict[str, Any], list[Any]]:
    """The library's `guidance` may also hold paths and data frames. A route's never does, and so opens no file."""
    if (given := fields.get("guidance")) is None:
        return dict(fields), []
    items = given if isinstance(given, list | tuple) else [given]
    rows = [each for each in items if isinstance(each, Mapping) and not hasattr(each, "coords")]
    files = [each for each in items if not isinstance(each, Mapping) or hasattr(each, "coords")]
    return {**fields, "guidance": rows or None}, files
