import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import dasarian
from dasarian.jobs.classify.examples import EXAMPLES
from dasarian.jobs.classify.result import ClassifyResult
from tests.schemas import check_against

# Kediri Station, West Lombok, as forecast for 2022 by the BP-RVM paper (its Table 3).
TABLE_3 = {
    "rain": [344.72, 294.52, 132.86, 239.01, 175.88, 176.61, 82.57, 52.50, 22.63, 92.16, 225.38, 467.60],
    "temperature": [26.70, 26.69, 27.46, 27.18, 26.43, 25.34, 24.93, 25.53, 26.61, 27.54, 27.16, 27.07],
    "humidity": [85.44, 86.18, 82.09, 80.29, 84.64, 86.20, 84.29, 83.06, 82.40, 82.72, 87.00, 86.09],
    "wind_speed": [1.58, 2.12, 2.41, 2.18, 2.75, 2.75, 4.16, 4.56, 4.95, 3.67, 2.37, 2.70],
}
NOVEMBER_TO_APRIL = [90] * 12 + [5] * 9 + [0] * 3 + [5] * 6 + [90] * 6
TWO_SEASONS = [5] * 6 + [90] * 9 + [5] * 12 + [90] * 6 + [5] * 3


def series(values, variable="rain", start="2000-01-01", **more):
    return {"site": "farm", "variable": variable, "start": start, "values": np.asarray(values).tolist(), **more}


def noisy(year, years=20):
    return np.tile(year, years) * np.random.default_rng(1).uniform(0.8, 1.2, years * len(year))


def labels(part):
    return [month["label"] for month in part["months"]]


@pytest.fixture
def site(client):
    def classify(*members, **body):
        response = client.post("/classify", json=body | ({"series": members} if members else {}))
        assert response.status_code == 200, response.text
        check_against(ClassifyResult, response.text)
        return response.json()["sites"][0]

    return classify


def test_monthly_records_need_no_step(site):
    rows = [{"time": f"2022-{month:02}-01", "rain": rain} for month, rain in enumerate(TABLE_3["rain"], 1)]
    assert site(records=rows)["oldeman"]["zone"] == "D3"


@pytest.mark.parametrize("of", ["observations", "forecast"])
def test_beaufort_is_read_at_ten_metres(site, of):
    """3 m/s at 2 m is 3 ÷ 0.748 at 10 m."""
    wind = series([3.0] * 180, "wind_speed")
    assert site(wind, of=of)["wind"]["label"] == "light_breeze"
    found = site(wind, of=of, sites=[{"name": "farm", "wind_height": 2}])["wind"]
    assert (found["label"], found["mean"]) == ("gentle_breeze", pytest.approx(4.01, abs=0.02))


def test_table_3(site):
    found = site(*(series(values, name) for name, values in TABLE_3.items()), step="month")
    zone = found["oldeman"]
    assert (zone["zone"], zone["wet_run"], zone["dry_run"], zone["basis"]) == ("D3", 4, 4, "year")
    assert labels(zone) == ["wet", "wet", "humid", "wet", "humid", "humid", *["dry"] * 4, "wet", "wet"]
    assert zone["advice"]["code"] == "one_crop"
    assert labels(found["temperature"]) == ["hot"] * 5 + ["tropical"] * 3 + ["hot"] * 4
    assert found["humidity"]["counts"] == {"humid": 12}
    assert labels(found["wind"]) == ["light_breeze"] * 6 + ["gentle_breeze"] * 4 + ["light_breeze"] * 2
    assert [found[part]["mean"] for part in ("temperature", "humidity", "wind")] == [26.553, 84.2, 3.017]
    assert (found["schmidt_ferguson"]["type"], found["schmidt_ferguson"]["q"]) == ("B", 0.25)
    assert found["rain_amount"]["total"] == 2306.44
    assert found["undefined"].keys() == {"sifat_hujan", "imd", "spi", "season"}


def test_monthly_series_need_no_step_beside_them(site):
    assert site(series(TABLE_3["rain"], step="month"))["oldeman"]["zone"] == "D3"


