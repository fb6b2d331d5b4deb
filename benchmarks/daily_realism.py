"""Daily paths against the days that came, and AquaCrop's yield on exported files against that on observed weather.

    python benchmarks/daily_realism.py ../shared/data/stations

Each year is forecast from the days before it alone. The last table needs `pip install aquacrop`.
"""

import argparse
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

import dasarian
from dasarian.core import periods
from dasarian.reading import ReadOptions

PATHS, YEARS, WET = 100, 15, 1.0
CROP_PATHS, SOWINGS = 8, ("06/20", "07/20")


def by_day(path: Path, **options: object) -> pd.DataFrame:
    """A column for each site and variable."""
    tidy = dasarian.read(path, ReadOptions.of(options)).to_pandas()
    return tidy.pivot(index="date", columns=["site", "variable"], values="value").asfreq("D")


def posted(days: pd.DataFrame, start: pd.Timestamp) -> list[dict[str, object]]:
    past = days[: start - pd.Timedelta(days=1)]
    return [
        {"site": site, "variable": name, "step": "day", "start": f"{past.index[0]:%F}", "values": column.to_numpy()}
        for (site, name), column in past.items()
    ]


def years(days: pd.DataFrame, month: int, *, generic: bool = False) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The observed and the made days of each year, as (series, path, day)."""
    starts = [each for each in days.index[:-365] if (each.month, each.day) == (month, 1)][-YEARS:]
    for start in starts:
        series = posted(days, start)
        if generic:
            history = dasarian.forecast(series=series).origin.history
            whole = [history.series(key).trimmed() for keys in history.selected.values() for key in keys]
            first = (periods.label(each.step, each.start) for each in whole)
            series = [
                {**each.key._asdict(), "start": at, "values": each.values}
                for each, at in zip(whole, first, strict=True)
            ]
        result = dasarian.forecast(series=series, start=f"{start:%F}", daily=True, samples=PATHS)
        made = {(each.site, each.variable): each.daily.samples[:, :365] for each in result.forecasts}
        yield days[start:][:365].to_numpy().T[:, None], np.array([made[key] for key in days.columns], dtype=float)


def pooled(pairs: Iterator[tuple[np.ndarray, np.ndarray]]) -> list[np.ndarray]:
    return [np.concatenate(each, axis=1) for each in zip(*pairs, strict=True)]


def within(days: np.ndarray) -> np.ndarray:
    """Departures from the mean of each ten days."""
    blocks = days[..., :360].reshape(*days.shape[:-1], 36, 10)
    return (blocks - blocks.mean(axis=-1, keepdims=True)).reshape(*days.shape[:-1], 360)


def longest(flags: np.ndarray) -> np.ndarray:
    day = np.arange(1, flags.shape[-1] + 1)
    return (day - np.maximum.accumulate(np.where(flags, 0, day), axis=-1)).max(axis=-1)


def temperature_figures(days: np.ndarray) -> dict[str, float]:
    rain, low, high, sun = days
    wet, figures = rain[:, :360] >= WET, {}
    for name, values in (("maximum", high), ("minimum", low)):
        figures[f"{name}: spread within ten days, °C"] = np.nanstd(within(values))
        figures[f"{name}: change from day to day, °C"] = np.nanstd(np.diff(values))
    return figures | {
        "the year's hottest day, °C": np.nanmax(high, axis=1).mean(),
        "the year's coldest night, °C": np.nanmin(low, axis=1).mean(),
        "days over 38 °C": (high > 38).sum(axis=1).mean(),
        "longest run over 38 °C, days": longest(high > 38).mean(),
        "wet days' maximum against their ten days, °C": np.nanmean(within(high)[wet]),
        "wet days' sunshine against their ten days, h": np.nanmean(within(sun)[wet]),
        "days with the minimum at or above the maximum": (low >= high).sum(),
    }


def shared_figures(days: np.ndarray) -> dict[str, float]:
    """Over all pairs of gauges, from December to March of years that start in August."""
    rows, season = [], days[..., 120:240]
    for one, other in combinations(season, 2):
        known = ~np.isnan(one + other).any(axis=1)
        first, second = one[known] >= WET, other[known] >= WET
        given = (first & second).sum() / first.sum()
        rows.append([second.mean(), given, np.corrcoef(first.ravel(), second.ravel())[0, 1]])
    names = ("share of days that are wet", "the same, when another gauge is wet", "correlation of wet days")
    return dict(zip(names, np.mean(rows, axis=0), strict=True))


def print_comparison(title: str, days: pd.DataFrame, month: int, figures: Callable[..., dict[str, float]]) -> None:
    observed, own = map(figures, pooled(years(days, month)))
    generic = figures(pooled(years(days, month, generic=True))[1])
    print(f"\n| {title} | observed | from its days | ratio | generic |\n|---|---|---|---|---|")
    for name, value in observed.items():
        ratio = f"{own[name] / value:.2f}" if value else "-"
        print(f"| {name} | {value:.2f} | {own[name]:.2f} | {ratio} | {generic[name]:.2f} |", flush=True)


def print_reliability(records: list[pd.DataFrame]) -> None:
    """Of the chance of a dry spell of 7, 10 or 14 days in each month."""
    cases = []
    for days in records:
        for start in [each for each in days.index[:-365] if each.day_of_year == 1][-YEARS:]:
            for series in dasarian.forecast(series=posted(days, start), dry_spells=[7, 10, 14]).forecasts:
                for month in series.day_risks:
                    rain = days[series.site, "rain"][month.start : month.end].to_numpy()
                    spells = () if np.isnan(rain).any() else month.dry_spells
                    cases += [(each.probability, each.normal, longest(rain < WET) >= each.days) for each in spells]
    table = pd.DataFrame(cases, columns=["chance", "normal", "came"], dtype=float)
    print("\n| dry spell: chance given | mean chance | came | cases |\n|---|---|---|---|")
    for band, rows in table.groupby(pd.cut(table.chance, [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1], include_lowest=True)):
        print(f"| to {band.right:.0%} | {rows.chance.mean():.0%} | {rows.came.mean():.0%} | {len(rows)} |")
    skill = 1 - ((table.chance - table.came) ** 2).mean() / ((table.normal - table.came) ** 2).mean()
    print(f"Brier skill over the past years' shares: {skill:+.3f}")


def yields(archive: Path, year: int, sowing: str) -> list[float]:
    from aquacrop import AquaCropModel, Crop, InitialWaterContent, Soil
    from aquacrop.utils import prepare_weather

    found = []
    with zipfile.ZipFile(archive) as files:
        for name in (name for name in files.namelist() if "path-" in name):
            weather, crop = prepare_weather(files.open(name)), Crop("Maize", planting_date=sowing)
            soil, water = Soil("SandyLoam"), InitialWaterContent(wc_type="Pct", value=[50])
            model = AquaCropModel(f"{year}/{sowing}", f"{year}/12/31", weather, soil, crop, water)
            model.run_model(till_termination=True)
            found.append(model.get_simulation_results()["Dry yield (tonne/ha)"].iloc[0])
    return found


def print_yields(days: pd.DataFrame, sowing: str) -> None:
    """A file that starts after the season holds its observed days, with the same evapotranspiration."""
    asked = {"crop_model": "aquacrop", "latitude": 17.51, "elevation": 545}
    observed, forecast = [], []
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / "weather.zip"
        for year in range(days.index[-1].year - 2 * YEARS, days.index[-1].year):
            before, after = (posted(days, pd.Timestamp(date)) for date in (f"{year}-06-01", f"{year + 1}-01-01"))
            dasarian.weather(series=before, samples=CROP_PATHS, horizon=21, **asked).save(archive)
            forecast.append(yields(archive, year, sowing))
            dasarian.weather(series=after, samples=1, horizon=1, since=f"{year}-06-01", **asked).save(archive)
            observed += yields(archive, year, sowing)
    print(f"\n| rain-fed maize from {sowing}, t/ha | observed weather | forecasts' files | ratio |\n|---|---|---|---|")
    for name, figure in (("mean", np.mean), ("standard deviation", np.std)):
        print(
            f"| {name} | {figure(observed):.2f} | {figure(forecast):.2f} | {figure(forecast) / figure(observed):.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stations", type=Path, help="The folder with patancheru.csv and zambia-rain.xlsx.")
    folder = parser.parse_args().stations
    patancheru = by_day(folder / "patancheru.csv", units={"wind_speed": "km/h"})
    names = ["rain", "temperature_min", "temperature_max", "sunshine"]
    patancheru = patancheru[[(patancheru.columns[0][0], name) for name in names]]
    print_comparison("Patancheru", patancheru, 1, temperature_figures)
    zambia = by_day(folder / "zambia-rain.xlsx", variable="rain")
    print_comparison("five Zambian gauges", zambia, 8, shared_figures)
    print_reliability([patancheru.iloc[:, :1], zambia])
    for sowing in SOWINGS:
        print_yields(patancheru, sowing)


if __name__ == "__main__":
    main()
