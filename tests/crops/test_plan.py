import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import dasarian
from dasarian.core import periods
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.crops.catalog import CROPS
from dasarian.crops.conditions import Conditions
from dasarian.crops.reference import method_for, reference_et
from dasarian.jobs.plan.examples import EXAMPLES
from dasarian.jobs.plan.result import PlanResult
from tests.schemas import check_against

RAIN = {"site": "farm", "variable": "rain", "start": "2010-01-01", "values": [0] * 360}
DESERT = {"series": [RAIN], "et0": [5] * 12, "start": "2020-01-01"}
DEMO = {"model": "demo", "start": "2026-01-01"}


@pytest.fixture
def site(client):
    def plan(**body):
        response = client.post("/plan", json=body)
        assert response.status_code == 200, response.text
        check_against(PlanResult, response.text)
        return response.json()["sites"][0]

    return plan


@pytest.mark.parametrize("body", EXAMPLES.values(), ids=EXAMPLES)
def test_examples(site, body):
    found = site(**body)
    assert [len(crop["plantings"]) for crop in found["crops"]] == [36] * len(body["crops"])
    assert found["sequence"]["failure"] <= body.get("risk", 0.2)


@pytest.mark.parametrize("supply", [0, 1500])
def test_nothing_is_sown_into_a_cold_winter(site, supply):
    """The mean is 20 °C from May to September and −5 °C otherwise, when a crop would need the least water."""
    warmth = RAIN | {"variable": "temperature", "values": ([-5] * 12 + [20] * 15 + [-5] * 9) * 10}
    crops = [
        "soybean",
        {"name": "cotton", "stages": [60] * 4},
        {"name": "hardy", "base": "soybean", "min_temperature": -30},
    ]
    body = {"series": [RAIN | {"values": [40] * 360}, warmth], "et0": [1] * 4 + [4] * 5 + [1] * 3, "crops": crops}
    soybean, cotton, hardy = site(**body, water_supply=supply, start="2020-01-01")["crops"]
    assert "2020-05-01" <= soybean["best"]["date"] <= "2020-07-21"
    assert [soybean["plantings"][date]["too_cold"] for date in (0, 16, 24)] == [1, 0, 1]
    assert not soybean["plantings"][0]["safe"]
    assert hardy["plantings"][0]["safe"]
    assert cotton["advice"]["text"].endswith("No season is warm for long enough.")


def test_a_monthly_record_is_planned_like_the_dasarians_behind_it():
    means = np.repeat([330, 280, 220, 120, 60, 20, 0, 0, 20, 80, 180, 300], 3) / 3
    rain = np.random.default_rng(0).gamma(np.tile(means, 30) / 50, 50)
    given = {"dasarian": rain, "month": rain.reshape(-1, 3).sum(axis=1)}
    bodies = [
        {"series": [RAIN | {"start": "1990-01-01", "step": step, "values": values.tolist()}], "et0": [4] * 12}
        for step, values in given.items()
    ]
    fine, coarse = (dasarian.plan(**body) for body in bodies)
    assert (coarse.dates, coarse.sites[0].rain.record) == (fine.dates, None)
    assert "monthly" in coarse.warnings[-1]
    assert coarse.sites[0].rain.total == pytest.approx(means.sum(), rel=0.05)
    for crops in zip(fine.sites[0].crops, coarse.sites[0].crops, strict=True):
        failures, needs = np.transpose(
            [[(p.failure, p.irrigation.mean) for p in c.plantings] for c in crops], (2, 0, 1)
        )
        assert np.abs(failures[0] - failures[1]).mean() < 0.05
        assert needs[1].mean() == pytest.approx(needs[0].mean(), rel=0.05)


@pytest.mark.parametrize(("rain", "poor"), [(28, True), (70, False)])
def test_the_advice_says_when_a_safe_crop_will_be_poor(site, rain, poor):
    found = site(series=[RAIN | {"values": [rain] * 360}], et0=[5] * 12, crops=["maize"])
    for advice in (found["crops"][0]["advice"], found["sequence"]["advice"]):
        assert "rain-fed maize" in advice["text"]
        assert ("reduced harvest" in advice["text"]) == poor


