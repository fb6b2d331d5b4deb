"""Where posted data enter: `series`, `network` and `records` all become checked series of one step."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import aggregate, days_behind, own_step, series_of
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.indices import index_series
from dasarian.core.messages import Message
from dasarian.core.series import Key, Records, Series, Site
from dasarian.core.steps import Step, default_step
from dasarian.core.variables import EXTREMES, VARIABLES, variable_named
from dasarian.quality import screening
from dasarian.quality.known import KnownRecord
from dasarian.quality.ledger import Ledger
from dasarian.quality.rows import records_of

MAX_VALUES = 30_000_000
UNNAMED_SITE = "station"


@dataclass
class Observations:
    """What a caller brings to a job, at the job's step. `model` is the trained model that it extends, if any."""

    step: Step
    model: KnownRecord | None = None
    series: dict[Key, Series] = field(default_factory=dict)
    sites: dict[str, Site] = field(default_factory=dict)
    indices: dict[str, Series] = field(default_factory=dict)
    warnings: list[Message] = field(default_factory=list)
    # The daily record of each series that was given by day or finer, where the job's step is coarser.
    days: dict[Key, Series] = field(default_factory=dict)
    # For a batch that `dasarian add` keeps.
    ledger: Ledger | None = None
    _size: int = 0

    @classmethod
    def at(cls, step: Step | None = None, model: KnownRecord | None = None) -> "Observations":
        """Empty, at the given step, or else the model's, or else by dasarian."""
        if model and step not in (None, model.step):
            raise InputError("history.other_step", "step", model=model.name, step=model.step)
        return cls(model.step if model else step or default_step(()), model)

    def site(self, name: str) -> Site:
        stored = self.model.site(name) if self.model else Site(name)
        return stored.updated(self.sites[name]) if name in self.sites else stored

    def add_site(self, site: Site, field: str = "sites") -> None:
        self._require_site(site.name, field)
        self.sites[site.name] = self.sites[site.name].updated(site) if site.name in self.sites else site

    def add(self, series: Series, field: str = "series") -> None:
        """Takes a series that is already in our units and checked."""
        self._require_site(series.site, f"{field}.site")
        if series.key in self.series:
            raise InputError("posted.twice", field, name=series.key)
        if self.ledger:
            self.ledger.passed.setdefault(series.key, series)
        self._size += len(series.values)
        if self._size > MAX_VALUES:
            raise TooLargeError("posted.too_long", field, most=MAX_VALUES)
        self.series[series.key] = series if series.step is self.step else self._aggregated(series)
        if series.variable in EXTREMES:
            self._uncross(series.site)

    def _uncross(self, site: str) -> None:
        low, high = (self.series.get(Key(site, name)) for name in EXTREMES)
        if low and high and len(crossed := low.start + np.flatnonzero(low.values > high.between(low.start, low.end))):
            for each in (low, high):
                wrong = np.isin(np.arange(each.start, each.end), crossed)
                self.series[each.key] = each.with_values(each.start, np.where(wrong, np.nan, each.values))
            first = periods.label(self.step, int(crossed[0]))
            self.warnings.append(Message("posted.crossed", site=site, count=len(crossed), step=self.step, date=first))

    def _aggregated(self, finer: Series) -> Series:
        if self.ledger:
            self.ledger.passed[finer.key] = finer
        self.days |= days_behind([finer], self.step)
        series = aggregate(finer, self.step)
        if series.last_observed is None and finer.last_observed is not None:
            self.warnings.append(Message("posted.fills_nothing", series=series.key, own=finer.step, step=self.step))
        # A period that the values enter too late to fill has not been given.
        enters_late = periods.containing(self.step, series.start, finer.step) < finer.start
        if enters_late and len(series.values) and np.isnan(series.values[0]):
            return series.with_values(series.start + 1, series.values[1:])
        return series

    def add_values(
        self,
        site: str,
        variable: str,
        start: str,
        values: Sequence[float | None] | Floats,
        *,
        step: Step | None = None,
        unit: str | None = None,
        field: str = "series",
    ) -> None:
        """Takes consecutive values from the period that begins on `start`. None is a gap."""
        step, numbers = step or self.step, np.array(values, dtype=float)
        if self.step.finer_than(step):
            raise InputError("posted.too_coarse", f"{field}.step", own=step, step=self.step)
        self._require_site(site, f"{field}.site")
        first = periods.parse_period(step, start, f"{field}.start")
        periods.check_range(step, first + len(numbers), f"{field}.values")
        if first + len(numbers) > periods.period_of(step, date.today() + timedelta(days=400)):
            last = periods.label(step, first + len(numbers) - 1)
            self.warnings.append(Message("posted.runs_ahead", step=step, place=field, last=last))
        known = variable_named(variable, f"{field}.variable")
        if unit is not None:
            days = periods.days_in(step, first + np.arange(len(numbers)))
            numbers = known.unit_named(unit, f"{field}.unit").convert(numbers, days)
        key, where = Key(site, variable), f"{field}.values[{{}}]"
        if self.ledger:
            self.ledger.enter(key, first + np.arange(len(numbers)), numbers, where)
        numbers = self._screened(key, numbers, step, unit is not None, where)
        self.add(Series(site, variable, step, first, numbers), field)

    def add_network(
        self, start: str, sites: Sequence[str], rows: Sequence[Sequence[float | None]], **details: Any
    ) -> None:
        """Takes rain with one row a period and one column a site. `details` are `step` and `unit`."""
        for position, row in enumerate(rows):
            if len(row) != len(sites):
                raise InputError("posted.ragged", f"network.values[{position}]", count=len(row), sites=len(sites))
        columns = np.array(rows, dtype=float).reshape(len(rows), len(sites)).T
        for position, (site, column) in enumerate(zip(sites, columns, strict=True)):
            self._require_site(site, f"network.sites[{position}]")
            self.add_values(site, "rain", start, column, field="network", **details)

    def add_records(self, rows: Sequence[Mapping[str, Any]], units: Mapping[str, str] | None = None) -> None:
        """Takes weather-station rows of `time`, an optional `site` and a number for each variable."""
        units = units or {}
        only = self.model.site_names if self.model else list(self.sites) or [UNNAMED_SITE]
        found = records_of(rows, self.site, only[0] if len(only) == 1 else None, self.warnings)
        for records, positions in found:
            names = [name for name in records.columns if name in VARIABLES]
            if not names:
                raise InputError("posted.no_variable", "records", site=records.site, allowed=VARIABLES)
            if unused := sorted(records.columns.keys() - names):
                self.warnings.append(Message("posted.unknown_columns", names=unused))
            for name in names:
                self._add_column(records, name, units.get(name), positions)

    def _add_column(self, records: Records, name: str, unit: str | None, positions: Ints) -> None:
        key, rows = Key(records.site, name), _rows_of(records, name)
        times, values = records.times[rows], records.columns[name][rows]
        own, spacing = own_step(times), np.diff(times) / np.timedelta64(1, "D")
        usual = float(np.median(spacing)) if len(spacing) else np.inf
        # For an hourly job, a few readings are those hours' own. A total would span the gaps between them.
        if self.step is Step.HOUR and (not len(spacing) or (usual < 0.75 and not VARIABLES[name].sums)):
            own = Step.HOUR
        if unit:
            days = periods.days_in(own, periods.periods_of(own, times))
            days = np.minimum(days, usual) if own.finer_than(Step.DASARIAN) else days
            values = VARIABLES[name].unit_named(unit, f"units.{name}").convert(values, days)
        where = f"records[{{}}].{name}"
        if self.ledger:
            self.ledger.enter(key, periods.periods_of(own, times), values, where, positions[rows])
        values = self._screened(key, values, own, bool(unit), where, positions[rows])
        (series,) = series_of(Records(records.site, times, {name: values}), own=own)
        if series.last_observed is None and not np.isnan(values).all():
            self.warnings.append(Message("posted.too_patchy", series=key, step=own))
        self.add(series, "records")

    def add_index(self, name: str, start: str, values: Sequence[float | None], field: str = "indices") -> None:
        if name in self.indices:
            raise InputError("posted.twice", field, name=name)
        first = periods.parse_period(Step.MONTH, start, f"{field}.start")
        periods.check_range(Step.MONTH, first + len(values), f"{field}.values")
        self.indices[name] = index_series(name, first, np.array(values, dtype=float), f"{field}.values")

    def _require_site(self, name: str, field: str) -> None:
        if self.model:
            self.model.require_site(name, field)

    def _screened(
        self, key: Key, values: Floats, step: Step, declared: bool, where: str, positions: Ints | None = None
    ) -> Floats:
        """`where` is a template for a value's place in the request: its index, or its entry in `positions`."""
        variable = VARIABLES[key.variable]

        def place(flags: Flags) -> str:
            index = int(flags.argmax())
            return where.format(index if positions is None else positions[index])

        def without(wrong: Flags, reason: Callable[[float], Message]) -> Floats:
            if not self.ledger:
                raise InputError(reason(values[wrong][0]), place(wrong))
            return self.ledger.without(key, values, wrong, reason)

        if not declared and (unit := screening.likely_unit(values, variable)):
            raise InputError("posted.other_unit", place(values > 0), series=key, unit=unit.name, ours=variable.unit)
        if np.count_nonzero(wrong := screening.impossible(values, variable, step)):
            low, high = variable.bounds(step)
            found: dict[str, Any] = {"series": key, "unit": variable.unit, "low": low, "high": high}
            values = without(wrong, lambda value: Message("posted.impossible", value=value, **found))
        if (codes := screening.daily_codes(values, variable, step)) is not None and codes.any():
            values = without(codes, lambda value: Message("posted.code", value=value))
        if variable.sums or values.all():
            return values
        stored = self.model.history(key).values if self.model and self.model.has(key) else None
        if (zeros := screening.false_zeros(values, variable, stored)).any():
            self.warnings.append(Message("posted.false_zeros", series=key, count=zeros.sum(), place=place(zeros)))
            if self.ledger:
                without(zeros, lambda _: Message("add.false_zero"))
        return np.where(zeros, np.nan, values)

    def add_read(self, series: Iterable[Series], sites: Iterable[Site]) -> None:
        """Takes what the file reader found, each series at its own step."""
        names = self.model.site_names if self.model else ()
        if len(names) == 1:  # data that name no site are of the model's only one
            sites = [replace(one, name=names[0]) if one.name == UNNAMED_SITE else one for one in sites]
            series = [replace(one, site=names[0]) if one.site == UNNAMED_SITE else one for one in series]
        for site in sites:
            if self.model and len(names) == 1 and site.name != names[0]:
                raise InputError("history.other_site", site=site.name, model=self.model.name, own=names[0])
            self.add_site(site, "site")
        for each in series:
            self.add(self._aggregated(each))  # first, so that the limit counts the job's periods and not the file's


def _rows_of(records: Records, name: str) -> Flags | slice:
    """All rows, or only its own for a column that is read once a day, at one hour, among more frequent ones."""
    known = ~np.isnan(records.columns[name])
    if known.all():
        return slice(None)
    hours = periods.periods_of(Step.HOUR, records.times[known])
    daily = len(hours) > 2 and (hours % 24 == hours[0] % 24).all() and np.median(np.diff(hours)) == 24
    return known if daily and np.median(np.diff(records.times)) < np.timedelta64(18, "h") else slice(None)
