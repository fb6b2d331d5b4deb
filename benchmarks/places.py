"""Places and areas on a real network: the cover of districts' totals, the time of many farms, and a large network.

python benchmarks/places.py ../shared/benchmark/network [cover] [farms] [large]
"""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

import dasarian

YEARS = range(2001, 2025)
WINDOWS = {"February to May": (3, 15), "year": (0, 36)}


def cover(folder: Path) -> None:
    """Each year is forecast from the years before it. A district's outcome is the weighted mean of its gauges."""
    rain = pd.read_csv(folder / "ceara-north.csv", index_col="date", parse_dates=True)
    sites = pd.read_csv(folder / "ceara-north-sites.csv")
    # Nearly every district has one gauge, so the gauges are also grouped into squares of a degree.
    sites["square"] = [f"{north // 1} {east // 1}" for north, east in zip(sites.latitude, sites.longitude, strict=True)]
    kinds = {"district": "district", "square": "square", "polygon": folder / "ceara-districts.geojson"}
    rows, generator = [], np.random.default_rng(0)
    for year in YEARS:
        data = dasarian.read(rain[rain.index.year < year], sites=sites, variable="rain")
        came = rain[rain.index.year == year]
        for kind, areas in kinds.items():
            result = dasarian.forecast(data, areas=areas, samples=500)
            weights = {each.name: {one.site: one.weight for one in each.sources["rain"]} for each in result.places}
            if kind == "square":
                gauges = {each.site: each.samples for each in dasarian.forecast(data, samples=500).forecasts}
            for each in result.forecasts:
                shares, paths = pd.Series(weights[each.site]), {kind: each.samples}
                if kind == "square":
                    paths["square, paths shuffled"] = sum(
                        share * generator.permutation(gauges[name]) for name, share in shares.items()
                    )
                for window, (first, stop) in WINDOWS.items():
                    totals = came[shares.index].iloc[first:stop].sum(skipna=False).dropna()
                    if shares[totals.index].sum() >= 0.8:
                        total = np.average(totals, weights=shares[totals.index])
                        for name, values in paths.items():
                            low, high = np.quantile(values[:, first:stop].sum(axis=1), [0.1, 0.9])
                            rows.append((name, window, low <= total <= high))
    table = pd.DataFrame(rows, columns=["areas", "total", "inside"]).groupby(["areas", "total"]).inside
    print(table.agg(["mean", "count"]).round(3).to_string())


def farms(folder: Path) -> None:
    """One command, for farms scattered within about 10 km of the gauges."""
    sites = pd.read_csv(folder / "ceara-north-sites.csv")
    with tempfile.TemporaryDirectory() as name:
        store, listed, generator = Path(name, "store"), Path(name, "farms.csv"), np.random.default_rng(0)
        data = dasarian.read(folder / "ceara-north.csv", sites=sites, variable="rain")
        dasarian.train(data, name="ceara", families=["outlook"], artifacts=store, jobs=1)
        for count in (500, 2000):
            near = sites.sample(count, replace=True, random_state=0)[["latitude", "longitude"]]
            near = near + generator.normal(0, 0.07, near.shape)
            near.assign(name=[f"farm-{n}" for n in range(count)]).to_csv(listed, index=False)
            command = ["plan", "--model", "ceara", "--artifacts", store, "--places", listed]
            began = time.perf_counter()
            process = subprocess.Popen(
                [sys.executable, "-m", "dasarian.cli", *command, "--output", Path(name, "plan.csv")],
                stderr=subprocess.DEVNULL,
            )
            _, status, used = os.wait4(process.pid, 0)
            print(
                f"{count} farms: exit {status}, {len(pd.read_csv(Path(name, 'plan.csv')))} rows, "
                f"{time.perf_counter() - began:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of CPU, "
                f"{used.ru_maxrss / 1024:.0f} MB"
            )


def large(_: Path) -> None:
    """Finding the neighbours of every site. A matrix of all pairs of 10,000 would take 800 MB."""
    from dasarian.core.series import Site
    from dasarian.core.space.network import Network

    for count in (2500, 10_000):
        points = np.random.default_rng(0).uniform(0, count**0.5 / 10, (count, 2))
        sites = [Site(str(number), *point) for number, point in enumerate(points.tolist())]
        began, network = time.process_time(), Network(sites)
        found = sum(len(network.near(site, 100)) for site in sites)
        took = time.process_time() - began
        tracemalloc.start()
        Network(sites).near(sites[0], 100)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        print(f"{count} gauges: {found} neighbours in {took:.2f} s of CPU, {peak:.1f} MB")
        tracemalloc.stop()


if __name__ == "__main__":
    for part in sys.argv[2:] or ("cover", "farms", "large"):
        {"cover": cover, "farms": farms, "large": large}[part](Path(sys.argv[1]))
