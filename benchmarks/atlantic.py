"""What the tropical Atlantic adds to the skill of rain totals: python benchmarks/atlantic.py ../shared"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from dasarian.core.paths import sorted_quantiles
from dasarian.core.periods import period_of
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.families import family_named
from dasarian.families.hindcasts import DECILES
from dasarian.reading.indices import read_indices
from dasarian.verification.scores import pinball

OUTLOOK = family_named("outlook")


def gauges(table: pd.DataFrame) -> list[Series]:
    step = Step.MONTH if (table.index.day == 1).all() else Step.DASARIAN
    start = period_of(step, table.index[0])
    return [Series(str(site), "rain", step, start, column.to_numpy()).trimmed() for site, column in table.items()]


def row(name: str, members: list[Series], indices: dict[str, Series], month: int, delay: int) -> None:
    """Four months' total from the first of `month`, in each of the last 24 years."""
    skills, counted = [], []
    for series in members:
        cycle, losses = series.step.cycle, np.zeros(3)
        length = cycle // 3
        for origin in [
            at for at in range(series.start, series.end - length) if at % cycle == (month - 1) * cycle // 12
        ][-24:]:
            totals = np.array([series.between(at, at + length).sum() for at in origin - cycle * np.arange(31)])
            if np.isnan(totals[0]) or np.count_nonzero(~np.isnan(totals)) < 15:
                continue
            deciles = [np.nanquantile(totals[1:], DECILES)]
            for names in (("nino34", "dmi"), indices):
                given = {each: indices[each] for each in names}
                past = Panel.of([series], indices=given).until(origin, index_delay=delay)
                fitted = OUTLOOK.fit_checked(past)
                (forecast,) = OUTLOOK.forecast(fitted, past, length)
                deciles.append(sorted_quantiles(np.sort(forecast.paths.sum(axis=1)), DECILES))
            counted.append("tna" in fitted["indices"])
            losses += pinball(totals[:1], np.array(deciles), DECILES)
        skills.append(1 - losses[1:] / losses[0])
    without, with_it = np.mean(skills, axis=0)
    print(
        f"{name:32} {len(members):3} gauges  {without:.3f} -> {with_it:.3f}  counts in {np.mean(counted):.0%} of fits"
    )


def main(shared: Path) -> None:
    files = [shared / "benchmark/indices.csv", *(shared / "data/indices").glob("t?a.data")]
    indices = read_indices(files)
    ceara = gauges(pd.read_csv(shared / "benchmark/network/ceara-north.csv", index_col=0, parse_dates=True))[::9]
    row("Ceará, Feb-May", ceara, indices, 2, 0)
    row("Ceará, Feb-May, indices late", ceara, indices, 2, 2)
    for panel, month in (("india-rain", 6), ("zambia-rain", 12), ("tropics-rain", 7)):
        table = pd.read_csv(shared / f"benchmark/panels/{panel}.csv", parse_dates=["date"])
        row(panel, gauges(table.pivot(index="date", columns="site", values="value")), indices, month, 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
