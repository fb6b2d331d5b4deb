"""The jobs that may fit a model: `train` and `evaluate`. The fitting is imported only when it is needed."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from dasarian.core.aggregation import days_behind
from dasarian.core.errors import InputError
from dasarian.core.guidance import Guidance
from dasarian.core.guidance import merged as merged_guidance
from dasarian.core.indices import index_series, merged
from dasarian.core.messages import Message
from dasarian.core.periods import parse_period
from dasarian.core.series import Indices, Panel
from dasarian.core.steps import Step, default_step
from dasarian.families.settings import read_options
from dasarian.jobs.context import Context
from dasarian.jobs.evaluate.job import backtest_of, compare, stored_backtest
from dasarian.jobs.evaluate.request import ComparisonRequest, EvaluateRequest
from dasarian.jobs.evaluate.result import Backtest
from dasarian.jobs.faults import checked
from dasarian.jobs.guidance.given import given_guidance
from dasarian.jobs.guidance.kept import guidance_extra, kept_guidance
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.models.job import described
from dasarian.jobs.models.result import ModelVersion
from dasarian.jobs.notes import data_warnings, kept_notes, notes_of
from dasarian.jobs.request import IndexIn
from dasarian.jobs.result import Result
from dasarian.jobs.train import FitRequest, TrainRequest
from dasarian.jobs.verify.exported import score_exports
from dasarian.reading.indices import read_indices
from dasarian.store.extras import Extra
from dasarian.store.guidance import stored_guidance
from dasarian.store.model import Model, open_model
from training.locating import located_reading, located_sites, place_of
from training.retrain import extras_of, record_of

if TYPE_CHECKING:
    from training.run import Progress

_OF_NEW_BACKTEST = ("options", "options_file", "step", "indices", "guidance", "scheduler")


def run_train(request: TrainRequest, context: Context, progress: "Progress | None" = None) -> ModelVersion:
    from training import run

    store, last = context.workspace.catalog.store, None
    if context.data is None and store.numbers(request.name):
        last = context.model(request.name)
    place = place_of(request)
    if place and context.data:
        context.data = located_reading(context.data, place)
    settings, panel = _settings(request, last), _panel(request, context, last)
    if place and last:
        panel = replace(panel, sites=located_sites(panel.sites, place))
    extras = extras_of(last) if last else kept_notes(notes_of(context.data.report) if context.data else ())
    if context.data and context.data.grid:
        extras["grid"] = Extra(whole=vars(context.data.grid))
    context.data = None  # The panel has all that training needs, and a grid's readings take three times its room.
    added = context.workspace.database.added(request.name)
    guidance, notes = _guidance(request, context, panel, added.guidance if added else {}, last)
    settings |= {"progress": progress, "extras": extras | guidance, "notes": notes}
    return described(run.train(panel, store, request.name, **settings).version)


def _guidance(
    request: FitRequest, context: Context, panel: Panel, added: Guidance, last: Model | None = None
) -> tuple[dict[str, Extra], list[Message]]:
    """What is learnt from the given rows and from those `added` to the model, with notes on them."""
    given, notes = given_guidance(request.guidance, context.guidance, panel.sites.values())
    given = merged_guidance(stored_guidance(last), given) if last else given
    if not (given or added):
        return {}, notes
    extra, more = guidance_extra(panel, given, added)
    return {"guidance": extra}, notes + more


def run_evaluate(request: EvaluateRequest, context: Context, progress: "Progress | None" = None) -> Result:
    if request.exports:
        if context.data is None:
            raise InputError("verify.needs_observations", "exports")
        return score_exports(request.exports, context.data, request.only or ())
    numbers = {name: value for name, value in request if name in ComparisonRequest.model_fields and value is not None}
    if [context.data is not None, request.model is not None, bool(numbers)].count(True) != 1:
        raise InputError("evaluate.one_subject")
    version = context.version(request.model, request.version)
    if context.data is not None:
        return _new_backtest(request, context, progress)
    if idle := [name for name in _OF_NEW_BACKTEST if getattr(request, name) or getattr(context, name, None)]:
        raise InputError("evaluate.needs_data", idle[0])
    if version:
        return stored_backtest(request, open_model(version))
    return compare(checked(ComparisonRequest, numbers), context)


def _new_backtest(request: EvaluateRequest, context: Context, progress: "Progress | None") -> Backtest:
    from training.run import fit_and_backtest

    settings, panel = _settings(request), _panel(request, context)
    if request.only:
        sites = dict.fromkeys(series.site for series in panel.series)
        if unknown := [site for site in request.only if site not in sites]:
            raise InputError("history.not_given", "only", site=unknown[0], sites=sites)
        panel = panel.with_series([series for series in panel.series if series.site in request.only])
    learnt, notes = _guidance(request, context, panel, {})
    trained = fit_and_backtest(panel, progress=progress, take=lambda result, finished: None, **settings)
    on_data = data_warnings(notes_of(context.data.report), None, panel.sites) if context.data else []
    run = {
        "skipped": map(vars, trained.skipped),
        "notes": trained.notes + notes + on_data,
        **trained.leaderboard.tables(panel.step),
    }
    guidance = kept_guidance(learnt["guidance"].summary if learnt else None)
    return backtest_of(request, run, step=panel.step, guidance=guidance)


def _settings(request: FitRequest, last: Model | None = None) -> dict[str, Any]:
    """What `training.run` takes beside the panel. Those of the `last` version stand where the request is silent."""
    options = read_options(request.options or {}, request.options_file, last.manifest["options"] if last else {})
    kept = {name: last.manifest[name] for name in ("families", "synthetic")} if last else {}
    return kept | {
        "families": request.families or kept.get("families", ()),
        "options": options,
        "jobs": request.jobs or -1,
        "scheduler": request.scheduler,
    }


def _panel(request: FitRequest, context: Context, last: Model | None = None) -> Panel:
    """With the store's saved ocean indices under any that are given."""
    given = map(_indices, request.indices or ())
    if last:
        if request.step not in (None, last.step):
            raise InputError("routine.other_step", "step", model=last.name, step=last.step)
        return record_of(last, merged(context.workspace.indices.current(), last.indices, context.indices, *given))
    if (data := context.data) is None:
        raise InputError("training.no_data", "data")
    indices = merged(context.workspace.indices.current(), data.indices, context.indices, *given)
    # Days are made from dasarians, and a version always keeps the record that they need.
    step = None if request.step is Step.DAY else request.step
    panel = Panel.of(data.series(step or default_step([data.step])), data.sites.values(), indices)
    return replace(panel, days=days_behind(data.plausible_series, panel.step))


def _indices(given: Path | IndexIn) -> Indices:
    if isinstance(given, Path):
        return read_indices([given])
    start = parse_period(Step.MONTH, given.start)
    return {given.name: index_series(given.name, start, np.array(given.values, float), "indices")}


TRAIN = Job(
    name="train",
    summary="Fit and backtest every family that suits the data, and publish a new version.",
    request=TrainRequest,
    result=ModelVersion,
    run=run_train,
)
EVALUATE = Job(
    name="evaluate",
    summary="Give a model's backtest, backtest data without publishing, or score given numbers.",
    request=EvaluateRequest,
    result=Result,
    run=run_evaluate,
)
train, evaluate = as_function(TRAIN), as_function(EVALUATE)
