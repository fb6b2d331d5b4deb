"""Places and areas on every job."""

import json
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import dasarian
from dasarian.core import synthetic
from dasarian.core.errors import DasarianError
from dasarian.jobs.places.files import places_file
from tests.places.conftest import FARM, PROVINCE, box, collection, posted
from tests.places.test_neighbours import haversine

NORTH = PROVINCE.sites["synthetic-north"]


def at(name, latitude, longitude, **more):
    return {"name": name, "latitude": latitude, "longitude": longitude, **more}


def test_a_place_names_its_gauges_with_their_distances_and_weights(ask):
    result = ask(places=[FARM])
    sources = result.places[0].sources["rain"]
    km = {name: haversine((-8.62, 116.1), (site.latitude, site.longitude)) for name, site in PROVINCE.sites.items()}
    nearest = sorted(km, key=km.get)[:8]
    weights = np.array([km[name] ** -2 for name in nearest])
    assert [each.site for each in sources] == nearest
    assert [each.distance_km for each in sources] == pytest.approx([km[name] for name in nearest], abs=0.01)
    assert [each.weight for each in sources] == pytest.approx(weights / weights.sum(), abs=0.001)
    means = {each.site: each.mean for each in ask(only=nearest).forecasts}
    expected = np.average([means[name] for name in nearest], axis=0, weights=weights)
    assert result.forecasts[0].mean == pytest.approx(expected, rel=0.03, abs=0.1)


def test_a_place_at_a_gauge_is_that_gauge_even_under_anothers_name(ask):
    (place,) = ask(places=[at("synthetic-south", NORTH.latitude, NORTH.longitude)], samples=50).forecasts
    (gauge,) = ask(only=[NORTH.name], samples=50).forecasts
    assert np.array_equal(place.samples, gauge.samples)
    assert place.skill == gauge.skill


def test_paths_stay_joint_and_do_not_depend_on_the_other_places(ask):
    farm, beside = ask(places=[FARM, at("beside", -8.621, 116.1)], samples=500).forecasts
    (gauge,) = ask(only=[NORTH.name], samples=500).forecasts
    assert 0.5 < spearmanr(farm.samples[:, 0], gauge.samples[:, 0]).statistic < 0.95
    assert spearmanr(farm.samples[:, 0], beside.samples[:, 0]).statistic > 0.99
    assert np.array_equal(ask(places=[FARM], samples=500).forecasts[0].samples, farm.samples)


def test_the_range_widens_with_distance():
    given, station = posted(synthetic.station(date(2026, 1, 1))), synthetic.STATION
    places = [at(str(km), station.latitude + km / 111.2, station.longitude) for km in (0, 10, 80)]
    result = dasarian.forecast(**given, places=places, totals=["year"])
    for variable in ("rain", "temperature"):
        years = [each.totals[0].quantiles for each in result.forecasts if each.variable == variable]
        widths = [each["0.9"] - each["0.1"] for each in years]
        assert widths[0] < widths[1] < widths[2]


def test_temperature_allows_for_elevation():
    given, station = posted(synthetic.station(date(2026, 1, 1))), synthetic.STATION
    places = [at("hill", -8.76, 116.25, elevation=station.elevation + 1000), at("unknown", -8.76, 116.25)]
    result = dasarian.forecast(**given, places=places)
    hill, unknown = (each.mean for each in result.forecasts if each.variable == "temperature")
    assert hill - unknown == pytest.approx(np.full(36, -6.5), abs=0.011)
    assert [each.values["names"] for each in result.notices if each.code == "places.no_elevation"] == [["unknown"]]
    assert [site.temperature.label for site in dasarian.classify(**given, places=places).sites] == [
        "temperate",
        "hot",
    ]


def test_skill_is_that_of_gauges_left_out_and_only_as_far_as_they_were(ask):
    near, far = ask(places=[FARM, at("far", -9.4, 116.2)]).forecasts
    assert near.skill.cases > 10 * ask(only=[NORTH.name]).forecasts[0].skill.cases
    assert far.skill is None
    four = posted(synthetic.network(date(2026, 1, 1)))
    assert dasarian.forecast(**four, places=[at("a", -8.74, 116.26)], backtest=True).forecasts[0].skill.cases > 3000


