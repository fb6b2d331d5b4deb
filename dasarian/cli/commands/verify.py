"""Score a model's issued forecasts against what came, by site, lead and season."""

from dasarian.cli.issue_table import print_verification
from dasarian.cli.job_command import job_command
from dasarian.jobs.verify.job import JOB

verify = job_command(JOB, print_verification, reads_files=False)
