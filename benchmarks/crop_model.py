"""The crop model and its advice against the world: farmers' calendars, false starts, harvests, ET0 and AquaCrop.

    python benchmarks/crop_model.py ../shared/data

The last table needs `pip install aquacrop`.
"""

import argparse
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from decisions_backtest import print_table

import dasarian
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.crops.balance import balance
from dasarian.crops.calendar import YEAR, Calendar
from dasarian.crops.catalog import CROPS
from dasarian.crops.choice import COMPUTED
from dasarian.crops.conditions import Conditions
from dasarian.crops.field import SPIN_UP, Field
from dasarian.crops.reference import method_for, reference_et
from dasarian.reading import Reading

REACH = 66
# Published windows: Sacks et al. 2010, WorldCereal, FAO GIEWS and Punjab Agricultural University.
WINDOWS = [
    *((place, "maize", 0, "10-15", "12-14") for place in ("Chipata", "Lundazi", "Mfuwe", "Msekera", "Petauke")),
    ("Chipata", "sorghum", 0, "11-15", "01-16"),
    ("Chipata", "wheat", 1500, "05-01", "06-15"),
    ("Patancheru", "sorghum", 0, "06-04", "07-15"),
    ("Patancheru", "groundnut", 0, "06-11", "07-22"),
    ("Patancheru", "soybean", 0, "06-01", "07-31"),
    ("Patancheru", "cotton", 0, "06-04", "07-20"),
    ("Patancheru", "wheat", 1500, "11-19", "11-19"),
    *((place, "paddy", 0, "10-01", "12-31") for place in ("Lombok", "Serang", "Cilacap")),
    *((place, "maize", 0, "11-01", "12-31") for place in ("Lombok", "Serang", "Cilacap")),
    *((place, "second paddy", 1500, "05-01", "06-30") for place in ("Serang", "Cilacap")),
    ("Punjab", "wheat", 1500, "10-25", "11-15"),
]


