"""`import dasarian`, as a newcomer uses it."""

import dataclasses
import inspect
import subprocess
import sys
from datetime import date
from html import unescape

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import dasarian
from dasarian.jobs.context import Context, Workspace
from dasarian.jobs.forecast.request import ForecastRequest
from dasarian.jobs.forecaster import Forecaster
from dasarian.jobs.history import History

ASKED = {"model": "demo-network", "totals": ["season"], "samples": 2}
SEASONS = ([90] * 12 + [10] * 18 + [70] * 6) * 4


@pytest.fixture(scope="module")
def result(store):
    return dasarian.forecast(artifacts=store, **ASKED)


def test_importing_loads_nothing():
    code = "import sys, dasarian; print([name for name in sys.modules if name.startswith(('numpy', 'dasarian.'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_every_name_is_there_and_documented():
    assert all(getattr(dasarian, name).__doc__ for name in dasarian.__all__)
    assert {"model", "totals", "horizon"} <= inspect.signature(dasarian.forecast).parameters.keys()


def test_to_json_is_what_the_route_answers(result, client):
    assert result.to_json() == client.post("/forecast", json=ASKED).text
    assert result.to_json("id") == client.post("/forecast?lang=id", json=ASKED).text
    assert "data sintetis" in result.to_json("id")


def test_a_result_cannot_be_changed(result):
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.start = "2000-01-01"
    for numbers in (result.forecasts[0].mean, result.forecasts[0].quantiles["0.5"], result.forecasts[0].samples):
        with pytest.raises(ValueError, match="read-only"):
            numbers[0] = 0


def test_the_frame_is_the_csv_and_the_dataset_is_the_netcdf_file(store, tmp_path):
    result = dasarian.forecast(model="demo-network", artifacts=str(store), samples=2)
    result.save(str(tmp_path / "a.csv"))
    result.save(tmp_path / "a.nc")
    written = pd.read_csv(tmp_path / "a.csv", parse_dates=["date", "end", "last_observation"])
    pd.testing.assert_frame_equal(result.to_pandas(), written, check_dtype=False)
    xr.testing.assert_allclose(result.to_xarray(), xr.load_dataset(tmp_path / "a.nc"))
    assert result.to_xarray().rain_mean.sel(site="synthetic-east").values.tolist() == result.forecasts[0].mean.tolist()


def test_keywords_take_arrays_dates_and_nan():
    given = {"site": "farm", "variable": "rain", "start": "2020-01-01", "values": [*SEASONS[:-1], None]}
    native = given | {"start": pd.Timestamp("2020-01-01"), "values": np.array(given["values"], float)}
    expected = dasarian.forecast(series=[given], start="2024-01-11").to_json()
    assert dasarian.forecast(series=[native], start=date(2024, 1, 11)).to_json() == expected


def test_a_bulletin_takes_the_options_of_a_plan_and_the_forecasts_horizon(store, tmp_path, client):
    result = dasarian.forecast(model="demo", artifacts=store, start="2026-01-01", horizon=9)
    result.save(tmp_path / "a.html", crops=["groundnut"])
    text = " ".join((tmp_path / "a.html").read_text().split())
    assert "Jan I 2026 – Mar III 2026" in text
    assert "roundnut" in text
    asked = {"model": "demo", "start": "2026-01-01", "horizon": 9}
    assert "Jan I 2026 – Mar III 2026" in " ".join(client.post("/forecast?format=html", json=asked).text.split())
    with pytest.raises(dasarian.InputError, match="shapes a bulletin"):
        result.save(tmp_path / "a.csv", crops=["groundnut"])


def test_a_notebook_shows_the_chart(result):
    assert "<svg" in unescape(result._repr_html_())


def test_an_error_names_the_keyword(store):
    with pytest.raises(dasarian.InputError, match="`totals` is one"):
        dasarian.forecast(model="demo", artifacts=store, total=["season"])
    with pytest.raises(dasarian.InputError, match="Ask for `totals=` too"):
        dasarian.forecast(model="demo", artifacts=store, thresholds={"rain": [5]})


def test_a_second_walk_skips_nothing_twice(tmp_path):
    rain = {"site": "long", "variable": "rain", "start": "2020-01-01", "values": SEASONS}
    request = ForecastRequest(series=[rain, rain | {"site": "short", "values": [5]}])
    forecaster = Forecaster(request, History.of(request, Context(Workspace(tmp_path))))
    for _ in range(2):
        assert [site.name for site, _ in forecaster.sites()] == ["long"]
        assert [each.site for each in forecaster.about().skipped] == ["short"]


def test_a_store_with_an_hourly_model_is_listed_as_parquet(store, tmp_path):
    dasarian.models(artifacts=store).save(tmp_path / "models.parquet")
    last = pd.read_parquet(tmp_path / "models.parquet").set_index("name")["to"]
    assert (last["demo"], last["demo-hourly"]) == (pd.Timestamp("2025-12-21"), pd.Timestamp("2025-12-31 23:00"))
