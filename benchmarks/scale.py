"""A large model beside a small one: training's time and memory, size on disk, first answer and the server's memory.

python benchmarks/scale.py [--sites 2000] [--jobs 2]

Each synthetic site has five variables and 20 years by dasarian. Training reads them from a tidy CSV.
"""

import argparse
import os
import subprocess
import tempfile
import time
from contextlib import suppress
from datetime import date
from pathlib import Path
from statistics import median

import httpx
import psutil
from serving import DASARIAN, serving

from dasarian.core import periods, synthetic
from dasarian.core.series import Site

MB = 1e6
STARTS = 5


def write_sites(path: Path, count: int) -> list[str]:
    names = [f"site-{number:05}" for number in range(count)]
    with path.open("w") as file:
        file.write("site,variable,date,value\n")
        for seed, name in enumerate(names):
            panel = synthetic.station(date(2026, 1, 1), seed=seed, site=Site(name))
            if not seed:
                dates = [periods.label(panel.step, period) for period in range(panel.start, panel.end)]
            for series in panel.series:
                rows = zip(dates, series.values.tolist(), strict=True)
                file.writelines(f"{name},{series.variable},{day},{value}\n" for day, value in rows)
    return names


def resident(process: psutil.Process) -> int:
    """Over the process and all that it started. Pages that they share count once for each."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for each in (process, *process.children(recursive=True)):
            total += each.memory_info().rss
    return total


def train(table: Path, store: Path, jobs: int) -> None:
    options = ["--name", "model", "--artifacts", store, "--family", "outlook", "--jobs", str(jobs)]
    before, peak = os.times().children_user, 0
    with psutil.Popen([*DASARIAN, "train", table, *options], stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak = max(peak, resident(run))
            time.sleep(0.1)
    if not (files := list(store.glob("model/v1/*"))):
        raise SystemExit("Training failed.")
    size = sum(file.stat().st_size for file in files)
    print(f"Training: {os.times().children_user - before:.0f} s of CPU, peak {peak / MB:.0f} MB over all processes")
    print(f"On disk: {size / MB:.1f} MB in {len(files)} files")


def ask(client: httpx.Client, address: str, site: str) -> float:
    begun = time.perf_counter()
    client.post(f"{address}/forecast", json={"model": "model", "only": [site]}).raise_for_status()
    return time.perf_counter() - begun


def first_answer(client: httpx.Client, store: Path, site: str) -> float:
    begun = time.perf_counter()
    with serving([*DASARIAN, "serve", "--artifacts", store]) as address:
        ask(client, address, site)
        return time.perf_counter() - begun


def ask_all(client: httpx.Client, store: Path, sites: list[str]) -> None:
    """Twice over, so that the second round shows whether memory has stopped growing."""
    with serving([*DASARIAN, "serve", "--artifacts", store]) as address:
        (server,) = psutil.Process().children()
        memory, seconds = [resident(server)], []
        for asked, site in enumerate(sites * 2, 1):
            seconds.append(ask(client, address, site))
            if asked % max(len(sites) // 4, 1) == 0:
                memory.append(resident(server))
    print("Server's MB at the start and after each quarter of two rounds:", *(f"{each / MB:.0f}" for each in memory))
    print(f"One site: median {median(seconds) * 1000:.1f} ms, slowest {max(seconds) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=2000)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, httpx.Client(trust_env=False, timeout=60) as client:
        table, stores = Path(scratch, "sites.csv"), {}
        for count in (1, arguments.sites):
            sites, store = write_sites(table, count), Path(scratch, str(count))
            print(f"\n{5 * count:,} series, in a CSV of {table.stat().st_size / MB:.1f} MB", flush=True)
            train(table, store, arguments.jobs)
            stores[store] = sites[-1]
        # In turn, so that a busy moment falls on both.
        rounds = [[first_answer(client, *each) for each in stores.items()] for _ in range(STARTS)]
        small, large = map(median, zip(*rounds, strict=True))
        print(f"From start to first answer: {large:.2f} s, {large / small:.2f} times the small model's {small:.2f} s")
        ask_all(client, store, sites)


if __name__ == "__main__":
    main()
