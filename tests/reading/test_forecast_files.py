"""A weather centre's forecast is never taken for observations."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import dasarian


def test_an_axis_of_leads_is_refused_and_a_lone_member_is_not():
    def rain(size, meaning):
        axes = {"time": pd.date_range("2020-01-01", periods=40), "k": ("k", range(size), {"standard_name": meaning})}
        return xr.DataArray(np.arange(40 * size).reshape(40, size) * 7 % 11.0, axes, ("time", "k"), "rain")

    with pytest.raises(dasarian.InputError, match="Give it as `guidance=`"):
        dasarian.read(rain(3, "forecast_period"))
    assert len(dasarian.read(rain(1, "realization")).to_pandas()) == 40


@pytest.mark.parametrize("name", ["nmme-cfsv2.nc", "c3s-seas5.nc", "ecmwf-s2s.nc"])
def test_the_centres_own_files_are_refused(shared, name):
    with pytest.raises(dasarian.InputError) as refusal:
        dasarian.read(shared / "data" / "forecasts" / name)
    assert refusal.value.code == "read.is_forecast"
