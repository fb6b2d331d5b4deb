"""CF NetCDF: a site for each station or grid cell that has data."""

import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import own_step
from dasarian.core.arrays import Times
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.core.space.grid import Grid
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.quality.observations import UNNAMED_SITE
from dasarian.reading.formats.containers import Budget
from dasarian.reading.layout.blocks import Block
from dasarian.reading.options import ReadOptions
from dasarian.reading.places.naming import place_in_path, point_name
from dasarian.reading.report import Findings, Question, unsettled
from dasarian.reading.sources import CF_NAMES, COMMON_NAMES, plain

# The netCDF C library is not thread-safe.
_ONE_AT_A_TIME = threading.Lock()
# What messages call an object that came from no file.
XARRAY = "xarray"


def is_netcdf(content: bytes) -> bool:
    return content.startswith((b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF"))


def netcdf_blocks(name: str, content: bytes, options: ReadOptions, budget: Budget, findings: Findings) -> list[Block]:
    try:
        import netCDF4
        import xarray
    except ImportError:
        raise InputError("read.needs_netcdf", name) from None
    try:
        with _ONE_AT_A_TIME, netCDF4.Dataset("memory", memory=content) as opened:
            budget.spend(name, cells=sum(int(variable.size) for variable in opened.variables.values()))
            store = xarray.backends.NetCDF4DataStore(opened)
            dataset = xarray.open_dataset(store, decode_timedelta=False)
            return list(dataset_blocks(name, dataset, options, budget, findings))
    except (OSError, RuntimeError, ValueError, OverflowError):
        raise InputError("read.broken_netcdf", name) from None


def xarray_blocks(name: str, given: Any, options: ReadOptions, budget: Budget, findings: Findings) -> list[Block]:
    """From a Dataset or a DataArray. A dimension named `variable` stands for several."""
    dataset = given if hasattr(given, "data_vars") else given.to_dataset(name=given.name or "value")
    budget.spend(name, cells=sum(int(variable.size) for variable in dataset.variables.values()))
    if "variable" in dataset.dims and len(dataset) == 1:
        dataset = next(iter(dataset.values())).to_dataset("variable")
    return list(dataset_blocks(name, dataset, options, budget, findings))


def dataset_blocks(
    file: str, dataset: Any, options: ReadOptions, budget: Budget, findings: Findings
) -> Iterator[Block]:
    time, times = _time_axis(file, dataset)
    arrays = {str(name): array for name, array in dataset.data_vars.items() if time in array.dims}
    arrays = {name: array for name, array in arrays.items() if array.dtype.kind in "fiu" and array.name != time}
    roles = {name: _role(name, array, options) for name, array in arrays.items()}
    if len(arrays) == 1 and options.variable and not any(roles.values()):
        roles = dict.fromkeys(roles, options.variable)
    if not roles:
        raise InputError("read.timeless", file)
    if not any(role in VARIABLES for role in roles.values()):
        choices = (*VARIABLES, "ignore")
        raise unsettled(
            *(Question(Message("ask.column", column=name), "columns", name, choices, file=file) for name in roles)
        )
    if unused := [name for name, role in roles.items() if role is None]:
        findings.file("unused", Message("found.unused_variables", names=unused), file)
    step, origin = own_step(np.unique(times)), findings.origins(file, 0, 1)
    # Times from a CF file are in UTC, which matters only within a day. Those made in memory are local.
    within_day = step is Step.HOUR or not np.diff(periods.periods_of(Step.DAY, times)).all()
    within_day &= any("since" in str(axis.encoding.get("units")) for axis in dataset.coords.values())
    for name, array in arrays.items():
        if roles[name] not in VARIABLES:
            continue
        array = array.transpose(..., time)
        if grid := _grid(array):
            findings.grid = findings.grid.joined(grid) if findings.grid else grid
        values = array.to_numpy().reshape(-1, len(times))
        places = np.flatnonzero(~np.isnan(values).all(axis=1))
        budget.spend(file, rows=len(places))
        count, sites = (
            len(places) * len(times),
            _sites(file, dataset, array.isel({time: 0}, drop=True), places.tolist()),
        )
        codes, kinds = np.repeat(np.arange(len(places), dtype=np.int32), len(times)), np.zeros(count, dtype=np.int8)
        readings, rows = values[places].ravel().astype(float), np.broadcast_to(origin, count)
        offsets, every_time = np.broadcast_to(0.0, count) if within_day else None, np.tile(times, len(places))
        unit = str(array.attrs.get("units", "")) or None
        yield Block(str(roles[name]), name, unit, sites, codes, every_time, readings, kinds, rows, step, offsets)


def _grid(array: Any) -> Grid | None:
    axes = {
        COMMON_NAMES.get(plain(str(array[name].attrs.get("standard_name", name)))): array[name].to_numpy()
        for name in array.dims
        if name in array.coords and array[name].size > 1
    }
    return Grid(axes["latitude"], axes["longitude"]) if {"latitude", "longitude"} <= axes.keys() else None


def _role(name: str, array: Any, options: ReadOptions) -> str | None:
    mapped = {key.casefold(): role for key, role in options.columns.items()}
    own = COMMON_NAMES.get(plain(name))
    standard = CF_NAMES.get(str(array.attrs.get("standard_name")))
    for method, role in (("minimum", "temperature_min"), ("maximum", "temperature_max")):
        if standard == "temperature" and f"time: {method}" in str(array.attrs.get("cell_methods")):
            standard = role
    return mapped.get(name.casefold()) or (own if own in VARIABLES else standard)


def _time_axis(file: str, dataset: Any) -> tuple[str, Times]:
    for name, axis in dataset.coords.items():
        if axis.ndim == 1 and axis.size and (axis.dtype.kind == "M" or hasattr(axis.to_numpy()[0], "calendar")):
            stamps = axis.to_numpy()
            # A model's calendar keeps its dates. Those that do not exist, such as 30 February, are refused.
            times = np.array(stamps if axis.dtype.kind == "M" else [one.isoformat() for one in stamps], dtype="M8[s]")
            if np.isnat(times).any():
                raise InputError("read.axis_gaps", file, axis=name)
            return str(axis.dims[0]), times
    raise InputError("read.no_axis", file)


def _sites(file: str, dataset: Any, plane: Any, places: list[int]) -> list[Site]:
    """`plane` is one time's values, and `places` count through it."""
    facts: dict[str, list[Any]] = {}
    for name in dataset.variables:
        array = dataset[name]
        role = "site" if array.attrs.get("cf_role") == "timeseries_id" else None
        role = role or COMMON_NAMES.get(plain(str(array.attrs.get("standard_name", name))))
        if role in ("site", "latitude", "longitude", "elevation") and set(array.dims) <= set(plane.dims):
            facts[role] = array.broadcast_like(plane).transpose(*plane.dims).to_numpy().ravel()[places].tolist()
    sites = []
    for at, place in enumerate(places):
        numbers = {role: round(float(values[at]), 5) for role, values in facts.items() if role != "site"}
        numbers = {role: value for role, value in numbers.items() if np.isfinite(value)}
        if numbers.get("longitude", 0) > 180:
            numbers["longitude"] = round(numbers["longitude"] - 360, 5)
        if "site" in facts:
            label = facts["site"][at]
            name = (label.decode(errors="replace") if isinstance(label, bytes) else str(label)).strip()
        elif {"latitude", "longitude"} <= numbers.keys():
            name = point_name(numbers["latitude"], numbers["longitude"])
        else:
            name = (UNNAMED_SITE if file == XARRAY else place_in_path(file)) + (
                f"-{place + 1}" if plane.size > 1 else ""
            )
        sites.append(Site(name, **numbers))
    if len({site.name for site in sites}) < len(sites):
        raise InputError("read.extra_dimension", file, names=plane.dims)
    return sites
