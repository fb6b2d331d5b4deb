"""Outlook's accuracy on real records: the accuracy check beside the peers, joint totals, hours and held-out series."""

import argparse
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from serving import DASARIAN, serving
from threadpoolctl import threadpool_limits

from dasarian.core import periods
from dasarian.core.series import Indices, Panel, Series
from dasarian.core.steps import Step
from dasarian.families import family_named
from dasarian.reading import ReadOptions, read
from dasarian.reading.indices import read_indices
from dasarian.verification.backtest import backtest, replay

OUTLOOK = family_named("outlook")


def accuracy_check(folder: Path) -> int:
    with tempfile.TemporaryDirectory() as empty, serving([*DASARIAN, "serve", "--artifacts", empty]) as address:
        status = subprocess.run([sys.executable, folder / "score.py", address]).returncode
    peers = pd.read_csv(folder / "peers.csv").pivot(index="peer", columns="panel", values="skill")
    print(peers.assign(mean=peers.mean(axis=1)).round(3).to_string(), flush=True)
    return status


def joint_totals(folder: Path, indices: Indices) -> None:
    """The 80 % range of the five Zambian gauges' summed rain, from joint paths and from paths shuffled apart."""
    panel = Panel.of(read([folder / "panels" / "zambia-rain.csv"]).series(), indices=indices)
    generator, inside = np.random.default_rng(0), defaultdict(list)
    windows = {"a wet dasarian": [slice(n, n + 1) for n in range(6, 15)], "December-February": [slice(6, 15)]}
    for year in range(1987, 2024):
        origin = periods.parse_period(Step.DASARIAN, f"{year}-10-01")
        joint = np.array([each.paths for unit in OUTLOOK.units(panel) for each in replay(OUTLOOK, unit, [origin])])
        actual = np.array([series.between(origin, origin + 36) for series in panel.series])
        for kind, paths in {"joint": joint, "shuffled": generator.permuted(joint, axis=1)}.items():
            for name, spans in (windows | {"the year": [slice(0, 36)]}).items():
                for span in spans:
                    whole = ~np.isnan(actual[:, span]).any(axis=1)
                    low, high = np.quantile(paths[whole][..., span].sum(axis=(0, 2)), [0.1, 0.9])
                    inside[name, kind].append(low <= actual[whole, span].sum() <= high)
    for (name, kind), hits in sorted(inside.items()):
        print(f"district total, {name}, {kind} paths: {np.mean(hits):.2f} of {len(hits)} inside the 80 % range")


def hours(folder: Path) -> None:
    table, start = pd.read_csv(folder / "hourly-petrolina.csv"), periods.parse_period(Step.HOUR, "2015-01-01")
    split = periods.parse_period(Step.HOUR, "2017-01-01")
    for variable in ("temperature", "humidity"):
        series = Series("petrolina", variable, Step.HOUR, start, table[variable].to_numpy())
        unit = Panel.of([series])
        fitted = OUTLOOK.fit_checked(unit.until(split))
        errors = [
            OUTLOOK.forecast(fitted, unit.until(origin), 24)[0].mean() - series.between(origin, origin + 24)
            for origin in range(split, series.end - 23, 61)
        ]
        print(f"hourly {variable}: RMSE {np.sqrt(np.nanmean(np.square(errors))):.2f}")


def held_out(shared: Path) -> Iterator[tuple[str, Series]]:
    """Years before the accuracy check's, and stations outside it. Try a change of settings here first."""
    for path in sorted((shared / "benchmark" / "panels").glob("*.csv")):
        for series in read([path]).series():
            if len(series.trimmed().values) > 22 * series.step.cycle:
                yield f"{path.stem}, earlier years", series.until(series.trimmed().end - 13 * series.step.cycle)
    others = {"bmkg/cilacap.xlsx": None, "stations/nasa-power.csv": None, "stations/ghcn-oakland.csv": "us"}
    for name, units in others.items():
        for series in read([shared / "data" / name], ReadOptions(unit_system=units)).series(Step.DASARIAN):
            yield Path(name).stem, series


def held_out_skill(shared: Path, indices: Indices) -> None:
    rows = [
        {"group": group, **{name: tally.table()[name] for name in ("skill", "cover")}}
        for group, series in held_out(shared)
        for tally in backtest([OUTLOOK], Panel.of([series], indices=indices))["outlook"].values()
    ]
    table = (
        pd.DataFrame(rows)
        .groupby("group")
        .agg(series=("skill", "size"), skill=("skill", "mean"), cover=("cover", "mean"))
    )
    print(table.round(3).to_string())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds benchmark/ and data/")
    shared = parser.parse_args().shared
    folder = shared / "benchmark"
    status, indices = accuracy_check(folder), read_indices([folder / "indices.csv"])
    with threadpool_limits(1):
        joint_totals(folder, indices)
        hours(folder)
        held_out_skill(shared, indices)
    return status


if __name__ == "__main__":
    sys.exit(main())
