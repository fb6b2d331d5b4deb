"""Do the chances of a season's dates and of Oldeman's zones hold, and do they beat climatology?

    python benchmarks/decisions_backtest.py ../shared/benchmark

Each forecast is fitted to what was known at its start, with the ocean indices two months late, and is read from the
answer of `classify`. Climatology is how often the same thing happened in the 30 years before.
"""

import argparse
import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from dasarian.classes import oldeman
from dasarian.classes.normals import Normal
from dasarian.classes.seasons import ALL_RULES, NONE, UNCONFIRMED, usual_seasons
from dasarian.classes.site_seasons import site_seasons
from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.series import Indices, Panel, Series, Site
from dasarian.core.steps import Step
from dasarian.families.hindcasts import INDEX_DELAY
from dasarian.jobs.classify.job import classify_history
from dasarian.jobs.classify.request import ClassifyRequest
from dasarian.jobs.classify.result import SiteClasses
from dasarian.jobs.history import History
from dasarian.quality.observations import Observations
from dasarian.reading.indices import read_indices

STEP = Step.DASARIAN
GROUPS = {
    "Serang": [Site("serang")],
    "Zambia": [Site(name) for name in ("chipata", "lundazi", "mfuwe", "msekera", "petauke")],
    "Patancheru": [Site("patancheru", 17.51, 78.27, 545)],
}
FEWEST_YEARS = 10
EDGES = (0.05, 0.2, 0.4, 0.6, 0.8, 0.95)


@dataclass
class Case:
    """Yes-or-no events of one forecast."""

    year: int
    forecast: np.ndarray
    climatology: np.ndarray
    happened: np.ndarray


@dataclass
class Station:
    site: Site
    indices: Indices
    series: dict[str, Series] = field(default_factory=dict)

    def history(self, start: int, step: Step = STEP) -> History:
        known = Panel.of(self.series.values(), indices=self.indices).until(start, index_delay=INDEX_DELAY)
        observations = Observations.at(step)
        observations.add_site(self.site)
        observations.add_read(aggregate(each, step) for each in known.series)
        observations.admit()
        return History(observations, published=known.indices)

    def classes(self, start: int, rule: str | None = None) -> SiteClasses:
        return classify_history(ClassifyRequest(of="forecast", season_rule=rule), self.history(start)).sites[0]

    def starts(self, place: int) -> range:
        rain = self.series["rain"]
        first = rain.start + int(np.flatnonzero(~np.isnan(rain.values))[36 * FEWEST_YEARS - 1]) + 1
        return range(first + (place - first) % 36, rain.end, 36)


def read_stations(folder: Path) -> dict[str, Station]:
    indices = read_indices([folder / "indices.csv"])
    stations = {site.name: Station(site, indices) for sites in GROUPS.values() for site in sites}
    found: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for path in sorted((folder / "panels").glob("*.csv")):
        with path.open() as lines:
            for row in csv.DictReader(lines):
                if row["site"] in stations and row["value"]:
                    found[row["site"], row["variable"]][periods.parse_period(STEP, row["date"])] = float(row["value"])
    for (site, variable), values in found.items():
        span = range(min(values), max(values) + 1)
        column = np.array([values.get(period, np.nan) for period in span])
        stations[site].series[variable] = Series(site, variable, STEP, span.start, column)
    return stations


