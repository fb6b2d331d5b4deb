"""The table of sites, grids, maps and the regional bulletin."""

import io
import json
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import shapely
import xarray as xr

import dasarian
from dasarian.report.maps import layers
from dasarian.report.maps.frame import Frame
from tests.places.conftest import FARM, PROVINCE, box, collection
from tests.places.test_neighbours import haversine

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize("job", ["forecast", "classify", "plan", "monitor"])
def test_every_job_has_a_row_for_each_site_in_csv_excel_and_geojson(ask, job, tmp_path):
    names = list(PROVINCE.sites)[3:6]
    result = ask(job, only=names)
    result.save(tmp_path / "a.csv", table="sites")
    for name in ("a.xlsx", "a.geojson"):
        result.save(tmp_path / name)
    sites = [PROVINCE.sites[name] for name in names]
    expected = [[site.name, site.latitude, site.longitude, site.elevation, site.columns["district"]] for site in sites]
    for table in (
        pd.read_csv(tmp_path / "a.csv"),
        pd.read_excel(tmp_path / "a.xlsx", "Sites", header=1, engine="calamine"),
    ):
        assert table.iloc[:, :5].to_numpy().tolist() == expected
    features = json.loads((tmp_path / "a.geojson").read_text())["features"]
    assert [each["geometry"]["coordinates"] for each in features] == [[site.longitude, site.latitude] for site in sites]
    assert list(features[0]["properties"]) == list(pd.read_csv(tmp_path / "a.csv"))


def test_a_forecasts_row_holds_its_figures(ask):
    result = ask(places=[FARM | {"columns": {"model": "=1+1"}}], totals=["season"])
    row, series = result.to_pandas("sites").iloc[0], result.forecasts[0]
    assert (row.rain_mean, row["rain_q0.9"]) == (series.mean[0], series.quantiles["0.9"][0])
    assert row.rain_horizon_mean == pytest.approx(series.mean.sum())
    assert row.rain_MAM_2026_p_below == series.totals[0].terciles.below
    assert (row.model, row.site_model) == ("province", "=1+1")


def test_the_command_prints_many_sites_as_one_table_and_spares_its_list(cli, province_store, tmp_path):
    asked = ["--model", "province", "--artifacts", province_store]
    lines = cli("classify", *asked)[1].splitlines()
    assert (len(lines), lines[0].split()[:5]) == (38, ["site", "latitude", "longitude", "district", "oldeman"])
    (farms := tmp_path / "farms.csv").write_text("farm,lat,lon\nmine,-8.62,116.1\n")
    assert "The figures for mine are worked out from synthetic-" in cli("forecast", *asked, "--places", farms)[1]
    assert "is one of the inputs" in cli("plan", *asked, "--places", farms, "--output", farms)[2]


def test_a_route_gives_the_table_geojson_and_a_map(client):
    body = {"model": "demo-network", "areas": box("all", 116.1, -8.9, 116.4, -8.6), "start": "2026-01-01"}
    assert pd.read_csv(io.StringIO(client.post("/forecast?format=csv&table=sites", json=body).text)).site[0] == "all"
    answer = client.post("/forecast?format=geojson", json=body)
    assert answer.headers["content-type"] == "application/geo+json"
    assert shapely.from_geojson(answer.text).bounds == (116.1, -8.9, 116.4, -8.6)
    assert marks(client.post("/classify?format=svg", json=body).text).keys() == {"all"}


@pytest.fixture(scope="module")
def grid():
    """Latitudes fall, longitudes pass 180, and a whole row and one more cell are sea."""
    axes = {"time": pd.date_range("2016-01-01", periods=120, freq="MS"), "lat": np.float32([-16.05, -16.15, -16.25])}
    axes["lon"] = np.float32([179.95, 180.05, 180.15])
    rain = np.random.default_rng(0).gamma(9, 10, (120, 1, 1)) * np.arange(1, 10).reshape(3, 3)
    rain[:, 0], rain[:, 2, 1] = np.nan, np.nan
    return xr.Dataset({"rain": (list(axes), rain, {"units": "mm"})}, axes)


def test_a_grid_stays_a_grid_from_files_and_from_a_model(grid, tmp_path):
    dasarian.train(grid, name="grid", families=["outlook"], artifacts=tmp_path, jobs=1)
    for source in ({"data": grid}, {"model": "grid", "artifacts": tmp_path}):
        for job, name in (("forecast", "rain_mean"), ("classify", "rain_total")):
            getattr(dasarian, job)(**source).save(tmp_path / "out.nc")
            written = xr.load_dataset(tmp_path / "out.nc")
            assert np.array_equal(written.lat, grid.lat)
            assert np.array_equal(written.lon, grid.lon)
            assert written[name].dims[-2:] == ("lat", "lon")
            shares = written[name] / written[name][..., 1, 0]
            assert shares.to_numpy().reshape(-1, 3, 3)[0] == pytest.approx(
                (grid.rain[0] / grid.rain[0, 1, 0]).to_numpy(), rel=0.01, nan_ok=True
            )


def marks(svg):
    found = (each for each in ElementTree.fromstring(svg).iter(f"{SVG}path") if "data-site" in each.attrib)
    return {each.get("data-site"): each for each in found}


