"""The forecast as a NetCDF file of station time series, or of a grid if it came from one, after the CF conventions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import netCDF4
import numpy as np

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.variables import VARIABLES
from dasarian.jobs.daily.tables import as_written
from dasarian.jobs.forecast.result import ForecastResult, SeriesForecast
from dasarian.report.gridded import WGS84, Cells

if TYPE_CHECKING:
    import xarray as xr

_CF_UNITS = {"°C": "degC", "%": "percent", "m/s": "m s-1", "h/day": "h day-1", "mm/h": "mm h-1", "W/m²": "W m-2"}
_PLACE = {"latitude": "degrees_north", "longitude": "degrees_east", "elevation": "m"}


def write_forecast(parts: Iterator[ForecastResult], path: Path) -> None:
    first = next(parts)
    if first.request.totals:
        raise InputError("output.periods_only", "totals")
    if first.request.asks_risks:
        raise InputError("output.periods_only", "dry_spells" if first.request.dry_spells else "day_thresholds")
    with netCDF4.Dataset(path, "w") as file:
        _fill(file, first, parts, "f4")


def forecast_dataset(result: ForecastResult) -> "xr.Dataset":
    """The periods, without the totals."""
    import xarray as xr

    with netCDF4.Dataset(f"forecast-{id(result)}", "w", diskless=True) as file:
        _fill(file, result, iter(()), "f8")
        dataset = xr.open_dataset(xr.backends.NetCDF4DataStore(file)).load()
    dataset.set_close(None)
    return dataset


def _fill(file: Any, first: ForecastResult, rest: Iterator[ForecastResult], precision: str) -> None:
    """Each variable has a mean and quantiles by site and time. A site without its forecast holds NaN."""
    selected = first.origin.history.selected
    position = {name: row for row, name in enumerate(selected)}
    variables = list(dict.fromkeys(key.variable for keys in selected.values() for key in keys))
    cells = Cells.of(first.origin.history)
    _write_axes(file, first)
    _write_grid_axes(file, cells) if cells else _write_site_axes(file, first)
    for variable in variables:
        _declare(file, variable, precision, cells)
    for result in chain([first], rest):
        for variable in variables:
            if own := {position[each.site]: each for each in result.forecasts if each.variable == variable}:
                _write_sites(file, variable, own, cells)
    file.setncatts({"Conventions": "CF-1.8", "source": "dasarian"} | ({} if cells else {"featureType": "timeSeries"}))
    source = {name: getattr(result, name) for name in ("model", "version", "family", "step")}
    file.setncatts({name: str(value) for name, value in source.items() if value})
    file.setncatts({"synthetic": str(result.synthetic).lower(), "comment": "\n".join(result.warnings)})


def _add(file: Any, name: str, kind: Any, axes: Sequence[str], values: Any, **attributes: str) -> None:
    variable = file.createVariable(name, kind, axes)
    variable.setncatts(attributes)
    variable[:] = values


def _write_axes(file: Any, result: ForecastResult) -> None:
    history, request, horizon = result.origin.history, result.request, len(result.forecasts[0].dates)
    for name, size in {"time": horizon, "bounds": 2, "quantile": len(request.levels)}.items():
        file.createDimension(name, size)
    if request.samples:
        file.createDimension("path", request.samples)
    hours = periods.starts_of(history.step, history.start + np.arange(horizon + 1)).astype(np.int64) // 3600
    clock = {"units": "hours since 1970-01-01", "calendar": "proleptic_gregorian", "comment": "Local time."}
    _add(file, "time", "i4", ["time"], hours[:-1], bounds="time_bounds", standard_name="time", **clock)
    _add(file, "time_bounds", "i4", ["time", "bounds"], np.column_stack([hours[:-1], hours[1:]]))
    _add(file, "quantile", "f8", ["quantile"], request.levels)
    if request.daily:
        days = np.arange(hours[0], hours[-1], 24)
        file.createDimension("day", len(days))
        _add(file, "day", "i4", ["day"], days, **clock)


def _write_site_axes(file: Any, result: ForecastResult) -> None:
    history = result.origin.history
    sites = [history.observations.site(name) for name in history.selected]
    file.createDimension("site", len(sites))
    _add(file, "site", str, ["site"], np.array([site.name for site in sites], dtype=object), cf_role="timeseries_id")
    for name, unit in _PLACE.items():
        _add(file, name, "f8", ["site"], np.array([getattr(site, name) for site in sites], dtype=float), units=unit)


def _write_grid_axes(file: Any, cells: Cells) -> None:
    for name, axis, attributes in cells.axes():
        file.createDimension(name, len(axis))
        _add(file, name, axis.dtype, [name], axis, **attributes)
    file.createVariable("crs", "i4").setncatts(WGS84)


def _declare(file: Any, name: str, precision: str, cells: Cells | None) -> None:
    variable = VARIABLES[name]
    shapes = {"mean": ["time"], "quantiles": ["quantile", "time"], "paths": ["path", "time"], "daily": ["path", "day"]}
    for part, own in shapes.items():
        if not file.dimensions.keys() >= set(own):
            continue
        axes = [*own, *cells.grid.names] if cells else ["site", *own]
        file.createVariable(f"{name}_{part}", precision, axes, fill_value=np.nan).setncatts(
            {
                "units": _CF_UNITS.get(variable.unit, variable.unit),
                "cell_methods": f"time: {'sum' if variable.sums else 'mean'}",
                **({"grid_mapping": "crs"} if cells else {"coordinates": " ".join(_PLACE)}),
            }
        )


def _write_sites(file: Any, variable: str, by_row: Mapping[int, SeriesForecast], cells: Cells | None) -> None:
    """One write for the whole run of rows, which is far quicker than one for each."""
    first, rows = min(by_row), np.array(list(by_row))
    parts: dict[str, list[Any]] = {
        "mean": [entry.mean for entry in by_row.values()],
        "quantiles": [list(entry.quantiles.values()) for entry in by_row.values()],
        "paths": [entry.samples for entry in by_row.values()],
        "daily": [as_written(entry.daily.samples) for entry in by_row.values() if entry.daily],
    }
    for part, values in parts.items():
        if (target := file.variables.get(f"{variable}_{part}")) is not None and cells:
            cells.write(target, {entry.site: each for entry, each in zip(by_row.values(), values, strict=True)})
        elif target is not None:
            block = np.full((rows.max() + 1 - first, *target.shape[1:]), np.nan, dtype=target.dtype)
            block[rows - first] = values
            target[first : first + len(block)] = block