def test_daily_values_are_classified_at_any_step(site):
    daily = series([7] * 365, start="2023-01-01", step="day")
    for found in (site(daily), site(daily, step="day")):
        assert (found["oldeman"]["wet_run"], found["season"]["regime"]) == (11, "always_wet")


def test_a_month_of_dasarians_is_weighted_by_days(site):
    assert site(series([20, 20, 30] * 12, "temperature"))["temperature"]["months"][0]["value"] == 23.55


@pytest.mark.parametrize("of", ["observations", "forecast"])
def test_the_extremes_stand_in_for_the_mean_temperature(site, of):
    low, high = series(20 + noisy([1] * 36, 5), "temperature_min"), series(30 + noisy([1] * 36, 5), "temperature_max")
    assert site(low, high, of=of)["temperature"]["mean"] == pytest.approx(26, abs=0.1)


def test_schmidt_ferguson_counts_each_year_and_not_the_means(site):
    found = site(series(([20] * 12 + [400] * 12) * 5), step="month")["schmidt_ferguson"]
    assert (found["type"], found["q"], found["basis"]) == ("E", 1, "climate")


def test_schmidt_ferguson_without_wet_months(site):
    assert site(series([10] * 12), step="month")["schmidt_ferguson"]["type"] == "H"
    assert "0 ÷ 0" in site(series([80] * 12), step="month")["undefined"]["schmidt_ferguson"]


def test_departures_use_the_thirty_years_before_and_name_them(site):
    rain = series([500] * 24 + [100] * 360 + [0, 40, 41, 84, 100, 116, 119.4, 119.6, 160, 100, 100, 100])
    found = site(rain, step="month", allow_future=True)
    assert found["imd"]["years"] == found["sifat_hujan"]["years"] == {"first": 2002, "last": 2031, "count": 30}
    assert labels(found["sifat_hujan"])[3:6] == ["below_normal", "normal", "above_normal"]
    assert labels(found["imd"])[:3] == ["no_rain", "large_deficient", "deficient"]
    assert labels(found["imd"])[6:9] == ["normal", "excess", "large_excess"]
    chosen = site(rain, step="month", allow_future=True, normal_years=[2000, 2009])["sifat_hujan"]
    assert (chosen["years"]["last"], chosen["months"][0]["normal"]) == (2009, 180)


def test_a_flood_gives_a_finite_spi_marked_as_clipped(site):
    baseline = np.random.default_rng(0).uniform(50, 150, 371)
    months = site(series([*baseline, 2000], start="1990-01-01"), step="month", spi_scale=1)["spi"]["months"]
    assert (months[-1]["value"], months[-1]["clipped"], months[-2]["clipped"]) == (3.09, True, False)


def test_spi_sums_its_months_across_new_year(site):
    rain = np.random.default_rng(0).uniform(50, 150, 372)
    rain[358:360] = 0
    months = site(series(rain, start="1990-01-01"), step="month", spi_scale=3)["spi"]["months"]
    assert [month["value"] < -3 for month in months[:3:2]] == [True, False]


def test_no_rain_in_a_usually_dry_month_is_never_wet(site):
    years = np.random.default_rng(0).uniform(50, 150, (31, 12))
    years[6:, 6], years[:, 7] = 0, 0
    found = site(series(years.ravel(), start="1990-01-01"), step="month", spi_scale=1)
    assert (labels(found["spi"])[6], labels(found["sifat_hujan"])[6:8]) == (None, ["below_normal", None])
    assert "no rain" in found["spi"]["months"][6]["undefined"]
    assert found["sifat_hujan"]["months"][7]["undefined"] == "The normal is 0 mm."


def test_a_month_that_is_nearly_rainless_has_no_per_cent_of_normal(site):
    years = np.random.default_rng(0).uniform(50, 150, (31, 12))
    years[:, 6] = np.resize([0, 0, 6], 31)
    found = site(record := series(years.ravel(), start="1990-01-01", step="month"), step="month")
    assert [labels(found[name])[6] for name in ("sifat_hujan", "imd")] == [None, None]
    last = dasarian.monitor(series=[record], step="month", start="2020-08-01").sites[0].last_month
    assert (last.total, last.percent, last.label) == (0, None, None)


