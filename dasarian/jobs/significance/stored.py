"""An analysis as a version of kind `mts`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, is_dataclass, replace
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from dasarian.core.errors import InputError
from dasarian.core.messages import Message, restored, stored, verbatim
from dasarian.core.series import Records, Site
from dasarian.jobs.significance.result import SignificanceResult, result_of
from dasarian.mts.analysis import Analysis, station_named
from dasarian.mts.findings import Findings
from dasarian.store.catalog import opener
from dasarian.store.versions import Store, Version

KIND = "mts"
_SHARD = "analysis"


def publish(store: Store, name: str, analysis: Analysis, site: Site, *, synthetic: bool = False) -> "StoredAnalysis":
    summary = stored(asdict(replace(analysis.summary, notices=[])))
    details = {
        "synthetic": synthetic,
        "span": summary["span"],
        "sites": [asdict(site)],
        "variables": summary["parameters"],
        "options": {option: summary[option] for option in ("group_by", "lead_minutes", "seed")},
    }
    return open_analysis(store.publish(name, KIND, details, [(_SHARD, vars(analysis) | {"summary": summary})]))


class StoredAnalysis:
    def __init__(self, version: Version) -> None:
        self.version, self.site = version, Site(**version.manifest["sites"][0])
        shard = version.load(_SHARD)
        source = {"model": version.name, "version": version.number, "synthetic": version.manifest["synthetic"]}
        summary = _rebuilt(Findings, restored(shard["summary"]) | source | {"notices": []})
        self.analysis = Analysis(summary, shard["rows"], shard["spaces"])

    def result(
        self, stations: Sequence[Records] = (), *, main_site: str | None = None, rows: int = 0
    ) -> SignificanceResult:
        """The stored analysis, with `scores` for the new records of one site."""
        findings = self.analysis.findings(rows)
        if not stations:
            return result_of(findings)
        if len(stations) > 1 and main_site is None:
            raise InputError("mts.which_to_score", "main_site")
        scores = self.analysis.scores(station_named(stations, main_site))
        unscored = np.isnan(scores.distance).sum()
        warnings = [Message("mts.unscored", count=unscored)] if unscored else []
        return result_of(replace(findings, scores=scores), after=warnings)

    def answer(self, stations: Sequence[Records] = (), **options: Any) -> Mapping[str, Any]:
        """`result` as plain mappings."""
        return asdict(self.result(stations, **options))

    def score(self, records: Records) -> Mapping[str, Any]:
        return asdict(self.analysis.scores(records))


def _rebuilt(kind: Any, value: Any) -> Any:
    """The parts that `asdict` took apart. Format 1 holds its messages as bare sentences."""
    origin, members = get_origin(kind), get_args(kind)
    if value is None:
        return None
    if origin in (Union, UnionType):
        return _rebuilt(members[0], value)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{name: _rebuilt(hints[name], each) for name, each in value.items()})
    if origin is list:
        return [_rebuilt(members[0], each) for each in value]
    if origin is dict:
        return {key: _rebuilt(members[1], each) for key, each in value.items()}
    return verbatim(value) if kind is Message else value


open_analysis = opener(KIND, StoredAnalysis)