def test_every_crop_is_followed_to_its_harvest(site):
    found = site(model="demo", crops=list(CROPS)[:8], horizon=3, samples=2, quantiles=[0.8], start="2026-03-11")
    last = {crop["name"]: crop["plantings"][-1] for crop in found["crops"]}
    assert (last["cotton"]["date"], last["cotton"]["harvest"]) == ("2027-03-01", "2027-09-11")
    assert (last["paddy"]["planted"], last["paddy"]["wrsi"]) == ("2027-03-31", None)
    assert all(list(each["irrigation"]["quantiles"]) == ["0.8"] and each["demand"] > 200 for each in last.values())


def test_without_rain_no_date_is_safe_and_irrigation_is_the_whole_need(site):
    found = site(**DESERT, crops=[{"name": "turf", "kc": [1, 1, 1], "stages": [10, 10, 10, 10]}, "paddy"])
    turf, paddy = found["crops"]
    assert {(each["irrigation"]["mean"], each["wrsi"]["mean"], each["failure"]) for each in turf["plantings"]} == {
        (200, 0, 1)
    }
    # Preparation at M = 7.5, then the crop's use, percolation and two layers.
    expected = 30 * 12.6384 + 5 * CROPS["paddy"].daily_kc().sum() + 90 * 2 + 100
    assert paddy["plantings"][0]["irrigation"]["mean"] == pytest.approx(expected, abs=0.1)
    assert paddy["schedule"]["dasarians"][0]["intake"] == round(12.6384 / 8.64 / 0.65, 2)
    assert (turf["best"], turf["window"], turf["advice"]["code"]) == (None, None, "no_safe_date")
    assert (found["sequence"]["crops"], found["sequence"]["advice"]["code"]) == ([], "no_safe_sequence")


@pytest.mark.parametrize(("supply", "count"), [(199, 0), (201, 1), (599, 2), (601, 3), (5000, 3)])
def test_the_supply_sets_how_many_crops_are_grown(site, supply, count):
    turf = {"name": "turf", "kc": [1, 1, 1], "stages": [10, 10, 10, 10]}
    chosen = site(**DESERT, crops=[turf], water_supply=supply)["sequence"]["crops"]
    assert [each["irrigated"] for each in chosen] == [True] * count
    assert all(one["harvest"] < other["date"] for one, other in pairwise(chosen))


def test_the_schedule_adds_up_to_its_planting(site):
    crops = [{"name": name, "schedule_from": "2026-07-21"} for name in ("paddy", "groundnut")]
    for crop in site(**DEMO, crops=crops)["crops"]:
        rows, planting = crop["schedule"]["dasarians"], crop["plantings"][20]
        assert (rows[0]["start"], planting["date"]) == ("2026-07-21", "2026-07-21")
        assert sum(row["irrigation"] for row in rows) == pytest.approx(planting["irrigation"]["mean"], abs=0.7)
        terms = ("crop_use", "preparation", "percolation", "layer_replacement")
        assert sum(row[term] for row in rows for term in terms) == pytest.approx(planting["demand"], abs=1.5)
        for row in rows:
            assert sum(row[term] for term in terms) - row["effective_rain"] == pytest.approx(row["irrigation"])


def test_a_paddys_net_field_requirement_is_kp01s(site):
    """The course notes' example: 45 days, 250 mm, ET0 3.37, percolation 3 and Re 1.77 give 7.80 mm a day."""
    rain = RAIN | {"values": [17.7 / 0.7] * 360}
    terms = {"preparation_days": 45, "percolation": 3, "family": "climatology", "et0": [3.37] * 12}
    crop = {"name": "paddy", "schedule_from": "2020-04-01"}
    row = site(**DESERT | terms | {"series": [rain], "crops": [crop]})["crops"][0]["schedule"]["dasarians"][0]
    assert (row["net_field_requirement"], row["diversion_requirement"]) == pytest.approx((7.80, 1.39), abs=0.011)