def test_a_forecast_month_is_not_labelled_with_a_class_that_hardly_happens(site):
    years = np.random.default_rng(0).uniform(50, 150, (30, 12))
    years[:, 5:8] = np.resize([0, 0, 1, 0, 70, 0, 2], (30, 3))
    found = site(series(years.ravel(), start="1990-01-01"), step="month", of="forecast", start="2020-01-01")
    january, july = found["sifat_hujan"]["months"][:7:6]
    assert (january["label"], july["label"]) == ("normal", None)
    assert july["probabilities"]["below_normal"] > 0.5
    assert "Few years" in july["undefined"]


def test_a_gap_leaves_out_its_month_alone(site):
    rain = noisy(NOVEMBER_TO_APRIL).tolist()
    rain[-20] = None
    found = site(series(rain))
    assert [label is None for label in labels(found["rain_amount"])] == [month == 6 for month in range(1, 13)]
    assert (found["rain_amount"]["total"], found["oldeman"]["zone"]) == (None, "C3")


def test_a_few_dasarians_still_give_their_onset(site):
    found = site(series([10, 20, 55, 30, 70, 60, 80, 90]))
    (season,) = found["season"]["seasons"]
    assert [season[rule]["onset"]["median"] for rule in ("strict", "alternative")] == ["2000-02-11", "2000-01-21"]
    assert (season["strict"]["status"], season["strict"]["end"]["unconfirmed"]) == ("under_way", 1)
    assert "calendar month" in found["undefined"]["oldeman"]


@pytest.mark.parametrize("values", [[], [None] * 40, [5], [5, None, None, 7]])
def test_next_to_no_data_gives_reasons(site, values):
    assert {"oldeman", "spi", "season"} <= site(series(values))["undefined"].keys()


def test_a_season_across_new_year_is_one_season(site):
    finished, under_way = (each["strict"] for each in site(series(noisy(NOVEMBER_TO_APRIL)))["season"]["seasons"])
    dates = finished["onset"]["median"], finished["end"]["median"], finished["length"]["median"]
    assert (*dates, finished["status"]) == ("2018-11-01", "2019-05-01", 18, "finished")
    assert (under_way["onset"]["median"], under_way["onset"]["shift"]) == ("2019-11-01", 0)


def test_a_season_under_way_keeps_its_observed_onset(site):
    rain = noisy(NOVEMBER_TO_APRIL)
    rain[-6:-4] = 5
    now, coming = (each["strict"] for each in site(series(rain), of="forecast")["season"]["seasons"])
    assert (now["status"], now["onset"]["shift"]) == ("under_way", 2)
    assert now["onset"]["distribution"] == [{"date": "2019-11-21", "probability": 1}]
    assert "2020-04-01" <= now["end"]["median"] <= "2020-05-21"
    assert (coming["status"], coming["end"]["unconfirmed"]) == ("awaited", 0)
    assert "2021-04-01" <= coming["end"]["median"] <= "2021-05-21"


def test_a_season_that_is_late_has_not_ended(site):
    rain = noisy(NOVEMBER_TO_APRIL)
    late = site(series([*rain[:-6], *[0] * 18]))["season"]["seasons"][-1]["strict"]
    assert (late["status"], late["end"]["median"]) == ("awaited", None)


@pytest.mark.parametrize(("after", "status"), [([None] * 4 + [90], "unknown"), ([None, 0, 0, 0], "finished")])
def test_a_season_whose_end_a_gap_hides_is_not_under_way(site, after, status):
    found = site(series([*noisy(NOVEMBER_TO_APRIL), *[90] * 11, *after]))["season"]["seasons"][-1]["strict"]
    assert (found["status"], found["onset"]["median"], found["end"]["median"]) == (status, "2019-11-01", None)


def test_stale_data_still_give_the_chances_of_this_season(site):
    found = site(series(noisy(NOVEMBER_TO_APRIL)), of="forecast", start="2022-01-01")
    now = found["season"]["seasons"][0]
    assert (now["strict"]["status"], now["strict"]["onset"]["median"]) == ("unknown", "2021-11-01")
    assert now["gaps"] > 6


