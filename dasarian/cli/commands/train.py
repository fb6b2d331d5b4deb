"""Fit and backtest every family that suits the data, and publish a new version."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dasarian.cli import mts_options
from dasarian.cli import options as shared
from dasarian.cli.fields import options_for, typed
from dasarian.cli.files import FileReader
from dasarian.cli.groups import called, flattened, taking
from dasarian.cli.model_table import print_backtest
from dasarian.cli.printing import progress_bar, say
from dasarian.core.errors import InputError
from dasarian.core.steps import Step
from dasarian.jobs.context import Context, Workspace
from dasarian.jobs.faults import checked
from dasarian.jobs.train import TrainRequest
from dasarian.reading.indices import read_indices
from training.jobs import run_train

_PATHS_HELP = "Station files or folders. Default: the model's own record, with all that was added to it."
_FIELDS = TrainRequest.model_fields


class Kind(StrEnum):
    FORECAST = "forecast"
    MTS = "mts"


@dataclass(frozen=True, kw_only=True)
class _Inputs:
    paths: Annotated[list[Path] | None, Argument(metavar="PATH", help=_PATHS_HELP, show_default=False)] = None
    artifacts: shared.Artifacts = shared.DEFAULT_STORE
    index_files: shared.IndexFiles = None
    guidance_files: shared.GuidanceFiles = None
    kind: Annotated[
        Kind, Option(help="mts stores the analysis of `dasarian mts`, and takes the next four options.")
    ] = Kind.FORECAST
    parameters: mts_options.Parameters = None
    group_by: mts_options.GroupBy = None
    lead: mts_options.Lead = None
    main_site: mts_options.MainSite = None
    files: FileReader


_OWNERS = dict.fromkeys([*(name for name in _FIELDS if name != "name"), "index_files", "guidance_files"], Kind.FORECAST)
_OWNERS |= dict.fromkeys(("parameters", "group_by", "lead", "main_site"), Kind.MTS)


def _train(**values: Any) -> None:
    given: _Inputs = called(_Inputs, values)
    for name, owner in _OWNERS.items():
        if owner is not given.kind and values.get(name) is not None:
            raise InputError("training.other_kind", name, kind=owner)
    request, workspace = checked(TrainRequest, typed(_FIELDS, values)), Workspace(given.artifacts)
    workspace.catalog.store.check_writable(request.name)
    if given.kind is Kind.MTS:
        from dasarian.cli.mts_training import train_analysis

        if not given.paths:
            raise InputError("training.no_data", "data")
        design = mts_options.design_fields(given.parameters, given.group_by, given.lead)
        train_analysis(given.paths, given.files, request.name, given.artifacts, design, given.main_site)
    else:
        # Only the context holds the readings, so that training can let them go.
        context = Context(workspace, given.files.read(given.paths) if given.paths else None)
        context.indices, context.guidance = read_indices(given.index_files or ()), given.guidance_files or ()
        _train_forecast(request, context)
    if pinned := workspace.catalog.store.pinned(request.name):
        say("training.pinned", name=request.name, number=pinned)


def _train_forecast(request: TrainRequest, context: Context) -> None:
    model = run_train(request, context, progress_bar)
    print_backtest(model)
    print()
    if not model.indices and model.step is not Step.HOUR:
        say("training.no_indices")
    folder = context.workspace.catalog.store.folder(model.name, model.version)
    say("training.published", name=model.name, number=model.version, folder=folder)


train = taking([*options_for(_FIELDS), *flattened(_Inputs)], _train)
