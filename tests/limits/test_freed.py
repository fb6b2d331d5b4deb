"""Collections are rare, so a job's arrays must be freed without one, also where a part of it was refused."""

import gc
from contextlib import contextmanager

import numpy as np

import dasarian
from dasarian.core.paths import Forecast

RAIN = np.random.default_rng(0).gamma(2, 30, 36 * 4).round(1)


def gauge(site, values):
    return {"site": site, "variable": "rain", "step": "dasarian", "start": "2020-01-01", "values": values}


def forecasts():
    return {id(each) for each in gc.get_objects() if issubclass(type(each), Forecast)}


@contextmanager
def no_forecast_outlives():
    gc.collect()
    gc.disable()
    try:
        before = forecasts()
        yield
        assert not forecasts() - before
    finally:
        gc.enable()


def test_a_bulletin_without_a_plan(tmp_path):
    with no_forecast_outlives():
        dasarian.forecast(series=[gauge("a", RAIN)]).save(tmp_path / "a.html")


def test_a_place_beside_a_gauge_that_has_no_forecast():
    sites = [{"name": name, "latitude": -7, "longitude": east} for name, east in (("a", 110), ("b", 110.1))]
    never_before_april = np.where(np.arange(len(RAIN)) % 36 // 9 == 0, np.nan, RAIN)
    series, places = (
        [gauge("a", RAIN), gauge("b", never_before_april)],
        [sites[0] | {"name": "farm", "longitude": 110.05}],
    )
    with no_forecast_outlives():
        codes = [each.code for each in dasarian.forecast(series=series, sites=sites, places=places).notices]
    assert "places.gauge_unused" in codes
