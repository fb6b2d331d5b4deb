import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dasarian
from dasarian.crops.scheme import land_served, supply_on_paths
from dasarian.jobs.scheme.job import EXAMPLES
from dasarian.jobs.scheme.result import SchemeResult
from tests.schemas import check_against

RAIN = {"site": "gauge", "variable": "rain", "start": "2011-01-01", "values": [0] * 360}
# It uses 5 mm a day for 30 days, and no rain falls. At an efficiency of 0.65 that is 0.890 l/s for a hectare.
TURF = {"name": "turf", "kc": [1, 1, 1], "stages": [5, 5, 10, 10]}
DUTY = 5 / 8.64 / 0.65
DESERT = {"series": [RAIN], "et0": [5] * 12, "start": "2021-01-01", "patterns": [[TURF]], "hectares": 300}
FLOW = {"site": "weir", "variable": "river_flow", "start": "2011-01-01"}


@pytest.mark.parametrize("body", EXAMPLES.values(), ids=EXAMPLES)
def test_examples(client, body):
    response = client.post("/scheme", json=body)
    check_against(SchemeResult, response.text)
    rows = response.json()["dasarians"]
    assert len(rows) == 36
    assert all(row["demand"] == pytest.approx(sum(row["need"])) for row in rows)


def test_a_table_worked_by_hand():
    result = dasarian.scheme(**DESERT, groups=[100, 200], supply=[200] * 36, first_date="2019-04-01", stagger=2)
    table = result.to_pandas().set_index("start")
    busy = table.loc["2021-04-01":"2021-05-11"]
    assert busy.need_1.tolist() == pytest.approx([100 * DUTY] * 3 + [0] * 2, abs=0.06)
    assert busy.need_2.tolist() == pytest.approx([0] * 2 + [200 * DUTY] * 3, abs=0.06)
    assert (busy.k.tolist(), busy.shortage.tolist()) == ([2.25, 2.25, 0.75, 1.12, 1.12], [0, 0, 1, 0, 0])
    assert (table.demand.drop(busy.index).max(), table.k.isna().sum()) == (0, 31)
    assert result.timing.hectares_served == pytest.approx(200 / DUTY, abs=0.1)
    assert (result.advice.code, result.best.stagger, result.best.hectares_served) == ("serves_part", 3, 300)


def test_the_best_start_is_where_the_water_is():
    supply = [0.01] * 15 + [0.15] * 3 + [0.01] * 18
    result = dasarian.scheme(**DESERT, supply=supply, supply_unit="m3/s")
    assert (result.best.first_date, result.timing) == ("2021-06-01", result.best)
    assert result.best.hectares_served == pytest.approx(150 / DUTY, abs=0.1)


def test_a_pattern_that_crosses_the_years_end_counts_every_day_once():
    patterns = [{"crops": ["paddy", "paddy", "maize"], "share": 3}, ["fallow", TURF]]
    asked = DESERT | {"patterns": patterns, "supply": [900] * 36, "first_date": "2021-11-01"}
    table = dasarian.scheme(**asked).to_pandas()
    days = np.diff([*table.start, pd.Timestamp("2022-01-01")]) / pd.Timedelta(days=1)
    plan = dasarian.plan(series=[RAIN], et0=[5] * 12, start="2021-01-01", crops=["paddy", "maize"])
    paddy, maize = (crop.plantings[0].demand for crop in plan.sites[0].crops)
    assert table.nfr_1 @ days == pytest.approx(0.75 * (2 * paddy + maize) + 0.25 * 150, rel=0.002)


def test_the_land_served_is_the_most_that_keeps_within_the_risk(store):
    asked = EXAMPLES["Three groups"] | {"artifacts": store, "start": "2026-01-01", "hectares": 9000}
    best = dasarian.scheme(**asked).best
    timing = {"first_date": best.first_date, "stagger": best.stagger}

    def worst(hectares):
        return dasarian.scheme(**asked | timing | {"hectares": hectares}).to_pandas().shortage.max()

    assert worst(best.hectares_served) <= 0.2 < worst(best.hectares_served + 1)


@given(st.integers(0, 10**6), st.sampled_from([0, 0.1, 0.29, 0.5]))
def test_land_served_agrees_with_counting(seed, risk):
    generator = np.random.default_rng(seed)
    intake, supply = (
        generator.gamma(1, 1, (2, 5, 100)) * (generator.random((2, 5, 1)) < 0.9),
        generator.gamma(9, 9, (5, 1)),
    )
    served = land_served(intake, supply, risk)[:, None, None]
    assert ((0.9999 * served * intake > supply).sum(axis=-1) <= round(100 * risk)).all()
    assert ((1.0001 * served * intake > supply).sum(axis=-1).max(axis=-1) > round(100 * risk)).all()


def test_dry_paths_take_low_years_and_gaps_are_filled_in_rank():
    years = np.array([[30, 30], [10, np.nan], [np.nan, np.nan], [20, 20]])
    assert (
        pytest.approx(np.array([[30, 30], [10, 21.7], [20, 20]]), abs=0.1)
        == supply_on_paths(years, np.array([900, 100, 500])).T
    )


