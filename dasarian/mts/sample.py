"""A site's records as a matrix of parameters and a wet or dry label, and which of its columns can be used."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints, Times
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.series import Records
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.mts.design import Design
from dasarian.quality import screening

# The first of these that a site has says which rows are wet.
LABELS = ("rain", "rain_rate")
# The paper's parameters A to I, and then the other known variables.
_LETTERED = ("temperature", "temperature_max", "temperature_min", "humidity", "dew_point", "heat_index", *LABELS)
_ORDER = tuple(dict.fromkeys([*_LETTERED, "cooling_degree_days", *VARIABLES]))
_RAIN_NAME = re.compile(r"(rain(fall)?|precip(itation)?|(curah)?hujan)(rate|intensity|amount)?(mm(hr?)?|in(hr?)?)?")
# Among fewer rows, two columns can match by chance.
_ROWS_TO_MATCH = 10
_ROUNDING = 1e-10
# Below this, fourth powers underflow.
_NEGLIGIBLE = 1e-30


@dataclass(frozen=True)
class Sample:
    """Rows whose label is known. `values` has a row for each of `names`, with NaN for a gap."""

    names: Sequence[str]
    seconds: Ints
    values: Floats
    wet: Flags

    def take(self, rows: Flags | slice) -> "Sample":
        values = self.values[:, rows] if isinstance(rows, slice) else self.values.compress(rows, axis=1)
        return Sample(self.names, self.seconds[rows], values, self.wet[rows])

    @cached_property
    def known(self) -> Flags:
        return ~np.isnan(self.values)

    @cached_property
    def unusable(self) -> dict[str, Message]:
        """The columns that are empty, constant, or an earlier column again (in any unit), with the reason."""
        counts, reasons = self.known.sum(axis=1), {}
        low = np.fmin.reduce(self.values, axis=1, initial=np.inf)
        high = np.fmax.reduce(self.values, axis=1, initial=-np.inf)
        for name, count, least, most in zip(self.names, counts, low, high, strict=True):
            if not count:
                reasons[name] = Message("mts.empty")
            elif most - least <= _ROUNDING * abs(most):
                reasons[name] = Message("mts.constant")
        repeats = _repeats(self.values, self.known)
        kept = [at for at, name in enumerate(self.names) if defines_label(name) and name not in reasons]
        # Fuller columns come first, so that a copy with gaps is the one to go.
        for at in np.argsort(-counts, kind="stable").tolist():
            if self.names[at] in reasons or at in kept:
                continue
            if originals := [other for other in kept if repeats[at, other]]:
                reasons[self.names[at]] = Message("mts.duplicate", of=self.names[originals[0]])
            else:
                kept.append(at)
        return reasons


def defines_label(name: str) -> bool:
    """Whether a column is the rain or its rate, also as `Rain Rate (mm/h)` or the like."""
    return bool(_RAIN_NAME.fullmatch(re.sub(r"[\W_]", "", name.casefold())))


def _repeats(values: Floats, known: Flags) -> Flags:
    """Whether column i, wherever it has a value, is a straight-line function of column j."""
    given, counts = known.astype(float), known.sum(axis=1, keepdims=True)
    filled = np.where(known, values, 0)
    centred = (filled - filled.sum(axis=1, keepdims=True) / np.maximum(counts, 1)) * given
    squares = given @ (centred**2).T - (given @ centred.T) ** 2 / np.maximum(counts, 1)
    in_line = (centred @ centred.T) ** 2 > (1 - _ROUNDING) * squares.diagonal()[:, None] * squares
    return in_line & (squares > 0) & (given @ given.T == counts) & (counts >= _ROWS_TO_MATCH)


def seconds_of(times: Times) -> Ints:
    return times.astype("datetime64[s]").astype(np.int64)


def time_labels(seconds: Ints) -> list[str]:
    return np.datetime_as_string(seconds.astype("datetime64[s]"), unit="s" if (seconds % 60).any() else "m").tolist()


def months_of(seconds: Ints) -> Ints:
    """Counted from January 1970."""
    return periods.periods_of(Step.MONTH, seconds.astype("datetime64[s]"))


def usual_interval(records: Records) -> int:
    """In seconds."""
    return int(np.median(np.diff(seconds_of(records.times)))) if len(records.times) > 1 else 0


def matrix_of(records: Records, names: Sequence[str]) -> Floats:
    """A column that the records lack is all gaps, and so is a missing-value code."""
    values = np.full((len(names), len(records.times)), np.nan)
    for row, name in zip(values, names, strict=True):
        row[:] = records.columns.get(name, np.nan)
        row[np.isinf(row) | screening.missing_codes(row, name)] = np.nan
        row[np.abs(row) < _NEGLIGIBLE] = 0
    return values


def parameters_of(records: Records, design: Design) -> list[str]:
    """By default, known variables take the paper's order, so a file and its posted rows meet the same array."""
    known = (name for name in _ORDER if name in records.columns)
    every = [next(known) if name in VARIABLES else name for name in records.columns]
    names = every if design.parameters is None else list(design.parameters)
    for position, name in enumerate(names):
        field = f"parameters[{position}]"
        if name not in records.columns:
            raise InputError("mts.no_column", field, site=records.site, name=name, columns=list(records.columns))
        if name in names[:position]:
            raise InputError("mts.parameter_twice", field, name=name)
    if all(map(defines_label, names)):
        raise InputError("mts.no_parameter", "records" if design.parameters is None else "parameters")
    return names


def label_of(records: Records) -> str:
    for name in LABELS:
        if name in records.columns and not np.isnan(values := records.columns[name]).all():
            if (wrong := screening.impossible(values, VARIABLES[name], Step.MONTH)).any():
                value, time = values[wrong][0], str(records.times[wrong][0])
                raise InputError("mts.impossible_rain", "records", site=records.site, name=name, value=value, time=time)
            return name
    raise InputError("mts.no_rain", "records", site=records.site)


def sample_of(records: Records, names: Sequence[str], lead: int) -> Sample:
    """A row is wet if the row `lead` seconds later has rain. It has no label if the log has a gap there."""
    seconds, rain = seconds_of(records.times), records.columns[label_of(records)]
    if lead:
        slack = usual_interval(records) / 2
        nearest = np.searchsorted((seconds[:-1] + seconds[1:]) / 2, seconds + lead)
        found = (np.abs(seconds[nearest] - seconds - lead) <= slack) & (seconds[nearest] > seconds)
        rain = np.where(found, rain[nearest], np.nan)
    sample = Sample(names, seconds, matrix_of(records, names), rain > 0)
    if np.isnan(rain).all():
        raise InputError("mts.long_lead", "lead", site=records.site)
    return sample.take(~np.isnan(rain)) if np.isnan(rain).any() else sample
