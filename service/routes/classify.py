"""POST /classify."""

from dasarian.jobs.classify.job import JOB
from service.job_route import add_job
from service.routing import new_router

router = new_router("decisions")
add_job(router, "/classify", JOB)
