"""A request's `series`, `network` and `records` as tracks for the gate."""

from functools import lru_cache

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import days_covered, own_step
from dasarian.core.arrays import Flags, Floats, Ints, Times, read_only
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.series import Key, Records
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.quality.gate import Gate, first_unobserved, today_at
from dasarian.quality.running_totals import without_running_totals
from dasarian.quality.track import Track


def series_track(key: Key, step: Step, first: int, values: Floats, rows: Ints, unit: str | None, field: str) -> Track:
    """Consecutive values from the period `first`."""
    if unit is not None:
        days = periods.days_in(step, first + np.arange(len(values)))
        values = VARIABLES[key.variable].unit_named(unit, f"{field}.unit").convert(values, days)
    return Track(*key, step, _starts(step, first, len(values)), values, rows, unit is not None, first=first)


@lru_cache(maxsize=8)
def _starts(step: Step, first: int, count: int) -> Times:
    return read_only(periods.starts_of(step, np.arange(first, first + count)))


def column_track(records: Records, name: str, rows: Ints, unit: str | None, step: Step | None) -> Track:
    """One column of weather-station rows. `step` is the job's, where it is known."""
    chosen = _rows_of(records, name)
    times, values = records.times[chosen], records.columns[name][chosen]
    own = own_step(times)
    # For an hourly job, a few readings are those hours' own. A total would span the gaps between them.
    if step is Step.HOUR and (
        len(times) < 2 or (np.min(days_covered(own, times, times)) < 0.75 and not VARIABLES[name].sums)
    ):
        own = Step.HOUR
    if unit:
        values = VARIABLES[name].unit_named(unit, f"units.{name}").convert(values, days_covered(own, times, times))
    return Track(records.site, name, own, times, values, rows[chosen], bool(unit))


def rows_as_observed(records: Records, positions: Ints, gate: Gate) -> Records:
    """For an analysis whose columns may have any name and unit: no row after today, and no running total of rain."""
    findings, limit = gate.findings, first_unobserved(Step.DAY, today_at(gate.site(records.site)))
    rows = findings.posted_origins("records[{}]", positions)
    stop = len(rows) if gate.allow_future else int(records.times.view(np.int64).searchsorted(limit))
    if stop < len(rows):
        message = Message("found.future", yes=True, first=np.datetime_as_string(records.times[stop], "D"))
        if not stop:
            raise InputError("posted.all_future", findings.place(rows[0]).named, series=records.site, cause=message)
        findings.rows("future", message, rows[stop:], records.site)
    times, columns = records.times[:stop], {name: column[:stop] for name, column in records.columns.items()}
    if "rain" in columns:
        rain = Track(records.site, "rain", own_step(times), times, columns["rain"], rows[:stop], True)
        columns["rain"] = without_running_totals(rain, findings).values
    return Records(records.site, times, columns)


def _rows_of(records: Records, name: str) -> Flags | slice:
    """All rows, or only its own for a column that is read once a day, at one hour, among more frequent ones."""
    known = ~np.isnan(records.columns[name])
    if known.all():
        return slice(None)
    hours = periods.periods_of(Step.HOUR, records.times[known])
    daily = len(hours) > 2 and (hours % 24 == hours[0] % 24).all() and np.median(np.diff(hours)) == 24
    return known if daily and np.median(np.diff(records.times)) < np.timedelta64(18, "h") else slice(None)
