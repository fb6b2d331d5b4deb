"""POST /weather."""

from dasarian.jobs.weather.job import JOB
from service.job_route import add_job
from service.routing import new_router

router = new_router("weather")
add_job(router, "/weather", JOB)