def test_a_grids_map_paints_its_cells_alone_and_a_place_draws_on_four(grid, tmp_path):
    dasarian.forecast(grid, start="2026-01-01").save(tmp_path / "a.svg")
    lefts = {float(each.get("d")[1:].split()[0]) for each in marks((tmp_path / "a.svg").read_text()).values()}
    assert len(marks((tmp_path / "a.svg").read_text())) == 5
    assert np.diff(sorted(lefts), 2) == pytest.approx([0], abs=0.1)  # side by side across the date line
    places = [
        {"name": name, "latitude": north, "longitude": -179.99} for name, north in (("in", -16.2), ("off", -16.6))
    ]
    result = dasarian.forecast(grid, places=places)
    assert [each.site for each in result.skipped] == ["off"]
    assert len(result.places[0].sources["rain"]) == 4


def test_a_map_colours_each_site_by_its_class_and_a_click_gives_its_coordinates(ask, tmp_path):
    result = ask()
    result.save(tmp_path / "a.svg", boundaries=box("province", 115.6, -8.9, 116.9, -8.2))
    root = ElementTree.fromstring(text := (tmp_path / "a.svg").read_text())
    legend = {key[1].text: key[0].get("fill") for key in root.iter(f"{SVG}g") if key.get("class") == "key"}
    assert list(legend) == ["<10", "10–20", "20–50", "50–75", "75–100", "100–150", "150–200", "200–300", "≥300"]
    west, north, across, down = (
        float(root.find(f"{SVG}svg").get(f"data-{name}")) for name in ("west", "north", "per-longitude", "per-latitude")
    )
    for series in result.forecasts:
        mark, site = marks(text)[series.site], PROVINCE.sites[series.site]
        low, high = next(map(int, label.split("–")) for label, fill in legend.items() if fill == mark.get("fill"))
        assert low <= round(series.quantiles["0.5"][0]) < high
        x, y, radius = map(float, re.match(r"M(\S+) (\S+)a(\S+)", mark.get("d")).groups())
        assert (north - y / down, west + (x + radius) / across) == pytest.approx(
            (site.latitude, site.longitude), abs=1e-3
        )
    bar = next(at for at, each in enumerate(root) if each.get("class") == "scale")
    length, km = float(re.search(r"h([\d.]+)", root[bar].get("d"))[1]), float(root[bar + 1].text.split()[0])
    assert haversine((-8.55, 116), (-8.55, 116 + length / across)) == pytest.approx(km, rel=0.01)
    assert "Synthetic data" in text
    assert re.findall(r"https?:[^\"]*", text) == ["http://www.w3.org/2000/svg"]


def test_a_point_of_the_frame_and_its_coordinates_are_each_others_reverse():
    frame = Frame.around(np.array([-17.0, -16.0]), np.array([179.0, -179.0]))
    assert frame.coordinates(*frame.point(-16.5, -179.5)) == pytest.approx((-16.5, -179.5))


def test_a_name_stays_text_on_a_map(ask, tmp_path):
    ask(places=[FARM | {"name": '"><script>\x01'}]).save(tmp_path / "a.svg")
    assert list(marks((tmp_path / "a.svg").read_text())) == ['"><script> ']


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "usual": np.eye(3),
    "protan": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deutan": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    "tritan": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]],
}


def lab(colour, eye):
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = (np.array(eye) @ np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)).clip(0, 1)
    xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]) @ linear
    xyz /= (0.9505, 1, 1.089)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("eye", EYES)
def test_a_colour_blind_reader_can_tell_every_two_classes_apart(eye):
    leans = (*layers.LEANING["below"], *layers.LEANING["above"], layers.NEUTRAL, layers.RAIN[4])
    for palette in (layers.RAIN, layers.DRY, (*layers.DATES, layers.NEUTRAL), leans):
        apart = {
            pair: np.linalg.norm(lab(pair[0], EYES[eye]) - lab(pair[1], EYES[eye])) for pair in combinations(palette, 2)
        }
        assert [pair for pair, distance in apart.items() if distance < 10] == []


def test_a_map_alone_holds_more_sites_than_a_page_or_the_monitors_answer(ask, tmp_path, monkeypatch):
    result = ask()
    result.save(tmp_path / "before.svg", map="season")
    monkeypatch.setattr("dasarian.report.region.MAX_SITES", 2)
    monkeypatch.setattr("dasarian.jobs.monitor.job.MAX_SITES", 2)
    monkeypatch.setattr("dasarian.jobs.monitor.job.SITES_IN_PART", 2)
    result.save(tmp_path / "after.svg", map="season")
    assert (tmp_path / "after.svg").read_text() == (tmp_path / "before.svg").read_text()
    with pytest.raises(dasarian.DasarianError, match="at a time as an SVG file"):
        result.save(tmp_path / "a.html", regional=True)
    monkeypatch.setattr("dasarian.report.region.MAX_SITES_ALONE", 2)
    with pytest.raises(dasarian.DasarianError, match="or write NetCDF"):
        result.save(tmp_path / "a.svg")


def test_the_regional_bulletin_has_six_maps_the_table_and_the_warnings(ask, tmp_path):
    outline = collection(box("DELTA", 116.06, -8.9, 116.42, -8.53))
    low = {"heavy_rain": [1, 500, 900]}
    ask(areas="district").save(tmp_path / "a.html", regional=True, boundaries=outline, **low)
    text = (tmp_path / "a.html").read_text()
    assert len(maps := re.findall(r'<svg class="map".*?</figure>', text)) == 6
    assert "a" not in marks(maps[0].removesuffix("</figure>"))["Delta"].get("d")  # its outline, and not dots
    assert text.count('scope="row"') == 6
    assert "Heavy rain, waspada, at 6: Cape, Delta" in text
    assert "<script" not in text
