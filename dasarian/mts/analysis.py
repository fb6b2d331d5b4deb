"""A station's whole analysis: the verdict and the paper's results for each group, pooled, and against other sites."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from dasarian.core.arrays import Ints, read_only
from dasarian.core.errors import CannotFitError, InputError, TooLargeError
from dasarian.core.messages import Message
from dasarian.core.parts import Notice
from dasarian.core.series import Records
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.mts.agreement import agreement
from dasarian.mts.design import Design
from dasarian.mts.findings import Findings, Group, RowScores, RowValues, SiteAgreement, Verdict
from dasarian.mts.paper import Paper, paper_analysis
from dasarian.mts.rt import UnitSpace
from dasarian.mts.sample import (
    LABELS,
    Sample,
    label_of,
    matrix_of,
    months_of,
    parameters_of,
    sample_of,
    seconds_of,
    time_labels,
    usual_interval,
)
from dasarian.mts.shifts import Evidence, month_evidence
from dasarian.mts.verdict import LEVEL, verdict
from dasarian.quality import screening

MAX_SITES = 20
# A new row counts as unusual beyond this share of the dry rows' distances.
USUAL_SHARE = 0.99


@dataclass(frozen=True)
class Analysis:
    """`summary` has no rows. `rows` and `spaces` are by group, for those that have a unit space."""

    summary: Findings
    rows: Mapping[str, Mapping[str, Any]]
    spaces: Mapping[str, Mapping[str, Any]]

    def findings(self, rows: int = 0) -> Findings:
        """`rows` is the most rows of each group to give values for."""
        groups = [
            replace(group, rows=_thinned(self.rows[group.name], rows)) if rows and group.paper else group
            for group in self.summary.groups
        ]
        return replace(self.summary, groups=groups)

    def answer(self, *, rows: int = 0) -> Mapping[str, Any]:
        """The findings as plain mappings."""
        return asdict(self.findings(rows))

    def scores(self, records: Records) -> RowScores:
        """Each row's Y1, Y2 and RT distance in the unit space of its month's group, and whether that is unusual."""
        seconds = seconds_of(records.times)
        month = months_of(seconds) % 12 + 1
        figures, limits = np.full((3, len(month)), np.nan), np.full(len(month), np.nan)
        names = np.full(len(month), None)
        for group in self.summary.groups:
            rows = np.isin(month, group.months)
            names[rows] = group.name
            if not rows.any() or (stored := self.spaces.get(group.name)) is None:
                continue
            if absent := [name for name in stored["names"] if name not in records.columns]:
                raise InputError("mts.cannot_score", "records", absent=absent, group=group.name, names=stored["names"])
            space = UnitSpace(**stored["space"])
            variables = space.variables(matrix_of(records, stored["names"])[:, rows])
            figures[:, rows], limits[rows] = [*variables, space.distances(variables)], stored["limit"]
        y1, y2, distance = read_only(figures)
        unusual = (distance > limits).astype(object)
        unusual[np.isnan(distance)] = None
        labels = {"time": time_labels(seconds), "group": names.tolist()}
        return RowScores(site=records.site, y1=y1, y2=y2, distance=distance, unusual=unusual.tolist(), **labels)


def analyse(
    stations: Records | Sequence[Records], design: Design | None = None, *, main_site: str | None = None
) -> Analysis:
    """Analyses `main_site`, by default the first, and says how far each other site agrees with it."""
    design, stations = design or Design(), [stations] if isinstance(stations, Records) else stations
    if len(stations) > MAX_SITES:
        raise TooLargeError("mts.many_sites", "records", count=len(stations), most=MAX_SITES)
    main = station_named(stations, main_site)
    label, names, interval = label_of(main), parameters_of(main, design), usual_interval(main)
    lead = design.lead_seconds(interval)
    sample = sample_of(main, names, lead)
    groups, pooled, papers = _by_group(sample, design, lead)
    warnings, compared = _warnings(main, names, groups), []
    for other in (station for station in stations if station is not main):
        try:
            theirs, *_ = _by_group(sample_of(other, names, lead), design, lead)
        except InputError as error:
            warnings.append(Message("mts.not_compared", site=other.site, reason=error.message))
        else:
            compared.append(SiteAgreement(site=other.site, groups=agreement(groups, theirs)))
    summary = Findings(
        site=main.site,
        span=dict(zip(("first", "last"), time_labels(sample.seconds[[0, -1]]), strict=True)),
        parameters=names,
        label=label,
        group_by=design.group_by if isinstance(design.group_by, str) else {each.name: each.months for each in groups},
        interval_minutes=interval / 60,
        lead_minutes=lead / 60,
        seed=design.seed,
        level=LEVEL,
        warnings=warnings,
        notices=list(map(Notice.of, warnings)),
        notes=[Message("mts.verdict_note"), Message("mts.tmbe_note")],
        groups=groups,
        pooled=pooled,
        agreement=compared,
    )
    rows = {name: paper.rows for name, paper in papers.items()}
    return Analysis(summary, rows, {name: _unit_space(paper) for name, paper in papers.items()})


def station_named(stations: Sequence[Records], name: str | None) -> Records:
    if not stations:
        raise InputError("mts.no_records", "records")
    for station in stations:
        if name in (None, station.site):
            return station
    raise InputError("mts.no_site", "main_site", name=name, sites=[station.site for station in stations])


def _by_group(sample: Sample, design: Design, lead: int) -> tuple[list[Group], Verdict, dict[str, Paper]]:
    """Each group, all of them pooled, and the paper's analysis of those that support it."""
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

    def judged(months: Sequence[int]) -> tuple[Sample, Verdict]:
        rows = sample if evidence.keys() <= set(months) else sample.take(np.isin(np.arange(13), months)[month])
        parts = (each for number in months for each in evidence.get(number, ()))
        return rows, verdict(rows, Evidence.total(parts, len(sample.names)))

    groups, papers = [], {}
    for name, months in wanted.items():
        rows, found = judged(months)
        try:
            paper = papers[name] = paper_analysis(rows, design.seed)
        except CannotFitError as error:
            of_paper: dict[str, Any] = {"paper_selection": None, "paper": None, "undefined": {"paper": error.message}}
        else:
            of_paper = {"paper_selection": paper.selection, "paper": paper.summary, "undefined": {}}
        groups.append(Group(name=name, months=list(months), **vars(found), **of_paper))
    _, pooled = judged([number for months in wanted.values() for number in months])
    return groups, pooled, papers


