"""The fan chart of a variable, and its months against the normal."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.core.wording import Wording
from dasarian.jobs.forecast.result import SeriesForecast
from dasarian.jobs.forecast.totals import TERCILES, Total
from dasarian.report.lean import lean_in_words
from dasarian.report.markup import Html, table, tag
from dasarian.report.plot import Plot, figure
from dasarian.report.site import SeriesReport

_SMALLEST_LABELLED = 0.15


def measure(variable: str, step: Step, t: Wording) -> str:
    """Such as "Rain (mm a dasarian)"."""
    unit = t.name("unit", VARIABLES[variable].unit)
    return f"{t.variable(variable)} ({t(f'per.{step}', unit=unit) if VARIABLES[variable].sums else unit})"


def _figures(forecast: SeriesForecast | Total) -> dict[str, Any]:
    """A normal is a mean, so the forecast's mean stands beside it. Rain's median would always look dry."""
    quantiles: Mapping[str, Any] = forecast.quantiles or {}
    return {"low": quantiles.get("0.1"), "mean": forecast.mean, "high": quantiles.get("0.9")}


def fan_chart(outlook: SeriesReport, t: Wording, other: tuple[str, SeriesReport] | None = None) -> Html:
    """The forecast after half a cycle of the recent past, over the normal. `other` is a named forecast to compare."""
    forecast, quantiles = outlook.ensemble.forecast, outlook.figures.quantiles
    step, start, stop = forecast.step, forecast.start, forecast.end
    first = start - step.cycle // 2
    if np.isnan(outlook.history.between(first, start)).all():
        first = start
    observed, normal = outlook.history.between(first, stop), outlook.normal(first, stop)
    compared = _figures(other[1].figures) if other else {}
    everything = np.concatenate([observed, normal, *_figures(outlook.figures).values(), *compared.values()])
    plot = Plot.scaled((first, stop), np.append(everything, [0] * forecast.variable.sums), t)
    middles = (np.arange(first, stop) + 0.5).tolist()
    ahead = middles[start - first :]
    plot.band("outer", ahead, quantiles["0.1"], quantiles["0.9"])
    plot.band("inner", ahead, quantiles["0.25"], quantiles["0.75"])
    legend = {"line.mean": t("fan.mean"), "inner": t("fan.inner"), "outer": t("fan.outer")}
    columns = {
        t(f"column.{name}"): _padded(values, start - first) for name, values in _figures(outlook.figures).items()
    }
    for kind, values in {"normal": normal, "observed": observed}.items():
        if not np.isnan(values).all():
            plot.line(kind, middles, values.tolist())
            legend[f"line.{kind}"] = t(f"column.{kind}")
            columns[t(f"column.{kind}")] = values.tolist()
    if first < start:
        plot.upright("now", start)
    plot.line("mean", ahead, outlook.figures.mean)
    if other:
        legend["line.other"] = t("fan.other", name=other[0])
        for name, values in compared.items():
            plot.line("other" if name == "mean" else "other.edge", ahead, values)
            columns[f"{other[0]}: {t(f'column.{name}')}"] = _padded(values, start - first)
    plot.time_axis(step, t)
    names = [t.period(step, label) for label in periods.labels(step, first, stop - first)]
    rows = [[name, *map(t.number, values)] for name, *values in zip(names, *columns.values(), strict=True)]
    for period, (name, *cells) in enumerate(rows, first):
        lines = (f"{title}: {cell}" for title, cell in zip(columns, cells, strict=True) if cell != t.number(None))
        plot.box("tip", (period, period + 1), tip="\n".join([name, *lines]))
    title = measure(forecast.key.variable, step, t)
    return figure(title, plot.drawing("fan", title), legend, [t("column.period"), *columns], rows, t)


def _padded(values: Any, before: int) -> list[float | None]:
    return [None] * before + values.tolist()


def tercile_chart(outlook: SeriesReport, t: Wording) -> Html:
    """The chance that each month is in the lowest, middle or highest third of past years."""
    months, variable = outlook.figures.totals, outlook.figures.variable
    if not any(month.terciles for month in months):
        return tag("div", tag("p.note", t("tercile.none")), month_table(outlook, t))
    palette = "wet" if variable in ("rain", "humidity") else "warm"
    plot = Plot((0, len(months)))
    plot.y_axis({share: t.percent(share) for share in (0, 1 / 3, 2 / 3, 1)})
    for position, month in enumerate(months):
        low = 0.0
        for part, share in vars(month.terciles).items() if month.terciles else ():
            tip = f"{t.period(Step.MONTH, month.start)}: {t(f'tercile.{part}')} {t.chance(share)}"
            plot.box(f"{palette}-{part}", (position + 0.06, position + 0.94), (low, low + share), tip)
            if share >= _SMALLEST_LABELLED:
                plot.text("middle.inside", position + 0.5, low + share / 2, t.number(100 * share, 0))
            low += share
        if not month.terciles:
            plot.text("middle", position + 0.5, 0.5, "–")
    plot.x_axis({position + 0.5: t.month(int(month.start[5:7])) for position, month in enumerate(months)})
    title = t("tercile.title")
    legend = {f"{palette}-{part}": t(f"tercile.{part}") for part in TERCILES}
    if not all(month.terciles for month in months):
        legend["none"] = t("tercile.undefined")
    drawing = plot.drawing("terciles", f"{t.variable(variable)}: {title}")
    return tag("div", figure(title, drawing, legend, *_months(outlook, t), t), _lean(outlook, t))


def month_table(outlook: SeriesReport, t: Wording) -> Html:
    title = t("tercile.table", measure=measure(outlook.figures.variable, Step.MONTH, t))
    undefined = not all(month.terciles for month in outlook.figures.totals)
    key = tag("p.note", t("tercile.undefined")) if undefined else None
    return tag("div.listing", tag("p.caption", title), table(*_months(outlook, t), title), key, _lean(outlook, t))


def _lean(outlook: SeriesReport, t: Wording) -> Html | None:
    words = " ".join(map(t.say, lean_in_words(outlook.figures, outlook.history)))
    return tag("p.note", words) if words else None


def hour_table(outlooks: Sequence[SeriesReport], t: Wording) -> Html:
    """For paper, where a chart's own table cannot be opened."""
    columns = [
        [f"{t.number(mean)} ({t.number(low)} … {t.number(high)})" for low, mean, high in zip(*figures, strict=True)]
        for figures in (_figures(outlook.figures).values() for outlook in outlooks)
    ]
    hours = (t.period(Step.HOUR, hour) for hour in outlooks[0].figures.dates)
    header = [t("column.period"), *(measure(outlook.figures.variable, Step.HOUR, t) for outlook in outlooks)]
    title = t("fan.hours")
    return tag("div.listing", tag("p.caption", title), table(header, zip(hours, *columns, strict=True), title))


def _months(outlook: SeriesReport, t: Wording) -> tuple[list[str], list[list[str]]]:
    decimals = 0 if outlook.ensemble.forecast.variable.sums else 1
    header = [t(f"column.{name}") for name in ("month", "low", "mean", "high", "normal")]

    def row(month: Total) -> list[str]:
        amounts = [*_figures(month).values(), month.normal.smoothed_mean if month.normal else None]
        chances = map(t.chance, month.tercile_chances)
        return [t.period(Step.MONTH, month.start), *(t.number(each, decimals) for each in amounts), *chances]

    return [*header, *(t(f"tercile.{part}") for part in TERCILES)], list(map(row, outlook.figures.totals))