def test_two_rainy_seasons(site):
    found = site(series(noisy(TWO_SEASONS)), of="forecast")["season"]
    normals = [(each["strict"]["onset"]["normal"], each["strict"]["end"]["normal"]) for each in found["seasons"]]
    assert found["regime"] == "two_seasons"
    assert normals[-2:] == [("2020-03-01", "2020-06-01"), ("2020-10-01", "2020-12-01")]


def test_an_always_wet_site_has_no_onset_to_wait_for(site):
    found = site(series(noisy([100] * 36)), of="forecast")
    assert (found["season"]["regime"], found["season"]["seasons"], found["oldeman"]["zone"]) == ("always_wet", [], "A1")
    assert found["season"]["dry_spell"]["strict"] < 0.01


def test_a_station_without_rain(site):
    found = site(series([0] * 720), of="forecast")
    assert found["oldeman"]["probabilities"] == {"E5": 1}
    assert {each["strict"]["onset"]["none"] for each in found["season"]["seasons"]} == {1}
    assert {"sifat_hujan", "imd", "spi"} <= found["undefined"].keys()


def test_the_chances_are_those_of_the_forecasts_own_paths(client, site):
    body = {"model": "demo", "start": "2026-06-11", "samples": 500, "horizon": 38}
    (rain,) = (each for each in client.post("/forecast", json=body).json()["forecasts"] if each["variable"] == "rain")
    months = np.array(rain["samples"])[:, 2:].reshape(500, 12, 3).sum(axis=2)
    found = site(**body, of="forecast")["oldeman"]
    assert found["months"][0]["start"] == "2026-07-01"
    wet = [month["probabilities"].get("wet", 0) for month in found["months"]]
    assert wet == pytest.approx((months > 200).mean(axis=0), abs=0.005)
    runs = (max(map(len, ("".join("x" if mm > 200 else " " for mm in row) * 2).split()), default=0) for row in months)
    letters = Counter("EEEDDCCBBBAAA"[min(run, 12)] for run in runs)
    for letter, count in letters.items():
        given = sum(chance for zone, chance in found["probabilities"].items() if zone[0] == letter)
        assert given == pytest.approx(count / 500, abs=0.005)
    assert found["probabilities"][found["zone"]] == max(found["probabilities"].values())


def test_every_outcome_of_a_season_is_accounted_for(site):
    for season in site(model="demo", of="forecast")["season"]["seasons"]:
        for event in (
            season[rule][name] for rule in ("strict", "alternative", "agronomic") for name in ("onset", "end")
        ):
            dated = sum(each["probability"] for each in event["distribution"])
            assert dated + event["none"] + event["unconfirmed"] == pytest.approx(1)


@pytest.mark.parametrize("of", ["observations", "forecast"])
def test_nothing_after_the_start_is_used(site, of):
    rain = noisy(NOVEMBER_TO_APRIL)
    later = site(series([*rain, *[300] * 72]), of=of, start="2020-01-01", normal_years=[2000, 2030])
    assert later == site(series(rain), of=of, normal_years=[2000, 2030])


def test_a_monthly_forecast_has_all_but_the_season(site):
    found = site(series(noisy(TABLE_3["rain"])), step="month", of="forecast")
    assert found["oldeman"]["zone"][0] == "D"
    assert found["undefined"].keys() == {"temperature", "humidity", "wind", "season"}


@pytest.mark.parametrize("body", [*EXAMPLES.values(), {"model": "demo-hourly"}], ids=[*EXAMPLES, "hourly"])
def test_examples(site, body):
    found = site(**body)
    assert found["oldeman"] or found["temperature"]


@pytest.mark.parametrize(
    ("body", "field", "allowed"),
    [
        ({"of": "future"}, "of", "observations, forecast"),
        ({"spi_scale": 49}, "spi_scale", "48"),
        ({"normal_years": [2020, 1991]}, "normal_years", "1991, 2020"),
        ({"model": "demo-hourly", "of": "forecast"}, "step", "dasarian or month"),
    ],
)
def test_bad_input_names_the_field_and_what_is_allowed(client, body, field, allowed):
    response = client.post("/classify", json={"model": "demo"} | body)
    assert (response.status_code, response.json()["field"]) == (422, field)
    assert allowed in response.json()["detail"]


