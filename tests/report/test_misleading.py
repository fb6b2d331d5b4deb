"""Sentences that would mislead a reader, and must not be printed."""

import re
from datetime import date, timedelta
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import dasarian
from dasarian.core.wording import Wording
from dasarian.jobs.plan import advice
from dasarian.jobs.plan.parts import Chosen, DateSpan
from dasarian.jobs.skill import TotalSkill, of_months
from dasarian.report.sections.monitoring import network_rows
from tests.report.stations import weather
from tests.report.test_bulletin import Parsed, bulletin_of

DATES = [date(year, month, day) for year in range(2008, 2020) for month in range(1, 13) for day in (1, 11, 21)]
RECORD = {
    "series": [{"site": "gauge", "variable": "rain", "start": "2008-01-01", "values": weather(DATES)["rain"]}],
    "sites": [{"name": "gauge", "latitude": -8, "longitude": 116}],
}


def chosen(**changes):
    fields = {"crop": "paddy", "date": "2020-01-01", "planted": "2020-01-31", "harvest": "2020-04-30"}
    fields |= {"irrigated": False, "failure": 0.1, "irrigation": 300, "satisfaction": 70, "establishment": 1}
    return Chosen(**fields | {"usual_yield": 95, "reduced": False} | changes)


@pytest.mark.parametrize("regional", [False, True])
def test_old_rain_does_not_pose_as_this_seasons(client, regional):
    fresh, old = (
        bulletin_of(client, RECORD | {"start": start, "regional": regional}).text
        for start in ("2020-01-01", "2022-01-01")
    )
    assert ("The season so far" in fresh, "The season so far" in old) == (True, False)
    assert ("Newer observations" in fresh, "Newer observations" in old) == (False, True)
    if not regional:
        assert "There are no data on the rains of 2021/22." in old
        assert "probably began" not in old


def test_paper_names_no_folder_and_asks_no_question(cli, client, tmp_path):
    table = pd.DataFrame({"date": DATES, **weather(DATES), "Wind": np.resize([7.1, 8.4, 6.9, 7.7, 9.0], len(DATES))})
    table.loc[40, "temperature_max"] = 95
    (folder := tmp_path / "private").mkdir()
    table.to_csv(file := folder / "gauge.csv", index=False)
    assert cli("forecast", file, "--output", tmp_path / "a.html")[0] == 0
    paper = Parsed((tmp_path / "a.html").read_text("utf-8")).text
    assert "Readings that were impossible, unreadable or contradictory were left out." in paper
    assert "Not used, since the meaning or the unit is unclear: wind speed." in paper
    assert not any(each in paper for each in ("private", "?", "1 ×"))
    warnings = " ".join(dasarian.forecast(file).warnings)
    assert ("See gauge.csv row 42." in warnings, "private" in warnings, "?" in warnings) == (True, False, True)
    dasarian.train(file, name="kept", artifacts=tmp_path / "store", families=["climatology"])
    warnings = " ".join(dasarian.forecast(model="kept", artifacts=tmp_path / "store", family="climatology").warnings)
    assert ("unclear: wind speed" in warnings, "?" in warnings) == (True, False)


def test_a_places_sheet_has_no_notes_of_another(client):
    places = [{"name": "near", "latitude": -8.1, "longitude": 116}, {"name": "far", "latitude": -2, "longitude": 116}]
    page = client.post("/forecast?format=html", json=RECORD | {"places": places, "start": "2020-01-01"}).text
    sheet, rest = page.split("</article>")
    assert ("nearest record" in sheet, "far: The nearest record" in rest) == (False, True)


def test_one_good_month_in_twelve_may_be_chance():
    def said(good):
        verdicts = ("better" if month in good else "no better" for month in range(1, 13))
        skills = (TotalSkill(value=0.05, interval=None, verdict=each, summary="") for each in verdicts)
        return of_months([(f"2020-{month:02}-01", skill) for month, skill in enumerate(skills, 1)])

    assert "November beat the normal in past tests, which may be chance" in said({11})
    assert "October and November were 5% more accurate" in said({10, 11})


