"""The forecast as a NetCDF file of station time series, after the CF conventions."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np

from dasarian import periods
from dasarian.answer import Summary
from dasarian.errors import InputError
from dasarian.variables import VARIABLES

NUMBERS_IN_BATCH = 100_000
_CF_UNITS = {"°C": "degC", "%": "percent", "m/s": "m s-1", "h/day": "h day-1", "mm/h": "mm h-1", "W/m²": "W m-2"}
_PLACE = {"latitude": "degrees_north", "longitude": "degrees_east", "elevation": "m"}


def write_netcdf(summary: Summary, path: Path) -> None:
    """Each variable has a mean and quantiles by site and time. A site without its forecast holds NaN."""
    if summary.windows:
        raise InputError("A NetCDF file holds periods only.", "--total", "Leave it out, or write .parquet or .csv.")
    prediction = summary.prediction
    history, position = prediction.history, {name: row for row, name in enumerate(prediction.history.selected)}
    variables = list(dict.fromkeys(key.variable for keys in history.selected.values() for key in keys))
    per_site = len(variables) * prediction.horizon * (1 + len(summary.levels) + summary.samples)
    with netCDF4.Dataset(path, "w") as file:
        _write_axes(file, summary)
        for variable in variables:
            _declare(file, variable, summary)
        entries = ([summary.entry(each) for each in found.values()] for _, found in prediction.sites())
        while batch := [entry for site in islice(entries, NUMBERS_IN_BATCH // per_site + 1) for entry in site]:
            for variable in variables:
                if own := {position[each["site"]]: each for each in batch if each["variable"] == variable}:
                    _write_sites(file, variable, own)
        about = prediction.about()
        file.setncatts({"Conventions": "CF-1.8", "featureType": "timeSeries", "source": "dasarian"})
        file.setncatts({name: str(about[name]) for name in ("model", "version", "family", "step") if about[name]})
        file.setncatts({"synthetic": str(about["synthetic"]).lower(), "comment": "\n".join(about["warnings"])})


def _add(file: Any, name: str, kind: Any, axes: Sequence[str], values: Any, **attributes: str) -> None:
    variable = file.createVariable(name, kind, axes)
    variable.setncatts(attributes)
    variable[:] = values


def _write_axes(file: Any, summary: Summary) -> None:
    history, horizon = summary.prediction.history, summary.prediction.horizon
    sites = [history.observations.site(name) for name in history.selected]
    for name, size in {"site": len(sites), "time": horizon, "bounds": 2, "quantile": len(summary.levels)}.items():
        file.createDimension(name, size)
    if summary.samples:
        file.createDimension("path", summary.samples)
    _add(file, "site", str, ["site"], np.array([site.name for site in sites], dtype=object), cf_role="timeseries_id")
    for name, unit in _PLACE.items():
        _add(file, name, "f8", ["site"], np.array([getattr(site, name) for site in sites], dtype=float), units=unit)
    hours = periods.starts_of(history.step, history.start + np.arange(horizon + 1)).astype(np.int64) // 3600
    clock = {"units": "hours since 1970-01-01", "calendar": "proleptic_gregorian", "comment": "Local time."}
    _add(file, "time", "i4", ["time"], hours[:-1], bounds="time_bounds", standard_name="time", **clock)
    _add(file, "time_bounds", "i4", ["time", "bounds"], np.column_stack([hours[:-1], hours[1:]]))
    _add(file, "quantile", "f8", ["quantile"], summary.levels)


def _declare(file: Any, name: str, summary: Summary) -> None:
    variable = VARIABLES[name]
    shapes = {"mean": ["site", "time"], "quantiles": ["site", "quantile", "time"]}
    for part, axes in (shapes | ({"paths": ["site", "path", "time"]} if summary.samples else {})).items():
        file.createVariable(f"{name}_{part}", "f4", axes, fill_value=np.nan).setncatts(
            {
                "units": _CF_UNITS.get(variable.unit, variable.unit),
                "cell_methods": f"time: {'sum' if variable.sums else 'mean'}",
                "coordinates": " ".join(_PLACE),
            }
        )


def _write_sites(file: Any, variable: str, by_row: Mapping[int, Mapping[str, Any]]) -> None:
    """One write for the whole run of rows, which is far quicker than one for each."""
    first, rows = min(by_row), np.array(list(by_row))
    parts = {
        "mean": [entry["mean"] for entry in by_row.values()],
        "quantiles": [list(entry["quantiles"].values()) for entry in by_row.values()],
        "paths": [entry["samples"] for entry in by_row.values()],
    }
    for part, values in parts.items():
        if (target := file.variables.get(f"{variable}_{part}")) is not None:
            block = np.full((rows.max() + 1 - first, *target.shape[1:]), np.nan, dtype=np.float32)
            block[rows - first] = values
            target[first : first + len(block)] = block
