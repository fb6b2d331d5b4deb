"""The plot of a station's record."""

import math
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from statistics import fmean

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import runs_of
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.core.wording import Wording
from dasarian.report.markup import Html, joined, table, tag
from dasarian.report.plot import Plot, figure
from dasarian.report.sections.outlook import measure

MOST_POINTS = 4000
_TICKS = 6


def record_chart(series: Series, t: Wording, left_out: Sequence[tuple[str, str]] = ()) -> Html:
    """At the finest step that keeps the chart readable. Gaps are shaded, apart from those in the spans `left_out`."""
    for step in Step:
        if len(series.values) > MOST_POINTS and series.step.finer_than(step):
            series = aggregate(series, step)
    step, values, span = series.step, series.values, (series.start, max(series.end, series.start + 1))
    plot = Plot.scaled(span, np.append(values, [0] * VARIABLES[series.variable].sums), t, 3)
    absent, refused, legend = np.isnan(values), np.zeros(len(values), dtype=bool), {}
    for ends in left_out:
        first, last = (periods.period_of(step, periods.parse_moment(end, "left_out")) - series.start for end in ends)
        refused[max(first, 0) : max(last + 1, 0)] = True
    for kind, flags in {"gap": absent & ~refused, "left_out": absent & refused}.items():
        for first, stop in (series.start + runs_of(flags)).tolist():
            plot.box(kind, (first, stop))
            legend[kind] = t(f"record.{kind}")
    plot.line("record", (series.start + np.arange(len(values)) + 0.5).tolist(), values.tolist())
    labels = periods.labels(step, series.start, len(values))
    plot.x_axis(_ticks(series, labels, t), most=3)
    title = measure(series.variable, step, t)
    rows = ([t.period(step, label), t.number(value)] for label, value in zip(labels, values.tolist(), strict=True))
    return figure(title, plot.drawing("short", title), legend, [t("column.period"), title], rows, t)


def record_totals(series: Series, t: Wording) -> Html | None:
    """For a variable that adds up: the usual year's total, and each year's."""
    variable = VARIABLES[series.variable]
    if not variable.sums or series.last_observed is None:
        return None
    step, unit = series.step, t.name("unit", variable.unit)
    first, last = (int(periods.label(step, period)[:4]) for period in (series.start, series.end - 1))
    edges = [periods.period_of(step, datetime(year, 1, 1)) for year in range(first, last + 2)]
    years = [series.between(*span) for span in pairwise(edges)]
    totals, missing = [float(np.nansum(each)) for each in years], [int(np.isnan(each).sum()) for each in years]
    if whole := [total for total, count in zip(totals, missing, strict=True) if not count]:
        words = t("record.usual", mean=fmean(whole), low=min(whole), high=max(whole), count=len(whole), unit=unit)
    else:
        words = t("record.sum", total=sum(totals), unit=unit)
    header = [t("one.year").capitalize(), t("record.total", unit=unit), t("record.missing", steps=step)]
    figures = enumerate(zip(totals, missing, strict=True), first)
    rows = ([str(year), t.number(total, 0), t.number(count, 0)] for year, (total, count) in figures)
    title = t("record.totals")
    return joined(tag("p", words), tag("details", tag("summary", title), table(header, rows, title)))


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
