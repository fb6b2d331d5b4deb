"""Sound NetCDF datasets of observations and of forecasts, and damage to their axes, attributes and values."""

from contextlib import suppress

import numpy as np
import xarray as xr

from tests.limits.tables import UNITS

SINCE = "days since 2021-01-01"
_NORTH, _EAST = [1.0, 2.0], [-3.0, -2.0]


def _dataset(name, attributes, **axes):
    """Each axis is its values and their attributes."""
    shape = [len(values) for values, _ in axes.values()]
    values = np.random.default_rng(1).gamma(1, 8, shape).round(1)
    return xr.Dataset({name: (list(axes), values, attributes)}, {key: (key, *each) for key, each in axes.items()})


_GRID = {"lat": (_NORTH, {}), "lon": (_EAST, {})}
_STATIONS = _dataset("rain", {"units": "mm"}, station=(["a", "b"], {}), time=(np.arange(40), {"units": SINCE}))
_BOUNDED = _dataset("pr", {"units": "mm"}, time=([15, 45, 74], {"units": SINCE, "bounds": "edges"}))
OBSERVED = [
    _dataset(
        "precip", {"units": "mm/day", "valid_range": [0.0, 500.0]}, time=(np.arange(40), {"units": SINCE}), **_GRID
    ),
    _dataset("tas", {"units": "degC"}, time=(np.arange(70), {"units": SINCE, "calendar": "360_day"}), **_GRID),
    _dataset("pr", {"units": "mm/month"}, T=(np.arange(72) + 0.5, {"units": "months since 2010-01-01"}), **_GRID),
    _STATIONS.assign(lat=("station", _NORTH), lon=("station", _EAST), alt=("station", [5, 900])),
    _BOUNDED.assign(edges=(("time", "edge"), [[0, 31], [31, 59], [59, 90]])),
]
_MEMBERS = {"number": ([0, 1, 2], {}), **_GRID}
_START = ([0, 31], {"units": SINCE})
FORECAST = [
    _dataset("prec", {"units": "mm/day"}, S=_START, L=([0.5, 1.5], {"units": "months", "pointwidth": 1}), **_MEMBERS),
    _dataset("t2m", {"units": "degC"}, time=_START, forecastMonth=([1, 2], {}), **_MEMBERS),
    _dataset("mx2t6", {"units": "degC"}, time=_START, step=(np.arange(9) * 6, {"units": "hours"}), **_MEMBERS),
    _dataset("tp", {"units": "kg m-2"}, hdate=([20200101], {}), L=([0, 1, 2], {"units": "days"}), **_MEMBERS),
]
_NAMES = ["time", "lat", "lon", "station", "rain", "tp", "x", "elevation", "variable", "L", "S", "M", "step", "number"]
_ODD = [0, -1, 0.5, 1e-9, 400, 1e6, 1e20, -9999, np.nan, np.inf]
_ATTRIBUTES = {
    "units": [*UNITS, *[SINCE, "hours since 1900-01-01", "months since 0-0-0", "seconds since x", "days", "", 1] * 6],
    "calendar": ["noleap", "360", "all_leap", "julian", "none", 5],
    "standard_name": ["latitude", "longitude", "time", "air_temperature", "realization", "altitude", [1, 2]],
    "bounds": ["edges", "lat", "time", 1, [1, 2]],
    "cf_role": ["timeseries_id"],
    "cell_methods": ["time: maximum"],
    "GRIB_stepType": ["accum", "avgad"],
    "coordinates": ["lat lon", "x"],
    "valid_range": [[0, 5], [5.0, 0.0], [1], "0 500", [0, 1, 2]],
} | dict.fromkeys(["valid_min", "scale_factor", "add_offset", "missing_value", "pointwidth"], (*_ODD, "x", [1, 2]))


def _attribute(dataset, name, chance):
    key = chance.choice([*_ATTRIBUTES, "units", "units"])
    dataset[name].attrs = {} if chance.random() < 0.1 else dataset[name].attrs | {key: chance.choice(_ATTRIBUTES[key])}
    return dataset


def _values(dataset, name, chance):
    old = dataset[name].variable
    values, odd = old.to_numpy().astype(float).ravel(), chance.choice(_ODD)
    one = np.arange(len(values)) == chance.randrange(len(values))
    with np.errstate(all="ignore"):
        ways = [np.where(one, odd, values), values * odd, values + odd, values[::-1], values.cumsum(), values / 24]
        values = chance.choice(ways).astype(chance.choice(["f8"] * 6 + ["f4", "i2", "u1", "i8", "U8"]))
    return dataset.assign({name: (old.dims, values.reshape(old.shape), old.attrs)})


def _shape(dataset, name, chance):
    axis = chance.choice(list(dataset.dims))
    if chance.random() < 0.3:
        return dataset.assign(
            {name: dataset[name].variable.set_dims({chance.choice(_NAMES): 2, **dataset[name].sizes})}
        )
    return dataset.isel({axis: chance.choice([0, [0], [], [0, 0], slice(None, None, -1), slice(None, None, 5)])})


def _named(dataset, name, chance):
    return dataset.drop_vars(name) if chance.random() < 0.3 else dataset.rename_vars({name: chance.choice(_NAMES)})


def damaged_dataset(samples, chance):
    dataset = chance.choice(samples).copy(deep=True)
    for _ in range(chance.randint(1, 3)):
        with suppress(ValueError, IndexError):  # xarray will not hold it
            damage = chance.choice([_attribute, _attribute, _values, _values, _shape, _named])
            dataset = damage(dataset, chance.choice(list(dataset.variables)), chance)
    return dataset
