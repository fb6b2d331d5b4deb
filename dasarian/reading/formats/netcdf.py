"""CF NetCDF: a site for each station or grid cell that has data."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.core.space.grid import Grid
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.quality.findings import Findings, Question, unsettled
from dasarian.quality.observations import UNNAMED_SITE
from dasarian.reading.formats.calendars import time_axis
from dasarian.reading.formats.containers import Budget
from dasarian.reading.layout.blocks import Block
from dasarian.reading.options import ReadOptions
from dasarian.reading.places.coordinates import is_possible
from dasarian.reading.places.naming import place_in_path, point_name
from dasarian.reading.sources import CF_NAMES, COMMON_NAMES, ERA5_NAMES, plain

# The netCDF C library is not thread-safe.
_ONE_AT_A_TIME = threading.Lock()
# What messages call an object that came from no file.
XARRAY = "xarray"
# The axes of a forecast, by CF's standard names and by the names that IRI, ECMWF and Copernicus give them.
_LEADS, _MEMBERS = {"forecast_period", "L", "hdate", "forecastMonth"}, {"realization", "M"}


def is_netcdf(content: bytes) -> bool:
    return content.startswith((b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF"))


def netcdf_blocks(name: str, content: bytes, options: ReadOptions, budget: Budget, findings: Findings) -> list[Block]:
    with opened(name, content, budget) as dataset:
        return list(dataset_blocks(name, dataset, options, budget, findings))


@contextmanager
def opened(name: str, content: bytes, budget: Budget) -> Iterator[Any]:
    """A Dataset with its times undecoded. What goes wrong while it is read is blamed on the file."""
    import netCDF4
    import xarray

    try:
        with blamed(name), _ONE_AT_A_TIME, netCDF4.Dataset("memory", memory=content) as file:
            budget.spend(name, cells=sum(math.prod(variable.shape) for variable in file.variables.values()))
            raw = xarray.open_dataset(xarray.backends.NetCDF4DataStore(file), decode_cf=False, cache=False)
            yield xarray.decode_cf(raw, decode_times=False, decode_timedelta=False)
    except (OSError, RuntimeError):
        raise InputError("read.broken_netcdf", name) from None


@contextmanager
def blamed(name: str) -> Iterator[None]:
    """Any attribute or axis of a dataset may have any type and shape. Those that make no sense are its fault."""
    try:
        with np.errstate(invalid="ignore", over="ignore"):
            yield
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError("read.undecodable", name, detail=str(error)[:200]) from None


def as_dataset(given: Any) -> Any:
    return given if hasattr(given, "data_vars") else given.to_dataset(name=given.name or "value")


def xarray_blocks(name: str, given: Any, options: ReadOptions, budget: Budget, findings: Findings) -> list[Block]:
    """From a Dataset or a DataArray. A dimension named `variable` stands for several."""
    with blamed(name):
        dataset = as_dataset(given)
        budget.spend(name, cells=sum(int(variable.size) for variable in dataset.variables.values()))
        if "variable" in dataset.dims and len(dataset) == 1:
            dataset = next(iter(dataset.values())).to_dataset("variable")
        return list(dataset_blocks(name, dataset, options, budget, findings))


def dataset_blocks(
    file: str, dataset: Any, options: ReadOptions, budget: Budget, findings: Findings
) -> Iterator[Block]:
    for name, size in dataset.sizes.items():
        meanings = {name, dataset[name].attrs.get("standard_name")}
        if meanings & _LEADS or (size > 1 and meanings & _MEMBERS):
            raise InputError("read.is_forecast", file, axis=name)
    axis = time_axis(file, dataset, findings)
    time, times, step = axis.dimension, axis.times, axis.step
    arrays = {str(name): array for name, array in dataset.data_vars.items() if time in array.dims}
    arrays = {name: array for name, array in arrays.items() if array.dtype.kind in "fiu" and name != axis.bounds}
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
    origin = findings.origins(file, 0, 1)
    # Times from a CF file are in UTC, which matters only within a day. Those made in memory are local.
    within_day = step is Step.HOUR or not np.diff(periods.periods_of(Step.DAY, times)).all()
    within_day &= axis.is_encoded
    for name, array in arrays.items():
        if roles[name] not in VARIABLES:
            continue
        array = array.transpose(..., time)
        if grid := _grid(array):
            findings.grid = findings.grid.joined(grid) if findings.grid else grid
        values = axis.on_real_days(_valid_values(array).reshape(-1, array.shape[-1]), VARIABLES[str(roles[name])].sums)
        places = np.flatnonzero(~np.isnan(values).all(axis=1))
        budget.spend(file, rows=len(places))
        count = len(places) * len(times)
        sites = _sites(file, dataset, array.isel({time: 0}, drop=True), places.tolist(), findings)
        codes, kinds = np.repeat(np.arange(len(places), dtype=np.int32), len(times)), np.zeros(count, dtype=np.int8)
        readings, rows = values[places].ravel().astype(float), np.broadcast_to(origin, count)
        offsets = np.broadcast_to(0.0, count) if within_day else None
        # ERA5 dates an hour's amount by the hour's end.
        ends = step is Step.HOUR and array.attrs.get("GRIB_stepType") == "accum" and not axis.bounds
        every_time = np.tile(times - np.timedelta64(int(ends), "h"), len(places))
        if roles[name] == "rain":
            readings = _without_packing_noise(readings)
        unit = _unit(array, readings, step)
        yield Block(str(roles[name]), name, unit, sites, codes, every_time, readings, kinds, rows, step, offsets)


def _grid(array: Any) -> Grid | None:
    axes = {
        COMMON_NAMES.get(plain(str(array[name].attrs.get("standard_name", name)))): str(name)
        for name in array.dims
        if name in array.coords and array[name].size > 1
    }
    if not {"latitude", "longitude"} <= axes.keys():
        return None
    north, east = axes["latitude"], axes["longitude"]
    return Grid(array[north].to_numpy(), array[east].to_numpy(), (north, east))


def _role(name: str, array: Any, options: ReadOptions) -> str | None:
    mapped = {key.casefold(): role for key, role in options.columns.items()}
    own = COMMON_NAMES.get(plain(name)) or ERA5_NAMES.get(name)
    standard = CF_NAMES.get(str(array.attrs.get("standard_name")))
    for method, role in (("minimum", "temperature_min"), ("maximum", "temperature_max")):
        if standard == "temperature" and f"time: {method}" in str(array.attrs.get("cell_methods")):
            standard = role
    return mapped.get(name.casefold()) or (own if own in VARIABLES else standard)


def _valid_values(array: Any) -> Floats:
    """xarray masks fill values but not the valid range, which CF states in the stored, packed numbers."""
    values, attributes = array.to_numpy(), array.attrs
    low, high = attributes.get(
        "valid_range", [attributes.get("valid_min", -np.inf), attributes.get("valid_max", np.inf)]
    )
    if np.isinf([low, high]).all():
        return values
    scale, offset = array.encoding.get("scale_factor", 1), array.encoding.get("add_offset", 0)
    # Many packed files state it in unpacked numbers all the same, which shows in their type.
    if np.asarray(low if np.isfinite(low) else high).dtype.kind in "iu":
        low, high = (
            sorted([(low - 0.5) * scale + offset, (high + 0.5) * scale + offset])
            if scale != 1 or offset
            else (low, high)
        )
    return np.where((values < low) | (values > high), np.nan, values)


def _without_packing_noise(rain: Floats) -> Floats:
    """Packing and a model's arithmetic leave dry periods a hair below 0."""
    rain[(rain < 0) & (rain > -1e-4 * np.fmax.reduce(rain, initial=0))] = 0
    return rain


