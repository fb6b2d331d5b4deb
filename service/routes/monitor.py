"""POST /monitor."""

from dasarian.jobs.monitor.job import JOB
from service.job_route import add_job
from service.routing import new_router

router = new_router("monitor")
add_job(router, "/monitor", JOB)
