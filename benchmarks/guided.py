"""A guided forecast's time as a ratio to an unguided one, and the cost of shuffled hindcasts.

python benchmarks/guided.py ../shared
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import dasarian

SITE, END = "serang", "2014-10-21"
KEYS = ["source", "site", "variable", "issued", "start", "end"]
SHUFFLES = 5


def rows_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.groupby(KEYS).value.agg(list).rename("members").reset_index().to_dict("records")


def microseconds(calls: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The calls take turns, and each is given its quickest round."""
    rounds: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(20):
        for name, call in calls.items():
            began = time.process_time()
            for _ in range(20):
                call()
            rounds[name].append((time.process_time() - began) / 20 * 1e6)
    return {name: min(each) for name, each in rounds.items()}


def shuffled(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Each year gets another year's forecasts."""
    years = table.issued.str[:4]
    other = dict(zip(years.unique(), np.random.default_rng(seed).permutation(years.unique()), strict=True))
    return table.assign(**{name: years.map(other) + table[name].str[4:] for name in ("issued", "start", "end")})


def main(shared: Path, store: Path) -> None:
    folder = shared / "benchmark"
    rain = pd.read_csv(folder / "panels/tropics-rain.csv").query("site in ('serang', 'south-sumatra')")
    weeks, plume = (pd.read_csv(folder / f"guidance/{name}.csv.gz") for name in ("ecmwf-weeks", "nmme-nino34"))

    def train(name: str, end: str, **more: Any) -> Any:
        data = dasarian.read(rain[rain.date < end])
        return dasarian.train(
            data, name=name, families="outlook", indices=folder / "indices.csv", artifacts=store, **more
        )

    def asking(model: str, **more: Any) -> Callable[[], object]:
        return lambda: dasarian.forecast(model=model, only=[SITE], artifacts=store, **more).to_json()

    train("plain", END)
    train("weeks", END, guidance=weeks[weeks.issued <= END])
    train("hindcasts", END, guidance=weeks[weeks.issued < "2014"])
    train("plain-july", "2014-07-01")
    train("plume", "2014-07-01", guidance=plume[plume.issued < "2015"])
    latest = rows_of(weeks[(weeks.issued == "2014-10-20") & (weeks.site == SITE)])
    calls = {
        "unguided": asking("plain"),
        "ECMWF, all stored": asking("weeks"),
        "ECMWF, latest issue posted": asking("hindcasts", guidance=latest),
        "seven models' Niño 3.4, stored": asking("plume"),
    }
    assert all('"used":true' in str(call()) for call in list(calls.values())[1:])
    times = microseconds(calls)
    for name, each in times.items():
        print(f"{name:32} {each:5.0f} µs  {each / times['unguided']:.2f} times")

    versions = [train("shuffled", "2015", guidance=shuffled(weeks, seed)) for seed in range(SHUFFLES)]
    gains = [(first := each.guidance.skill[0].by_lead[0]).guided - first.alone for each in versions]
    print(f"first dasarian with shuffled hindcasts: gain {np.mean(gains):.4f}, at worst {min(gains):.4f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
