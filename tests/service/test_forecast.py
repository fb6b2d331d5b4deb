"""POST /forecast, against the demo's models with data to the end of 2025."""

import numpy as np
import pytest

from dasarian.jobs.forecast.examples import EXAMPLES
from dasarian.jobs.forecast.result import ForecastResult
from tests.schemas import check_against

SITE = "synthetic-station"
THREE_YEARS = [20 + 15 * (period % 36 < 12) + period % 5 for period in range(108)]


def series(variable="rain", values=(80,), start="2026-01-01", site=SITE, **more):
    return {"site": site, "variable": variable, "start": start, "values": list(values), **more}


def history(variable="rain", values=THREE_YEARS, start="2021-01-01", **more):
    return series(variable, values, start, "farm", **more)


def days(first, count, **values):
    return [{"time": str(np.datetime64(first) + day), **values} for day in range(count)]


@pytest.fixture
def post(client):
    def post(**body):
        reply = client.post("/forecast", json=body)
        assert reply.status_code == 200, reply.text
        check_against(ForecastResult, reply.content)
        return reply.json()

    return post


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_in_the_api_docs_work(post, name):
    assert post(**EXAMPLES[name])["forecasts"]


def test_a_model_alone_forecasts_everything_and_describes_itself(post):
    answer = post(model="demo")
    assert (answer["version"], answer["family"], answer["synthetic"]) == (1, "outlook", True)
    assert answer["last_observation"] == "2025-12-21"
    assert len(answer["forecasts"]) == 5
    for entry in answer["forecasts"]:
        assert entry["dates"][::35] == ["2026-01-01", "2026-12-21"]
        assert entry["skill"]["cases"] == 24 * 36


def test_warmer_observations_raise_the_first_leads_and_are_not_kept(post):
    before = post(model="demo")
    cool, warm = (post(model="demo", series=[series("temperature", [t] * 3)])["forecasts"] for t in (26, 28))
    assert [entry["dates"][0] for entry in warm] == ["2026-02-01"]
    assert warm[0]["mean"][0] > cool[0]["mean"][0] + 0.5
    assert post(model="demo") == before


def test_nulls_replace_nothing_but_count_as_given(post):
    nulls = post(model="demo", series=[series("temperature", [None] * 4, "2025-12-01")])["forecasts"][0]
    assert nulls in post(model="demo", start="2026-01-11")["forecasts"]


def test_the_three_schemas_give_one_answer(post):
    site = "synthetic-north"
    bodies = [
        {"series": [series(values=[30, 30], site=site)]},
        {"series": [series(values=[3 / 25.4] * 24, site=site, step="day", unit="in")]},
        {"network": {"start": "2026-01-01", "sites": [site], "values": [[30], [30]]}},
        {"records": days("2026-01-01", 20, site=site, rain=3)[::-1]},
    ]
    first, *others = (post(model="demo-network", **body)["forecasts"] for body in bodies)
    assert others == [first] * 3


def test_a_sites_paths_do_not_depend_on_the_other_sites_and_samples_change_nothing(post):
    everything = post(model="demo-network", samples=500)["forecasts"]
    (alone,) = post(model="demo-network", only=["synthetic-south"], samples=20)["forecasts"]
    (same,) = (entry for entry in everything if entry["site"] == "synthetic-south")
    assert alone == same | {"samples": same["samples"][:20]}
    np.testing.assert_allclose(np.mean(same["samples"], axis=0), same["mean"], atol=0.011)


def test_a_hole_names_the_date_to_resend_from(post):
    assert "resend from 2026-01-01" in post(model="demo", series=[series(start="2026-03-01")])["warnings"][0]
    assert not any("resend" in warning for warning in post(model="demo", series=[series()])["warnings"])


def test_what_follows_the_start_is_ignored(post):
    def ask(later_value):
        index = {"name": "nino34", "start": "2021-01-01", "values": [0.5, -0.5] * 18 + [later_value / 100] * 3}
        return post(series=[history(values=[*THREE_YEARS, later_value])], indices=[index], start="2024-01-01")

    assert ask(0) == ask(300)
    assert ask(0)["indices"] == {"nino34": "2023-12-01"}
    assert any("inside the training span" in each for each in post(model="demo", start="2020-01-01")["warnings"])


