"""The CPU time of daily paths as a ratio to the forecast with paths, and the memory of a file of many sites' days.

python benchmarks/daily_speed.py
"""

import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

import dasarian
from dasarian.core import synthetic
from dasarian.core.language import Language
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.daily.site import site_days
from dasarian.daily.span import Span
from dasarian.jobs.context import Context, Workspace
from dasarian.jobs.forecast.job import JOB
from dasarian.report.output import write_file
from dasarian.store.versions import Store
from training.run import train

ROUNDS = 30


def station(name: str, seed: int) -> Panel:
    """Five variables with 30 years of days."""
    site = replace(synthetic.STATION, name=name)
    panel = synthetic.station(date.today(), years=30, seed=seed, site=site)
    values = {series.variable: series.values[:, None] for series in panel.series}
    made = site_days(site, Span(panel.step, panel.start, panel.end - panel.start), values, lambda key: None)
    days = [
        Series(name, variable, Step.DAY, each.first, each.values[:, 0].astype(float)) for variable, each in made.items()
    ]
    return replace(panel, days={each.key: each for each in days})


def compare(title: str, run: Callable[..., object], **more: Any) -> None:
    """The two take turns, so that a busy machine slows them alike."""
    spent: list[list[float]] = [[], []]
    for _ in range(ROUNDS):
        for times, options in zip(spent, ({}, more), strict=True):
            began = time.process_time()
            run(samples=500, **options)
            times.append(time.process_time() - began)
    base, daily = map(statistics.median, spent)
    print(f"| {title} | {1000 * base:.1f} ms | {1000 * daily:.1f} ms | {daily / base:.1f} × |")


def peak_megabytes(root: Path, sites: list[str]) -> float:
    request = JOB.request(model="network", family="climatology", only=sites, daily=True, samples=100)
    tracemalloc.start()
    write_file(JOB.parts(request, Context(Workspace(root))), root / "days.nc", Language.ENGLISH)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        root = Path(folder)
        train(station("farm", 1), Store(root), "farm", families=["outlook"])
        forecast = partial(dasarian.forecast, model="farm", artifacts=root)
        print("| 500 paths of five variables | with paths | with days | ratio |\n|---|---|---|---|")
        compare("library", forecast, daily=True)
        compare("library, as JSON", lambda **options: forecast(**options).to_json(), daily=True)
        compare("dry spells alone", forecast, dry_spells=[7, 10])
        panels = [station(f"site-{number:03}", number) for number in range(160)]
        network = Panel.of(
            [each for panel in panels for each in panel.series],
            [each for panel in panels for each in panel.sites.values()],
        )
        days = {key: each for panel in panels for key, each in panel.days.items()}
        train(replace(network, days=days), Store(root), "network", families=["climatology"], jobs=1)
        names = list(network.sites)
        print("\n| sites | peak, MB |\n|---|---|")
        for count in (2, 40, 80, 160):
            print(f"| {count} | {peak_megabytes(root, names[:count]):.0f} |")


if __name__ == "__main__":
    main()
