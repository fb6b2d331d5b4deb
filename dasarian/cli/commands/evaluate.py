"""Show a model's backtest, backtest station files, or score given numbers or a forecast's CSV."""

from dataclasses import replace
from functools import partial
from inspect import signature
from typing import Any

from dasarian.cli.groups import taking
from dasarian.cli.issue_table import print_verification
from dasarian.cli.job_command import job_command
from dasarian.cli.model_table import print_evaluation
from dasarian.cli.printing import progress_bar
from dasarian.jobs.verify.exported import is_export
from dasarian.jobs.verify.result import Verification
from training.jobs import EVALUATE, run_evaluate


def _print(result: Any) -> None:
    (print_verification if isinstance(result, Verification) else print_evaluation)(result)


_command = job_command(replace(EVALUATE, run=partial(run_evaluate, progress=progress_bar)), _print)


def _with_exports_apart(paths: Any, exports: Any, **values: Any) -> None:
    """A forecast's CSV is known by its header, so it can be named among the other files."""
    found = [path for path in paths or () if is_export(path)]
    others = [path for path in paths or () if path not in found]
    _command(paths=others, exports=[*(exports or ()), *found] or None, **values)


evaluate = taking(signature(_command).parameters.values(), _with_exports_apart)
