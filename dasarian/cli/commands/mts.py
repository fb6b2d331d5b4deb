"""Find which weather parameters go with rain.

With --model, print a stored analysis and score the files' rows against it.
"""

from dasarian.cli.job_command import job_command
from dasarian.cli.mts_table import print_analysis
from dasarian.jobs.significance.job import JOB

mts = job_command(JOB, print_analysis)
