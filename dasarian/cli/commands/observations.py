"""Export a model's observations, with all that was added, as a tidy table."""

from dasarian.cli.add_table import print_record
from dasarian.cli.job_command import job_command
from dasarian.jobs.add.record import JOB

observations = job_command(JOB, print_record, reads_files=False)
