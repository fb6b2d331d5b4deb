"""A whole country's grid, from a NetCDF file to its forecast, classes, plan and map: each command's time and memory.

python benchmarks/country.py [--count 60000]
"""

import argparse
import tempfile
from pathlib import Path

from training_speed import run, write_inputs

JOBS = {
    "forecast.nc": ["forecast"],
    "classes.csv": ["classify", "--of=forecast", "--table=sites"],
    "plan.csv": ["plan", "--crop=maize", "--brief", "--table=sites"],
    "season.svg": ["monitor", "--map=season"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=60_000)
    count, here = parser.parse_args().count, Path(__file__).resolve().parents[1]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        inputs = write_inputs(folder, count)
        run("train", here, "train", *inputs, "--family=outlook", "--jobs=2")
        for name, command in JOBS.items():
            run(name, here, *command, "--model=grid", *inputs[-2:], "--start=2026-01-01", "--output", folder / name)


if __name__ == "__main__":
    main()
