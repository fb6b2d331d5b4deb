"""Forecast from a model, and keep the forecast as it was given out, to be verified later."""

from dasarian.cli.issue_table import print_receipt
from dasarian.cli.job_command import job_command
from dasarian.jobs.issue.job import ISSUE

issue = job_command(ISSUE, print_receipt)