def test_a_place_without_an_answer_says_why_and_the_rest_are_answered(ask):
    wrong = {"swapped": (116.1, -8.62), "sign": (8.62, 116.1), "too_far": (-12, 116), "no_coordinates": (None, 116)}
    result = ask(places=[*(at(name, *point) for name, point in wrong.items()), FARM])
    assert [each.site for each in result.forecasts] == ["farm"]
    assert {each.site: each.reason.code for each in result.skipped} == {name: f"places.{name}" for name in wrong}
    assert ask(places=[at("a", -10.5, 116.2)], max_distance=200).forecasts


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"places": [at("a", 116.1, -8.62)]}, "places.swapped"),
        ({"places": [FARM, FARM]}, "places.twice"),
        ({"places": [FARM], "only": ["synthetic-north"]}, "places.unknown"),
        ({"places": [FARM], "areas": "district"}, "places.or_areas"),
        ({"places": [FARM] * 20_001}, "request.too_many"),
        ({"areas": "regency"}, "places.no_column"),
        ({"areas": {"rings": []}}, "places.not_geojson"),
        ({"areas": {"type": "Polygon", "coordinates": "x"}}, "places.bad_geometry"),
        ({"areas": {"type": "Point", "coordinates": [116, -8]}}, "places.no_polygons"),
        ({"areas": box("utm", 4e5, 9e6, 5e5, 9.1e6)}, "places.projected"),
        ({"areas": box("turned", -8.7, 116, -8.5, 116.2)}, "places.swapped_shape"),
        ({"areas": box("a", 116, -8.7, 116.2, -8.5), "area_name": "label"}, "places.no_property"),
    ],
)
def test_what_cannot_be_answered_is_refused_with_its_cause(ask, fields, code):
    with pytest.raises(DasarianError) as refusal:
        ask(**fields)
    assert refusal.value.code == code


def test_a_route_takes_places_and_opens_no_file(client, tmp_path):
    body = {"model": "demo-network", "places": [at("farm", -8.7, 116.2)], "start": "2026-01-01"}
    for path in ("/classify", "/plan", "/monitor"):
        answer = client.post(path, json=body).json()
        assert [each["site"] for each in answer["sites"]] == [each["name"] for each in answer["places"]] == ["farm"]
    assert (
        len(client.post("/forecast", json=body | {"daily": True}).json()["forecasts"][0]["daily"]["samples"][0]) == 365
    )
    (file := tmp_path / "a.geojson").write_text(json.dumps(box("a", 116.1, -8.8, 116.4, -8.6)))
    for field in ("places", "areas", "boundaries"):
        assert client.post("/forecast", json={"model": "demo-network", field: str(file)}).status_code == 422


def test_a_farm_is_planned_with_its_own_crops_soil_water_and_date(ask):
    own = {"crops": ["maize", "soybean"], "soil": "Sand", "water_supply": 300, "planted": "2025-12-05"}
    farms = [FARM | own, FARM | {"name": "plain"}, FARM | {"name": "odd", "crops": ["durian"]}]
    result = ask("plan", places=farms, crops=["paddy"])
    crops = [{"name": "maize", "planted": "2025-12-05"}, "soybean"]
    expected = ask("plan", places=[FARM], crops=crops, soil_capacity=60, water_supply=300)
    first, plain = json.loads(result.to_json())["sites"]
    own_conditions = {"own_conditions": {"soil_capacity": 60, "water_supply": 300}}
    assert first == json.loads(expected.to_json())["sites"][0] | own_conditions
    assert [crop["name"] for crop in plain["crops"]] == ["paddy"]
    assert [(each.site, "durian" in each.reason) for each in result.skipped] == [("odd", True)]
    assert result.to_pandas("sites")[["crop_1", "crop_2"]].fillna("").to_numpy().tolist() == [
        ["maize", "soybean"],
        ["paddy", ""],
    ]


def test_a_district_is_the_mean_of_its_gauges_on_every_path(ask):
    names = [name for name, site in PROVINCE.sites.items() if site.columns["district"] == "Delta"]
    (delta,) = ask(areas="District", only=["Delta"], samples=500).forecasts
    expected = np.mean([each.samples for each in ask(only=names, samples=500).forecasts], axis=0)
    assert delta.samples == pytest.approx(expected, abs=0.011)