def test_a_lower_risk_and_a_thinner_soil_leave_fewer_safe_dates(site):
    def safe(**conditions):
        plantings = site(**DEMO, crops=["soybean"], failure_below=80, **conditions)["crops"][0]["plantings"]
        return {each["date"] for each in plantings if each["safe"]}

    assert safe(risk=0.02, soil_capacity=30) < safe(risk=0.3, soil_capacity=30) < safe(risk=0.3, soil_capacity=250)


def test_dependable_rain_is_the_forecasts_fifth_part(client, site):
    forecasts = client.post("/forecast", json={"model": "demo", "quantiles": [0.2]}).json()["forecasts"]
    (low,) = (each["quantiles"]["0.2"] for each in forecasts if each["variable"] == "rain")
    rain = site(**DEMO)["rain"]
    assert rain["dependable"] == pytest.approx(low, abs=0.06)
    assert sum(low) < rain["dependable_total"] < rain["total"]
    assert rain["record"]["years"] == {"first": 2006, "last": 2025, "count": 20}


def test_posting_rain_alone_keeps_the_models_weather(site):
    rain = {"site": "synthetic-station", "variable": "rain", "start": "2026-01-01", "values": [100]}
    assert site(model="demo", series=[rain])["et0"]["inputs"] == ["temperature", "sunshine", "humidity", "wind_speed"]


def test_a_site_without_et0_is_listed_and_the_rest_are_planned(client):
    gauges = [RAIN | {"site": name} for name in ("north", "east", "south", "west")]
    answer = client.post("/plan", json=DESERT | {"series": gauges, "et0": {"east": list(range(1, 13))}}).json()
    assert [(each["site"], each["et0"]["mean"][::3]) for each in answer["sites"]] == [("east", list(range(1, 13)))]
    assert (len(answer["skipped"]), "3 site(s) have no plan" in answer["warnings"][-1]) == (3, True)


@pytest.mark.parametrize(
    ("body", "field", "allowed"),
    [
        ({"crops": ["teff"]}, "crops[0]", "paddy, paddy-long, gogo-rancah, maize"),
        ({"crops": []}, "crops", "maize"),
        ({"crops": ["maize", {"name": "maize"}]}, "crops[1]", "base"),
        ({"crops": [{"name": "own", "base": "teff"}]}, "crops[0].base", "maize"),
        ({"crops": [{"name": "own", "kc": [1, 1, 1]}]}, "crops[0]", "stages"),
        ({"crops": [{"name": "maize", "stages": [30, 30]}]}, "crops[0].stages", "four"),
        ({"crops": [{"name": "maize", "stages": [100] * 4}]}, "crops[0].stages", "20 to 365"),
        ({"crops": [{"name": "maize", "kc": [1, 12, 1]}]}, "crops[0].kc", "0 to 2"),
        ({"crops": [{"name": "maize", "schedule_from": "2030-01-01"}]}, "crops[0].schedule_from", "to 2026-12-21"),
        ({"risk": 20}, "risk", "0 to 0.9"),
        ({"soil_capacity": 0}, "soil_capacity", "10 to 400 mm per metre"),
        ({"et0": [120] * 12}, "et0", "mm a day"),
        ({"et0": [4] * 11}, "et0", "12 values"),
        ({"et0": {"elsewhere": [4] * 12}}, "et0", "synthetic-station"),
        ({"effective_rain": "all"}, "effective_rain", "usda, fao"),
        ({"model": None, "series": [RAIN]}, "sites", "latitude"),
        ({"model": "demo-network", "et0_method": "hargreaves"}, "et0", "temperature_min"),
        ({"crops": [{"name": "maize", "planted": "2025-06-01"}]}, "crops[0].planted", "2025-08-30 to 2026-12-31"),
        ({"crops": [{"name": "maize", "best_temperature": [30, 20]}]}, "crops[0].best_temperature", "lower first"),
        ({"model": "demo-hourly"}, "step", "dasarian"),
        ({"model": None, "series": [RAIN | {"variable": "humidity", "values": [70] * 72}]}, "series", "rain"),
    ],
)
def test_bad_input_names_the_field_and_what_is_allowed(client, body, field, allowed):
    response = client.post("/plan", json=DEMO | body)
    assert (response.status_code, response.json()["field"]) == (422, field)
    assert allowed in response.json()["detail"]


