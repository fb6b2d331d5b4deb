"""The significance job: analyses a station's records, or scores them against a stored analysis."""

from collections.abc import Iterable
from dataclasses import replace

from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.series import Records, Site
from dasarian.jobs.context import Context
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.notes import data_warnings, notes_of
from dasarian.jobs.significance.examples import EXAMPLES
from dasarian.jobs.significance.request import SignificanceRequest
from dasarian.jobs.significance.result import SignificanceResult, result_of
from dasarian.jobs.significance.stored import open_analysis
from dasarian.mts import Design, analyse
from dasarian.quality.findings import Findings
from dasarian.quality.gate import Gate
from dasarian.quality.observations import UNNAMED_SITE
from dasarian.quality.posted import rows_as_observed
from dasarian.quality.rows import records_of


def run(request: SignificanceRequest, context: Context) -> SignificanceResult:
    version = context.version(request.model, request.version)
    stored = open_analysis(version) if version else None
    design = request.model_dump(include=set(vars(Design())), exclude_none=True)
    sites = [site.site() for site in request.sites or ()]
    warnings: list[Message] = []
    stations = _posted(request, [stored.site, *sites] if stored else sites, warnings)
    if context.data:
        stations += context.data.records
        warnings += data_warnings(notes_of(context.data.report), None, context.data.sites)
    if stored is None:
        analysis = analyse(stations, Design(**design), main_site=request.main_site)
        return result_of(analysis.findings(request.rows), warnings)
    if design:
        raise InputError("mts.fixed", next(iter(design)), model=request.model)
    return result_of(stored.result(stations, main_site=request.main_site, rows=request.rows), warnings)


def _posted(request: SignificanceRequest, sites: Iterable[Site], warnings: list[Message]) -> list[Records]:
    """Rows that name no site belong to the one site in `sites`. A later mention of a site adds to an earlier one."""
    rows = request.records or ()
    known: dict[str, Site] = {}
    for site in sites:
        known[site.name] = known.get(site.name, site).updated(site)
    default = None if len(known) > 1 else next(iter(known), UNNAMED_SITE)
    findings = Findings()
    found = records_of(rows, lambda name: known.get(name) or Site(name), default, warnings)
    gate = Gate(findings, lambda name: known.get(name) or Site(name), allow_future=request.allow_future)
    found = [(rows_as_observed(each, positions, gate), positions) for each, positions in found]
    warnings += data_warnings(findings.merged_notes(), None, {each.site for each, _ in found})
    # The first row's order decides which column of the orthogonal array each parameter gets.
    order = [name for row in rows[:1] for name in row]
    return [
        replace(each, columns={name: each.columns[name] for name in order if name in each.columns} | {**each.columns})
        for each, _ in found
    ]


JOB = Job(
    name="significance",
    summary="Which weather parameters go with rain: a significance test, and the Mahalanobis-Taguchi analysis.",
    request=SignificanceRequest,
    result=SignificanceResult,
    run=run,
    examples=EXAMPLES,
)
significance = as_function(JOB)
