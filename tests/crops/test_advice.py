"""What a reader is told, at a made-up monsoon gauge and at real ones."""

import re
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import dasarian
from dasarian.core import periods
from dasarian.core.steps import Step
from dasarian.crops.catalog import CROPS, crop_from

# The rains run from November to March, and June to September is dry.
MONTHS = np.array([340, 300, 250, 110, 30, 2, 2, 2, 4, 40, 190, 320])
RECORD = np.random.default_rng(0).gamma(3, np.tile(np.repeat(MONTHS / 9, 3), 30)).round(1)


def plan(start="2020-07-01", rain=RECORD, **fields):
    series = [{"site": "farm", "variable": "rain", "start": "1990-01-01", "values": rain}]
    return dasarian.plan(series=series, start=start, **{"latitude": -9, "elevation": 100} | fields)


def names(plantings):
    return [each.crop for each in plantings]


def test_one_crop_is_sown_with_the_rains_and_agrees_with_its_own_window():
    (site,) = plan(crops=["maize"]).sites
    (maize,) = site.crops
    assert "2020-11-01" <= maize.best.date <= "2020-12-11"
    assert [each.date for each in site.sequence.crops] == [maize.best.date]
    september = next(each for each in maize.plantings if each.date == "2020-09-21")
    assert (september.establishment < 0.1, september.safe) == (True, False)


def test_a_window_is_a_whole_season_wherever_the_year_is_cut():
    whole = plan(crops=["soybean"]).sites[0].crops[0].window
    assert whole.first < "2021" < whole.last
    soybean = plan("2020-01-01", crops=["soybean"]).sites[0].crops[0]
    assert (soybean.best.date, soybean.window.first) == ("2020-01-01", "2020-01-01")
    ends = [
        [periods.parse_period(Step.DASARIAN, end) for end in (each.first, each.last)]
        for each in (whole, soybean.next_window)
    ]
    assert ends[1] == pytest.approx(ends[0], abs=1)
    assert soybean.safe_windows[-1].last > "2021"


def test_a_safe_start_past_the_best_is_offered_first():
    maize = plan("2020-02-01", crops=["maize"], risk=0.5).sites[0].crops[0]
    assert (maize.open_now.first, maize.best.date > "2020-10") == ("2020-02-01", True)
    assert maize.advice.text.startswith("It is safe to start maize now on rain alone")


@pytest.mark.parametrize("month", [1, 4, 7, 10])
def test_the_pattern_is_the_same_whenever_it_is_asked(month):
    sequence = plan(f"2020-{month:02}-01", water_supply=1600).sites[0].sequence
    assert names(sequence.crops) == ["paddy", "paddy", "soybean"]
    assert sequence.crops[0].date[5:7] in ("11", "12", "01")
    assert all(each.harvest < sequence.crops[0].date for each in sequence.until_then)
    assert sequence.notes[-1].code == "zone_irrigated"
    assert f"{sequence.crops[1].irrigation:.0f} mm" in sequence.advice.text


def test_dates_that_assume_irrigation_are_marked_everywhere():
    result = plan(crops=["maize"], water_supply=900)
    (maize,) = result.sites[0].crops
    assert (maize.plantings[0].irrigated, maize.plantings[15].irrigated) == (True, False)
    assert [each.irrigated for each in maize.safe_windows] == [True, False, True]
    assert result.to_pandas("plantings").irrigated[0]
    assert "○ safe if irrigated" in result._repr_html_()


def test_a_reduced_harvest_is_named_in_every_form():
    result = plan(crops=["cotton"], rain=0.65 * RECORD, soil_capacity=50, et0=[7] * 12, risk=0.3)
    (site,) = result.sites
    assert site.crops[0].best.reduced
    assert any(each.reduced for each in site.crops[0].plantings)
    assert result.to_pandas().reduced[0]
    for text in (site.crops[0].advice.text, site.sequence.advice.text, result._repr_html_()):
        assert "reduced harvest" in text
    assert "akan berkurang" in result.to_json("id")


def test_a_gauge_with_rain_alone_says_what_was_estimated_and_not_checked():
    (site,) = plan(crops=["wheat"], water_supply=900, latitude=-14, elevation=1100).sites
    assert (site.et0.method, site.et0.assumed[0].code) == ("estimated", "from_coordinates")
    assert 1200 < site.et0.total < 1900
    assert (site.notes[0].code, site.crops[0].plantings[0].too_hot) == ("season_estimated", None)
    assert not any(each.safe for each in site.crops[0].plantings if each.date[5:7] in ("11", "12", "01"))
    assert plan(latitude=None, et0=[4] * 12).sites[0].notes[0].code == "no_temperatures"


