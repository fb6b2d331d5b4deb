"""A forecast's result, and its tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from dasarian.core import periods
from dasarian.core.messages import Message
from dasarian.core.parts import NumberRows, Numbers, part
from dasarian.core.steps import Step
from dasarian.jobs.daily.forecast import Daily
from dasarian.jobs.daily.risks import DayRisks
from dasarian.jobs.daily.tables import daily_tables
from dasarian.jobs.forecast.by_site import by_site
from dasarian.jobs.forecast.request import ForecastRequest
from dasarian.jobs.forecast.totals import TERCILES, Total
from dasarian.jobs.result import About
from dasarian.jobs.skill import StatedSkill, in_words
from dasarian.jobs.table import SITE, VARIABLE, Column, Row, Table


@part
class SeriesForecast:
    site: str
    variable: str
    unit: str
    family: str
    last_observation: str | None
    skill: StatedSkill | None
    dates: Sequence[str]
    mean: Numbers
    quantiles: dict[str, Numbers]
    samples: NumberRows
    """One row a path. Row p of every series is the same future."""
    totals: Sequence[Total]
    daily: Daily | None = None
    day_risks: Sequence[DayRisks] = ()
    """By window, for `dry_spells` and `day_thresholds`."""

    def last_observed(self, step: Step) -> int | None:
        return None if self.last_observation is None else periods.parse_period(step, self.last_observation)

    def skill_in_words(self, step: Step) -> Message:
        """Also where the skill was not measured."""
        start = periods.parse_period(step, self.dates[0])
        return in_words(self.skill, self.family, step, self.last_observed(step), start)


@part
class ForecastResult(About):
    last_observation: str | None
    forecasts: Sequence[SeriesForecast]

    @property
    def request(self) -> ForecastRequest:
        return cast("ForecastRequest", self.origin.request)

    def tables(self) -> Mapping[str, Table]:
        return {**daily_tables(self), "forecast": _Layout(self).flat()}

    def sheets(self) -> Mapping[str, Table]:
        return {**_Layout(self).sheets(), **daily_tables(self)}

    def site_figures(self) -> Table:
        return by_site(self)


class _Layout:
    def __init__(self, result: ForecastResult) -> None:
        self.result, request, step = result, result.request, result.step
        start = result.origin.history.start
        self.ends = [periods.last_day(step, start + lead) for lead in range(len(result.forecasts[0].dates))]
        self.levels = [str(level) for level in request.levels]
        self.amounts = sorted({amount for amounts in (request.thresholds or {}).values() for amount in amounts})
        self.last = Column("last_observation", "time" if step is Step.HOUR else "date")
        self.figures = [
            *(SITE, VARIABLE, Column("unit", "text")),
            Column("date", self.last.kind, Message("column.from")),
            Column("end", self.last.kind, Message("column.to")),
            Column("mean"),
            *(Column(f"q{each}", title=Message("column.quantile", level=100 * each)) for each in request.levels),
        ]
        numbers = range(1, request.samples + 1)
        self.paths = [Column(f"path_{each}", title=Message("column.path", number=each)) for each in numbers]
        self.against = [
            Column("name", "text", Message("column.period")),
            Column("normal", title=Message("tercile.recorded")),
            Column("normal_smoothed", title=Message("column.normal")),
            *(Column(f"p_{each}", "share", Message(f"tercile.{each}")) for each in TERCILES),
            *(Column(f"p_over_{each:.15g}", "share", Message("column.over", amount=each)) for each in self.amounts),
            *(Column("foresight", "score"), Column("verdict", "text", names="verdict")),
        ]

    def flat(self) -> Table:
        """The rows of a series' totals follow those of its periods, and fill the columns that periods leave empty."""
        of_totals = [Column("kind", "text"), *self.against] if self.result.request.totals else []
        columns = [*self.figures, *self.paths, *of_totals, *self.result.source_columns()[0], self.last]
        return Table(columns, self._flat_rows((None,) * len(of_totals)))

    def sheets(self) -> Mapping[str, Table]:
        forecasts = self.result.forecasts
        sheets = {"forecast": Table(self.figures + self.paths, (row for each in forecasts for row in self._rows(each)))}
        if self.result.request.totals:
            rows = (self._figures(each, total) + self._against(total) for each in forecasts for total in each.totals)
            sheets["totals"] = Table(self.figures + self.against, rows)
        trust = [SITE, VARIABLE, self.last, Column("trust", "text", Message("trust.title"))]
        step = self.result.step
        words = ((each.site, each.variable, each.last_observation, each.skill_in_words(step)) for each in forecasts)
        return sheets | {"trust": Table(trust, words)}

    def _flat_rows(self, no_total: Row) -> Iterator[Row]:
        result, no_paths = self.result, (None,) * len(self.paths)
        for each in result.forecasts:
            source = (*result.source_columns()[1], each.last_observation)
            after = no_total + source
            yield from (row + after for row in self._rows(each))
            for total in each.totals:
                yield (*self._figures(each, total), *no_paths, total.kind, *self._against(total), *source)

    def _rows(self, series: SeriesForecast) -> Iterator[Row]:
        names = ([name] * len(self.ends) for name in (series.site, series.variable, series.unit))
        numbers = (column.tolist() for column in (series.mean, *series.quantiles.values(), *series.samples))
        return zip(*names, series.dates, self.ends, *numbers, strict=True)

    def _figures(self, series: SeriesForecast, total: Total) -> Row:
        quantiles = map((total.quantiles or {}).get, self.levels)
        return (series.site, series.variable, series.unit, total.start, total.end, total.mean, *quantiles)

    def _against(self, total: Total) -> Row:
        over = {each.amount: each.probability for each in total.exceedance or ()}
        means = (total.normal.mean, total.normal.smoothed_mean) if total.normal else (None, None)
        skill = (total.skill.foresight, total.skill.verdict) if total.skill else (None, None)
        return (total.name, *means, *total.tercile_chances, *map(over.get, self.amounts), *skill)