def test_a_record_of_flow_gives_the_flow_of_four_years_in_five():
    flow = FLOW | {"values": np.repeat([70, 10, 50, 100, 30, 20, 90, 40, 80, 60], 36) * 5, "unit": "l/s"}
    result = dasarian.scheme(**DESERT | {"series": [RAIN, flow], "first_date": "2021-04-01"})
    assert {row.supply for row in result.dasarians} == {150}
    # Five of the ten years have less than the 267 l/s that it wants.
    assert result.dasarians[9].shortage == pytest.approx(0.5, abs=0.01)
    assert result.timing.hectares_served == pytest.approx(150 / DUTY, abs=0.1)


def test_wheat_is_not_put_in_the_hot_season_for_its_water():
    warmth = RAIN | {"variable": "temperature", "values": ([18] * 9 + [31] * 21 + [18] * 6) * 10}
    asked = DESERT | {"series": [RAIN, warmth], "patterns": [["wheat"]], "supply": [50] * 9 + [900] * 21 + [50] * 6}
    assert dasarian.scheme(**asked).best.first_date[5:7] in ("10", "11", "12", "01")
    assert "scheme.unsuited" in [each.code for each in dasarian.scheme(**asked, first_date="2021-05-01").notices]


def test_the_command_reads_a_file_of_flow_and_writes_a_workbook_and_a_page(cli, store, tmp_path):
    days = pd.date_range("2015-01-01", "2024-12-31")
    rows = (f"{day:%d/%m/%Y};{1 + day.year % 5},{day.day % 10}" for day in days)
    (river := tmp_path / "bendung.csv").write_text("\n".join(["Tanggal;Debit (m3/dt)", *rows]))
    command = (
        "scheme",
        river,
        "--model",
        "demo",
        "--artifacts",
        store,
        "--groups",
        "400,300",
        "--pattern",
        "padi+jagung",
    )
    answer = json.loads(cli(*command, "--format", "json")[1])
    assert answer["dasarians"][0]["supply"] == pytest.approx(2450, abs=60)
    assert answer["advice"]["text"].replace("\xa0", " ") in cli(*command)[1]
    for name in ("scheme.xlsx", "scheme.html"):
        assert cli(*command, "--output", tmp_path / name, "--lang", "id")[0] == 0
    assert openpyxl.load_workbook(tmp_path / "scheme.xlsx")["Neraca air"].max_row == 38
    assert "Debit andalan adalah debit yang terlampaui" in (tmp_path / "scheme.html").read_text()


def test_the_route_and_the_library_give_the_same_page_and_workbook(client, tmp_path):
    asked = DESERT | {"supply": [200] * 36, "patterns": [[TURF | {"name": "<b>turf"}]]}
    dasarian.scheme(**asked).save(tmp_path / "page.html")
    page = client.post("/scheme?format=html", json=asked).text
    assert page == (tmp_path / "page.html").read_text()
    assert ("<svg" in page, "<b>" in page) == (True, False)
    book = openpyxl.load_workbook(io.BytesIO(client.post("/scheme?format=xlsx", json=asked).content))
    assert book.sheetnames == ["Demand and supply", "Groups", "Advice", "About"]


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"supply": None}, "supply", "river_flow"),
        ({"supply": [1] * 12}, "supply", "Give 36"),
        ({"series": [RAIN, FLOW | {"values": [1] * 360}]}, "supply", "one of the two"),
        ({"series": [RAIN, FLOW | {"values": [1] * 100}], "supply": None}, "series", "as few as 2"),
        ({"series": [RAIN, FLOW | {"values": [1500] * 360}], "supply": None}, "series[1].values[0]", "l/s"),
        ({"series": [RAIN, RAIN | {"site": "other"}]}, "only", "gauge, other"),
        ({"hectares": None}, "hectares", "no area"),
        ({"groups": [100, 100]}, "groups", "add up to 200"),
        ({"patterns": [["paddy", "cotton", "maize"]]}, "patterns[0]", "440 days"),
        ({"patterns": [["bera"]]}, "patterns[0]", "no crop"),
        ({"water_supply": 900}, "water_supply", "no such field"),
    ],
)
def test_bad_input_names_the_field(client, change, field, words):
    response = client.post("/scheme", json=DESERT | {"supply": [200] * 36} | change)
    assert (response.status_code, response.json()["field"]) == (422, field)
    assert words in response.json()["detail"]


def test_a_dry_canal_is_named_and_no_start_is_advised():
    """Turf for 90 days, and water for 60 from 1 April: the start that lacks least covers those two months."""
    result = dasarian.scheme(**DESERT | {"patterns": [[TURF] * 3]}, supply=[0] * 9 + [400] * 6 + [0] * 21)
    assert (result.advice.code, result.timing.hectares_served) == ("serves_none", 0)
    assert "2021-03-01" <= result.timing.first_date <= "2021-04-01"
    assert ("Start" in result.advice.text, "No other timing" in result.advice.text) == (False, True)


def test_a_start_that_serves_nothing_is_given_one_that_does():
    result = dasarian.scheme(**DESERT, supply=[0] * 9 + [400] * 6 + [0] * 21, first_date="2021-09-01")
    assert "such as Sep" in result.advice.text.replace("\N{NO-BREAK SPACE}", " ")
    assert "Another timing serves 300 ha" in result.advice.text


@pytest.mark.parametrize(
    ("hectares", "served", "words"), [(2.5, 0.45, "0.4 of the 2.5 ha"), (300, 299.8, "299 of the 300 ha")]
)
def test_land_is_never_rounded_up_or_away(hectares, served, words):
    assert words in dasarian.scheme(**DESERT | {"hectares": hectares}, supply=[served * DUTY] * 36).advice.text
