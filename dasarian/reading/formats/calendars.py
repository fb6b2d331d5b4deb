"""A CF time axis on the real calendar: its bounds decide the periods, and a model's days keep each month's total."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dasarian.core.aggregation import own_step
from dasarian.core.arrays import Floats, Ints, Times
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.periods import FIRST_YEAR, LAST_YEAR
from dasarian.core.steps import Step
from dasarian.quality.findings import Findings

_DAY = np.timedelta64(1, "D")
# The IRI Data Library's spellings.
_CALENDARS = {"360": "360_day", "365": "noleap", "366": "all_leap"}
_MODEL_CALENDARS = ("360_day", "noleap", "365_day", "all_leap", "366_day")


@dataclass(frozen=True)
class Axis:
    """`bounds` names the variable that holds them. `is_encoded` says that the times come from a file.

    On a model's calendar, the file's step i falls on `times[places[i]]`.
    """

    dimension: str
    times: Times
    step: Step
    bounds: str | None
    is_encoded: bool
    places: Ints | None = None

    def on_real_days(self, values: Floats, sums: bool) -> Floats:
        """(place, time). A day that the model lacks has no rain, and the day before's weather."""
        if self.places is None:
            return values
        filled, counts = np.unique(self.places, return_counts=True)
        totals = np.add.reduceat(
            values[:, np.argsort(self.places, kind="stable")].astype(float), counts.cumsum() - counts, axis=1
        )
        real = np.zeros((len(values), len(self.times)))
        real[:, filled] = totals if sums else totals / counts
        absent = np.setdiff1d(np.arange(len(self.times)), filled)
        before = real[:, self.times.searchsorted(self.times[absent] - _DAY)]
        real[:, absent] = 0 * before if sums else before
        return real


def time_axis(file: str, dataset: Any, findings: Findings) -> Axis:
    for name, axis in dataset.coords.items():
        if axis.ndim != 1 or not axis.size:
            continue
        units = str(axis.attrs.get("units", axis.encoding.get("units", "")))
        if not (axis.dtype.kind == "M" or " since " in units or hasattr(axis.to_numpy()[0], "calendar")):
            continue
        bounds = axis.attrs.get("bounds", axis.encoding.get("bounds"))
        bounds = bounds if bounds in dataset.variables and dataset[bounds].shape == (axis.size, 2) else None
        stamps = np.sort(dataset[bounds].to_numpy()) if bounds else axis.to_numpy()[:, None]
        if stamps.dtype.kind != "O" and np.isnan(stamps).any():
            raise InputError("read.axis_gaps", file, axis=name)
        if stamps.dtype.kind in "fiu":
            stamps = _decoded(file, stamps, units, str(axis.attrs.get("calendar", "standard")).lower())
        times = _real_times(stamps.ravel()).reshape(stamps.shape)
        if np.isnat(times).any():
            raise InputError("read.axis_gaps", file, axis=name)
        for year in (
            times[[times[:, 0].argmin(), times[:, 0].argmax()], 0].astype("M8[Y]").astype(int) + 1970
        ).tolist():
            if not FIRST_YEAR <= year <= LAST_YEAR:
                raise InputError("periods.far_year", file, year=year, first=FIRST_YEAR, last=LAST_YEAR)
        step, places = Step.MONTH if units.startswith("month") and not bounds else _step(file, times), None
        calendar, starts = getattr(stamps[0, 0], "calendar", ""), times[:, 0]
        if calendar in _MODEL_CALENDARS and step.finer_than(Step.DASARIAN):
            findings.file("converted", Message("found.calendar", calendar=calendar), file)
            starts = _with_absent_days(starts, calendar)
            places = starts.searchsorted(times[:, 0])
        return Axis(str(axis.dims[0]), starts, step, bounds, " since " in units, places)
    raise InputError("read.no_axis", file)


def decoded_times(file: str, stamps: Any, units: str, calendar: str | None) -> Times:
    """(time, edge) numbers, or times that are decoded already, on the real calendar."""
    if stamps.dtype.kind in "fiu":
        stamps = _decoded(file, stamps, units, str(calendar or "standard").lower())
    return _real_times(stamps.ravel()).reshape(stamps.shape)


def _decoded(file: str, numbers: Floats, units: str, calendar: str) -> Any:
    import xarray

    # Only where months are equally long can time be counted in them, and the month is all that is meant.
    calendar = "360_day" if units.startswith("month") else _CALENDARS.get(calendar, calendar)
    encoded = xarray.Variable(("time", "edge"), numbers, {"units": units, "calendar": calendar})
    try:
        coder = xarray.coders.CFDatetimeCoder(use_cftime=True if calendar in _MODEL_CALENDARS else None, time_unit="s")
        return coder.decode(encoded).to_numpy()
    except (ValueError, OverflowError):
        raise InputError("read.time_units", file, units=units, calendar=calendar) from None


def _real_times(stamps: Any) -> Times:
    """A day that does not exist, such as 30 February, joins the month's last."""
    if stamps.dtype.kind == "M":
        return (stamps + np.timedelta64(500, "ms")).astype("datetime64[s]")
    if not all(hasattr(one, "hour") for one in stamps):
        raise TypeError(f"{stamps[0]} is not a time")
    fields = [(one.year, one.month, one.day, 3600 * one.hour + 60 * one.minute + one.second) for one in stamps]
    year, month, day, seconds = np.array(fields).T
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    last = (months + np.timedelta64(1, "M")).astype("datetime64[D]") - _DAY
    return np.minimum(months + (day - 1) * _DAY, last) + seconds.astype("timedelta64[s]")


def _step(file: str, times: Times) -> Step:
    """From the starts of the periods and, where there are bounds, their ends."""
    step = own_step(np.unique(times))
    days = float(np.median(times[:, -1] - times[:, 0]) / _DAY)
    if days > {Step.DASARIAN: 11, Step.MONTH: 31}.get(step, 1):
        raise InputError("read.odd_bounds", file, days=days)
    return step


def _with_absent_days(times: Times, calendar: str) -> Times:
    """With the 31st, or 29 February, after each day before it that the file has."""
    following = times + _DAY
    day = (following.astype("datetime64[D]") - following.astype("datetime64[M]")) / _DAY + 1
    in_february = following.astype("datetime64[M]").astype(int) % 12 == 1
    lacked = day == 31 if calendar == "360_day" else (day == 29) & in_february & (calendar in ("noleap", "365_day"))
    return np.union1d(times, following[lacked])
