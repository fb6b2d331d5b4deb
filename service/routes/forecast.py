"""POST /forecast."""

from dasarian.jobs.forecast.job import JOB
from service.job_route import add_job
from service.routing import new_router

router = new_router("forecast")
add_job(router, "/forecast", JOB, busy=True)
