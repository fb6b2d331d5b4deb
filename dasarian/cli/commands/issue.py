"""Forecast from a model, and keep the forecast as it was given out, to be verified later."""

import sys
from dataclasses import replace

from dasarian.cli.forecast_table import print_forecast
from dasarian.cli.issue_table import receipt
from dasarian.cli.job_command import job_command
from dasarian.jobs.context import Context
from dasarian.jobs.issue.job import ISSUE, IssueRequest
from dasarian.jobs.issue.result import IssuedForecast


def _with_receipt(request: IssueRequest, context: Context) -> IssuedForecast:
    """Its number is told whatever the forecast is written as."""
    issued = ISSUE.run(request, context)
    print(receipt(issued), file=sys.stderr)
    return issued


issue = job_command(replace(ISSUE, run=_with_receipt), print_forecast)