def _unit_space(paper: Paper) -> dict[str, Any]:
    limit = float(np.quantile(paper.rows["distance"][~paper.rows["wet"]], USUAL_SHARE))
    return {"names": paper.names, "limit": limit, "space": vars(paper.space)}


def _warnings(records: Records, names: Sequence[str], groups: Sequence[Group]) -> list[Message]:
    warnings = []
    for name in (name for name in names if name in VARIABLES and name not in LABELS):
        codes = screening.missing_codes(values := records.columns[name], name)
        if codes.any():
            warnings.append(Message("mts.codes", name=name, count=codes.sum(), example=values[codes][0]))
        if count := screening.impossible(values[~codes], VARIABLES[name], Step.MONTH).sum():
            warnings.append(Message("mts.impossible", name=name, count=count, unit=VARIABLES[name].unit))
    if blank := [each.name for each in groups if each.paper and each.paper.t_method.runs_without_signal]:
        warnings.append(Message("mts.runs_without_signal", groups=[Message("mts.group", name=each) for each in blank]))
    return warnings


def _thinned(rows: Mapping[str, Any], most: int) -> RowValues:
    """Wet rows get half the places, or more if the dry rows leave them free."""
    wet, dry = np.flatnonzero(rows["wet"]), np.flatnonzero(~rows["wet"])
    wet_places = min(len(wet), max(most // 2, most - len(dry)))

    def spread(members: Ints, places: int) -> Ints:
        """Evenly by rank of distance, from the farthest row to the nearest."""
        ranked = members[np.argsort(-rows["distance"][members], kind="stable")]
        return ranked[np.linspace(0, len(ranked) - 1, min(places, len(ranked))).round().astype(int)]

    chosen = np.sort(np.concatenate([spread(wet, wet_places), spread(dry, most - wet_places)]))
    columns = {name: read_only(values[chosen]) for name, values in rows.items()}
    return RowValues(time=time_labels(columns.pop("time")), **columns)
