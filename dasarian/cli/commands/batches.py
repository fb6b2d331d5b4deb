"""List the batches of observations that were added to a model, or undo one."""

from dasarian.cli.add_table import print_batches
from dasarian.cli.job_command import job_command
from dasarian.jobs.add.job import BATCHES

batches = job_command(BATCHES, print_batches, reads_files=False)
