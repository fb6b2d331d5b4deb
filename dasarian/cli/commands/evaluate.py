"""Show a model's backtest, backtest station files without publishing, or score given numbers."""

from dataclasses import replace
from functools import partial

from dasarian.cli.job_command import job_command
from dasarian.cli.model_table import print_evaluation
from dasarian.cli.printing import progress_bar
from training.jobs import EVALUATE, run_evaluate

evaluate = job_command(replace(EVALUATE, run=partial(run_evaluate, progress=progress_bar)), print_evaluation)
