"""How often the rain verdict calls noise significant, and how often it finds a planted shift.

    python benchmarks/mts_simulation.py [--years N] [STATION_FILE]

The rain is synthetic, or the file's. Each of nine parameters is AR(1) noise plus a daily cycle.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from math import sqrt
from typing import Any

import numpy as np
from scipy.signal import lfilter

from dasarian.core import synthetic
from dasarian.core.arrays import Flags, Floats
from dasarian.core.series import Records
from dasarian.mts import Design, analyse

PARAMETERS = 9
Change = Callable[[Records, np.random.Generator], Records]


def noise(generator: np.random.Generator, count: int, phi: float) -> Floats:
    """Stationary, with unit variance."""
    before = [phi * generator.standard_normal()]
    return lfilter([sqrt(1 - phi**2)], [1, -phi], generator.standard_normal(count), zi=before)[0]


def with_noise(source: Records, generator: np.random.Generator, phi: float, shift: float = 0) -> Records:
    """The source's rain beside parameters p0 to p8. In wet rows p0 is raised by `shift` standard deviations."""
    rain = source.columns["rain"]
    day = (source.times - source.times[0]) / np.timedelta64(1, "D")
    columns = {
        f"p{number}": 20 + 2 * np.cos(2 * np.pi * (day - generator.random())) + noise(generator, len(rain), phi)
        for number in range(PARAMETERS)
    }
    columns["p0"] += shift * (rain > 0)
    return Records(source.site, source.times, columns | {"rain": rain})


def damaged(records: Records, generator: np.random.Generator) -> Records:
    """Clocks that wander by up to five minutes, and outages that take 15 % of the logger's and each sensor's rows."""

    count = len(records.times)

    def working() -> Flags:
        return np.repeat(generator.random(count) > 0.15, generator.geometric(1 / 25, count))[:count]

    kept = working()
    times = records.times + generator.integers(-300, 300, len(kept)).astype("timedelta64[s]")
    columns = {name: np.where(working(), values, np.nan)[kept] for name, values in records.columns.items()}
    return Records(records.site, times[kept], columns)


def skewed(records: Records, generator: np.random.Generator) -> Records:
    """Log-normal parameters, as wind gusts nearly are."""
    logs = {name: np.exp((values - 20) / 2) for name, values in records.columns.items() if name != "rain"}
    return replace(records, columns={**records.columns, **logs})


def resting(records: Records, generator: np.random.Generator) -> Records:
    """Parameters that are 0 in all but their highest 7 % of rows, as the wind is at a sheltered station."""
    tops = {name: np.maximum(values - np.quantile(values, 0.93), 0) for name, values in records.columns.items()}
    return replace(records, columns=tops | {"rain": records.columns["rain"]})


def share(hits: list[bool]) -> str:
    rate = np.mean(hits)
    return f"{100 * rate:.1f} ± {196 * sqrt(rate * (1 - rate) / len(hits)):.1f}"


def scenario(sources: list[Records], title: str, phi: float, change: Change | None = None) -> None:
    # Not a seed of the synthetic rain, whose draws the noise would then repeat.
    generator = np.random.default_rng(1_000_000)

    def answers(shift: float) -> list[dict[str, Any]]:
        made = (with_noise(source, generator, phi, shift) for source in sources)
        return [analyse(change(each, generator) if change else each, Design()).answer() for each in made]

    null, planted = answers(0), answers(1)
    months, shifted = ([g for each in run for g in each["groups"] if g["testable"]] for run in (null, planted))
    cells = [
        title,
        len(months),
        share([bool(group["significant"]) for group in months]),
        share([bool(each["pooled"]["significant"]) for each in null]),
        share([bool(set(group["paper_selection"]) - {"rain"}) for group in months if group["paper"]]),
        share(["p0" in group["significant"] for group in shifted]),
    ]
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("station", nargs="?", help="A station file to take the rain from.")
    parser.add_argument("--years", type=int, default=200, help="Synthetic years, or repeats of the file.")
    arguments = parser.parse_args()
    if arguments.station:
        from dasarian.reading import read

        sources = read([arguments.station]).records[:1] * arguments.years
    else:
        sources = [synthetic.logger(datetime(2026, 1, 1), seed=seed) for seed in range(arguments.years)]
    print("| noise | months | false call, % | false call pooled, % | paper selects noise, % | shift found, % |")
    print("|---|---|---|---|---|---|")
    for phi in (0, 0.9, 0.99):
        scenario(sources, f"φ = {phi}", phi)
    scenario(sources, "φ = 0.9, gaps and uneven times", 0.9, damaged)
    scenario(sources, "φ = 0.9, skewed", 0.9, skewed)
    scenario(sources, "φ = 0.9, mostly 0", 0.9, resting)


if __name__ == "__main__":
    main()