def test_a_standing_crop_is_judged_on_the_weather_so_far():
    def standing(recent, planted="2019-12-05"):
        crop = {"name": "maize", "planted": planted}
        asked = {"crops": [crop], "et0": [5] * 12, "keep_implausible": True}
        return plan("2020-03-01", [*RECORD[:-4], *recent], **asked).sites[0].crops[0].standing

    wet, dry = standing([100] * 10), standing([100] * 3 + [2] * 7)
    assert (wet.planted, wet.harvest, wet.establishment) == ("2019-12-05", "2020-04-07", 1)
    # From 1 March it is 87 days old: what is left of FAO's curve, at 5 mm a day.
    assert wet.demand == dry.demand == pytest.approx(5 * CROPS["maize"].daily_kc()[87:].sum(), abs=0.1)
    assert (wet.failure < 0.05, dry.failure > 0.95, dry.soil_water) == (True, True, 0)
    assert wet.irrigation.mean < dry.irrigation.mean
    assert "reduced harvest" in dry.advice.text
    assert "lacks 6 dasarians" in standing([100] * 4).advice.text


def test_a_planting_day_ahead_gets_its_dates_own_chances():
    maize = plan(crops=[{"name": "maize", "planted": "2020-11-01"}]).sites[0].crops[0]
    same = next(each for each in maize.plantings if each.date == "2020-11-01")
    assert (maize.standing.failure, maize.standing.demand) == pytest.approx((same.failure, same.demand), abs=0.02)


@pytest.mark.parametrize("step", ["dasarian", "month"])
def test_advice_starts_today_however_old_the_record_is(step):
    rain = RECORD if step == "dasarian" else RECORD.reshape(-1, 3).sum(axis=1)
    today = periods.label(Step.DASARIAN, periods.period_of(Step.DASARIAN, date.today()))
    result = plan(None, rain, step=step, crops=["maize"])
    assert result.dates[0] == result.sites[0].crops[0].plantings[0].date == today


@pytest.mark.parametrize(
    ("name", "known"), [("rice", "paddy"), ("Kacang Hijau", "mung-bean"), ("gogo rancah", "gogo-rancah")]
)
def test_crops_answer_to_their_other_names(name, known):
    assert vars(crop_from(name, "crops")) == vars(CROPS[known]) | {"name": name}


def test_a_file_is_written_in_parts_past_the_limit_of_an_answer(client, monkeypatch):
    monkeypatch.setattr("dasarian.jobs.plan.job.MAX_SITE_CROPS", {False: 2, True: 10_000})
    monkeypatch.setattr("dasarian.jobs.plan.job.SITES_IN_PART", 2)
    body = {"network": {"start": "1990-01-01", "sites": list("abc"), "values": [[each] * 3 for each in RECORD]}}
    body |= {"crops": ["maize"], "latitude": -9}
    assert client.post("/plan", json=body).status_code == 413
    assert [line[0] for line in client.post("/plan?format=csv", json=body).text.splitlines()[1:]] == list("abc")
    assert client.post("/plan", json=body | {"brief": True}).json()["sites"][2]["crops"][0]["plantings"] == []


def test_real_stations_are_told_what_their_farmers_do(shared):
    patancheru = dasarian.read(shared / "data/stations/patancheru.csv", units={"wind_speed": "km/h"})
    cotton, wheat = dasarian.plan(patancheru, crops=["cotton", "wheat"], start="2019-01-01").sites[0].crops
    assert ("2019-06-04" <= cotton.chosen.date <= "2019-07-20", wheat.safe_windows) == (True, ())
    (wheat,) = dasarian.plan(patancheru, crops=["wheat"], water_supply=900, start="2019-04-01").sites[0].crops
    assert {each.date[5:7] for each in wheat.plantings if each.safe} <= {"10", "11", "12"}