def test_a_history_alone_has_skill_only_on_request(post):
    body = {"series": [history("temperature", np.linspace(24, 28, 360), "2011-01-01")]}
    assert post(**body)["forecasts"][0]["skill"] is None
    assert post(**body, backtest=True)["forecasts"][0]["skill"]["verdict"] == "better"


def test_a_station_without_rain(post):
    (entry,) = post(series=[history(values=[0] * 360, start="2011-01-01")], backtest=True, totals=["year"])["forecasts"]
    assert set(entry["mean"]) == {0}
    assert entry["skill"]["value"] is None
    assert "undefined" in entry["skill"]["summary"]
    assert "collapse" in entry["totals"][0]["undefined"]["terciles"]


def test_a_short_series_is_listed_and_the_rest_go_on(post):
    answer = post(series=[history(), history("temperature", [25] * 5)])
    assert [entry["variable"] for entry in answer["forecasts"]] == ["rain"]
    assert "at least 72" in answer["skipped"][0]["reason"]


def test_records_that_end_on_14_january_start_on_the_11th(post):
    answer = post(model="demo", records=days("2026-01-01", 14, rain=2))
    assert (answer["start"], answer["last_observation"]) == ("2026-01-11", "2026-01-01")


def test_a_utc_time_falls_in_the_local_day(post):
    rows = [{"time": f"2026-01-{day:02}T18:00Z", "rain": 2} for day in range(10, 20)]
    answer = post(model="demo", records=rows, sites=[{"name": SITE, "utc_offset": 7}])
    assert answer["last_observation"] == "2026-01-11"


def test_repeats_count_once_and_conflicts_are_gaps(post):
    rows = days("2026-01-01", 10, rain=5)
    assert post(model="demo", records=[*rows, rows[3]]) == post(model="demo", records=rows)
    answer = post(model="demo", records=[*rows, rows[3] | {"rain": 50}])
    assert answer["last_observation"] == "2025-12-21"
    assert "records[3] and records[10]" in answer["warnings"][0]


@pytest.mark.parametrize("variable", ["humidity", "temperature"])
def test_a_false_zero_is_a_reported_gap(post, variable):
    answer = post(model="demo", series=[series(variable, [0])])
    assert answer["forecasts"] == post(model="demo", series=[series(variable, [None])])["forecasts"]
    assert "series[0].values[0]" in answer["warnings"][0]


@pytest.mark.parametrize(
    ("variable", "given", "unit", "ours"),
    [("temperature", 300.15, "K", 27), ("humidity", 0.8, "fraction", 80), ("sunshine", 70, "% of 8 h", 5.6)],
)
def test_another_unit_is_converted_if_declared_and_else_named(client, post, variable, given, unit, ours):
    converted = post(model="demo", series=[series(variable, [given], unit=unit)])
    assert converted == post(model="demo", series=[series(variable, [ours])])
    refusal = client.post("/forecast", json={"model": "demo", "series": [series(variable, [given])]})
    assert refusal.status_code == 422
    assert unit in refusal.json()["cure"]


def test_totals_are_read_from_the_paths(post):
    window = {"name": "planting", "start": "2026-01-01", "end": "2026-02-15"}
    answer = post(
        model="demo",
        series=[series(values=[100]), series("temperature", [27])],
        samples=500,
        totals=["month", "season", "year", window],
        thresholds={"rain": [500]},
    )
    (rain, warmth), (paths, degrees) = zip(
        *(({each["name"]: each for each in e["totals"]}, np.array(e["samples"])) for e in answer["forecasts"]),
        strict=True,
    )
    months = [f"2026-{month:02}" for month in range(2, 13)]
    assert list(rain) == [*months, "MAM 2026", "JJA 2026", "SON 2026", "2026-01-11", "planting"]
    spring, planting = paths[:, 5:14].sum(axis=1), 100 + paths[:, :4].sum(axis=1)
    assert rain["MAM 2026"]["quantiles"]["0.9"] == pytest.approx(np.quantile(spring, 0.9, method="hazen"), abs=0.1)
    below = (spring < rain["MAM 2026"]["normal"]["lower_tercile"]).mean()
    assert rain["MAM 2026"]["terciles"]["below"] == pytest.approx(below, abs=0.003)
    assert rain["planting"]["exceedance"] == [{"amount": 500, "probability": pytest.approx((planting > 500).mean())}]
    assert rain["planting"]["end"] == "2026-02-20"
    assert warmth["2026-02"]["mean"] == pytest.approx((degrees[:, 2:5] @ [10, 10, 8]).mean() / 28, abs=0.01)


