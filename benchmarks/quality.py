"""How often real rain, added to its own earlier record, is taken for another unit or a running total.

python benchmarks/quality.py FILE... [--trials 2000]

Each trial takes a few periods of one gauge, with the 4 to 30 years before them as the stored record. It is judged as it
is, and again in inches if it has over 40 mm.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

import dasarian
from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.errors import InputError
from dasarian.core.series import Series, Site
from dasarian.core.steps import Step
from dasarian.quality.findings import Findings
from dasarian.quality.gate import Gate
from dasarian.quality.posted import series_track
from dasarian.quality.track import Track


def is_doubted(track: Track, stored: Series) -> bool:
    findings = Findings(["trial"])
    try:
        Gate(findings, Site, lambda key: stored).checked([track])
    except InputError:
        return True
    return any(note.kind == "running_total" for note in findings.notes)


def measure(path: Path, trials: int) -> str:
    gauges = [each for each in dasarian.read(path, variable="rain").plausible_series if each.variable == "rain"]
    records = [aggregate(each, Step.DASARIAN) if each.step is Step.DAY else each for each in gauges]
    random, counts = np.random.default_rng(0), Counter[str]()
    for at in random.integers(len(gauges), size=trials):
        gauge, record = gauges[at], records[at]
        length = int(random.choice([10, 30, 90] if gauge.step is Step.DAY else [1, 3, 6, 12]))
        first = int(random.integers(gauge.start, gauge.end - length))
        end = periods.containing(gauge.step, first, record.step)
        since = end - int(random.choice([4, 10, 30])) * record.step.cycle
        stored, values = record.with_values(since, record.between(since, end)), gauge.between(first, first + length)
        if np.count_nonzero(stored.values >= 0) < 3 * record.step.cycle or np.isnan(values).all():
            continue
        track = series_track(gauge.key, gauge.step, first, values, np.arange(length), None, "")
        counts.update(trials=1, false=int(is_doubted(track, stored)))
        if np.nansum(values) > 40:
            counts.update(wet=1, found=int(is_doubted(replace(track, values=(values / 25.4).round(2)), stored)))
    found = counts["found"] / counts["wet"]
    return f"{path.name:28} {counts['false']} false alarms in {counts['trials']:,}; inches found in {found:.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--trials", type=int, default=2000)
    given = parser.parse_args()
    for path in given.files:
        print(measure(path, given.trials), flush=True)


if __name__ == "__main__":
    main()