def season_cases(station: Station, rule: str, event: str) -> Iterator[Case]:
    """Issued once a year at the driest dasarian. The events are "it has come by then", for each of the next 36."""
    rain = station.series["rain"]
    for january in station.starts(0):
        _, usual = usual_seasons(Normal.of(rain.until(january)).means)
        start = january + usual[0].driest
        site = site_seasons(rain.until(start), rule=rule)
        season = min(site.usual, key=lambda each: abs((each.driest - start + 18) % 36 - 18))
        first = start + (season.driest - start + 18) % 36 - 18
        years = np.vstack([site.earlier_years(first, season), rain.between(first, first + season.reach)])
        onsets, ends = season.timing(years, rule)
        # The chances of an end are among the years that have a season.
        *past, came = onsets if event == "onset" else np.where(onsets == NONE, UNCONFIRMED, ends)
        past = np.array(past)
        if came == UNCONFIRMED or len(past := past[past != UNCONFIRMED]) < FEWEST_YEARS - 2:
            continue
        seasons = station.classes(start, rule).season.seasons
        answer = next(each for each in seasons if each.search_from == periods.label(STEP, first))
        chances = np.zeros(season.reach)
        for each in getattr(answer.by(rule), event).distribution:
            chances[periods.parse_period(STEP, each.date) - first] = each.probability
        begun = (np.append(past, came)[:, None] <= np.arange(36)) & (np.append(past, came)[:, None] != NONE)
        yield Case(start // 36, chances.cumsum()[:36], begun[:-1].mean(axis=0), begun[-1])


def zone_cases(station: Station) -> Iterator[Case]:
    """Issued on 1 January and 1 July. The events are the 18 possible zones."""
    monthly = aggregate(station.series["rain"], Step.MONTH)
    zones = [zone for zone in oldeman.ZONES if zone in oldeman.ADVICE]
    for start in (*station.starts(0), *station.starts(18)):
        years = monthly.between(start // 3 - 360, start // 3 + 12).reshape(31, 12)
        whole = years[~np.isnan(years).any(axis=1)]
        if np.isnan(years[-1]).any() or len(whole) < FEWEST_YEARS:
            continue
        seen = np.array([oldeman.zone(year) for year in whole])[:, None] == zones
        chances = station.classes(start).oldeman.probabilities
        yield Case(start // 36, np.array([chances.get(zone, 0) for zone in zones]), seen[:-1].mean(axis=0), seen[-1])


def skill(cases: list[Case]) -> str:
    """1 − Brier score ÷ climatology's, with a 95 % interval from resampling whole years."""
    by_year: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(2))
    for case in cases:
        by_year[case.year] += [((chances - case.happened) ** 2).sum() for chances in (case.forecast, case.climatology)]
    losses = np.array(list(by_year.values()))
    draws = losses[np.random.default_rng(0).integers(len(losses), size=(2000, len(losses)))].sum(axis=1)
    low, high = np.quantile(1 - draws[:, 0] / draws[:, 1], [0.025, 0.975])
    return f"{1 - losses[:, 0].sum() / losses[:, 1].sum():+.3f} ({low:+.2f} to {high:+.2f}), {len(cases)}"


def reliability(cases: list[Case]) -> list[str]:
    """For each band of chances: the mean chance given, how often the event came, and the count."""
    chances, happened = (np.concatenate([getattr(case, name) for case in cases]) for name in ("forecast", "happened"))
    bands = [np.digitize(chances, EDGES) == band for band in range(len(EDGES) + 1)]
    return [
        f"{100 * chances[band].mean():.0f} → {100 * happened[band].mean():.0f} ({band.sum()})" if band.any() else "-"
        for band in bands
    ]


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds indices.csv and tidy tables in panels/")
    parser.add_argument("--only", default="", help="a pattern for the rows to work out, such as onset|end|zone")
    asked = parser.parse_args()
    stations = read_stations(asked.folder)
    jobs = {f"onset, {rule}": (season_cases, rule, "onset") for rule in ALL_RULES}
    jobs["end, agronomic"] = (season_cases, "agronomic", "end")
    jobs |= {"Oldeman zone": (zone_cases,)}
    skills, bands = [], []
    for name, (cases_of, *arguments) in jobs.items():
        if not re.search(asked.only, name):
            continue
        groups = [
            [case for site in sites for case in cases_of(stations[site.name], *arguments)] for sites in GROUPS.values()
        ]
        skills.append([name, *map(skill, groups)])
        bands += [[f"{name}: {group}", *reliability(cases)] for group, cases in zip(GROUPS, groups, strict=True)]
    print_table(["skill (95 % interval), forecasts", *GROUPS], skills)
    names = [f"{100 * low:.0f}-{100 * high:.0f} %" for low, high in zip((0, *EDGES), (*EDGES, 1), strict=True)]
    print_table(["given → happened, % (events)", *names], bands)


if __name__ == "__main__":
    main()
