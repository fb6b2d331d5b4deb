"""Gridded forecasts in NetCDF, whose axes are the start, the lead, the member, the latitude and the longitude.

IRI's `L` is the middle of a span `pointwidth` long, Copernicus' `forecastMonth` 1 is the month of the start, and
ECMWF's `step` is the end of a span, with rain summed since the start.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import InputError
from dasarian.core.guidance import Rows
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES, Unit
from dasarian.reading.centres.points import Asking, unit_called, variable_called
from dasarian.reading.formats.calendars import decoded_times
from dasarian.reading.parsing.dates import calendar_days

# Each axis' names, the surest first.
_AXES = {
    "start": ("hdate", "S", "forecast_reference_time", "indexing_time", "time"),
    "lead": ("forecastMonth", "L", "step", "forecast_period"),
    "member": ("M", "number", "realization", "member"),
    "latitude": ("Y", "latitude", "lat"),
    "longitude": ("X", "longitude", "lon"),
}
_IN_DAYS = {"day": 1, "hour": 1 / 24, "minute": 1 / 1440, "second": 1 / 86400, "nanosecond": 1e-9 / 86400}


def dataset_rows(dataset: Any, asking: Asking) -> Iterator[Rows]:
    names = {axis: next((name for name in known if name in dataset.variables), None) for axis, known in _AXES.items()}
    if lacking := [axis for axis in ("lead", "latitude", "longitude") if not names[axis]]:
        raise InputError("centres.no_axis", asking.file, names=_AXES[lacking[0]])
    arrays = {str(name): array for name, array in dataset.data_vars.items() if names["latitude"] in array.coords}
    if not any(map(variable_called, arrays)):
        raise InputError("centres.no_variable", asking.file, names=list(arrays))
    axes = {axis: np.atleast_1d(dataset[name].to_numpy()) for axis, name in names.items() if name}
    if any(each.ndim > 1 or not each.size for each in axes.values()):
        raise InputError("centres.odd_axes", asking.file, names=list(dataset.sizes))
    north, east = axes["latitude"].astype(float), axes["longitude"].astype(float)
    if not ((np.abs(north) <= 90).all() and (np.abs(east) <= 720).all()):
        raise InputError("centres.odd_axes", asking.file, names=list(dataset.sizes))
    sites, rows, columns = asking.cells(north, east)
    lead = dataset[names["lead"]]
    issued = _issued(dataset[names["start"]] if names["start"] else None, lead, asking.file)
    for name, array in arrays.items():
        if not (variable := variable_called(name)):
            continue
        unit = unit_called(variable, str(array.attrs.get("units", "")), asking.file)
        values = _at_cells(array, names, rows, columns, asking)
        starts, stops, values = _spans(lead, issued, values, variable, unit, asking.file)
        values = unit.convert(values, (stops - starts)[..., None].astype(float))
        days = np.stack(np.broadcast_arrays(issued[:, None], starts, stops - 1), axis=-1).reshape(-1, 3)
        centre, system = dataset.attrs.get("GRIB_centre"), array.attrs.get("GRIB_system")
        source = asking.source_name(f"{centre}-{system}" if centre and system is not None else None)
        yield from asking.rows(source, sites, variable, "members", days, values.reshape(len(sites), len(days), -1))


def _at_cells(array: Any, names: dict[str, str | None], rows: Ints, columns: Ints, asking: Asking) -> Floats:
    """(site, start, lead, member)."""
    import xarray

    dimensions = {}
    for axis, name in names.items():
        own = array[name].dims if name and (name in array.coords or name in array.dims) else ()
        dimensions[axis] = own[0] if own else f"_{axis}"
    array = array.squeeze([each for each, size in array.sizes.items() if size == 1 and each not in dimensions.values()])
    if set(array.dims) - set(dimensions.values()) or len(set(dimensions.values())) < len(_AXES):
        raise InputError("centres.odd_axes", asking.file, names=list(array.dims))
    north, east = dimensions.pop("latitude"), dimensions.pop("longitude")
    asking.budget.spend(
        asking.file, rows=len(rows) * array.size // array.sizes.get(north, 1) // array.sizes.get(east, 1)
    )
    cells = {
        name: np.unique(at, return_inverse=True) for name, at in ((north, rows), (east, columns)) if name in array.dims
    }
    # Picking single cells straight from a file is slow, so their rows and columns are read first.
    crossed = array.variable.isel({name: wanted for name, (wanted, _) in cells.items()}).load()
    picked = crossed.isel({name: xarray.Variable("_site", at) for name, (_, at) in cells.items()})
    sizes = {"_site": len(rows)} | {name: picked.sizes.get(name, 1) for name in dimensions.values()}
    return picked.set_dims(sizes).to_numpy().astype(float)


def _issued(start: Any, lead: Any, file: str) -> Ints:
    """ECMWF's older files state their one start in the units of the step."""
    units = str((lead if start is None else start).attrs.get("units", ""))
    times = np.zeros(1) if start is None else np.atleast_1d(start.to_numpy())
    if times.dtype.kind in "fiu" and " since " not in units:
        times = calendar_days(times // 10_000.0, times // 100 % 100.0, times % 100.0)
    else:
        calendar = None if start is None else start.attrs.get("calendar")
        times = decoded_times(file, times[:, None], units, calendar)[:, 0]
    years = times.astype("datetime64[Y]").astype(float) + 1970
    if not ((years >= periods.FIRST_YEAR) & (years <= periods.LAST_YEAR)).all():
        raise InputError("centres.no_axis", file, names=_AXES["start"])
    return periods.periods_of(Step.DAY, times)


def _spans(lead: Any, issued: Ints, values: Floats, variable: str, unit: Unit, file: str) -> tuple[Ints, Ints, Floats]:
    """The (start, lead) first days and the days after the last, with the values of those spans."""
    leads, units = np.atleast_1d(lead.to_numpy()), str(lead.attrs.get("units", "")).partition(" ")[0].removesuffix("s")
    if leads.dtype.kind == "m":
        leads, units = leads / np.timedelta64(1, "D"), "day"
    order, width = np.argsort(leads), float(lead.attrs.get("pointwidth", 0))
    leads, values = leads[order].astype(float), values[:, :, order]
    in_months = lead.name == "forecastMonth" or units == "month"
    if not (in_months or units in _IN_DAYS) or not ((np.abs(leads) + abs(width)) * _IN_DAYS.get(units, 31) < 1e4).all():
        raise InputError("centres.odd_lead", file, axis=lead.name)
    if in_months:
        width = width or 1
        firsts = leads - 1 if lead.name == "forecastMonth" else np.floor(leads - width / 2 + 0.51)
        months = periods.periods_of(Step.MONTH, issued.astype("datetime64[D]"))[:, None] + firsts.astype(int)
        starts, stops = (
            periods.periods_of(Step.DAY, periods.starts_of(Step.MONTH, months + n)) for n in (0, round(width))
        )
        return starts, stops, values
    leads, width = (leads * _IN_DAYS[units]).round(6), width * _IN_DAYS[units]
    # A week's total is that week's own, though the weeks grow wetter, and so is that of a lone day.
    may_be_summed = width < 1 or (width == 1 and len(leads) > 1)
    if VARIABLES[variable].sums and not unit.per_day and may_be_summed and _rises(values):
        firsts, lasts, values = _amounts_between(leads + width / 2, values)
    elif width >= 1:
        firsts, lasts = np.rint(leads - width / 2), np.rint(leads + width / 2)
    else:
        firsts, lasts, values = _by_day(leads, values, variable, unit)
    return issued[:, None] + firsts.astype(int), issued[:, None] + lasts.astype(int), values


def _rises(values: Floats) -> bool:
    """Whether rain is summed since the start. Packing makes such sums fall a little now and then."""
    changes = np.diff(values, axis=2)
    return bool(np.nansum(changes.clip(max=0)) >= -0.02 * np.nansum(changes.clip(0)))


def _amounts_between(ends: Floats, sums: Floats) -> tuple[Floats, Floats, Floats]:
    whole = (ends % 1 == 0) & (ends > 0)
    return np.append(0, ends[whole])[:-1], ends[whole], np.diff(sums[:, :, whole], axis=2, prepend=0).clip(0)


def _by_day(ends: Floats, values: Floats, variable: str, unit: Unit) -> tuple[Floats, Floats, Floats]:
    """Each value is of the time up to its step. Those within a day are combined."""
    values, ends, own = values[:, :, ends > 0], np.ceil(ends[ends > 0]), VARIABLES[variable]
    lasts, firsts, counts = np.unique(ends, return_index=True, return_counts=True)
    if not len(lasts):
        return lasts, lasts, values
    combine = {"min": np.minimum, "max": np.maximum}.get(own.within_day or "", np.add)
    daily = combine.reduceat(values, firsts, axis=2)
    averages = combine is np.add and (unit.per_day or not own.sums)
    lengths = np.diff(lasts, prepend=2 * lasts[0] - lasts[1] if len(lasts) > 1 else lasts[0] - 1)
    return (lasts - lengths).clip(0), lasts, daily / counts[:, None] if averages else daily
