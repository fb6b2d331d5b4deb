"""What the scripts that rebuild the papers' tables share."""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from dasarian.core import periods
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.families import BASELINE_FAMILY, family_named
from dasarian.families.family import Fitter
from dasarian.families.point.lags import filled, lags_at, usual
from dasarian.families.point.method import Method
from dasarian.reading import ReadOptions, read
from dasarian.verification.backtest import backtest, backtest_with, origins
from dasarian.verification.tally import Tally


def data_folder(description: str) -> Path:
    """Reads the command line, and holds the run to one thread."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    threadpool_limits(1)
    return parser.parse_args().data


def load(path: Path, step: Step, sites: Path | None = None, **options: Any) -> Panel:
    reading = read([path], ReadOptions(**options), sites=sites)
    return Panel.of(reading.series(step), reading.sites.values())


def years(panel: Panel, first: int, last: int) -> Panel:
    start, stop = (periods.parse_period(panel.step, f"{year}-01-01") for year in (first, last + 1))
    return Panel.of([each.with_values(start, each.between(start, stop)) for each in panel.series], panel.sites.values())


def show(title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown."""
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, *rows)]
    print(f"\n{title}\n", lines[0], "|" + "---|" * len(header), *lines[1:], sep="\n", flush=True)


def rmse(errors: np.ndarray) -> float:
    return float(np.sqrt(np.nanmean(np.square(errors))))


def one_step(method: Method, model: dict, unit: Panel, span: range) -> np.ndarray:
    """(series, period) forecasts of each period in `span` from the observations before it."""
    return method.project(model, lags_at(unit.series, span, model["memory"]), np.array(span), 1)[..., 0].T


def one_step_baselines(series: Series, span: range, known: int) -> dict[str, np.ndarray]:
    """Climatology is the mean of the same period in all years before `known`."""
    cycle, past = series.step.cycle, series.until(known)
    means = np.nanmean(past.between(past.start // cycle * cycle, -(-known // cycle) * cycle).reshape(-1, cycle), axis=0)
    return {
        "climatology": means[np.array(span) % cycle],
        "persistence": filled(series, span.start - 1, span.stop - 1, means),
    }


class Backtested(NamedTuple):
    """Pooled over the series. The first two are of the point forecasts, and the rest of what is served."""

    first_lead: float
    alone: float
    served: float | None = None
    skill: float | None = None
    cover: float | None = None
    total_cover: float | None = None


BACKTEST_HEADER = ["RMSE alone, lead 1", "RMSE alone", "RMSE served", "skill", "80 % cover", "cover of the total"]


def _outcomes(series: Series) -> np.ndarray:
    return np.array([series.between(origin, origin + series.step.cycle) for origin in origins(series)])


def _point_scores(members: Sequence[Series], points: Sequence[np.ndarray]) -> tuple[float, float]:
    errors = np.concatenate([each - _outcomes(series) for series, each in zip(members, points, strict=True)])
    return rmse(errors[:, 0]), rmse(errors)


def _total_cover(fitter: Fitter, members: Sequence[Series]) -> float:
    """How often a whole cycle's sum lies within the paths' 10-90 % range of it."""
    scored, inside = {(series.key, origin): series for series in members for origin in origins(series)}, []
    for origin in sorted({origin for _, origin in scored}):
        for forecast in fitter.issue(fitter.unit.until(origin)):
            if series := scored.get((forecast.key, origin)):
                low, high = np.quantile(forecast.paths.sum(axis=1), [0.1, 0.9])
                if not np.isnan(total := series.between(origin, forecast.end).sum()):
                    inside.append(low <= total <= high)
    return float(np.mean(inside))


def backtested(name: str, unit: Panel, given: Mapping[str, Any], variable: str | None = None) -> Backtested:
    """A family on the backtest that `dasarian train` runs."""
    family = family_named(name)
    fitter = family.fitter(family, unit, family.options.of(given))
    members = [series for series in unit.series if variable in (None, series.variable)]
    tallies = backtest_with([fitter], unit)[name]
    table = Tally.pooled([tallies[series.key] for series in members]).table()
    leads = np.arange(unit.step.cycle)
    points = [fitter.points(each.key, *np.broadcast_arrays(np.c_[origins(each)], leads)) for each in members]
    served = table["rmse"], table["skill"], table["cover"], _total_cover(fitter, members)
    return Backtested(*_point_scores(members, points), *served)


def backtested_baselines(members: Sequence[Series]) -> dict[str, Backtested]:
    """Persistence holds the last value; seasonal persistence repeats the last year, or the last day of hours."""
    cycle, baseline = members[0].step.cycle, family_named(BASELINE_FAMILY)
    last = [np.array([filled(each, at - cycle, at, usual(each.until(at))) for at in origins(each)]) for each in members]
    pooled = Tally.pooled([backtest([baseline], Panel.of([each]))[baseline.name][each.key] for each in members])
    table = pooled.table()
    return {
        "climatology": Backtested(pooled.table(slice(1))["rmse"], table["rmse"], table["rmse"], 0.0, table["cover"]),
        "persistence": Backtested(*_point_scores(members, [each[:, -1:] for each in last])),
        "seasonal persistence": Backtested(*_point_scores(members, last)),
    }


def show_backtest(title: str, results: Mapping[str, Backtested], decimals: int = 1) -> None:
    formats = [f".{decimals}f"] * 3 + ["z.3f", ".0%", ".0%"]
    rows = (
        [name, *("-" if value is None else format(value, each) for value, each in zip(scores, formats, strict=True))]
        for name, scores in results.items()
    )
    show(title, ["forecast", *BACKTEST_HEADER], rows)
