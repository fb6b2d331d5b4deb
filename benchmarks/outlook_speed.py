"""Outlook's speed as ratios to statsforecast's MSTL, in one run. It needs wrk and the peers' environment."""

import argparse
import os
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from serving import DASARIAN, serving
from threadpoolctl import threadpool_limits
from workloads import TODAY, stations, write_station

from dasarian.core import periods
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.families import family_named
from dasarian.store.versions import Store
from dasarian.verification import backtest
from training.run import train

PEERS = Path(__file__).parent / "peers"
REQUESTS = """
wrk.method, wrk.headers["Content-Type"] = "POST", "application/json"
function request()
  local values = {}
  for i = 1, 12 do values[i] = math.random(0, 2500) / 10 end
  local series = '{"site": "site-0", "variable": "rain", "start": "2026-01-01", "values": [%s]}'
  return wrk.format(nil, nil, nil, '{"model": "one", "series": [' .. series:format(table.concat(values, ",")) .. "]}")
end
"""


def with_indices(series_count: int) -> Panel:
    """Thirty years of five variables a site, with 120 years of two indices."""
    end, waves = periods.period_of(Step.MONTH, TODAY), np.random.default_rng(0).standard_normal((2, 1451))
    indices = {
        name: Series("ocean", name, Step.MONTH, end - 1440, np.convolve(wave, np.ones(12) / 6, "valid").round(2))
        for name, wave in zip(("nino34", "dmi"), waves, strict=True)
    }
    return replace(stations(series_count // 5), indices=indices)


class Bench:
    def __init__(self, peer_python: str, folder: Path) -> None:
        self.peer_python, self.folder = peer_python, folder
        self.env = os.environ | {"HISTORIES": str(folder / "histories.npy"), "OPENBLAS_NUM_THREADS": "1"}

    def peer(self, histories: np.ndarray, *job: object) -> float:
        np.save(self.folder / "histories.npy", histories)
        command = [self.peer_python, PEERS / "mstl.py", *map(str, job)]
        return float(subprocess.run(command, env=self.env, check=True, capture_output=True).stdout)

    def fit_and_forecast(self) -> None:
        panel, family = with_indices(50), family_named("outlook")

        def one_pass(months_late: int) -> None:
            # A new age for each pass, so that the indices' own forecast is part of the cost.
            for unit in family.units(panel.until(panel.end, index_delay=months_late)):
                family.forecast(family.fit_checked(unit), unit, 36)[0].quantiles((0.1, 0.5, 0.9))

        one_pass(0)
        began = time.process_time()
        for months_late in range(1, 11):
            one_pass(months_late)
        ours = (time.process_time() - began) / 10 / len(panel.series)
        theirs = self.peer(panel.matrix(), "seconds_a_forecast")
        print(f"fit and forecast: {ours * 1e3:.2f} ms, MSTL {theirs * 1e3:.1f} ms, {theirs / ours:.0f} times faster")

    def serve(self) -> None:
        panel = with_indices(5)
        train(panel, Store(self.folder), "one", families=["outlook"])
        np.save(self.folder / "histories.npy", panel.matrix())
        (self.folder / "requests.lua").write_text(REQUESTS)
        peer = [self.peer_python, "-m", "uvicorn", "mstl:app", "--app-dir", PEERS, "--no-access-log"]
        with serving([*DASARIAN, "serve", "--artifacts", self.folder]) as ours, serving(peer, self.env) as theirs:
            routes = [f"{ours}/forecast", f"{theirs}/empty", f"{theirs}/forecast"]
            rate, empty, mstl = np.median([[self.rate(url) for url in routes] for _ in range(3)], axis=0)
        print(f"serve: {rate:.0f} requests a second, MSTL {mstl:.1f}, {rate / mstl:.0f} times its rate")
        print(f"serve: an empty route takes {empty:.0f}, and we reach {rate / empty:.2f} of that")

    def rate(self, url: str) -> float:
        command = ["wrk", "-t1", "-c8", "-d4s", "-s", self.folder / "requests.lua", url]
        report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        if "Non-2xx" in report:
            raise RuntimeError(report)
        return float(re.findall(r"Requests/sec:\s+([\d.]+)", report)[0])

    def train(self, count: int) -> None:
        """Ours is the whole command, from a CSV to a published version. The peer starts with its data in memory."""
        panel = with_indices(count)
        table = write_station(self.folder, count // 5)
        months = periods.labels(Step.MONTH, panel.indices["dmi"].start, 1440)
        columns = {name: index.values for name, index in panel.indices.items()}
        pd.DataFrame({"date": months, **columns}).to_csv(self.folder / "indices.csv", index=False)
        command = [*DASARIAN, "train", table, "--name", "many", "--indices", "indices.csv", "--jobs", "2"]
        began = time.perf_counter()
        peak = peak_memory([*command, "--family", "outlook"], self.folder)
        ours = time.perf_counter() - began
        origins = backtest.origins(panel.series[0])
        histories = panel.until(origins[-1] + 36).matrix()
        theirs = self.peer(histories, "seconds_to_backtest", len(origins), origins[1] - origins[0])
        print(f"train: {ours:.1f} s in {peak / 1e6:.0f} MB, MSTL {theirs:.0f} s, {theirs / ours:.0f} times faster")


def peak_memory(command: list[str], folder: Path) -> int:
    """The most resident memory that the command and its workers held together."""
    process, peak = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    with ThreadPoolExecutor(1) as pool:
        finished = pool.submit(process.wait)
        while not finished.done():
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            time.sleep(0.1)
    if finished.result():
        raise RuntimeError(f"{command} failed.")
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["fit", "serve", "train"], help="any of fit, serve and train")
    parser.add_argument("--peer-python", default=".venv-peers/bin/python")
    parser.add_argument("--series", type=int, default=1000, help="how many to train")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        bench = Bench(arguments.peer_python, Path(folder))
        parts = {"fit": bench.fit_and_forecast, "serve": bench.serve, "train": lambda: bench.train(arguments.series)}
        for part in arguments.parts:
            parts[part]()


if __name__ == "__main__":
    main()