@dataclass
class Station:
    data: Reading
    site: Site

    def plan(self, **fields: Any) -> Any:
        place = {"latitude": self.site.latitude, "elevation": self.site.elevation, "wind_height": self.site.wind_height}
        return dasarian.plan(self.data, only=[self.site.name], **place, **fields).sites[0]

    def years(self, *, rain_only: bool = False) -> tuple[range, Field]:
        """Each calendar year of the record as a path. Gaps in weather other than rain take the usual values."""
        own = {each.variable: each for each in self.data.series(Step.DASARIAN) if each.site == self.site.name}
        years = range(own["rain"].start // YEAR, own["rain"].end // YEAR + 1)
        grids = {
            name: np.array([each.between(YEAR * year - SPIN_UP, YEAR * year + REACH) for year in years]).T
            for name, each in own.items()
        }
        rain, conditions = grids["rain"], Conditions()
        method = method_for(self.site, {"rain"} if rain_only else set(own), conditions)
        weather = {name: pd.DataFrame(grids[name][SPIN_UP:].T) for name in method.inputs}
        filled = {name: each.fillna(each.mean()).to_numpy().T for name, each in weather.items()}
        usual = np.nanmean(rain[SPIN_UP:][:YEAR], axis=1)
        et0 = reference_et(method, self.site, np.arange(REACH), filled, conditions, usual)
        field = Field(0, COMPUTED, rain[SPIN_UP:], et0, rain[:SPIN_UP], conditions)
        return range(1970 + years.start, 1970 + years.stop), field


def read_stations(folder: Path) -> dict[str, Station]:
    def one(file: str, place: dict[str, float], name: str | None = None, **options: Any) -> Station:
        data = dasarian.read(folder / file, **options)
        return Station(data, replace(data.sites[name or next(iter(data.sites))], **place))

    zambia = dasarian.read(
        folder / "stations/zambia-rain.xlsx", variable="rain", sites=folder / "stations/zambia-sites.csv"
    )
    return {name.split()[0].title(): Station(zambia, site) for name, site in zambia.sites.items()} | {
        "Patancheru": one(
            "stations/patancheru.csv", {"elevation": 545, "wind_height": 3}, units={"wind_speed": "km/h"}
        ),
        "Lombok": one("bmkg/west-nusa-tenggara.xlsx", {"latitude": -8.75, "elevation": 100}),
        "Serang": one("bmkg/serang-dasarian-wide.csv", {"latitude": -6.11, "elevation": 25}, variable="rain"),
        "Cilacap": one("bmkg/cilacap.xlsx", {"latitude": -7.72, "elevation": 8}),
        "South Sumatra": one("bmkg/south-sumatra.xlsx", {"latitude": -2.93, "elevation": 11}),
        "Batam": one("bmkg/batam-monthly-exports", {}),
        "Uttarakhand": one("stations/nasa-power.csv", {}),
        "Oakland": one("stations/ghcn-oakland.csv", {"latitude": 37.72, "elevation": 2}, unit_system="us"),
        "Punjab": one(
            "india/subdivisions-1901-2015.csv", {"latitude": 30.9, "elevation": 250}, "PUNJAB", variable="rain"
        ),
    }


def days_outside(day: str, first: str, last: str) -> int:
    at, opens, closes = (date.fromisoformat(f"2001-{each}").toordinal() for each in (day[5:], first, last))
    return 0 if (at - opens) % 365 <= (closes - opens) % 365 else min((opens - at) % 365, (at - closes) % 365)


def print_windows(stations: dict[str, Station], year: int) -> None:
    rows, months = [], ("01", "04", "09")
    for place, crop, supply, first, last in WINDOWS:
        rows.append([place, crop + ", irrigated" * bool(supply), f"{first} to {last}"])
        for month in months:
            asked = {"start": f"{year}-{month}-01", "water_supply": supply, "brief": True}
            if crop == "second paddy":
                chosen = [each for each in stations[place].plan(**asked).sequence.crops if each.crop == "paddy"][1:]
                day, mark = chosen[0].date if chosen else None, ""
            else:
                (plan,) = stations[place].plan(crops=[crop], **asked).crops
                day, mark = plan.chosen.date, "" if plan.best else ", not safe"
            off = day and days_outside(day, first, last)
            rows[-1].append(f"{day[5:]}{f' ({off} days out)' * bool(off)}{mark}" if day else "none")
    print_table(["place", "crop", "published", *(f"best, asked on {each}-01" for each in months)], rows)


def print_false_starts(stations: dict[str, Station], year: int) -> None:
    safe, worst = 0, 0.0
    for station in (each for name, each in stations.items() if name != "Punjab"):
        field = station.years(rain_only=True)[1]
        rain = np.concatenate([field.earlier_rain[-1:], field.rain[: YEAR + 1]])
        totals = rain[:-2] + rain[1:-1] + rain[2:]
        dry = (totals < 25).sum(axis=1) / (~np.isnan(totals)).sum(axis=1)
        for crops in (list(CROPS)[:8], list(CROPS)[8:]):
            flags = np.array(
                [
                    [each.safe for each in crop.plantings]
                    for crop in station.plan(crops=crops, start=f"{year}-01-01").crops
                ]
            )
            safe, worst = safe + int(flags.sum()), max(worst, float((flags * dry).max()))
    print(f"Of {safe} safe rain-fed dates, the worst had under 25 mm in 30 days in {worst:.0%} of the years.\n")


def maize_seasons(station: Station, earliest: int) -> pd.DataFrame:
    """By year. Maize is sown by the 25/20 rule from the dasarian `earliest`, and again if it does not establish."""
    years, field = station.years()
    calendar = Calendar.of(CROPS["maize"], field.conditions, 0, COMPUTED)
    grown, rain = balance(field, calendar), field.rain
    yields = grown.yields(irrigated=False)
    onsets = ((rain[:-2] >= 25) & (rain[1:-1] + rain[2:] >= 20))[earliest : earliest + 12]
    begun = np.arange(COMPUTED)[:, None] >= earliest + onsets.argmax(axis=0)
    sown = ((begun & grown.established).argmax(axis=0), np.arange(len(years)))
    whole = ~np.isnan([*rain[earliest : earliest + 6], yields[sown], yields[earliest]]).any(axis=0)
    usual = np.nanmedian(yields[earliest : earliest + 12], axis=1).max()
    found = pd.DataFrame({"ours": 100 * yields[sown] / usual, "met": grown.satisfaction[sown]}, index=years)
    return found[onsets.any(axis=0) & whole]


def print_harvests(stations: dict[str, Station], file: Path) -> None:
    seasons = []
    for name, table in pd.read_csv(file, index_col="sowing_year").groupby("station"):
        trend = np.polyval(np.polyfit(table.index, table.yield_t_ha, 1), table.index)
        area, earliest = ("Medak", 15) if name == "patancheru" else ("Four Zambian districts", 27)
        ours = maize_seasons(stations[str(name).title()], earliest)
        seasons.append(ours.assign(harvest=table.yield_t_ha / trend, area=area).dropna())
    rows = []
    for area, each in pd.concat(seasons, ignore_index=True).groupby("area"):
        bad = each.harvest < 0.7
        rules = (each.ours < Conditions().bad_year_below, each.ours < 90, each.met < 50)
        caught = (f"{(failed & bad).sum()} of {failed.sum()}" for failed in rules)
        rows.append([str(area), str(len(each)), f"{each.harvest.corr(each.ours):.2f}", str(bad.sum()), *caught])
    rules_named = ["bad, of those called failures", "with `bad_year_below` 90", "by half the water need"]
    print_table(["maize", "seasons", "correlation", "bad: 30 % under trend", *rules_named], rows)


def print_et0(stations: dict[str, Station]) -> None:
    rows = []
    for name in ("Patancheru", "Lombok", "Cilacap", "South Sumatra", "Batam", "Uttarakhand", "Oakland"):
        real, guess = (stations[name].years(rain_only=each)[1].et0[:YEAR].mean(axis=1) for each in (False, True))
        rows.append(
            [
                name,
                f"{365 * real.mean():.0f}",
                f"{guess.sum() / real.sum() - 1:+.0%}",
                f"{abs(guess / real - 1).mean():.0%}",
            ]
        )
    print_table(["station", "ET0, mm a year", "the estimate's bias", "its mean error by dasarian"], rows)


def has_emerged(days: pd.DataFrame, sowing: pd.Timestamp) -> bool:
    """In AquaCrop after 15 days, on a sandy loam that was dry on 1 September and has lain bare since."""
    from aquacrop import AquaCropModel, Crop, InitialWaterContent, Soil

    first = pd.Timestamp(sowing.year, 9, 1)
    span = (f"{first:%Y/%m/%d}", f"{first + pd.Timedelta(days=330):%Y/%m/%d}")
    crop, dry = Crop("Maize", planting_date=f"{sowing:%m/%d}"), InitialWaterContent(value=["WP"])
    model = AquaCropModel(*span, days, Soil("SandyLoam"), crop, dry, off_season=True)
    model.run_model(num_steps=(sowing - first).days + 15)
    return bool(model._init_cond.canopy_cover > 0)


def print_establishment(station: Station) -> None:
    """The gauge has rain alone, so both models get the estimated ET0, and AquaCrop days of 18 to 30 °C."""
    years, field = station.years()
    rain = station.data.to_pandas("day").query("site == @station.site.name").set_index("date").value
    places = 3 * (rain.index.month - 1) + np.minimum((rain.index.day - 1) // 10, 2)
    days = pd.DataFrame(
        {
            "MinTemp": 18.0,
            "MaxTemp": 30.0,
            "Precipitation": rain.fillna(0).to_numpy(),
            "ReferenceET": field.et0[places, 0],
            "Date": rain.index.as_unit("ns"),
        }
    )
    rows, both = [], []
    whole = [year for year in range(1997, 2017) if not np.isnan(field.rain[24:38, year - years.start]).any()]
    for place in range(28, 35):
        theirs = np.array([has_emerged(days, pd.Timestamp(year, place // 3 + 1, place % 3 * 10 + 1)) for year in whole])
        ours = field.seed_establishes[place, np.array(whole) - years.start]
        rows.append(
            [
                f"{place // 3 + 1}-{place % 3 * 10 + 1:02}",
                *(f"{each.mean():.0%}" for each in (ours, theirs, ours == theirs)),
            ]
        )
        both += list(ours == theirs)
    print_table(["maize at Chipata, sown on", "establishes", "has emerged in AquaCrop", "years that agree"], rows)
    print(f"They agree in {np.mean(both):.0%} of {len(both)} sowings.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds stations/, bmkg/, india/ and crops/")
    parser.add_argument("--year", type=int, default=2027, help="in which the plans are asked for")
    asked = parser.parse_args()
    stations = read_stations(asked.folder)
    print_windows(stations, asked.year)
    print_false_starts(stations, asked.year)
    print_harvests(stations, asked.folder / "crops/maize-yields.csv")
    print_et0(stations)
    print_establishment(stations["Chipata"])


if __name__ == "__main__":
    main()
