"""A station's whole analysis: the verdict and the paper's results for each group, pooled, and against other sites."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from dasarian.core.arrays import Ints
from dasarian.core.errors import CannotFitError, InputError, TooLargeError, listing
from dasarian.core.series import Records
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.mts.agreement import agreement
from dasarian.mts.design import Design
from dasarian.mts.paper import TMBE_NOTE, paper_analysis
from dasarian.mts.sample import (
    LABELS,
    Sample,
    label_of,
    months_of,
    parameters_of,
    sample_of,
    time_labels,
    usual_interval,
)
from dasarian.mts.shifts import Evidence, month_evidence
from dasarian.mts.verdict import LEVEL, verdict
from dasarian.quality import screening

MAX_SITES = 20
# A new row counts as unusual beyond this share of the dry rows' distances.
USUAL_SHARE = 0.99
NOTES = (
    "`significant` is the verdict. `paper_selection` is the published rule, which also selects pure noise.",
    TMBE_NOTE,
)


@dataclass
class Analysis:
    """`summary` is the answer without rows. `rows` and `spaces` are by group, for those that have a unit space."""

    summary: dict[str, Any] = field(default_factory=dict)
    rows: dict[str, dict[str, Any]] = field(default_factory=dict)
    spaces: dict[str, dict[str, Any]] = field(default_factory=dict)

    def answer(self, *, rows: int = 0) -> dict[str, Any]:
        """What the API sends. `rows` is the most rows of each group to give values for."""
        groups = [
            group | {"rows": _thinned(self.rows[group["name"]], rows) if rows and group["paper"] else None}
            for group in self.summary["groups"]
        ]
        return {"model": None, "version": None, "synthetic": False, **self.summary, "groups": groups, "scores": None}


def analyse(
    stations: Records | Sequence[Records], design: Design | None = None, *, main_site: str | None = None
) -> Analysis:
    """Analyses `main_site`, by default the first, and says how far each other site agrees with it."""
    design, stations = design or Design(), [stations] if isinstance(stations, Records) else stations
    if len(stations) > MAX_SITES:
        raise TooLargeError(f"There are {len(stations):,} sites.", "records", f"Give at most {MAX_SITES} at a time.")
    main = station_named(stations, main_site)
    label, names, interval = label_of(main), parameters_of(main, design), usual_interval(main)
    lead = design.lead_seconds(interval)
    sample = sample_of(main, names, lead)
    analysis = _by_group(sample, design, lead)
    warnings, compared = _warnings(main, names, analysis.summary["groups"]), []
    for other in (station for station in stations if station is not main):
        try:
            theirs = _by_group(sample_of(other, names, lead), design, lead).summary["groups"]
        except InputError as error:
            warnings.append(f"{other.site} is not compared. {error.problem}")
        else:
            compared.append({"site": other.site, "groups": agreement(analysis.summary["groups"], theirs)})
    analysis.summary = {
        "site": main.site,
        "span": dict(zip(("first", "last"), time_labels(sample.seconds[[0, -1]]), strict=True)),
        "parameters": names,
        "label": label,
        "group_by": design.group_by if isinstance(design.group_by, str) else dict(design.group_by),
        "interval_minutes": interval / 60,
        "lead_minutes": lead / 60,
        "seed": design.seed,
        "level": LEVEL,
        "warnings": warnings,
        "notes": list(NOTES),
        **analysis.summary,
        "agreement": compared,
    }
    return analysis


def station_named(stations: Sequence[Records], name: str | None) -> Records:
    if not stations:
        raise InputError("There are no records.", "records", "Give a station's rows, or name a stored `model`.")
    for station in stations:
        if name in (None, station.site):
            return station
    cure = f"Use one of: {listing(station.site for station in stations)}."
    raise InputError(f"There is no site {str(name)[:80]!r}.", "main_site", cure)


def _by_group(sample: Sample, design: Design, lead: int) -> Analysis:
    wanted, counted = design.groups(), months_of(sample.seconds)
    month = counted % 12 + 1
    evidence: dict[int, list[Evidence]] = {}
    for first, stop in pairwise([0, *np.flatnonzero(np.diff(counted)) + 1, len(counted)]):
        part = sample.take(slice(first, stop))
        sums = month_evidence(part.seconds, part.values, part.wet, ahead=lead > 0)
        evidence.setdefault(int(month[first]), []).append(sums)
    if isinstance(design.group_by, str):
        # Only the groups that have rows, in the order that the record meets them.
        wanted = {name: months for seen in evidence for name, months in wanted.items() if seen in months}

    def judged(months: Sequence[int]) -> tuple[Sample, dict[str, Any]]:
        rows = sample if evidence.keys() <= set(months) else sample.take(np.isin(np.arange(13), months)[month])
        parts = (each for number in months for each in evidence.get(number, ()))
        return rows, verdict(rows, Evidence.total(parts, len(sample.names)))

    analysis, groups = Analysis(), []
    for name, months in wanted.items():
        rows, found = judged(months)
        groups.append({"name": name, "months": list(months), **found, **_paper(analysis, name, rows, design.seed)})
    _, pooled = judged([number for months in wanted.values() for number in months])
    analysis.summary = {"groups": groups, "pooled": pooled}
    return analysis


def _paper(analysis: Analysis, name: str, sample: Sample, seed: int) -> dict[str, Any]:
    """The group's fields of the paper's analysis. Its rows and unit space go into `analysis`."""
    try:
        paper = paper_analysis(sample, seed)
    except CannotFitError as error:
        return {"paper_selection": None, "paper": None, "undefined": {"paper": error.problem}}
    limit = float(np.quantile(paper.rows["distance"][~paper.rows["wet"]], USUAL_SHARE))
    analysis.rows[name] = paper.rows
    analysis.spaces[name] = {"names": paper.names, "limit": limit, "space": vars(paper.space)}
    return {"paper_selection": paper.selection, "paper": paper.summary, "undefined": {}}


def _warnings(records: Records, names: Sequence[str], groups: Sequence[Mapping[str, Any]]) -> list[str]:
    warnings = []
    for name in (name for name in names if name in VARIABLES and name not in LABELS):
        codes = screening.missing_codes(values := records.columns[name], name)
        if codes.any():
            warnings.append(f"{name}: {codes.sum()} missing-value code(s), such as {values[codes][0]:g}, are gaps.")
        if count := screening.impossible(values[~codes], VARIABLES[name], Step.MONTH).sum():
            warnings.append(
                f"{name}: {count} value(s) are impossible in {VARIABLES[name].unit} and were used as they are. "
                "If they stand for no reading, send null."
            )
    if blank := [each["name"] for each in groups if each["paper"] and each["paper"]["t_method"]["runs_without_signal"]]:
        warnings.append(
            f"In {listing(blank)}, some runs of the orthogonal array had no signal and took the lowest SNR of the rest."
        )
    return warnings


def _thinned(rows: Mapping[str, Any], most: int) -> dict[str, Any]:
    """Wet rows get half the places, or more if the dry rows leave them free."""
    wet, dry = np.flatnonzero(rows["wet"]), np.flatnonzero(~rows["wet"])
    wet_places = min(len(wet), max(most // 2, most - len(dry)))

    def spread(members: Ints, places: int) -> Ints:
        """Evenly by rank of distance, from the farthest row to the nearest."""
        ranked = members[np.argsort(-rows["distance"][members], kind="stable")]
        return ranked[np.linspace(0, len(ranked) - 1, min(places, len(ranked))).round().astype(int)]

    chosen = np.sort(np.concatenate([spread(wet, wet_places), spread(dry, most - wet_places)]))
    return {name: values[chosen] for name, values in rows.items()} | {"time": time_labels(rows["time"][chosen])}
