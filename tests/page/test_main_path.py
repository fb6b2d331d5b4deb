"""From the first view, and from a file, to the downloads."""

import csv
import io
import re

import openpyxl
import pytest

from dasarian.crops.catalog import CROPS
from tests.page.conftest import serving
from tests.page.records import YEAR, logger_csv
from tests.report.stations import body, station_csv


def test_the_first_view_is_a_labelled_forecast_with_a_table_behind_each_chart(visit):
    reader = visit().arrive()
    assert "Synthetic data" in reader.text()
    assert reader.page.locator("figure").count() == reader.page.locator("figure table").count() == 10
    reader.choose("source", "model:demo-network").choose("compare", "site:synthetic-north")
    assert "synthetic-north, with its 80% range" in reader.text()
    assert "climatology, with its 80% range" in reader.choose("compare", "family:climatology").text()
    assert "Hours are the site's own, UTC+8." in reader.open("hours").text()
    assert "Add a station's file" in reader.open("signals").text()


def test_a_model_opens_with_a_summary(visit, client):
    reader = visit().arrive("#models?model=demo")
    best = next(row for row in client.get("/metrics?model=demo").json()["leaderboard"] if row["variable"] == "rain")
    family, _, _, miss, _ = reader.row("Rain")
    assert (family, miss) == (best["family"], f"{best['mae']:.1f} mm")
    assert reader.row(f"{family} best")
    assert reader.page.locator("#view table:visible").count() == 2


def test_from_a_file_to_a_forecast_a_plan_and_downloads(visit):
    name = "=1+1 <script>window.ran=1</script>"
    reader = visit().arrive("#start").upload({"export.csv": station_csv(name, latitude=None)})
    assert "Files: 1. Sites: 1. Series: 3." in reader.text("#reading")
    assert f"The record of {name}" in reader.text()
    low, mean, high, *_ = reader.open("year").choose("from", "end").row(f"Jan I {YEAR}")
    rows = csv.DictReader(io.StringIO(reader.saved("csv")))
    first = next(row for row in rows if row["variable"] == "rain")
    assert first["site"] == f"'{name}"
    assert [f"{float(first[column]):.1f}" for column in ("q0.1", "mean", "q0.9")] == [low, mean, high]
    assert openpyxl.load_workbook(io.BytesIO(reader.download("xlsx").path().read_bytes())).active["A2"].value == name

    assert "needs the site's latitude" in reader.open("crops").text()
    assert f"should begin around Nov I {YEAR}" in reader.text()
    reader.press("Enter the latitude").page.keyboard.type("-8")
    reader.page.keyboard.press("Tab")
    reader.page.get_by_label("Groundnut", exact=True).check()
    assert "Best plan" in reader.settle().text()
    bulletin = reader.download("html")
    assert bulletin.suggested_filename == f"dasarian-1-1-script-window-ran-1-script-{YEAR}-01-01.html"
    assert '<th scope="row">Groundnut' in bulletin.path().read_text(encoding="utf-8")
    assert reader.page.evaluate("window.ran") is None


def test_a_dropped_logger_file_gives_the_next_hours_and_rain_signals(visit):
    reader = visit().arrive().choose("from", "end").drop("mast.csv", logger_csv()).settle()
    assert "This site has 40 days of readings, and a year's forecast needs two years. Drop" in reader.text("#reading")
    assert "rain goes with higher humidity, and with lower temperature" in reader.open("signals").text()
    assert "In detail: April" in reader.choose("group", "April").text()
    assert "later, not with the rain at the same time" in reader.choose("lead", "1d").text()
    assert "10 Apr 2025 00:00" in reader.open("hours").text()
    assert "whose time zone is not known" in reader.text()
    assert "UTC+5.5" in reader.enter("utc_offset", "5,5").text()


def test_the_keyboard_keeps_its_place(visit):
    reader = visit().arrive()
    for key in ["Tab"] * 4 + ["Enter"]:
        reader.page.keyboard.press(key)
    reader.page.get_by_role("heading", name="Planting advice").wait_for()
    assert reader.page.evaluate("document.activeElement.id") == "tab-plant"
    reader.page.press("#family", "ArrowDown")
    assert "This is climatology" in reader.settle().text()
    assert reader.page.evaluate("document.activeElement.id") == "family"


def test_an_empty_store_opens_at_the_start(visit, tmp_path):
    with serving(artifacts=tmp_path) as address:
        assert visit(address).arrive().page.is_visible("#drop")


@pytest.mark.parametrize("crops", [list(CROPS)[:4], [*list(CROPS)[:7], {"name": "early", "base": "maize"}]])
def test_a_crowded_bulletin_prints_on_two_pages(visit, client, crops):
    asked = body("Stasiun Klimatologi " * 6) | {"crops": crops, "water_supply": 100, "start": f"{YEAR}-07-11"}
    reader = visit()
    reader.page.set_content(client.post("/views/bulletin?lang=id", json=asked).text)
    assert len(re.findall(rb"/Type /Page\b", reader.page.pdf(prefer_css_page_size=True))) == 2
