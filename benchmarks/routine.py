"""Times a round of add, monitor and issue in the first year and the tenth, and a forecast with and without additions.

    python benchmarks/routine.py [GAUGES]

It uses SQLite in a temporary store, or the empty database that DASARIAN_DATABASE_URL names.
"""

import asyncio
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from serving import DASARIAN

import dasarian
from dasarian.core import periods
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.jobs.context import Workspace
from dasarian.store.database import batches, issues
from service.app import create_app
from service.inprocess import post
from service.settings import Settings

DAYS = pd.date_range("1985-01-01", "2025-12-31")
FIRST = periods.parse_period(Step.DASARIAN, "2015-01-01")
ROUNDS, NINE_YEARS = 3, 9 * 36


def synthetic_rain(gauges: int) -> pd.DataFrame:
    random, shape = np.random.default_rng(1), (len(DAYS), gauges)
    chance = 0.38 + 0.33 * np.cos(2 * np.pi * (DAYS.day_of_year.to_numpy()[:, None] - 25) / 365.25)
    amounts = (random.gamma(0.9, 16, shape) * (random.random(shape) < chance)).round(1)
    return pd.DataFrame(amounts, DAYS, [f"gauge-{number:03}" for number in range(gauges)])


def tidy(rain: pd.DataFrame) -> pd.DataFrame:
    return rain.rename_axis(index="date", columns="site").stack().rename("rain").reset_index()


def of_dasarian(rain: pd.DataFrame, period: int) -> pd.DataFrame:
    return rain[periods.label(Step.DASARIAN, period) : periods.last_day(Step.DASARIAN, period)]


def seconds(work: Callable[[], object]) -> np.ndarray:
    """By the clock, and of the processor, with that of child processes."""

    def now() -> np.ndarray:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return np.array([time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime])

    began = now()
    work()
    return now() - began


def time_rounds(rain: pd.DataFrame, first: int, store: Path, title: str) -> None:
    def in_process() -> None:
        dasarian.add(table, model="kept", artifacts=store)
        dasarian.monitor(model="kept", artifacts=store)
        dasarian.issue(model="kept", artifacts=store)

    def by_commands() -> None:
        for command in (["add", file], ["monitor", "--format", "json"], ["issue", "--format", "json"]):
            subprocess.run(
                [*DASARIAN, *command, "--model", "kept", "--artifacts", store], check=True, capture_output=True
            )

    file = store.parent / "new.csv"
    for work, start in ((in_process, first), (by_commands, first + ROUNDS)):
        times = []
        for period in range(start, start + ROUNDS):
            (table := tidy(of_dasarian(rain, period))).to_csv(file, index=False)
            times.append(seconds(work))
        clock, processor = np.median(times, axis=0)
        print(f"{title}, {work.__name__.replace('_', ' ')}: {clock:.2f} s ({processor:.2f} s of CPU)", flush=True)


def fill(rain: pd.DataFrame, span: range, store: Path) -> None:
    """Writes what these rounds would have kept, with a copy of the first issue for each."""
    with Workspace.at(store).database.writing("kept") as connection:
        facts = issues.listed(connection, "kept")[0]._asdict()
        answer = issues.answer_of(connection, "kept", 1)
        parts = [part for _, part in issues.parts_of(connection, "kept", [1])]
        counts = {"source": "", "added": 0, "changed": 0, "unchanged": 0, "refused": 0}
        for period in span:
            day, values = periods.containing(Step.DASARIAN, period, Step.DAY), of_dasarian(rain, period).to_numpy().T
            changes = [Series(site, "rain", Step.DAY, day, each) for site, each in zip(rain, values, strict=True)]
            batches.append(connection, "kept", changes, [], **counts)
            facts |= {
                "number": issues.next_number(connection, "kept"),
                "start": periods.label(Step.DASARIAN, period + 1),
            }
            issues.keep(connection, answer=answer, parts=parts, **facts)


def time_forecasts(store: Path, title: str) -> None:
    """Against the same version in a store without a database, by turns."""
    apps = [create_app(Settings(artifacts=each, request_log=False)) for each in (store, store.parent / "plain")]

    async def ratio(body: dict[str, object], repeats: int) -> float:
        times: list[list[float]] = [[], []]
        for _ in range(repeats):
            for app, own in zip(apps, times, strict=True):
                began = time.process_time()
                assert (await post(app, "/forecast", {"model": "kept", **body}))[0]["status"] == 200
                own.append(time.process_time() - began)
        return median(times[0]) / median(times[1])

    one, every = asyncio.run(ratio({"only": ["gauge-000"]}, 1000)), asyncio.run(ratio({}, 9))
    commands = [
        [*DASARIAN, "forecast", "--model", "kept", "--format", "json", "--artifacts", app.state.dasarian.workspace.root]
        for app in apps
    ]
    by_turns = [
        [seconds(lambda each=each: subprocess.run(each, check=True, capture_output=True))[1] for each in commands]
        for _ in range(3)
    ]
    kept, plain = np.median(by_turns, axis=0)
    print(f"{title}, a forecast with additions over one without: {one:.2f} for one site, {every:.2f} for all", end="")
    print(f", and {kept / plain:.2f} as a command", flush=True)


def main(gauges: int = 200) -> None:
    rain = synthetic_rain(gauges)
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "store")
        dasarian.train(tidy(rain[:"2014"]), name="kept", families=["outlook"], artifacts=store, jobs=1)
        shutil.copytree(store, Path(folder, "plain"))
        time_rounds(rain, FIRST, store, "First year")
        time_forecasts(store, "First year")
        fill(rain, range(FIRST + 2 * ROUNDS, FIRST + NINE_YEARS), store)
        time_rounds(rain, FIRST + NINE_YEARS, store, "Tenth year, never retrained")
        time_forecasts(store, "Tenth year")
        clock, processor = seconds(lambda: dasarian.verify(model="kept", artifacts=store))
        print(f"Verifying every issue: {clock:.1f} s ({processor:.1f} s of CPU)")
        for file in store.glob("*.sqlite"):
            print(f"The database: {file.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
