"""List the forecasts that were issued from a model, or give one as it was given out."""

from dasarian.cli.issue_table import print_issued
from dasarian.cli.job_command import job_command
from dasarian.jobs.issue.job import ISSUED

issued = job_command(ISSUED, print_issued, reads_files=False)
