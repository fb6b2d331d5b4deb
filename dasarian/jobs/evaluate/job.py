"""The parts of `evaluate` that fit nothing: a stored backtest, and the scores of given numbers."""

from collections.abc import Mapping
from typing import Any

from dasarian.families import BASELINE_FAMILY
from dasarian.jobs.context import Context
from dasarian.jobs.evaluate.request import BacktestRequest, ComparisonRequest
from dasarian.jobs.evaluate.result import Backtest, Comparison, Scored
from dasarian.jobs.guidance.kept import kept_guidance
from dasarian.jobs.job import Job
from dasarian.store.model import Model
from dasarian.verification import scores

LIGHT_VALUES = 1000


def stored_backtest(request: BacktestRequest, model: Model) -> Backtest:
    """Narrowed to the request's sites, and to its families with the baseline."""
    sites, families = request.only or (), {*(request.families or model.manifest["families"]), BASELINE_FAMILY}
    for family in request.families or ():
        model.require_family(family)
    tables = model.score_tables(sites)
    run = {name: [row for row in tables[name] if row["family"] in families] for name in ("leaderboard", "scores")}
    run["skipped"] = [each for each in model.manifest["skipped"] if not sites or each["site"] in sites]
    source = {"model": model.name, "version": model.version.number, "synthetic": model.manifest["synthetic"]}
    source["guidance"] = kept_guidance(model.manifest.get("guidance"))
    return backtest_of(request, run | {"notes": model.manifest["notes"]}, step=model.step, **source)


def backtest_of(request: BacktestRequest, run: Mapping[str, Any], **source: Any) -> Backtest:
    site = request.only[0] if request.only and len(request.only) == 1 else None
    return Backtest(**vars(Scored.of(run)), **source, site=site, _by_lead=request.by_lead)


def compare(request: ComparisonRequest, context: Context) -> Comparison:
    return Comparison(**scores.compare(**vars(request)))


COMPARE = Job(
    name="scores",
    summary="Score a forecast from anywhere against what happened.",
    request=ComparisonRequest,
    result=Comparison,
    run=compare,
    is_light=lambda request, _: len(request.actual) < LIGHT_VALUES and not (request.samples or request.quantiles),
    examples={"Three periods": {"actual": [80, 120, 45], "forecast": [92, 101, 50]}},
)
