"""Forecast the coming year from a trained model, from station files, or from both."""

from dasarian.cli.forecast_table import print_forecast
from dasarian.cli.job_command import job_command
from dasarian.jobs.forecast.job import JOB

forecast = job_command(JOB, print_forecast)