def test_too_many_sites_are_refused(client):
    network = {"start": "2000-01-01", "sites": [str(name) for name in range(2001)], "values": [[1] * 2001]}
    assert client.post("/classify", json={"network": network}).status_code == 413


@pytest.mark.parametrize("of", ["observations", "forecast"])
def test_the_command_gives_the_apis_answer_or_a_table(cli, client, store, of):
    command = ("classify", "--model", "demo", "--artifacts", store, "--of", of)
    answer = client.post("/classify", json={"model": "demo", "of": of}).json()
    assert json.loads(cli(*command, "--format", "json")[1]) == answer
    code, table, _ = cli(*command, "--start", "2026-01-01")
    assert code == 0
    assert answer["sites"][0]["oldeman"]["advice"]["text"] in table
    assert "31 Dec 2025" in table
    assert answer["sites"][0]["season"]["seasons"][0]["strict"]["end"]["median"] in table


@pytest.mark.parametrize("of", ["observations", "forecast"])
def test_the_library_gives_the_apis_answer_and_its_tables(client, store, tmp_path, of):
    body = {"model": "demo-network", "of": of}
    result = dasarian.classify(**body, artifacts=store)
    answer = client.post("/classify", json=body).json()
    assert json.loads(result.to_json()) == answer
    flat, months, seasons = (result.to_pandas(name) for name in (None, "months", "seasons"))
    assert list(flat.oldeman) == [each["oldeman"]["zone"] for each in answer["sites"]]
    assert flat.latitude.notna().all()
    assert list(months[months.scale == "spi"].value[:12]) == [m["value"] for m in answer["sites"][0]["spi"]["months"]]
    assert str(seasons.onset[0].date()) == answer["sites"][0]["season"]["seasons"][0]["strict"]["onset"]["median"]
    for suffix in ("csv", "xlsx", "nc"):
        result.save(tmp_path / f"classes.{suffix}", "id")
    assert ("Oldeman zone" in result._repr_html_()) == (of == "forecast")


def test_the_command_classifies_twelve_months_in_a_file(cli, tmp_path):
    rows = [f"farm,rain,2022-{month:02}-01,{mm}" for month, mm in enumerate(TABLE_3["rain"], 1)]
    (tmp_path / "rain.csv").write_text("\n".join(["site,variable,date,value", *rows]))
    code, table, _ = cli("classify", tmp_path / "rain.csv")
    assert (code, "Oldeman pattern D3 (2022)" in table, "Left out:" in table) == (0, True, True)


@pytest.mark.parametrize("of", ["observations", "forecast"])
def test_a_file_holds_more_sites_than_an_answer_and_the_same_classes(cli, tmp_path, monkeypatch, of):
    rain = np.random.default_rng(0).gamma(2, 60, (120, 5)) * np.tile(np.arange(1, 13) / 6, 10)[:, None]
    dates = pd.date_range("2010-01-01", periods=120, freq="MS")
    frame = pd.DataFrame(rain.round(1), dates, list("abcde")).melt(
        var_name="site", value_name="rain", ignore_index=False
    )
    frame.to_csv(source := tmp_path / "rain.csv", index_label="date")
    alone = [dasarian.classify(source, of=of, only=[site]).to_pandas("months") for site in "abcde"]
    monkeypatch.setattr("dasarian.jobs.classify.job.MAX_SITES", 4)
    monkeypatch.setattr("dasarian.jobs.classify.job.SITES_IN_PART", 2)
    assert cli("classify", source, "--of", of, "--format", "json")[0] == 1
    assert cli("classify", source, "--of", of, "--table", "months", "--output", tmp_path / "all.csv")[0] == 0
    written, expected = pd.read_csv(tmp_path / "all.csv"), pd.concat(alone)
    assert written["site"].tolist() == expected["site"].tolist()
    np.testing.assert_allclose(written[["value", "probability"]], expected[["value", "probability"]].astype(float))
