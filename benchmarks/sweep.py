"""Times every job in process, over HTTP and from the command line, at the usual size and at ten times it."""

import asyncio
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx
from serving import DASARIAN, serving
from threadpoolctl import threadpool_limits
from workloads import Job, jobs, training, writes

from service.app import create_app
from service.inprocess import call
from service.settings import Settings


def cpu_time() -> float:
    """Of this process and of those that it has waited for. Other work on the machine hardly changes it."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best(work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = cpu_time) -> float:
    """Milliseconds."""
    times = []
    for _ in range(repeats):
        began = clock()
        work()
        times.append(clock() - began)
    return 1e3 * min(times)


def in_process(app: object, job: Job) -> Callable[[], object]:
    """The library's work and the JSON on either side of it, with no socket."""
    with httpx.Client(
        transport=httpx.MockTransport(lambda _: httpx.Response(200)), base_url="http://localhost"
    ) as client:
        request = job.request(client).request
    headers = [(name.lower(), value) for name, value in request.headers.raw]
    scope = {"method": job.method, "path": request.url.path, "query_string": request.url.query, "headers": headers}
    return lambda: asyncio.run(call(app, scope, request.read()))


def main() -> None:
    with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
        folder, env = Path(name), os.environ | {"DASARIAN_ARTIFACTS": f"{name}/store"}
        run = partial(subprocess.run, env=env, check=True, capture_output=True)
        helped, numpy = (
            best(partial(run, each), 15) for each in ([*DASARIAN, "--help"], [sys.executable, "-c", "import numpy"])
        )
        print(f"--help takes {helped / numpy:.2f} times `import numpy`")
        print(f"{'ms':26}{'size':>5}{'in process':>12}{'HTTP':>9}{'command':>9}")
        app = create_app(Settings(artifacts=folder / "store", open_writes=True))
        with (
            serving([*DASARIAN, "serve"], env) as address,
            httpx.Client(base_url=address, timeout=120, trust_env=False) as client,
        ):
            for size in (1, 10):
                train, for_crops = ([*DASARIAN, *each] for each in training(folder, f"x{size}", size))
                run(for_crops)
                print(f"{'train outlook':26}{size:5}{'':21}{best(partial(run, train), 1):9.0f}")
                # The best of three writes is one that finds itself already kept.
                for job in jobs(folder, f"x{size}", size) + writes(folder, f"x{size}", size, 0):
                    job.request(client).raise_for_status()
                    ways = in_process(app, job), partial(job.request, client), partial(run, [*DASARIAN, *job.command])
                    by_command = best(ways[2]) if job.command else float("nan")
                    times = best(ways[0]), best(ways[1], clock=time.perf_counter), by_command
                    print("{:26}{:5}{:12.1f}{:9.1f}{:9.0f}".format(job.name, size, *times), flush=True)


if __name__ == "__main__":
    main()
