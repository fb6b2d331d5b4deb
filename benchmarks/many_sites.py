"""CPU time to classify the forecast and to plan a crop at many sites, beside an older checkout in the same run.

    python benchmarks/many_sites.py OLD_CHECKOUT [--count 2000]

Each checkout trains its own model on 30 years of synthetic rain. The time is the whole command's, with its JSON.
A plan's JSON holds 600 sites at most, so both checkouts are asked for 500 at a time.
"""

import argparse
import tempfile
from pathlib import Path

from training_speed import run, write_inputs

import dasarian

JOBS = {"classify": ["classify", "--of=forecast"], "plan": ["plan", "--crop=maize", "--et0=" + ",".join("4" * 12)]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("old", type=Path)
    parser.add_argument("--count", type=int, default=2000)
    asked = parser.parse_args()
    checkouts = {"old": asked.old.resolve(), "new": Path(__file__).resolve().parents[1]}
    with tempfile.TemporaryDirectory() as scratch:
        *inputs, _, _, _, _ = write_inputs(Path(scratch), asked.count)
        store = ["--artifacts", f"{scratch}/store"]
        for name, checkout in checkouts.items():
            run(f"{name}, train", checkout, "train", *inputs, *store, f"--name={name}", "--family=outlook", "--jobs=1")
        sites = [f"--only={site.name}" for site in dasarian.models(name="new", artifacts=store[1]).sites]
        batches = {"classify": [[]], "plan": [sites[first : first + 500] for first in range(0, len(sites), 500)]}
        for job, command in JOBS.items():
            asking = [*command, *store, "--start=2026-01-01", "--format=json"]
            old, new = (
                sum(run(f"{name}, {job}", path, *asking, *only, f"--model={name}") for only in batches[job])
                for name, path in checkouts.items()
            )
            print(f"{job}: {new:.1f} s against {old:.1f}, {old / new:.2f} times as fast")


if __name__ == "__main__":
    main()
