"""Observations that are typed on the page: what is taken, and why each other cell is not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import Field

from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.messages import Message
from dasarian.core.series import Key, Series
from dasarian.core.steps import Step
from dasarian.jobs.context import Context
from dasarian.jobs.notes import data_warnings
from dasarian.jobs.request import Name, Request, SiteIn, VariableName
from dasarian.quality.gate import first_unobserved, today_at
from dasarian.quality.ledger import Ledger
from dasarian.quality.observations import Observations
from dasarian.store.model import Model

if TYPE_CHECKING:
    from dasarian.reading.typed import Refused, TypedValue

LONGEST_TEXT = 100_000
# The most periods between a row and the middle one. A mistyped year would otherwise make a million empty hours.
FARTHEST = 50_000


class TypedRequest(Request):
    text: str = Field(max_length=LONGEST_TEXT, description="A row of names, then a date and its values on each row.")
    site: SiteIn
    variables: list[VariableName] = Field(min_length=1, max_length=50, description="Those that the site has.")
    data_step: Step = Field(description="What one row covers.")
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    model: Name | None = Field(None, description="Its record judges the values.")


@dataclass
class Taken:
    """`values` are in our units. `series` hold them, with a model's own days for the rest of their periods."""

    step: Step
    refused: "list[Refused]"
    values: "list[TypedValue]" = field(default_factory=list)
    series: list[Series] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)

    def refuse(self, cell: "TypedValue", reason: Message) -> None:
        from dasarian.reading.typed import Refused

        self.refused.append(Refused(cell.row, cell.text, reason, cell.variable))


def take_typed(request: TypedRequest, context: Context) -> Taken:
    from dasarian.reading.typed import read_typed

    model, site = context.model(request.model) if request.model else None, request.site.name
    typed = read_typed(request.text, site, request.variables, request.date_order)
    taken = Taken(Step.MONTH if typed.months_only else _step_of(typed.values, request.data_step, model), typed.refused)
    by_variable: dict[str, dict[np.datetime64, TypedValue]] = defaultdict(dict)
    units: dict[str, str | None] = {}
    places = periods.periods_of(taken.step, np.array([cell.time for cell in typed.values], "datetime64[s]"))
    middle = np.sort(places)[(len(places) - 1) // 2 :][:1]
    for cell, is_far in zip(typed.values, abs(places - middle) > FARTHEST, strict=True):
        if (misfit := _misfit(cell, taken.step, model.step if model else request.data_step)) or is_far:
            taken.refuse(cell, misfit or Message("recent.far"))
            continue
        if cell.unit != units.setdefault(cell.variable, cell.unit):
            taken.refuse(cell, Message("recent.other_unit"))
            continue
        if earlier := by_variable[cell.variable].get(cell.time):
            taken.refuse(earlier, Message("recent.again", row=cell.row))
        by_variable[cell.variable][cell.time] = cell
    if by_variable:
        observations = Observations.at(None if model else taken.step, model, ledger=(ledger := Ledger()))
        observations.add_site(request.site.site())
        cells = {Key(site, name): [each[time] for time in sorted(each)] for name, each in by_variable.items()}
        for key, each in cells.items():
            _post(observations, key, each, taken.step)
        observations.admit()
        for key, each in cells.items():
            _sort_out(each, key, ledger, observations, taken)
        taken.warnings += data_warnings([note for note in observations.notes if not note.places], None, [site])
    taken.refused.sort(key=lambda each: each.row)
    return taken


def _step_of(cells: "Sequence[TypedValue]", stated: Step, model: Model | None) -> Step:
    """Two dates in one dasarian are days, whatever was stated. Only a model can take them beside its own step."""
    days = np.unique([cell.time for cell in cells if not cell.timed]).astype("datetime64[D]")
    for step in (stated, Step.DASARIAN) if model and Step.DAY.finer_than(stated) else ():
        if len(np.unique(periods.periods_of(step, days))) == len(days):
            return step
    return Step.DAY if model and stated is not Step.HOUR else stated


def _misfit(cell: "TypedValue", step: Step, record: Step) -> Message | None:
    """Why the cell cannot stand for one period of `step`, in a record of that other step."""
    if cell.timed != (step is Step.HOUR):
        return Message("recent.an_hour", step=record) if cell.timed else Message("recent.no_time")
    if record.finer_than(step):
        return Message("recent.too_long", step=step, record=record)
    if not cell.timed and periods.starts_of(step, periods.periods_of(step, cell.time)) != cell.time:
        return Message("recent.not_first", step=step)
    return None


def _post(observations: Observations, key: Key, cells: "Sequence[TypedValue]", step: Step) -> None:
    unit, places = cells[0].unit, periods.periods_of(step, np.array([cell.time for cell in cells]))
    if not np.diff(places).all():  # several readings in one hour
        rows = [{"site": key.site, "time": str(cell.time), key.variable: cell.value} for cell in cells]
        observations.add_records(rows, {key.variable: unit} if unit else {})
        return
    values = np.full(places[-1] - places[0] + 1, np.nan)
    values[places - places[0]] = [cell.value for cell in cells]
    observations.add_values(*key, periods.label(step, int(places[0])), values, step=step, unit=unit, field="series[0]")


def _sort_out(cells: "Sequence[TypedValue]", key: Key, ledger: Ledger, found: Observations, taken: Taken) -> None:
    given, passed = ledger.given[key], ledger.passed[key]
    future = np.datetime64(int(first_unobserved(taken.step, today_at(found.site(key.site)))), "s")
    count = len(taken.values)
    for cell, place in zip(cells, np.flatnonzero(~np.isnan(given.values)).tolist(), strict=True):
        value, period = float(given.values[place]), int(given.periods[place])
        if reason := next((why(value) for flags, why in given.reasons if flags[place]), None):
            taken.refuse(cell, reason)
        elif cell.time >= future:
            taken.refuse(cell, Message("add.future"))
        elif passed.step is not taken.step or np.isnan(passed.between(period, period + 1)[0]):
            taken.refuse(cell, Message("recent.unfilled" if cell.timed else "recent.left_out"))
        else:
            taken.values.append(replace(cell, value=value))
    if len(taken.values) > count:
        taken.series.append(series := _with_own_days(passed.trimmed(), found))
        taken.warnings += _of_part_periods(series, found.step)


def _with_own_days(series: Series, found: Observations) -> Series:
    """A day that is corrected must change its dasarian's total."""
    model = found.model
    if not isinstance(model, Model) or series.step is not Step.DAY or not (days := model.days(series.key)):
        return series
    whole = aggregate(series, found.step)
    first, stop = (periods.containing(found.step, each, Step.DAY) for each in (whole.start, whole.end + 1))
    return days.with_values(first, days.between(first, stop)).updated(series).trimmed()


def _of_part_periods(series: Series, step: Step) -> Iterator[Message]:
    if series.step is not step and aggregate(series, step).last_observed is None:
        yield Message("recent.part", variable=series.variable, own=series.step, step=step)