def test_a_polygon_weighs_each_gauge_by_the_ground_nearest_to_it():
    panel = synthetic.network(
        date(2026, 1, 1), sites=tuple(replace(NORTH, name=str(x), longitude=116 + x) for x in (0, 0.2))
    )
    areas = collection(box("field", 116.05, -8.7, 116.25, -8.5), box("half out", 116.3, -8.7, 116.9, -8.5))
    result = dasarian.forecast(**posted(panel), areas=areas)
    assert {each.site: each.weight for each in result.places[0].sources["rain"]} == pytest.approx(
        {"0": 0.25, "0.2": 0.75}, abs=0.04
    )
    assert [(each.site, each.reason.code) for each in result.skipped] == [("half out", "places.uncovered")]


EXPECTED = [
    at("007", -8.62, 116.1, elevation=120, crops=["padi", "jagung"], water_supply=250.5, columns={"desa": "Sukarára"}),
    at("sawah 2", -8.5, 116.25, columns=None),
]


@pytest.mark.parametrize(
    "content",
    [
        b"name,latitude,longitude,elevation,crops,water_supply,desa\n"
        b'007,-8.62,116.1,120,"padi, jagung",250.5,Sukar\xc3\xa1ra\nsawah 2,-8.5,116.25,,,,\n\n',
        "Daftar lahan\r\n\r\nLahan;Bujur;Lintang;Elevasi (m);Tanaman;Air (mm);desa\r\n"
        "007;116,1;8,62 LS;120 m;padi/jagung;250,5;Sukarára\r\nsawah 2;116°15';-8,5;;;;\r\n".encode("utf-16"),
        json.dumps(
            collection(
                {
                    "type": "Feature",
                    "geometry": {"type": "Point", "coordinates": [116.1, -8.62, 120]},
                    "properties": {
                        "name": "007",
                        "note": None,
                        "crops": ["padi", "jagung"],
                        "water": 250.5,
                        "desa": "Sukarára",
                    },
                },
                box("sawah 2", 116, -8.75, 116.5, -8.25),
            ),
            ensure_ascii=False,
        ).encode("cp1252"),
    ],
)
def test_a_list_of_places_reads_the_same_however_it_was_saved(content, tmp_path):
    (path := tmp_path / "farms.txt").write_bytes(content)
    assert places_file(path) == EXPECTED


def test_planting_dates_are_read_as_a_column_and_never_guessed(tmp_path):
    def planted(*dates):
        (path := tmp_path / "farms.csv").write_text("name,lat,lon,planted\n" + "".join(f"a,1,2,{d}\n" for d in dates))
        return [place["planted"] for place in places_file(path)]

    assert planted("05/12/2025", "21/12/2025") == ["2025-12-05", "2025-12-21"]
    assert planted("5 Des 2025") == ["2025-12-05"]
    assert planted("05/12/2025") == ["05/12/2025"]
    assert planted("01/02/2026", "01/03/2026", "01/04/2026") == ["01/02/2026", "01/03/2026", "01/04/2026"]


def test_a_workbook_and_a_data_frame_are_lists_too(tmp_path):
    frame = pd.DataFrame({"farm": ["a"], "y": [-8.6], "x": [116.1], "planting date": pd.to_datetime(["2025-12-05"])})
    frame.to_excel(tmp_path / "farms.xlsx", index=False)
    for given in (frame, tmp_path / "farms.xlsx"):
        assert places_file(given) == [at("a", -8.6, 116.1, planted="2025-12-05", columns=None)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name,east,north\na,1,2\n", "no columns of latitude"),
        ("name,lat,lon,water\na,1,2,3\nb,1,2,lots\n", "row 3: Its water_supply, 'lots'"),
        ("name,lat,lon\n", "No place is listed"),
        ('{"type": "Feat', "not GeoJSON"),
    ],
)
def test_a_wrong_list_names_the_cause(text, words, tmp_path):
    (path := tmp_path / "farms.csv").write_text(text)
    with pytest.raises(DasarianError, match=words):
        places_file(path)
