"""Reading speed and memory, as ratios to pandas and openpyxl in the same run.

python benchmarks/reading.py [--rows 1000000] [--workbooks FOLDER] [--copies 1] [--memory]
"""

import argparse
import shutil
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from dasarian.reading import read

VARIABLES = {"rain": (0, 20), "temperature": (22, 32), "humidity": (60, 99), "wind_speed": (0, 5), "sunshine": (0, 11)}
YEARS = 20


def readings(rows: int) -> dict[str, np.ndarray]:
    random = np.random.default_rng(0)
    return {name: random.uniform(*bounds, rows).round(1) for name, bounds in VARIABLES.items()}


def by_site(rows: int, dates: pd.Index) -> pd.DataFrame:
    sites = max(rows // len(dates), 1)
    keys = {"site": np.repeat([f"site-{n}" for n in range(sites)], len(dates)), "date": np.tile(dates, sites)}
    return pd.DataFrame(keys | readings(sites * len(dates)))


def tidy(rows: int, days: tuple[int, ...]) -> pd.DataFrame:
    dates = pd.date_range("2000-01-01", f"{1999 + YEARS}-12-31")
    return by_site(rows // len(VARIABLES), dates[dates.day.isin(days)].strftime("%Y-%m-%d")).melt(["site", "date"])


def daily(rows: int) -> pd.DataFrame:
    return by_site(rows, pd.date_range("2000-01-01", f"{1999 + YEARS}-12-31").strftime("%d/%m/%Y"))


def log(rows: int) -> pd.DataFrame:
    times = np.datetime64("1925-01-01T00:00") + 5 * np.arange(rows)
    return pd.DataFrame({"time": np.datetime_as_string(times)} | readings(rows)).drop(columns="sunshine")


LAYOUTS = {
    "tidy, by day": partial(tidy, days=tuple(range(1, 32))),
    "tidy, by dasarian": partial(tidy, days=(1, 11, 21)),
    "a column a variable, by day": daily,
    "a five-minute log": log,
}


def compare(title: str, ours: Callable[[], object], peer: Callable[[], object], name: str, memory: bool) -> None:
    """The least CPU time of five turns each, and with `memory` our peak allocation."""
    times = np.full(2, np.inf)
    for _ in range(5):
        for side, work in enumerate((ours, peer)):
            start = time.process_time()
            work()
            times[side] = min(times[side], time.process_time() - start)
        if times[0] > 5:
            break
    line = f"{title:32} {times[0]:6.2f} s, {name} {times[1]:6.2f} s, ratio {times[0] / times[1]:.2f}"
    if memory:
        tracemalloc.start()
        ours()
        line += f", peak {tracemalloc.get_traced_memory()[1] / 1e6:,.0f} MB"
        tracemalloc.stop()
    print(line, flush=True)


def with_openpyxl(folder: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        for path in folder.rglob("*.xlsx"):
            for sheet in openpyxl.load_workbook(path):
                list(sheet.values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="0 skips the CSV files")
    parser.add_argument("--workbooks", type=Path, help="a folder of BMKG exports")
    parser.add_argument("--copies", type=int, default=1, help="how many times to repeat that folder")
    parser.add_argument("--memory", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path, folder = Path(scratch, "table.csv"), Path(scratch, "workbooks")
        for title, make in LAYOUTS.items() if given.rows else ():
            make(given.rows).to_csv(path, index=False)
            compare(title, lambda: read([path]).series(), lambda: pd.read_csv(path), "read_csv", given.memory)
        if given.workbooks:
            for copy in range(given.copies):
                (folder / str(copy)).mkdir(parents=True)
                for number, source in enumerate(sorted(given.workbooks.rglob("*.xlsx"))):
                    shutil.copyfile(source, folder / str(copy) / f"{number}.xlsx")
            peer = partial(with_openpyxl, folder)
            compare("workbooks", lambda: read([folder]).series(), peer, "openpyxl", given.memory)


if __name__ == "__main__":
    main()
