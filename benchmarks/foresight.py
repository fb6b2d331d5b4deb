"""Outlook's skill in its two parts, how often noise is called skilful, and the range of dry-season totals."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from dasarian.core.paths import NORMAL_QUANTILES, sorted_quantiles
from dasarian.core.series import Indices, Panel, Series
from dasarian.core.steps import Step
from dasarian.families import climatology, family_named
from dasarian.families.hindcasts import DECILES
from dasarian.families.outlook import seasonal
from dasarian.reading import read
from dasarian.reading.indices import read_indices
from dasarian.verification.backtest import backtest
from dasarian.verification.scores import pinball
from dasarian.verification.skill import Skill, skill_of

OUTLOOK = family_named("outlook")
NOISE_RECORDS = 100


def parts(series: Series, indices: Indices) -> dict[str, float]:
    """At the accuracy check's origins: 1 January and 1 July of the last 12 years."""
    cycle, panel, losses = series.step.cycle, Panel.of([series], indices=indices), []
    starts = range(series.start + 5 * cycle, series.end - cycle + 1)
    for origin in [each for each in starts if each % (cycle // 2) == 0][-24:]:
        past, span = panel.until(origin), np.arange(origin, origin + cycle)
        fitted = OUTLOOK.fit_checked(past)
        (forecast,) = OUTLOOK.forecast(fitted, past, cycle)
        usual, scores = seasonal.usual(fitted, span % cycle), sorted_quantiles(NORMAL_QUANTILES, DECILES)
        climate = seasonal.CLIMATES[fitted["kind"]]
        blind = climate.values_at(fitted["climate"], span, span % cycle, usual.mean, usual.spread, scores)
        plain = climatology.sample_quantiles(climatology.sample(past.series[0]), np.array(DECILES))
        deciles = np.array([forecast.quantiles(DECILES).T, blind.clip(*forecast.variable.bounds(series.step)), plain])
        losses.append(np.nansum(pinball(series.between(origin, origin + cycle), deciles, DECILES), axis=1))
    ours, blind, plain = np.sum(losses, axis=0)
    return {"skill": 1 - ours / plain, "smoothing": 1 - blind / plain, "foresight": 1 - ours / blind}


def measured(series: Series, indices: Indices) -> Skill:
    tallies = backtest([OUTLOOK], Panel.of([series], indices=indices))["outlook"]
    return Skill.of(skill_of(tallies[series.key], series.step))


def noise(years: int) -> Iterator[Series]:
    cycle = 1 + 0.7 * np.cos(2 * np.pi * np.arange(36 * years) / 36)
    for seed in range(NOISE_RECORDS):
        values = cycle * np.random.default_rng(seed).gamma(1.5, 40, len(cycle))
        yield Series("noise", "rain", Step.DASARIAN, 36 * (54 - years), values)


def dry_season_cover(series: Series, indices: Indices, month: int, late: int) -> list[bool]:
    """For each three-month total from the first of `month`, after 12 years of record."""
    panel, inside = Panel.of([series], indices=indices), []
    for origin in range(series.start + 12 * 36, series.end - 8):
        if origin % 36 == 3 * (month - 1) and not np.isnan(total := series.between(origin, origin + 9).sum()):
            past = panel.until(origin, index_delay=late)
            low, high = np.quantile(
                OUTLOOK.forecast(OUTLOOK.fit_checked(past), past, 9)[0].paths.sum(axis=1), [0.1, 0.9]
            )
            inside.append(low <= total <= high)
    return inside


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the accuracy check's")
    folder = parser.parse_args().folder
    indices = read_indices([folder / "indices.csv"])
    panels = {
        path.stem: [each.trimmed() for each in read([path]).series()] for path in sorted(folder.glob("panels/*.csv"))
    }
    table = pd.DataFrame(
        {name: pd.DataFrame(parts(each, indices) for each in members).mean() for name, members in panels.items()}
    )
    print(table.assign(mean=table.mean(axis=1)).round(3).to_string())
    for name, members in panels.items():
        better = sum(measured(each, indices).verdict == "better" for each in members)
        print(f"{name}: better for {better} of {len(members)}")
    for years in (10, 20, 30):
        skills = [measured(each, indices) for each in noise(years)]
        totals = [total.verdict == "better" for each in skills for total in map(each.of_total, range(48)) if total]
        ranges = np.mean([any(one.verdict == "better" for one in each.by_lead) for each in skills])
        whole = np.mean([each.verdict == "better" for each in skills])
        print(
            f"{years} years of noise: better for {whole:.0%} of records and {np.mean(totals):.1%} of totals;", end=" "
        )
        print(f"{ranges:.0%} of records are better in some range of leads")
    for series in (each for each in panels["tropics-rain"] if each.site in ("serang", "south-sumatra")):
        for late in (0, 2):
            covers = [dry_season_cover(series, indices, month, late) for month in (6, 7, 8, 9)]
            by_month = ", ".join(f"{np.mean(each):.2f}" for each in covers)
            pooled = np.concatenate(covers)
            print(f"{series.site}, indices {late} months late, totals from June to September: {by_month}", end="")
            print(f"; {pooled.mean():.2f} of all {len(pooled)} inside the 80 % range")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
