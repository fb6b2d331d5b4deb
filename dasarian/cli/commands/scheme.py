"""Set an irrigation scheme's demand against its supply, and find the start and stagger that serve the most land."""

from dasarian.cli.job_command import job_command
from dasarian.cli.scheme_table import print_scheme
from dasarian.jobs.scheme.job import JOB

scheme = job_command(JOB, print_scheme)
