"""POST /scheme."""

from dasarian.jobs.scheme.job import JOB
from service.job_route import add_job
from service.routing import new_router

router = new_router("decisions")
add_job(router, "/scheme", JOB)
