"""An analysis as a version of kind `mts`, and new records scored against its unit spaces."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from dasarian.core.errors import InputError, listing
from dasarian.core.series import Records, Site
from dasarian.mts.analysis import Analysis, station_named
from dasarian.mts.rt import UnitSpace
from dasarian.mts.sample import matrix_of, months_of, seconds_of, time_labels
from dasarian.store.catalog import opener
from dasarian.store.versions import Store, Version

KIND = "mts"
_SHARD = "analysis"


def publish(store: Store, name: str, analysis: Analysis, site: Site, *, synthetic: bool = False) -> "StoredAnalysis":
    summary = analysis.summary
    details = {
        "synthetic": synthetic,
        "span": summary["span"],
        "sites": [asdict(site)],
        "variables": summary["parameters"],
        "options": {option: summary[option] for option in ("group_by", "lead_minutes", "seed")},
    }
    return open_analysis(store.publish(name, KIND, details, [(_SHARD, vars(analysis))]))


class StoredAnalysis:
    def __init__(self, version: Version) -> None:
        self.version, self.site = version, Site(**version.manifest["sites"][0])
        self.analysis = Analysis(**version.load(_SHARD))

    def answer(
        self, stations: Sequence[Records] = (), *, main_site: str | None = None, rows: int = 0
    ) -> dict[str, Any]:
        """The stored analysis, with `scores` for the new records of one site."""
        version = self.version
        answer = self.analysis.answer(rows=rows)
        answer |= {"model": version.name, "version": version.number, "synthetic": version.manifest["synthetic"]}
        if not stations:
            return answer
        if len(stations) > 1 and main_site is None:
            raise InputError("The records are of several sites.", "main_site", "Name the one to score.")
        scores = self.score(station_named(stations, main_site))
        warnings = list(answer["warnings"])
        if unscored := np.isnan(scores["distance"]).sum():
            warnings.append(f"{unscored} row(s) have no score: they have a gap, or their month has no unit space.")
        return answer | {"scores": scores, "warnings": warnings}

    def score(self, records: Records) -> dict[str, Any]:
        """Each row's Y1, Y2 and RT distance in the unit space of its month's group, and whether that is unusual."""
        seconds = seconds_of(records.times)
        month = months_of(seconds) % 12 + 1
        figures, limits = np.full((3, len(month)), np.nan), np.full(len(month), np.nan)
        names = np.full(len(month), None)
        for group in self.analysis.summary["groups"]:
            rows = np.isin(month, group["months"])
            names[rows] = group["name"]
            if not rows.any() or (stored := self.analysis.spaces.get(group["name"])) is None:
                continue
            if absent := [name for name in stored["names"] if name not in records.columns]:
                cure = f"The unit space of {group['name']} needs: {listing(stored['names'])}."
                raise InputError(f"The records have no {listing(absent)}.", "records", cure)
            space = UnitSpace(**stored["space"])
            variables = space.variables(matrix_of(records, stored["names"])[:, rows])
            figures[:, rows], limits[rows] = [*variables, space.distances(variables)], stored["limit"]
        y1, y2, distance = figures
        unusual = (distance > limits).astype(object)
        unusual[np.isnan(distance)] = None
        scores = {"y1": y1, "y2": y2, "distance": distance, "unusual": unusual.tolist()}
        return {"site": records.site, "time": time_labels(seconds), "group": names.tolist(), **scores}

    def refuse_changes(self, asked: Mapping[str, object]) -> None:
        """`asked` holds the fields of a design that a caller gave beside the model's name."""
        for option in asked:
            cure = "Leave it out, or leave out `model` to analyse records afresh."
            raise InputError(f"It was fixed when {self.version.name} was trained.", option, cure)


open_analysis = opener(KIND, StoredAnalysis)
