"""The plot of a station's record."""

import math

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.core.wording import Wording
from dasarian.report.markup import Html
from dasarian.report.plot import Plot, figure
from dasarian.report.sections.outlook import measure

MOST_POINTS = 4000
_TICKS = 6


def record_chart(series: Series, t: Wording) -> Html:
    """At the finest step that keeps the chart readable. Gaps are shaded."""
    for step in Step:
        if len(series.values) > MOST_POINTS and series.step.finer_than(step):
            series = aggregate(series, step)
    step, values, span = series.step, series.values, (series.start, max(series.end, series.start + 1))
    plot = Plot.scaled(span, np.append(values, [0] * VARIABLES[series.variable].sums), t, 3)
    edges = series.start + np.flatnonzero(np.diff(np.isnan(values), prepend=False, append=False))
    for first, stop in edges.reshape(-1, 2).tolist():
        plot.box("gap", (first, stop))
    plot.line("record", (series.start + np.arange(len(values)) + 0.5).tolist(), values.tolist())
    labels = periods.labels(step, series.start, len(values))
    plot.x_axis(_ticks(series, labels, t), most=3)
    title, legend = measure(series.variable, step, t), {"gap": t("record.gap")} if len(edges) else {}
    rows = ([t.period(step, label), t.number(value)] for label, value in zip(labels, values.tolist(), strict=True))
    return figure(title, plot.drawing("short", title), legend, [t("column.period"), title], rows, t)


def _ticks(series: Series, labels: list[str], t: Wording) -> dict[float, str]:
    """The starts of years, months or days: the largest of those that the record holds three of."""
    ticks: dict[float, str] = {}
    for length, name in ((4, lambda label: label[:4]), (7, lambda label: t.period(Step.MONTH, label)), (10, t.day)):
        firsts = [i for i in range(1, len(labels)) if labels[i][:length] != labels[i - 1][:length]]
        # A label at the very edge would be cut off.
        firsts = [i for i in firsts if i < 0.94 * len(labels)]
        ticks = {series.start + i: name(labels[i]) for i in firsts[:: math.ceil(len(firsts) / _TICKS) or 1]}
        if len(ticks) >= 3:
            break
    return ticks
