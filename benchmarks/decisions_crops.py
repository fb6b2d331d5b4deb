"""Do a plan's chances of failure and of establishment hold, and do they beat climatology?

    python benchmarks/decisions_crops.py ../shared/benchmark

The crops' half of decisions_backtest.py. Plans are made on 1 January and 1 July from what was known then. The outcome
at each of their 36 dates is the same crop model run on the weather that came, so this tests the forecast.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from decisions_backtest import (
    EDGES,
    FEWEST_YEARS,
    GROUPS,
    Case,
    Station,
    print_table,
    read_stations,
    reliability,
    skill,
)

from dasarian.core.steps import Step
from dasarian.crops.balance import balance
from dasarian.crops.calendar import YEAR, Calendar
from dasarian.crops.catalog import CROPS
from dasarian.crops.field import SPIN_UP, Field
from dasarian.crops.reference import Method, method_for, reference_et
from dasarian.crops.warmth import Warmth
from dasarian.jobs.plan.job import plan_history
from dasarian.jobs.plan.request import PlanRequest

# A gauge here has no weather and no coordinates, so it gets this ET0, in the forecast and the outcome alike.
GAUGE_ET0 = [4.0] * 12
REACH = YEAR + 14


def years_as_paths(station: Station, start: int, request: PlanRequest) -> Field:
    """The last path is the outcome. The 30 before it end where the forecast starts."""
    conditions, firsts = request.conditions, range(start - 30 * YEAR, start + 1, YEAR)
    years = {
        name: np.array(
            [
                (each if first == start else each.until(start)).between(first - SPIN_UP, first + REACH)
                for first in firsts
            ]
        ).T
        for name, each in station.series.items()
    }
    weather = {name: values[SPIN_UP:] for name, values in years.items()}
    method = Method("given", given=GAUGE_ET0) if request.et0 else method_for(station.site, set(years), conditions)
    inputs = {name: weather[name] for name in method.inputs}
    et0, warmth = reference_et(method, station.site, start + np.arange(REACH), inputs, conditions), None
    if "temperature_max" in weather:
        # A gap in the temperatures is one in ET0 too, which leaves that outcome unknown.
        low, high = (np.nan_to_num(weather[name], nan=25) for name in ("temperature_min", "temperature_max"))
        warmth = Warmth((low + high) / 2, high)
    return Field(start, YEAR, weather["rain"], et0, years["rain"][:SPIN_UP], conditions, warmth)


def cases(station: Station, step: Step) -> Iterator[tuple[str, Case]]:
    """The plan sees the record at `step`. The outcomes and climatology always see its dasarians."""
    request = PlanRequest(crops=["maize", "paddy"], et0=GAUGE_ET0 if len(station.series) == 1 else None)
    for start in (*station.starts(0), *station.starts(18)):
        field = years_as_paths(station, start, request)
        for crop in plan_history(request, station.history(start, step)).sites[0].crops:
            came = balance(field, Calendar.of(CROPS[crop.name], field.conditions, start, YEAR))
            yields = came.yields(irrigated=False)
            known = ~np.isnan(yields)
            counts = known[:, :-1].sum(axis=1)
            usable = known[:, -1] & (counts >= FEWEST_YEARS - 2)
            events = {"fails": (yields < crop.failing_yield, [each.failure for each in crop.plantings])}
            events["establishes"] = (came.established & known, [each.establishment for each in crop.plantings])
            for event, (happened, chances) in events.items() if usable.any() else ():
                usual = happened[usable, :-1].sum(axis=1) / counts[usable]
                yield (
                    f"{crop.name} {event}",
                    Case(start // YEAR, np.array(chances)[usable], usual, happened[usable, -1]),
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds indices.csv and tidy tables in panels/")
    parser.add_argument("--months", action="store_true", help="plan from monthly values of the same records")
    asked = parser.parse_args()
    stations, step = read_stations(asked.folder), Step.MONTH if asked.months else Step.DASARIAN
    found: dict[str, dict[str, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for group, sites in GROUPS.items():
        for event, case in (each for site in sites for each in cases(stations[site.name], step)):
            found[event][group].append(case)
    skills = [[event, *map(skill, groups.values())] for event, groups in found.items()]
    print_table(["skill (95 % interval), forecasts", *GROUPS], skills)
    names = [f"{100 * low:.0f}-{100 * high:.0f} %" for low, high in zip((0, *EDGES), (*EDGES, 1), strict=True)]
    bands = [[f"{event}: {group}", *reliability(some)] for event, each in found.items() for group, some in each.items()]
    print_table(["given → happened, % (events)", *names], bands)


if __name__ == "__main__":
    main()
