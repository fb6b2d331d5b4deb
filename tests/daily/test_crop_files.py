"""Weather files for crop models."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

import dasarian
from dasarian.jobs.weather.result import WeatherResult
from tests.schemas import check_against


def files_of(result, folder):
    result.save(folder / "weather.zip")
    with zipfile.ZipFile(folder / "weather.zip") as archive:
        archive.extractall(folder)
        return {name: folder / name for name in archive.namelist()}


@pytest.mark.parametrize(("model", "name"), [("dssat", "P0022303.WTH"), ("apsim", "path-002.met")])
def test_the_reader_reads_back_the_observed_days_and_then_the_forecasts(trained, farm, tmp_path, model, name):
    asked = {**trained, "samples": 2, "start": "2024-01-01", "horizon": 40}
    files = files_of(dasarian.weather(**asked, crop_model=model, since="2023-11-15"), tmp_path)
    file = files[f"farm-e/{name}"]
    reading = dasarian.read(file)
    (site,) = reading.sites.values()
    assert (site.latitude, site.longitude) == (-8, 112)
    back = reading.to_pandas().pivot(index="date", columns="variable", values="value")
    forecasts = {each.variable: each for each in dasarian.forecast(**asked, daily=True).forecasts}
    for variable in ("rain", "temperature_min", "temperature_max"):
        expected = [*farm.set_index("date")[variable]["2023-11-15":"2023-12-31"], *forecasts[variable].daily.samples[1]]
        assert back[variable].tolist() == pytest.approx(expected, abs=0.051)
    assert "Radiation is estimated from sunshine" in file.read_text()


def test_dssats_columns_stand_where_its_manual_puts_them(trained, tmp_path):
    files = files_of(dasarian.weather(**trained, crop_model="dssat", samples=1), tmp_path)
    lines = [line for line in files["farm-e/P0012501.WTH"].read_text("ascii").splitlines() if line[:1] not in "!"]
    assert lines[:2] == ["$WEATHER : Farm e", "@ INSI      LAT     LONG  ELEV   TAV   AMP REFHT WNDHT"]
    assert lines[2][:30] == "  P001   -8.000  112.000   -99"
    # The fixture's means: a minimum of 22 and a maximum of 32 less 0.6 for its wet days.
    assert float(lines[2][30:36]) == pytest.approx(26.7, abs=0.2)
    assert lines[3] == "@  DATE  SRAD  TMAX  TMIN  RAIN  RHUM"
    assert ({len(line) for line in lines[4:]}, lines[4][:7], lines[-1][:7]) == ({37}, "2025001", "2025365")


def test_radiation_and_evapotranspiration_match_fao_56s_worked_example():
    """Example 18: Brussels on 6 July has 22.07 MJ/m² and 3.9 mm. Its vapour pressure is 70.5 % of saturation."""
    day = {"temperature_min": 12.3, "temperature_max": 21.5, "sunshine": 9.25, "humidity": 70.5, "wind_speed": 2.78}
    noise = np.random.default_rng(0).uniform(0.8, 1.2, 2192)
    noise[-179] = 1
    # A winter's day there is shorter than the example's sunshine.
    day["sunshine"] *= 0.65 + 0.35 * np.cos(2 * np.pi * (np.arange(2192) - (2192 - 179)) / 365.25)
    series = [
        {"site": "Brussels", "variable": name, "step": "day", "start": "2016-01-01", "values": value * noise}
        for name, value in (day | {"rain": 2}).items()
    ]
    place = {"latitude": 50.8, "elevation": 100}
    (site,) = dasarian.weather(series=series, crop_model="aquacrop", samples=1, since="2021-07-06", **place).sites
    assert (site.days["radiation"][0, 0], site.days["et0"][0, 0]) == pytest.approx((22.07, 3.9), abs=0.05)


def test_aquacrop_grows_maize_on_a_file(trained, tmp_path):
    aquacrop = pytest.importorskip("aquacrop")
    files = files_of(dasarian.weather(**trained, crop_model="aquacrop", samples=1, since="2024-12-01"), tmp_path)
    weather, crop = aquacrop.utils.prepare_weather(files["farm-e/path-001.txt"]), aquacrop.Crop("Maize", "12/05")
    model = aquacrop.AquaCropModel(
        "2024/12/05", "2025/06/30", weather, aquacrop.Soil("Loam"), crop, aquacrop.InitialWaterContent()
    )
    model.run_model(till_termination=True)
    assert 5 < model.get_simulation_results()["Dry yield (tonne/ha)"].iloc[0] < 16
    assert "Penman-Monteith" in files["README.txt"].read_text("utf-8")


def test_a_gap_in_the_observed_days_is_filled_and_named(farm):
    gappy = farm.assign(temperature_min=farm.temperature_min.mask(farm.date == "2024-12-20"))
    gappy.loc[gappy.date.between("2024-12-03", "2024-12-05"), "rain"] = np.nan
    result = dasarian.weather(gappy, crop_model="apsim", samples=30, since="2024-12-01")
    days = result.sites[0].days
    assert np.flatnonzero(np.ptp(days["rain"][:, :31], axis=0)).tolist() == [2, 3, 4]
    assert (days["temperature_min"] < days["temperature_max"]).all()
    counts = {
        each.values["variable"]: each.values["count"] for each in result.notices if each.code == "weather.made_up"
    }
    assert counts == {"rain": 3, "temperature_min": 1}


def test_the_route_and_the_command_give_the_same_archive(client, cli, store, tmp_path):
    body = {"model": "demo-daily", "crop_model": "apsim", "samples": 2}
    check_against(WeatherResult, client.post("/weather", json=body).content)
    reply = client.post("/weather?format=zip", json=body)
    assert reply.headers["content-type"] == "application/zip"
    asked = ["weather", "--model", "demo-daily", "--artifacts", store, "--crop-model", "apsim", "--samples", 2]
    assert cli(*asked, "--output", tmp_path / "w.zip")[0] == 0
    assert (tmp_path / "w.zip").read_bytes() == reply.content
    text = zipfile.ZipFile(io.BytesIO(reply.content)).read("synthetic-daily/path-001.met").decode()
    assert "temperature range" in text
    assert "ynthetic" in text.partition("One possible")[2]
    assert len(pd.read_csv(io.BytesIO(client.post("/weather?format=csv", json=body).content))) == 2 * 365
    assert cli(*asked)[1].count("--output weather.zip") == 1
    assert cli("forecast", "--model", "demo", "--artifacts", store, "--output", tmp_path / "f.zip")[0] == 1
    assert not (tmp_path / "f.zip").exists()


def test_names_cannot_leave_the_archive_and_a_site_that_lacks_something_is_left_out(farm, tmp_path):
    short = farm[-1461:].set_index("date")
    series = [
        {"site": site, "variable": name, "step": "day", "start": "2021-01-01", "values": short[name].to_numpy()}
        for site in ("../a\nlatitude = 0", "a latitude 0", "gauge")
        for name in ("rain", "temperature_min", "temperature_max")[: 1 if site == "gauge" else 3]
    ]
    result = dasarian.weather(series=series, crop_model="apsim", samples=1, latitude=-8, longitude=250)
    files = files_of(result, tmp_path)
    assert list(files) == ["a-latitude-0/path-001.met", "a-latitude-0_2/path-001.met", "README.txt"]
    text = files["a-latitude-0/path-001.met"].read_text()
    assert (text.count("\nlatitude ="), "longitude = -110.000" in text) == (1, True)
    assert [each.site for each in result.skipped] == ["gauge"]


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({"model": "demo"}, "series", "temperature_min and temperature_max"),
        ({"model": "demo-hourly"}, "model", "by hour"),
        ({"since": "2026-02-01"}, "since", "2026-01-01"),
        ({"since": "2020-02-01"}, "since", "two years"),
        ({"crop_model": "oryza"}, "crop_model", "dssat"),
    ],
)
def test_refusals_say_what_is_wrong(client, body, field, words):
    reply = client.post("/weather?format=zip", json={"model": "demo-daily", "crop_model": "dssat"} | body)
    assert (reply.status_code, reply.json()["field"]) == (422, field)
    assert words in reply.text


def test_coordinates_are_asked_for(farm):
    bare = farm[-1461:].drop(columns=["latitude", "longitude"])
    for place, field in (({}, "latitude"), ({"latitude": -8}, "longitude")):
        with pytest.raises(dasarian.InputError, match=f"{field} of"):
            dasarian.weather(bare, crop_model="dssat", **place)
