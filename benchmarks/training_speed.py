"""Training and backtesting `outlook`, beside an older checkout in the same run, and the memory of a grid and a network.

    python benchmarks/training_speed.py speed OLD_CHECKOUT [--count 2000]
    python benchmarks/training_speed.py grid [--count 20000]
    python benchmarks/training_speed.py network [--count 60]

The records are 30 years of synthetic rain by dasarian, with synthetic ocean indices.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import xarray as xr
from scale import MB, resident
from serving import free_port

DATES = pd.DatetimeIndex(
    [f"{year}-{month}-{day}" for year in range(1996, 2026) for month in range(1, 13) for day in (1, 11, 21)]
)
COUNTS = {"speed": 2000, "grid": 20_000, "network": 60}


def write_inputs(folder: Path, count: int) -> list[str | Path]:
    """A NetCDF grid of about `count` cells and a table of indices, as arguments of `dasarian train`."""
    generator, rows = np.random.default_rng(0), int(count**0.5 / 2**0.5)
    cycle = 1 + 0.8 * np.cos(2 * np.pi * np.arange(len(DATES)) / 36)
    rain = 40 * generator.standard_gamma(1.5, (len(DATES), rows, count // rows), np.float32)
    rain *= cycle[:, None, None]
    axes = {"time": DATES, "lat": -8 + 0.05 * np.arange(rows), "lon": 110 + 0.05 * np.arange(count // rows)}
    xr.Dataset({"rain": (list(axes), rain.round(1), {"units": "mm"})}, axes).to_netcdf(folder / "rain.nc")
    months = pd.date_range("1950-01-01", "2025-12-01", freq="MS")
    noise = pd.DataFrame(generator.normal(size=(len(months), 2)), months, ["nino34", "dmi"])
    (noise.ewm(halflife=4).mean() * [2.5, 1]).round(2).to_csv(folder / "indices.csv", index_label="date")
    return [folder / "rain.nc", "--indices", folder / "indices.csv", "--name", "grid", "--artifacts", folder / "store"]


def run(title: str, checkout: Path, *arguments: str | Path, beside: Sequence[psutil.Process] = ()) -> float:
    """Prints the command's CPU time, and its peak memory over all of its processes, and then with those `beside` it."""
    before, peak, whole = resource.getrusage(resource.RUSAGE_CHILDREN), 0, 0
    command, hidden = [sys.executable, "-m", "dasarian.cli", *arguments], subprocess.DEVNULL
    with psutil.Popen(
        command, cwd=checkout, env=os.environ | {"PYTHONPATH": str(checkout)}, stdout=hidden, stderr=hidden
    ) as process:
        while process.poll() is None:
            own = resident(process)
            peak, whole = max(peak, own), max(whole, own + sum(map(resident, beside)))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"{title} failed.")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(
        f"{title}: {seconds:.1f} s of CPU, peak {peak / MB:.0f} MB" + f", {whole / MB:.0f} in all" * bool(beside),
        flush=True,
    )
    return seconds


def grid(here: Path, folder: Path, train: list[str | Path]) -> None:
    """On this machine, and then on a Dask cluster of two workers on it, whose memory is counted too."""
    run("Training", here, *train, "--jobs=2")
    run("Its forecast", here, "forecast", "--model=grid", *train[-3:-1], "--output", folder / "forecast.nc")
    port, loopback = free_port(), ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    address = f"tcp://127.0.0.1:{port}"
    members = [["scheduler", f"--port={port}"], *[["worker", address, "--nthreads=1", "--no-nanny"]] * 2]
    commands = ([sys.executable, "-m", "dask", *each, *loopback] for each in members)
    cluster = [psutil.Popen(each, cwd=here, stderr=subprocess.DEVNULL) for each in commands]
    try:
        run("Training on Dask", here, *train, f"--scheduler={address}", beside=cluster)
    finally:
        for process in cluster:
            process.kill()
    local, remote = (json.loads((folder / f"store/grid/v{number}/manifest.json").read_text()) for number in (1, 2))
    print("The same bytes in every shard:", local["checksums"] == remote["checksums"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", choices=COUNTS)
    parser.add_argument("old", type=Path, nargs="?")
    parser.add_argument("--count", type=int)
    asked, here = parser.parse_args(), Path(__file__).resolve().parents[1]
    count = asked.count or COUNTS[asked.work]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if asked.work == "network":
            for sites in (count // 3, count):
                run(
                    f"gstar-sur, {sites} sites",
                    here,
                    "train",
                    *write_inputs(folder, sites),
                    "--family=gstar-sur",
                    "--jobs=1",
                )
            return
        train = ["train", *write_inputs(folder, count), "--family=outlook"]
        if asked.work == "speed":
            old = run("The older checkout", asked.old.resolve(), *train, "--jobs=1")
            print(f"{old / run('This one', here, *train, '--jobs=1'):.2f} times as fast")
        else:
            grid(here, folder, train)


if __name__ == "__main__":
    main()
