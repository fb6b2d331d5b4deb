"""The time of classify and plan as ratios to a five-variable forecast with paths, in one run."""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from serving import DASARIAN, serving
from threadpoolctl import threadpool_limits

import dasarian
from dasarian.core import synthetic
from dasarian.core.series import Panel, Site
from dasarian.store.model import Model
from dasarian.store.versions import Store
from training.run import train

SITES = 20
SUPPLY = 900
# One path is the cheapest forecast that has paths: all 500 are built, and only one is written out.
JOBS: dict[str, tuple[str, dict[str, Any]]] = {
    "forecast": ("forecast", {"samples": 1}),
    "classify": ("classify", {"of": "forecast"}),
    "plan, rain-fed": ("plan", {}),
    "plan, with a supply": ("plan", {"water_supply": SUPPLY}),
}


def in_library(store: Path, model: Model, job: str, options: dict[str, Any]) -> None:
    getattr(dasarian, job)(model=model.name, artifacts=store, **options).to_json()


def over_http(client: httpx.Client, model: Model, job: str, options: dict[str, Any]) -> None:
    client.post(f"/{job}", json={"model": model.name, **options}).raise_for_status()


def on_command_line(store: Path, model: Model, job: str, options: dict[str, Any]) -> None:
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    command = [*DASARIAN, job, "--model", model.name, "--artifacts", store, "--format", "json", *flags]
    subprocess.run(command, check=True, capture_output=True)


def compare(title: str, run: Callable[..., None], rounds: int, clock: Callable[[], float] = time.perf_counter) -> None:
    """The jobs take turns, so that a busy machine slows them alike. The first round warms up."""
    spent: dict[str, list[float]] = {name: [] for name in JOBS}
    for _ in range(rounds + 1):
        for name, job in JOBS.items():
            began = clock()
            run(*job)
            spent[name].append(clock() - began)
    base, *others = (statistics.median(times[1:]) for times in spent.values())
    print(f"| {title} | {1000 * base:.1f} ms | {' | '.join(f'{each / base:.1f} ×' for each in others)} |")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    panels = [synthetic.station(date(2026, 1, 1), years=30, seed=n, site=Site(f"s{n}", -8.75)) for n in range(SITES)]
    print(f"| | {' | '.join(JOBS)} |\n|{' --- |' * (len(JOBS) + 1)}")
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for count in (1, SITES):
            members = panels[:count]
            sites = [site for each in members for site in each.sites.values()]
            panel = Panel.of([series for each in members for series in each.series], sites)
            model = train(panel, Store(Path(folder)), f"sites-{count}", families=["outlook"], synthetic=True)
            size, rounds = f"{count} site{'s' * (count > 1)}", max(40 // count, 5)
            compare(f"library, {size}", partial(in_library, Path(folder), model), rounds, time.process_time)
            with serving([*DASARIAN, "serve", "--artifacts", folder]) as url, httpx.Client(base_url=url) as client:
                compare(f"HTTP, {size}", partial(over_http, client, model), rounds)
            compare(f"command line, {size}", partial(on_command_line, Path(folder), model), 3)


if __name__ == "__main__":
    main()