def test_an_unsafe_date_reads_as_unsafe_and_a_failure_is_no_harvest():
    def said(least):
        return advice.for_no_date(least, SimpleNamespace(risk=0.2, water_supply=0), (), False).text

    assert "the chance of failure is 21%" in said(chosen(failure=0.202))
    assert "about 60% of a full one" in said(chosen(failure=0.3, reduced=True, usual_yield=60))
    assert "of a full one" not in said(chosen(failure=0.78, reduced=True, usual_yield=0.3))


@pytest.mark.parametrize(("failure", "better"), [(0.05, True), (0.2, False)])
def test_a_riskier_time_is_not_called_better(failure, better):
    now, later = (DateSpan(first=day, last=day, irrigated=False) for day in ("2020-01-01", "2020-11-01"))
    words = advice.for_crop(chosen(date=later.first, failure=failure), later, None, (chosen(), now)).text
    assert ("A better time" in words, "at a higher risk" in words) == (better, not better)


def test_a_field_is_not_left_idle_while_a_crop_is_safe():
    # From March the rains are too short for paddy, but not for soybean.
    plan = dasarian.plan(**RECORD, start="2020-03-01", crops=["paddy", "soybean"], risk=0.05).sites[0]
    assert {each.crop for each in plan.sequence.crops} == {"paddy"}
    assert [each.crop for each in plan.sequence.until_then] == ["soybean"]
    assert re.match(
        r"Best plan: first rain-fed soybean from .*\. Next farming year: rain-fed paddy", plan.sequence.advice.text
    )


def test_a_dryland_crop_is_rotated_if_another_would_do():
    rain = np.random.default_rng(0).uniform(60, 90, len(DATES)).tolist()
    wet = RECORD | {"series": [RECORD["series"][0] | {"values": rain}], "start": "2020-01-01"}
    grown = [
        each.crop
        for each in dasarian.plan(**wet, crops=[{"name": "soybean", "value": 3}, "mung-bean"]).sites[0].sequence.crops
    ]
    assert sorted(grown) == ["mung-bean", "soybean", "soybean"]


def test_an_ordinary_dry_season_is_no_drought_and_a_silent_gauge_has_no_count():
    days = [date(2008, 1, 1) + timedelta(count) for count in range((date(2019, 8, 1) - date(2008, 1, 1)).days)]
    rain = np.random.default_rng(0).uniform(0, 20, len(days)) * [not 5 <= day.month <= 10 for day in days]
    series = [
        {"site": site, "variable": "rain", "step": "day", "start": "2008-01-01", "values": values.tolist()}
        for site, values in {"east": rain, "west": rain[:-60]}.items()
    ]
    sites = dasarian.monitor(series=series).sites
    assert sites[0].alerts == ()
    assert [row[3][-9:] for row in network_rows(sites, Wording())[1]] == ["(extreme)", "–"]


def test_late_rains_are_a_drought_from_when_they_were_due():
    days = pd.date_range("2008-01-01", "2019-12-10")
    rain = np.random.default_rng(0).uniform(0, 2.5, len(days)) * ~days.month.isin(range(5, 11)) * (days < "2019-05-01")
    series = [{"site": "a", "variable": "rain", "step": "day", "start": "2008-01-01", "values": rain.tolist()}]
    (alert,) = dasarian.monitor(series=series, keep_implausible=True).sites[0].alerts
    assert (alert.level, "leaves out 184 days" in alert.text) == ("siaga", True)


def test_the_warning_of_old_data_gives_their_last_day():
    (warning,) = dasarian.forecast(**RECORD, start="2022-01-01").warnings
    assert "last observed on 2019-12-31" in warning


@pytest.mark.parametrize("command", ["forecast --total season", "classify --of forecast", "classify", "plan --details"])
def test_the_terminal_speaks_one_language(cli, store, command):
    code, out, errors = cli(*command.split(), "--model", "demo", "--artifacts", store, "--lang", "id")
    english = {"the", "from", "mean", "month", "date", "dry", "wet", "third", "warning", "maize", "onset", "very"}
    assert (code, english & set(re.findall(r"\w+", (out + errors).lower()))) == (0, set())


def test_the_demo_can_show_a_scenario(store):
    def rain(value):
        scenario = [{"index": "nino34", "value": value}]
        result = dasarian.forecast(model="demo-daily", artifacts=store, start="2026-01-01", scenario=scenario)
        return next(each.mean[-6:].sum() for each in result.forecasts if each.variable == "rain")

    assert rain(2) < 0.9 * rain(-2)