def test_too_much_work_is_refused(client):
    network = {"start": "2000-01-01", "sites": [str(name) for name in range(201)], "values": [[1] * 201]}
    assert client.post("/plan", json={"network": network}).status_code == 413
    assert client.post("/plan", json={"model": "demo", "crops": ["maize"] * 9}).status_code == 413


def test_the_command_gives_the_apis_answer_or_a_table(cli, client, store):
    command = (
        "plan",
        "--model",
        "demo",
        "--artifacts",
        store,
        "--water-supply",
        700,
        "--start",
        "2026-01-01",
        "--crop",
        "paddy",
    )
    command += ("--crop", "early:base=maize:stages=15,30,35,20:root_depth=1:flooded=false")
    crops = ["paddy", {"name": "early", "base": "maize", "stages": [15, 30, 35, 20], "root_depth": 1}]
    answer = client.post("/plan", json=DEMO | {"crops": crops, "water_supply": 700}).json()
    assert json.loads(cli(*command, "--format", "json")[1]) == answer
    code, table, _ = cli(*command, "--details")
    assert code == 0
    assert answer["sites"][0]["sequence"]["advice"]["text"].replace("\xa0", " ") in table
    assert "The data used run to 31 Dec 2025" in table


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (("--crop", "maize:stages=a,b"), "not a whole number"),
        (("--crop", "maize:height=2"), "A crop has no 'height'"),
        (("--et0", "4,4"), "12 values"),
        (("--latitude", "nan"), "out of range"),
        (("--risk", "nan"), "0 to 0.9"),
        (("--et0-method", "guess"), "hargreaves"),
    ],
)
def test_the_command_explains_bad_options(cli, store, option, message):
    code, _, error = cli("plan", "--model", "demo", "--artifacts", store, *option)
    assert (code > 0, message in error) == (True, True)


def test_the_tables_hold_the_answers_figures(store):
    result = dasarian.plan(model="demo", artifacts=store, crops=["paddy", "maize"], water_supply=900)
    (site,), flat = result.sites, result.to_pandas()
    assert flat.crop.tolist() == ["paddy", "maize"]
    assert flat.latitude.notna().all()
    assert flat.failure.tolist() == [crop.best.failure for crop in site.crops]
    assert result.to_pandas("plantings").shape[0] == 72
    assert result.to_pandas("sequence").crop.tolist() == [each.crop for each in site.sequence.crops]
    assert result.to_pandas("schedule").query("crop == 'maize'").days.sum() == 125
    assert dict(result.to_xarray().sizes) == {"site": 1, "crop": 2}
    assert "Planting calendar" in result._repr_html_()


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_plan_is_downloaded(client, kind):
    assert client.post(f"/plan?format={kind}&lang=id", json={"model": "demo"}).status_code == 200


def test_et0_by_dasarian_agrees_with_the_daily_figures_of_icrisat(shared):
    table = pd.read_csv(shared / "data/stations/patancheru.csv", nrows=3652)
    table["humidity"], table["wind_speed"] = (table.RH1 + table.RH2) / 2, table.Wind / 3.6
    names = {"MinT": "temperature_min", "MaxT": "temperature_max", "SSH": "sunshine"}
    dasarians = periods.periods_of(Step.DASARIAN, np.datetime64("1978-01-01") + np.arange(len(table)))
    means = table.rename(columns=names).groupby(dasarians).mean(numeric_only=True)
    site, conditions = Site("Patancheru", 17.51, elevation=545), Conditions(wind_height=3)
    method = method_for(site, set(means.columns), conditions)
    weather = {name: means[[name]].to_numpy() for name in method.inputs}
    ours = reference_et(method, site, means.index.to_numpy(), weather, conditions)[:, 0]
    assert np.abs(ours / means.FAO56_ET - 1).mean() < 0.06