def test_the_normal_is_the_same_window_in_past_years(post):
    yearly = np.repeat([10, 20, 30, 40, 50, 60], 12).tolist()
    (total, *_) = post(step="month", series=[history(values=yearly)], totals=["season"])["forecasts"][0]["totals"]
    normal = total["normal"]
    assert [normal[name] for name in ("mean", "count", "first", "last")] == [105, 6, "2021-03-01", "2026-03-01"]
    assert 75 <= normal["lower_tercile"] < normal["smoothed_mean"] < normal["upper_tercile"] <= 135


def test_terciles_of_a_mostly_dry_month_are_withheld(post):
    rain = np.random.default_rng(0).gamma(3, 40, (30, 12))
    rain[:24, 6] = 0
    totals = post(step="month", series=[history(values=rain.ravel(), start="1991-01-01")], totals=["month"])[
        "forecasts"
    ][0]["totals"]
    assert [total["terciles"] is None for total in totals] == [month == 6 for month in range(12)]


def test_hours_default_to_a_day(post):
    entry = post(model="demo-hourly", totals=["day"])["forecasts"][0]
    assert entry["dates"][::23] == ["2026-01-01T00:00", "2026-01-01T23:00"]
    assert entry["totals"][0]["name"] == "2026-01-01"


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({}, 422, "series"),
        ({"model": "nowhere"}, 404, "model"),
        ({"model": "demo", "version": 9}, 404, "version"),
        ({"model": "demo", "horizn": 3}, 422, "horizn"),
        ({"model": "demo", "horizon": 0}, 422, "horizon"),
        ({"model": "demo", "quantiles": [90]}, 422, "quantiles[0]"),
        ({"model": "demo", "step": "month"}, 422, "step"),
        ({"model": "demo", "family": "arima"}, 422, "family"),
        ({"model": "demo", "start": "2026-01-05"}, 422, "start"),
        ({"model": "demo", "series": [series(site="elsewhere")]}, 422, "series[0].site"),
        ({"model": "demo", "series": [series(start="2026-01-02")]}, 422, "series[0].start"),
        ({"model": "demo", "series": [series(values=[1, -4])]}, 422, "series[0].values[1]"),
        ({"model": "demo", "series": [series(values=[8888])]}, 422, "series[0].values[0]"),
        ({"model": "demo", "series": [series(values=["12"])]}, 422, "series[0].values[0]"),
        ({"model": "demo", "series": [series(unit="K")]}, 422, "series[0].unit"),
        ({"model": "demo", "series": [series(), series()]}, 422, "series[1]"),
        ({"model": "demo", "series": [series("pressure", [1000])]}, 422, "series"),
        ({"model": "demo", "records": [{"time": "yesterday", "rain": 1}]}, 422, "records[0].time"),
        ({"model": "demo", "totals": ["day"]}, 422, "totals[0]"),
        ({"model": "demo", "totals": [{"start": "2026-01-01", "end": "2028-01-01"}]}, 422, "totals[0].end"),
        ({"network": {"start": "2026-01-01", "sites": ["a", "b"], "values": [[1]]}}, 422, "network.values[0]"),
        ({"records": [{"time": "2026-01-01T00:00Z", "rain": 1}]}, 422, "records[0].time"),
        ({"series": [history(values=[1] * 5)]}, 422, "series"),
        ({"series": [history()], "version": 1}, 422, "version"),
        ({"series": [history(values=[1]) | {"site": str(n)} for n in range(2000)], "samples": 500}, 413, "samples"),
    ],
)
def test_bad_input_names_the_field_and_the_cure(client, body, status, field):
    reply = client.post("/forecast", json=body)
    assert (reply.status_code, reply.json()["field"]) == (status, field)
    assert reply.headers["content-type"] == "application/problem+json"
    assert reply.json()["cure"]


@pytest.mark.parametrize(
    "content", [b"", b"{", b"[]", b'{"horizon": NaN}', b'{"model": "\\ud800"}', b"\xff", b"[" * 9999]
)
def test_a_body_that_is_not_a_json_object_is_refused(client, content):
    reply = client.post("/forecast", content=content, headers={"content-type": "application/json"})
    assert reply.status_code == 422
    assert reply.json()["cure"]


