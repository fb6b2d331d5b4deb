"""Each export's time and memory, beside pandas and xarray writing the same table from the result's arrays.

python benchmarks/exports.py [--sites 2000]

The model's sites are copies of one synthetic station with five variables. Every figure is of a whole process.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from datetime import date
from pathlib import Path

from serving import DASARIAN

BULLETIN_SITES = 100
PEER = """
import sys
import pandas as pd
import dasarian

store, name, path = sys.argv[1:]
forecasts = map(vars, dasarian.forecast(model=name, artifacts=store).forecasts)
kept = ("site", "variable", "unit", "family", "last_observation", "dates", "mean")
table = pd.DataFrame([{key: each[key] for key in kept} | each["quantiles"] for each in forecasts])
numbers = ["mean", "0.1", "0.5", "0.9"]
table = table.explode(["dates", *numbers]).astype(dict.fromkeys(numbers, float) | {"dates": "datetime64[s]"})
if path.endswith(".nc"):
    table.set_index(["site", "variable", "dates"])[numbers].to_xarray().to_netcdf(path)
else:
    writers = {"csv": table.to_csv, "xlsx": table.to_excel, "parquet": table.to_parquet}
    writers[path.split(".")[-1]](path, index=False)
"""


def publish_copies(root: str, count: int) -> None:
    from dasarian.core import synthetic
    from dasarian.core.series import Key, Panel
    from dasarian.store.model import Fit, Trained
    from dasarian.store.versions import Store
    from dasarian.store.writing import ModelWriter
    from training.run import fit_and_backtest

    station = synthetic.station(date.today())
    fits = [fit for fit in fit_and_backtest(station, families=["outlook"], jobs=1).fits if fit.family == "outlook"]
    sites = [replace(synthetic.STATION, name=f"site-{number:05}") for number in range(count)]
    panel = Panel.of([replace(series, site=site.name) for site in sites for series in station.series], sites)
    copies = [Fit(fit.family, [Key(site.name, fit.keys[0].variable)], fit.fitted) for site in sites for fit in fits]
    with Store(root).draft(f"sites-{count}") as draft:
        writer, trained = ModelWriter(draft, panel), Trained()
        trained.add(Trained(copies))
        writer.add(trained)
        writer.publish(trained, {}, synthetic=True)


def measured(command: list) -> tuple[float, float]:
    """Seconds of CPU time, and the peak memory in MB."""
    run = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    errors = run.stderr.read()
    _, status, usage = os.wait4(run.pid, 0)
    if status:
        raise SystemExit(f"{command[-1]} was not written.\n{errors}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=2000)
    large = parser.parse_args().sites
    print("| sites | format | seconds | ÷ peer's | peak MB | peer's MB | file MB |\n|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        store = f"{folder}/store"  # An export never replaces a file in the store.
        for count in (1, BULLETIN_SITES, large):
            # In a process of its own, since a child's peak memory starts from its parent's.
            code = f"from exports import publish_copies; publish_copies({store!r}, {count})"
            subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, check=True)
            for kind in ("csv", "xlsx", "parquet", "nc", *["html"] * (count <= BULLETIN_SITES)):
                name, path = f"sites-{count}", Path(folder) / f"out.{kind}"
                seconds, peak = measured(
                    [*DASARIAN, "forecast", "--artifacts", store, "--model", name, "--output", path]
                )
                size, ratio, peer_peak = path.stat().st_size / 1e6, "", ""
                if kind != "html":
                    peer = measured([sys.executable, "-c", PEER, store, name, path])
                    ratio, peer_peak = f"{seconds / peer[0]:.2f}", f"{peer[1]:.0f}"
                print(
                    f"| {count:,} | {kind} | {seconds:.1f} | {ratio} | {peak:.0f} | {peer_peak} | {size:.2f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
