"""Reads and writes on loopback, while new versions are published and old ones pruned. It stops by itself."""

import argparse
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle
from pathlib import Path

import httpx
import numpy as np
import orjson
import psutil
from serving import DASARIAN, serving
from workloads import Job, jobs, training, writes

LIGHT = {
    "probe": ("GET", "/health/ready", None),
    "forecast with observations": (
        "POST",
        "/forecast",
        {"model": "one", "series": [{"site": "site-0", "variable": "rain", "start": "2026-01-01", "values": [80, 35]}]},
    ),
}


def timed(client: httpx.Client, job: Job) -> tuple[float, int]:
    began = time.perf_counter()
    status = job.request(client).status_code
    return time.perf_counter() - began, status


def first_and_parallel(address: str, light: Job, heavy: Job) -> None:
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as client, ThreadPoolExecutor(16) as pool:
        client.get("/health/ready")
        first, *later = (timed(client, light)[0] for _ in range(200))
        print(f"first request {first * 1e3:.1f} ms, hundredth {np.median(later[90:110]) * 1e3:.1f} ms")
        seconds = defaultdict(list)
        for name, mapper in [("in turn", map), ("at once", pool.map)] * 5:
            began = time.perf_counter()
            list(mapper(heavy.request, [client] * 16))
            seconds[name].append(time.perf_counter() - began)
        print(f"16 requests at once take {min(seconds['at once']) / min(seconds['in turn']):.2f} of their time in turn")


def drive(address: str, work: Iterable[Job], pause: float, deadline: float) -> list[tuple[str, float, int]]:
    results = []
    with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
        for job in work:
            if time.monotonic() > deadline:
                break
            results.append((job.name, *timed(client, job)))
            time.sleep(pause)
    return results


def rounds(folder: Path) -> Iterator[Job]:
    """The only writer, so it knows each batch's number. It undoes every fifth."""
    for number in count(1):
        yield from writes(folder, "one", 1, number)
        if number % 5 == 0:
            yield Job("undo", f"/models/one/batches/{number}/undo")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600)
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as name:
        folder, store = Path(name), ["--artifacts", f"{name}/store"]
        train, for_crops = ([*DASARIAN, *each, *store] for each in training(folder, "one", 1))
        for command in (train, for_crops):
            subprocess.run(command, check=True, capture_output=True)
        light = [Job(title, path, body and orjson.dumps(body), method) for title, (method, path, body) in LIGHT.items()]
        heavy = jobs(folder, "one", 1)
        with serving([*DASARIAN, "serve", *store]) as address, ThreadPoolExecutor(5) as pool:
            (server,) = psutil.Process().children()
            first_and_parallel(address, light[1], next(job for job in heavy if job.name == "forecast from a history"))
            deadline, memory = time.monotonic() + seconds, []
            plans = [(cycle(light), 0.002), (cycle(light), 0.002), (cycle(heavy), 0.05), (cycle(heavy[::-1]), 0.05)]
            plans.append((rounds(folder), 0.3))
            clients = [pool.submit(drive, address, work, pause, deadline) for work, pause in plans]
            while time.monotonic() < deadline:
                time.sleep(8)
                subprocess.run(train, check=True, capture_output=True)
                subprocess.run([*DASARIAN, "models", "one", "--prune", "1", *store], check=True, capture_output=True)
                memory.append(server.memory_info().rss / 1e6)
            results = [row for each in clients for row in each.result()]
    print(
        f"{len(results):,} requests and {len(memory)} new versions; statuses {dict(Counter(row[2] for row in results))}"
    )
    fifths = np.array_split(memory, min(5, len(memory)))
    print("server memory by fifth of the run, MB:", [round(np.median(part)) for part in fifths])
    for title in dict.fromkeys(row[0] for row in results):
        own = [row for row in results if row[0] == title]
        median, slow = np.percentile([1e3 * row[1] for row in own], [50, 99])
        statuses = dict(Counter(row[2] for row in own))
        print(f"{title:30} median {median:7.1f} ms, 99th percentile {slow:7.1f} ms, statuses {statuses}")
    if any(row[2] != 200 for row in results):
        raise SystemExit("Some requests failed.")


if __name__ == "__main__":
    main()