def test_rain_read_once_a_day_among_more_frequent_rows_counts_as_daily(post):
    rows = [
        {"time": f"2026-01-{day:02}T{hour}:00", "temperature": 27} | ({"rain": 20} if hour == "07" else {})
        for day in range(1, 11)
        for hour in ("07", "13", "18")
    ]
    assert (
        post(model="demo", series=[series(values=[200])])["forecasts"][0]
        in post(model="demo", records=rows)["forecasts"]
    )


def test_values_that_fill_no_period_are_not_dropped_silently(post):
    assert "were not used" in post(model="demo", records=days("2026-01-01", 1, rain=250))["warnings"][0]


def test_an_hourly_model_takes_a_single_reading(post):
    answer = post(model="demo-hourly", records=[{"time": "2026-01-01T00:00", "temperature": 20}])
    assert (answer["last_observation"], answer["start"]) == ("2026-01-01T00:00", "2026-01-01T01:00")


def test_days_that_enter_a_period_late_leave_a_hole(post):
    answer = post(model="demo", series=[series(values=[1] * 16, start="2026-01-05", step="day")])
    assert "resend from 2026-01-01" in answer["warnings"][0]


def test_a_rate_counts_for_its_own_interval_and_units_reach_series(post):
    rows = [{"time": str(np.datetime64("2026-01-01T00") + 3 * n), "rain": 0.1} for n in range(80)]
    expected = post(model="demo", series=[series(values=[24])])["forecasts"]
    assert post(model="demo", records=rows, units={"rain": "mm/h"})["forecasts"] == expected
    assert post(model="demo", series=[series(values=[2.4])], units={"rain": "cm"})["forecasts"] == expected


def test_daily_values_without_their_step_are_refused(client):
    problem = client.post("/forecast", json={"model": "demo", "series": [series(values=[3] * 3650)]}).json()
    assert (problem["status"], problem["field"]) == (422, "series[0]")
    assert "give their `step`" in problem["cure"]


def test_an_index_too_short_to_fit_is_not_used_and_the_answer_says_so(post):
    answer = post(series=[history()], indices=[{"name": "nino34", "start": "2023-10", "values": [1, 2, 2.5]}])
    assert (answer["forecasts"], answer["indices"]) == (post(series=[history()])["forecasts"], {})
    assert "nino34 was not used" in answer["warnings"][0]


def test_skill_is_not_claimed_past_the_backtests_leads(post):
    def summary(start):
        return post(model="demo", series=[series("temperature", [27])], start=start)["forecasts"][0]["skill"]["summary"]

    assert summary("2026-01-11").startswith("Tested ")
    assert post(model="demo", start="2028-01-01")["warnings"][-1].endswith("5 series stop well before the start.")
    for start, expected in (("2026-01-01", True), ("2028-01-01", False)):
        verdicts = [each["skill"]["verdict"] for each in post(model="demo", start=start)["forecasts"]]
        assert ("better" in verdicts) is expected
    assert summary("2028-01-01").startswith("The data are too old")


def test_a_days_hours_of_sunshine_add_up(post):
    day = [0.5 * (6 <= hour < 18) for hour in range(24)]
    (entry,) = post(step="hour", family="climatology", series=[history("sunshine", day * 20)], totals=["day"])[
        "forecasts"
    ]
    assert (entry["totals"][0]["statistic"], entry["totals"][0]["mean"]) == ("total", 6)


def test_monthly_series_need_no_step_beside_them(post):
    assert post(series=[history(values=THREE_YEARS[:36], step="month")])["step"] == "month"


def test_a_daily_code_is_not_taken_for_rain(client):
    reply = client.post("/forecast", json={"model": "demo", "series": [series(values=[3, 999], step="day")]})
    assert (reply.status_code, reply.json()["field"]) == (422, "series[0].values[1]")


def test_a_minimum_above_its_maximum_is_a_gap(post):
    low, high = history("temperature_min", [20] * 107 + [33]), history("temperature_max", [30] * 107 + [24])
    answer = post(series=[low, high])
    assert "series[0].values[107]" in answer["warnings"][0]
    assert [each["mean"][0] for each in answer["forecasts"]] == [20, 30]


def test_a_site_that_matches_no_series_is_named(post):
    assert post(series=[history()], sites=[{"name": "Farm", "latitude": -7}])["warnings"][0].endswith("used: Farm.")


def test_classes_use_the_stored_rain_beside_a_posted_temperature(client):
    answer = client.post("/classify", json={"model": "demo", "series": [series("temperature", [27])]}).json()
    assert answer["sites"][0]["oldeman"]["zone"]
