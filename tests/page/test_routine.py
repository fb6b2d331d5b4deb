"""The season so far, the map, what a model keeps, the scheme and a weather centre's file."""

import math
import re

import pytest

from tests.page.records import YEAR, chances_csv
from tests.report.stations import station_csv

_SIDES = (("x", "width"), ("y", "height"))


def test_the_season_so_far_warns_and_the_table_opens_a_site(visit, client):
    reader = visit().arrive("#network?model=demo-network")
    fell = client.post("/monitor", json={"model": "demo-network", "only": ["synthetic-north"]}).json()["sites"][0]
    assert reader.press("synthetic-north").row("Dec 2025")[0] == f"{fell['last_month']['total']:,.0f}"
    dry = "".join(f"\n2026-{month:02}-{day:02},0" for month in (8, 9) for day in range(1, 31 + (month == 8)))
    reader.unfold("recent").choose("typed-step", "day").observe(f"date,rain\n2026-07-31,9{dry}")
    assert "Drought warning" in reader.text("#view section .notice")


def test_a_click_on_the_map_opens_a_site_or_any_point(visit, client):
    reader = visit().arrive("#year?model=demo-network")
    assert "synthetic-south" in reader.click('#map [data-site="synthetic-south"]').text(".subject")
    gauges = client.get("/models/demo-network").json()["sites"][:2]
    ends = [reader.page.locator(f'#map [data-site="{each["name"]}"]').bounding_box() for each in gauges]
    reader.page.mouse.click(*(sum(end[at] + end[size] / 2 for end in ends) / 2 for at, size in _SIDES))
    middle = [sum(gauge[name] for gauge in gauges) / 2 for name in ("latitude", "longitude")]
    point = re.search(r"point=(.*)%2C(.*)", reader.settle().page.url).groups()
    assert list(map(float, point)) == pytest.approx(middle, abs=0.01)
    assert reader.text(".subject").startswith("Point ")
    assert "Best plan" in reader.open("crops").text()
    assert "Point " in reader.saved("csv")
    assert "Regional bulletin" in reader.saved("regional")


def test_an_issue_is_scored_by_what_is_kept_until_that_is_undone(visit):
    reader = visit().arrive("#year?model=demo").choose("from", "end")
    mean = float(reader.row("Jan I 2026")[1])
    assert "Issued as number 1." in reader.unfold("issuing").click("#issue").text("#issuing")
    reader.observe("date,rain\n2025-12-21,55\n2026-01-01,300").click("#keep-typed")
    assert "Kept as batch 1 of demo. 1 added, 1 changed" in reader.text("#recent")

    other = visit().arrive("#issued?model=demo")
    count, _, _, _, miss, *_ = other.row("All")
    assert (count, float(miss)) == ("1", pytest.approx(300 - mean, abs=0.06))
    assert other.open("batches").row("1")[-4:] == ["1", "1", "0", "Typed on the page"]
    other.agrees = False
    assert other.click("#undo-1").row("1")[0] == "Undo"
    other.agrees = True
    assert other.click("#undo-1").row("1")[0] == "Undone"
    assert "Issues with outcomes: 0." in other.open("issued").text()


def test_files_are_added_to_a_model_and_a_strange_site_is_asked_about(visit):
    reader = (
        visit().arrive("#start").upload({"januari.csv": "date,rain (mm)\n2026-01-01,4\n2026-01-02,0\n2026-01-03,9"})
    )
    reader.agrees = False
    reader.choose("add-to", "model:demo-daily").press("Add")
    assert "demo-daily does not have Your site" in reader.asked[0]
    reader.enter("site-name", "synthetic-daily").press("Rename").choose("add-to", "model:demo-daily").press("Add")
    assert reader.row("1")[2:] == ["1 Jan 2026 – 3 Jan 2026", "3", "0", "0", "januari.csv"]
    assert "synthetic-daily,rain,2026-01-03,9" in reader.saved("record")


def test_the_scheme_is_the_job_s_own(visit, client):
    reader, months = (
        visit().arrive("#scheme?model=demo"),
        [1500, 1600, 1500, 1300, 1000, 800, 600, 450, 400, 500, 900, 1300],
    )
    assert "Enter the scheme's area" in reader.text()
    reader.choose("groups", "3").choose("crop_3", "maize").enter("hectares", "900").enter(
        "supply", "\t".join(map(str, months))
    )
    asked = {"model": "demo", "hectares": 900, "groups": 3, "patterns": [["paddy", "paddy", "maize"]]}
    answer = client.post("/scheme", json=asked | {"supply": [flow for flow in months for _ in range(3)]}).json()
    assert " ".join(answer["advice"]["text"].split()) in reader.text()
    assert "Irrigation scheme" in reader.saved("html")


def test_a_scheme_takes_several_patterns(visit, client):
    reader = visit().arrive("#scheme?model=demo").enter("hectares", "900").enter("supply", "700").press("Add a pattern")
    reader.choose("crop_2-2", "groundnut").enter("share", "600").enter("share-2", "300")
    patterns = [{"crops": ["paddy", "paddy", "soybean"], "share": 2}, {"crops": ["paddy", "groundnut"]}]
    answer = client.post("/scheme", json={"model": "demo", "hectares": 900, "supply": [700] * 36, "patterns": patterns})
    assert " ".join(answer.json()["advice"]["text"].split()) in reader.text()
    assert "Pattern 2, on 300 ha: paddy, then groundnut." in reader.text()
    assert "is not a number" in reader.enter("share-2", "x").text("#problem")
    assert reader.page.get_attribute("#share-2", "aria-invalid") == "true"
    assert "Pattern 1, on 900 ha" in reader.press("Remove pattern 2").text()


def test_a_gauge_that_is_added_is_in_the_menu_at_once_and_leaves_it_when_undone(visit):
    reader = visit().arrive("#start").upload({"kebun.csv": station_csv("kebun")})
    reader.choose("add-to", "model:demo").press("Add")
    assert "Rain (mm a dasarian)" in reader.open("year").choose("site", "kebun").text()
    assert "kebun" in visit().arrive("#now?model=demo&site=kebun").text()
    reader.open("batches").click("#view button[id^=undo-]")
    assert "kebun" not in reader.open("year").text("#site")


def test_a_centre_s_file_moves_the_forecast_and_can_be_kept(visit):
    reader = visit().arrive("#year?model=demo-network").choose("from", "end")
    before = float(reader.row("Feb 2026")[1])
    reader.unfold("centre").drop("seasons.csv", chances_csv("synthetic-east"), on="#centre").settle()
    assert "bmkg" in reader.text(".guidance")
    assert (guided := float(reader.row("Feb 2026")[1])) < 0.9 * before
    assert "Kept as batch 1" in reader.click("#keep-centre").text("#centre")
    assert float(reader.row("Feb 2026")[1]) == guided


def test_a_what_if_is_marked_as_one(visit):
    months = ((year, month) for year in range(YEAR - 12, YEAR) for month in range(1, 13))
    index = "".join(f"\n{year}-{month:02}-01,{math.sin(year + month / 9):.2f}" for year, month in months)
    reader = visit().arrive("#start").upload({"farm.csv": station_csv(), "ocean.csv": f"date,nino34{index}"})
    assert "This is a scenario" in reader.open("year").unfold("centre").enter("scenario", "+2").text()
