"""Find each crop's planting window, its water need and its chance of failure, and the best sequence of crops."""

from dasarian.cli.job_command import job_command
from dasarian.cli.plan_table import print_plan
from dasarian.jobs.plan.job import JOB

plan = job_command(JOB, print_plan)
