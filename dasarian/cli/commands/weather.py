"""Write the paths as daily weather files for DSSAT, APSIM or AquaCrop."""

from dasarian.cli.daily_table import print_weather
from dasarian.cli.job_command import job_command
from dasarian.jobs.weather.job import JOB

weather = job_command(JOB, print_weather)
