"""A forecast in one row a site: each variable's first period, its whole horizon, and the totals that were asked for."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import combining_rule
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.jobs.forecast.totals import TERCILES
from dasarian.jobs.table import SITE, Column, Row, Table

if TYPE_CHECKING:
    from dasarian.jobs.forecast.result import ForecastResult, SeriesForecast

# More would outgrow a sheet's columns. The flat table holds them all.
MOST_TOTALS = 40


def by_site(result: "ForecastResult") -> Table:
    present = {key.variable for keys in result.origin.history.selected.values() for key in keys}
    columns = {name: list(_columns(result, name, len(present) == 1)) for name in VARIABLES if name in present}

    def rows() -> Iterator[Row]:
        for site, group in groupby(result.forecasts, lambda each: each.site):
            found = {each.variable: each for each in group}
            cells = (
                _cells(result, found[name]) if name in found else [None] * len(own) for name, own in columns.items()
            )
            last = max(filter(None, (each.last_observation for each in found.values())), default=None)
            yield site, last, result.start, *(cell for some in cells for cell in some)

    dated = [Column(name, "time" if result.step is Step.HOUR else "date") for name in ("last_observation", "date")]
    return Table([SITE, *dated, *(column for own in columns.values() for column in own)], rows(), ["site"])


def _columns(result: "ForecastResult", variable: str, alone: bool) -> Iterator[Column]:
    first, step, unit = result.forecasts[0], result.step, VARIABLES[variable].unit
    figures = {"mean": Message("column.mean")}
    figures |= {f"q{each}": Message("column.quantile", level=100 * each) for each in result.request.levels}

    def column(name: str, when: str, figure: Message, kind: str = "number", *, brief: bool = False) -> Column:
        title = Message("places.heading", variable=variable, unit=unit, when=when, figure=figure)
        return Column(f"{variable}_{name}", kind, title, brief=brief)  # type: ignore[arg-type]

    period, leading = Message("places.period", date=result.start, step=step), variable in ("rain", "temperature")
    for name, figure in figures.items():
        yield column(name, period, figure, brief=alone or (leading and name == "mean"))
    whole = Message("places.whole", count=len(first.dates), step=step)
    yield column("horizon_mean", whole, figures["mean"], brief=alone or leading)
    names: list[str] = []
    for at, total in enumerate(first.totals[:MOST_TOTALS]):
        names.append(name := total.name.replace(" ", "_") + f"_{at + 1}" * (total.name.replace(" ", "_") in names))
        brief = at < 2 and (alone or variable == "rain")
        for suffix, figure in figures.items():
            yield column(f"{name}_{suffix}", total.name, figure, brief=brief and suffix == "mean")
        yield column(f"{name}_normal", total.name, Message("column.normal"))
        for each in TERCILES:
            yield column(f"{name}_p_{each}", total.name, Message(f"tercile.{each}"), "share", brief=brief)


def _cells(result: "ForecastResult", series: "SeriesForecast") -> Sequence[float | None]:
    step, start = result.step, result.origin.history.start
    if combining_rule(VARIABLES[series.variable], step) == "sum":
        whole = series.mean.sum()
    else:
        whole = np.average(series.mean, weights=periods.days_in(step, start + np.arange(len(series.mean))))
    cells: list[float | None] = [float(each[0]) for each in (series.mean, *series.quantiles.values())]
    cells.append(round(float(whole), 2))
    for total in series.totals[:MOST_TOTALS]:
        cells += [total.mean, *map((total.quantiles or {}).get, series.quantiles)]
        cells += [total.normal.smoothed_mean if total.normal else None, *total.tercile_chances]
    return cells
