"""POST /mts/significance."""

from dasarian.jobs.significance.job import JOB
from service.job_route import add_job
from service.routing import new_router

router = new_router("mts")
add_job(router, "/mts/significance", JOB)