@pytest.mark.parametrize(("latitude", "turn"), [(29, 0), (-29, 6)])
def test_a_date_is_not_safe_where_estimated_temperatures_could_fail_it(latitude, turn):
    # A subtropical plain, parched before its summer rains. Months are counted from midwinter.
    months = np.roll([20, 20, 15, 10, 15, 60, 200, 190, 90, 15, 5, 10], turn)
    rain = np.random.default_rng(0).gamma(3, np.tile(np.repeat(months / 9, 3), 30)).round(1)
    crops = [{"name": "wheat", "planted": f"2021-{2 + turn:02}-21"}, "paddy"]
    asked = {"crops": crops, "water_supply": 1800, "latitude": latitude, "elevation": 200}
    wheat, paddy = plan("2021-01-01", rain, **asked).sites[0].crops

    def safe(crop):
        return {(int(each.date[5:7]) - turn - 1) % 12 + 1 for each in crop.plantings if each.safe}

    assert {11} <= safe(wheat) <= {10, 11, 12, 1}
    # From February or March it would flower in the heat before the rains, and from September in the cold.
    assert safe(paddy) & {2, 3, 6, 9, 10} == {6}
    assert any(each.temperature_in_doubt and each.shortfall < 0.05 for each in wheat.plantings)
    assert "Cold or heat could fail the crop" in wheat.standing.advice.text


def test_a_crop_that_is_always_in_doubt_says_so_and_gives_no_small_chance():
    (maize,) = plan(crops=[{"name": "maize", "heat_limit": 25}]).sites[0].crops
    assert maize.best is None
    assert ("only measured temperatures" in maize.advice.text, "chance" in maize.advice.text) == (True, False)


def test_punjab_without_temperatures_sows_no_wheat_in_september_and_starts_no_paddy_in_august(shared):
    data = dasarian.read(shared / "data/india/subdivisions-1901-2015.csv", variable="rain")
    asked = {"only": ["PUNJAB"], "latitude": 30.9, "elevation": 250, "water_supply": 1500, "start": "2016-04-01"}
    crops = dasarian.plan(data, crops=["wheat", "paddy", "chickpea"], **asked).sites[0].crops
    wheat, paddy = ({each.date[5:7] for each in crop.plantings if each.safe} for crop in crops[:2])
    assert (wheat & {"09", "11"}, paddy & {"06", "08"}) == ({"11"}, {"06"})
    assert not wheat & {"01", "02"}
    # Chickpea is sown there in October and November.
    chickpea = {each.date[5:7] for each in crops[2].plantings if each.safe}
    assert {"10", "11"} <= chickpea <= {"10", "11", "12"}
    assert "2016-10" < crops[2].window.first <= crops[2].best.date <= crops[2].window.last < "2016-11-21"


@pytest.mark.parametrize("measured", [False, True])
@pytest.mark.parametrize(("latitude", "turn"), [(31, 0), (-31, 6)])
def test_cool_season_crops_are_not_sown_in_the_rains_or_to_ripen_in_the_spring_heat(latitude, turn, measured):
    # A subtropical plain, by month from midwinter.
    usual = {
        "rain": np.array([25, 25, 20, 10, 15, 50, 170, 160, 85, 15, 5, 10]) / 3,
        "temperature_max": [18, 22, 27, 35, 39, 39, 35, 34, 34, 32, 27, 21],
        "temperature_min": [6, 8, 13, 18, 23, 26, 27, 26, 23, 17, 11, 7],
    }
    random, series = np.random.default_rng(0), []
    warmer = random.normal(0, 1.8, 30 * 36)
    for name in usual if measured else ["rain"]:
        means = np.tile(np.interp((np.arange(36) - 1) / 3, range(12), np.roll(usual[name], turn), period=12), 30)
        values = random.gamma(2, means / 2) if name == "rain" else means + warmer
        series.append({"site": "farm", "variable": name, "start": "1990-01-01", "values": values.round(1)})
    asked = {"latitude": latitude, "elevation": 250, "water_supply": 1500, "start": "2020-01-01"}
    crops = dasarian.plan(series=series, crops=["wheat", "chickpea"], **asked).sites[0].crops
    wheat, chickpea = (
        {(int(each.date[5:7]) - turn - 1) % 12 + 1 for each in crop.plantings if each.safe} for crop in crops
    )
    assert {11} <= wheat <= {10, 11, 12}
    assert chickpea & {7, 8, 10, 11} == {10, 11}


