"""CF's calendars, bounds and masks."""

import numpy as np
import pytest
import xarray as xr

from dasarian.core.errors import InputError
from dasarian.core.steps import Step
from tests.reading.helpers import by_date, values_of

MONTH_STARTS = np.array([0, 31, 59, 90, 120, 151, 181])


@pytest.fixture
def read_nc(read_text):
    def run(values, times, attributes, since="days since 2001-01-01", name="pr", bounds=None, **time):
        variables = {name: ("time", np.asarray(values), attributes)}
        if bounds is not None:
            variables["edges"], time["bounds"] = (("time", "edge"), bounds), "edges"
        dataset = xr.Dataset(variables, {"time": ("time", np.asarray(times), {"units": since, **time})})
        return read_text(bytes(dataset.to_netcdf()), "station.nc")

    return run


def test_bounds_decide_the_period(read_nc):
    edges = np.column_stack([MONTH_STARTS[:-1], MONTH_STARTS[1:]])
    reading = read_nc([10.0, 30, 20, 60, 50, 5], edges[:, 1], {"units": "mm"}, bounds=edges)
    assert next(iter(by_date(reading).items())) == ("2001-01-01", 10)
    with pytest.raises(InputError, match="covers 5 days"):
        read_nc([1.0, 2], [0, 5], {"units": "mm"}, bounds=[[0, 5], [5, 10]])


@pytest.mark.parametrize(
    ("stored", "attributes"),
    [
        (np.array([100.0, 5000, 50]), {"valid_range": [0.0, 2000.0]}),
        (np.array([100.0, 5000, 50]), {"valid_max": 2000.0}),
        (np.array([1000, 30000, 500], "i2"), {"scale_factor": 0.1, "valid_range": np.array([0, 20000], "i2")}),
    ],
)
def test_a_value_outside_the_valid_range_is_a_gap(read_nc, stored, attributes):
    assert values_of(read_nc(stored, MONTH_STARTS[:3], {"units": "mm", **attributes})) == [100, None, 50]


@pytest.mark.parametrize("calendar", ["360", "360_day", "standard"])
def test_months_since_a_date(read_nc, calendar):
    reading = read_nc(
        [25.0, 37, 12], [708.5, 709.5, 710.5], {"units": "mm/month"}, "months since 1960-01-01", calendar=calendar
    )
    assert by_date(reading) == {"2019-01-01": 25, "2019-02-01": 37, "2019-03-01": 12}


@pytest.mark.parametrize(
    ("calendar", "year", "lengths"),
    [("noleap", 2004, [31, 28, 31]), ("360_day", 2003, [30, 30, 30]), ("all_leap", 2003, [31, 29, 31])],
)
def test_a_models_months_keep_their_totals(read_nc, calendar, year, lengths):
    times, axis = np.arange(sum(lengths)) + 0.5, {"since": f"days since {year}-01-01", "calendar": calendar}
    rain = read_nc(np.full(len(times), 5 / 86400), times, {"units": "kg m-2 s-1"}, **axis)
    assert values_of(rain, step=Step.MONTH) == [5 * length for length in lengths]
    warmth = read_nc(np.full(len(times), 300.15), times, {"units": "K"}, name="tas", **axis)
    assert set(values_of(warmth, "temperature")) == {27}


@pytest.mark.parametrize(("kind", "january"), [("avgad", 310), (None, 310), ("accum", 10)])
def test_era5s_monthly_means_are_metres_a_day(read_nc, kind, january):
    attributes = {"units": "m"} | ({"GRIB_stepType": kind} if kind else {})
    assert values_of(read_nc([0.01, 0.002, -1e-9], MONTH_STARTS[:3], attributes, name="tp"))[::2] == [january, 0]


def test_time_that_cannot_be_read_is_named_as_the_cause(read_nc):
    with pytest.raises(InputError, match="fortnights since"):
        read_nc([1.0, 2], [0, 1], {"units": "mm"}, "fortnights since 2001-01-01")
