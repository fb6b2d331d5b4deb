"""Does a forecast with no information lean, and do the normal's thirds each hold a third of real outcomes?

    python benchmarks/normals.py ../shared/benchmark

Noise is independent gamma rain with a monsoon cycle. Its months past the first quarter should lean nowhere. On the real
panels, each year's months and quarters are set against the edges that the 30 years before it give.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from decisions_backtest import print_table

import dasarian
from dasarian.classes.normals import Normal
from dasarian.core.series import Series

RECORDS = 30
LEAN = 0.45
FEWEST_YEARS = 6


def noise(years: int, seed: int, cycle: int) -> dict[str, object]:
    means = (65 + 50 * np.cos(2 * np.pi * np.arange(cycle) / cycle)) * 36 / cycle
    values = np.random.default_rng(seed).gamma(1.5 * 36 / cycle, means / (1.5 * 36 / cycle), (years, cycle))
    return {"site": f"s{seed}", "variable": "rain", "start": f"{2021 - years}-01-01", "values": values.ravel().round(1)}


def leans(years: int, step: str) -> list[str]:
    asked = {"series": [noise(years, seed, 36 if step == "dasarian" else 12) for seed in range(RECORDS)], "step": step}
    months = [each for series in dasarian.forecast(**asked, totals=["month"]).forecasts for each in series.totals[3:]]
    largest = np.array([max(month.tercile_chances) for month in months])
    sites = dasarian.classify(**asked, of="forecast").sites
    spi = np.array([month.value for site in sites for month in site.spi.months[5:]])
    labels = np.array([month.label for site in sites for month in site.sifat_hujan.months[3:]])
    shifts = np.array([site.season.seasons[-1].by(site.season.rule).onset.shift for site in sites if site.season])
    shares = [largest >= LEAN, abs(spi) >= 0.3, labels != "normal", shifts != 0]
    return [f"{years} years by {step}", *(f"{100 * each.mean():.1f} %" if len(each) else "-" for each in shares)]


def outcomes(series: Series) -> list[list[bool]]:
    """For each month and quarter with distinct thirds: is it under, and over, the smoothed edges and the raw ones?"""
    cycle, found = series.step.cycle, []
    for first in range((series.start // cycle + FEWEST_YEARS) * cycle, series.end, cycle * (1 + (cycle == 12))):
        normal = Normal(series.until(first), first - 30 * cycle, first)
        if normal.counts.min() < 5 or (paths := normal.smoothed(first, first + cycle)) is None:
            continue
        for length in (cycle // 12, cycle // 4):
            years = (series.between(first, first + cycle)[None], paths, normal.grid)
            (came,), smooth, raw = (each.reshape(len(each), -1, length).sum(axis=2) for each in years)
            (low, high), (raw_low, raw_high) = (np.nanquantile(each, [1 / 3, 2 / 3], axis=0) for each in (smooth, raw))
            usable = ~np.isnan(came) & (raw_low > np.nanmin(raw, axis=0)) & (low >= 1)
            found += np.array([came < low, came > high, came < raw_low, came > raw_high]).T[usable].tolist()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds tidy tables in panels/")
    folder, found = parser.parse_args().folder, defaultdict(list)
    header = ["noise", "a third at 45 % or more", "SPI ±0.3 or more", "sifat hujan not normal", "onset shifted"]
    print_table(header, [leans(years, step) for step in ("dasarian", "month") for years in (10, 20, 30, 50)])
    for path in sorted((folder / "panels").glob("*.csv")):
        for series in dasarian.read(path).series():
            found[f"{path.stem}, {'rain' if series.variable == 'rain' else 'not rain'}"] += outcomes(series)
    rows = [
        [name, str(len(each)), *(f"{100 * share:.0f} %" for share in np.mean(each, axis=0))]
        for name, each in found.items()
    ]
    print_table(["panel", "outcomes", "lowest third", "highest third", "lowest, raw edges", "highest, raw edges"], rows)


if __name__ == "__main__":
    main()
