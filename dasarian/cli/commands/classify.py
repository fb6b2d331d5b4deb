"""Give the climate classes and rainy seasons of a record, or of the coming year."""

from dasarian.cli.classify_table import print_classes
from dasarian.cli.job_command import job_command
from dasarian.jobs.classify.job import JOB

classify = job_command(JOB, print_classes)