def test_cool_weather_at_flowering_costs_rice_its_grain():
    """At 17.5 °C, half-way from 20 to 15, half the flowers set; and 36 of its 72 tender days grow at three quarters."""
    mean = np.tile(np.where(np.isin(np.arange(36), (9, 10, 11, 12)), 17.5, 25), 30)
    mean += np.random.default_rng(0).normal(0, 0.02, len(mean))
    series = [
        {"variable": "rain", "values": np.full(1080, 300.0) + RECORD},
        {"variable": "temperature", "values": mean},
    ]
    series = [each | {"site": "farm", "start": "1990-01-01"} for each in series]
    crops = [{"name": "paddy", "planted": "2020-02-26"}, {"name": "maize", "planted": "2020-02-06"}]
    paddy, maize = dasarian.plan(series=series, start="2020-01-01", et0=[3] * 12, crops=crops).sites[0].crops
    assert paddy.standing.relative_yield.mean == pytest.approx(100 * 0.5 * (1 + 0.75) / 2, abs=6)
    assert "The season does not suit it" in paddy.standing.advice.text
    assert maize.standing.relative_yield.mean > 95


@pytest.mark.parametrize("month", [3, 4, 6, 8, 10])
def test_of_two_good_bets_the_plan_takes_the_one_listed_first(month):
    def first(crops):
        return names(plan(f"2020-{month:02}-01", 0.6 * RECORD, crops=crops).sites[0].sequence.crops)

    assert (first(["maize", "soybean"]), first(["soybean", "maize"])) == (["maize"], ["soybean"])
    assert first(["maize", {"name": "soybean", "value": 1.05}]) == ["soybean"]


def test_zambias_gauges_get_maize_whenever_they_ask(shared):
    folder = shared / "data/stations"
    data = dasarian.read(folder / "zambia-rain.xlsx", variable="rain", sites=folder / "zambia-sites.csv")
    for month in (2, 4, 8):
        sites = dasarian.plan(data, start=f"2026-{month:02}-01", crops=["maize", "soybean"], brief=True).sites
        assert [names(site.sequence.crops) for site in sites] == [["maize"]] * 5


def test_the_main_crop_is_not_given_up_for_want_of_the_one_that_follows_it(shared):
    data = dasarian.read(shared / "data/bmkg/cilacap.xlsx")
    sequence = dasarian.plan(data, latitude=-7.72, elevation=8, start="2026-12-01").sites[0].sequence
    sown = [*sequence.until_then, *sequence.crops]
    assert (sown[0].crop, sown[0].date) == ("paddy", "2026-12-01")
    assert all(one.harvest < other.date for one, other in pairwise(sown))


def test_the_crop_to_sow_now_has_its_own_chance_of_failure():
    sequence = plan("2020-02-01", crops=["maize", "soybean"]).sites[0].sequence
    (now,) = sequence.until_then
    stated = re.search(r"with a chance of failure of (<?\d+)%\. Next farming year", sequence.advice.text)[1]
    assert int(stated.replace("<1", "0")) == pytest.approx(100 * now.failure, abs=1)


def test_water_is_not_promised_to_undo_a_drought_that_is_past():
    def advice(recent):
        asked = {"crops": [{"name": "maize", "planted": "2019-12-05"}], "et0": [5] * 12, "keep_implausible": True}
        return plan("2020-03-01", [*RECORD[:-4], *recent], **asked).sites[0].crops[0].standing.advice.text

    assert "would add little. That counts no irrigation so far" in advice([100] * 3 + [2] * 7)
    assert "no irrigation so far" not in advice([100] * 10)


def test_water_is_said_to_help_a_crop_whose_dry_months_lie_ahead():
    maize = plan("2020-04-01", crops=[{"name": "maize", "planted": "2020-03-10"}]).sites[0].crops[0]
    assert "would raise the harvest to 100%" in maize.standing.advice.text


def test_the_table_and_the_map_of_many_sites_mark_irrigation_and_date_no_hopeless_crop(tmp_path):
    rains = {"wet": RECORD, "dry": 0.15 * RECORD}
    series = [{"site": name, "variable": "rain", "start": "1990-01-01", "values": each} for name, each in rains.items()]
    sites = [{"name": name, "latitude": -9, "longitude": 120 + at, "elevation": 100} for at, name in enumerate(rains)]
    asked = {"series": series, "sites": sites, "start": "2020-07-01", "crops": ["maize", "paddy"], "water_supply": 600}
    result = dasarian.plan(**asked)
    dry = result.to_pandas("sites").set_index("site").loc["dry"]
    assert (dry.safe_1, dry.irrigated_1, dry.failure_2) == (True, True, 1)
    assert pd.isna(dry.planted_2)
    result.save(tmp_path / "region.html", regional=True)
    page = (tmp_path / "region.html").read_text(encoding="utf-8")
    assert ("Maize: planted with irrigation at" in page, ", if irrigated</td>" in page) == (True, True)