def _unit(array: Any, readings: Floats, step: Step) -> str | None:
    """ERA5's monthly means of rain are in metres a day, though they say `m`. No month's mean reaches 0.2 m a day."""
    unit = str(array.attrs.get("units", ""))
    if unit == "m" and step is Step.MONTH:
        kind = str(array.attrs.get("GRIB_stepType", ""))
        if kind.startswith("avg") or (not kind and array.name == "tp" and not (readings > 0.2).any()):
            return "m/day"
    return unit or None


def _sites(file: str, dataset: Any, plane: Any, places: list[int], findings: Findings) -> list[Site]:
    """`plane` is one time's values, and `places` count through it."""
    facts: dict[str, list[Any]] = {}
    for name in dataset.variables:
        array = dataset[name]
        role = "site" if array.attrs.get("cf_role") == "timeseries_id" else None
        role = role or COMMON_NAMES.get(plain(str(array.attrs.get("standard_name", name))))
        if role in ("site", "latitude", "longitude", "elevation") and set(array.dims) <= set(plane.dims):
            facts[role] = array.broadcast_like(plane).transpose(*plane.dims).to_numpy().ravel()[places].tolist()
    sites, impossible = [], dict[str, float]()
    for at, place in enumerate(places):
        numbers = {role: round(float(values[at]), 5) for role, values in facts.items() if role != "site"}
        impossible |= {
            role: value for role, value in numbers.items() if value == value and not is_possible(role, value)
        }
        numbers = {role: value for role, value in numbers.items() if is_possible(role, value)}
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
            findings.guessed_sites.setdefault(name, file)
        sites.append(Site(name, columns=None, **numbers))
    for role in impossible:
        findings.file("coordinates", Message("found.impossible_place", role=role), file)
    if len({site.name for site in sites}) < len(sites):
        raise InputError("read.extra_dimension", file, names=plane.dims)
    return sites
