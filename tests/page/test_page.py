import csv
import io
import math
import re
import time
from datetime import date, datetime, timedelta

import openpyxl
import pytest

from dasarian.crops.catalog import CROPS
from tests.page.conftest import serving
from tests.report.stations import body, station_csv

YEAR = date.today().year


def logger_csv():
    """Forty days of hours. On every third day it rains at an hour of its own, which is then cool and humid."""
    lines = ["time,temperature,humidity,rain"]
    for hour in range(40 * 24):
        wet = hour // 24 % 3 == 0 and abs(hour % 24 - hour // 24 * 5 % 24) < 2
        warmth = 4 * math.sin((hour % 24 - 8) * math.pi / 12) + math.sin(hour * hour) - 4 * wet
        humidity = 72 - 2 * warmth + 2 * math.cos(hour * hour)
        lines.append(
            f"{datetime(2025, 3, 1) + timedelta(hours=hour):%Y-%m-%d %H:%M},{27 + warmth:.1f},{humidity:.0f},{3 * wet}"
        )
    return "\n".join(lines)


def test_the_first_view_is_a_labelled_forecast_with_a_table_behind_each_chart(visit):
    reader = visit().arrive()
    assert "Synthetic data" in reader.text()
    assert reader.page.locator("figure").count() == reader.page.locator("figure table").count() == 10
    reader.choose("source", "model:demo-network").choose("compare", "site:synthetic-north")
    assert "synthetic-north, with its 80% range" in reader.text()
    assert "climatology, with its 80% range" in reader.choose("compare", "family:climatology").text()
    assert "The baseline" in reader.open("models").text()
    assert "Humidity (%)" in reader.open("hours").text()
    assert "Add a station's file" in reader.open("signals").text()


def test_from_a_file_to_a_forecast_a_plan_and_downloads(visit):
    name = "=1+1 <script>window.ran=1</script>"
    reader = visit().arrive().open("start").upload("export.csv", station_csv(name, latitude=None))
    assert "Files: 1. Sites: 1. Series: 3." in reader.text("#reading")
    assert f"The record of {name}" in reader.text()
    shown = reader.open("year").choose("from", "end").page.locator("figure tbody tr").nth(18).text_content()
    assert "needs the site's latitude" in reader.open("season").text()
    assert f"should begin around Nov I {YEAR}" in reader.text()

    reader.press("Enter the latitude").page.keyboard.type("-8")
    reader.page.keyboard.press("Tab")
    reader.page.get_by_label("Groundnut", exact=True).check()
    assert "Best plan" in reader.settle().text()

    bulletin = reader.download("html")
    assert bulletin.suggested_filename == f"dasarian-1-1-script-window-ran-1-script-{YEAR}-01-01.html"
    assert '<th scope="row">Groundnut' in bulletin.path().read_text(encoding="utf-8")
    rows = csv.DictReader(io.StringIO(reader.download("csv").path().read_text(encoding="utf-8")))
    first = next(row for row in rows if row["variable"] == "rain")
    assert first["site"] == f"'{name}"
    assert "".join(f"{float(first[column]):.1f}" for column in ("q0.1", "mean", "q0.9")) in shown
    assert openpyxl.load_workbook(io.BytesIO(reader.download("xlsx").path().read_bytes())).active["A2"].value == name
    assert reader.page.evaluate("window.ran") is None


def test_the_reader_s_questions_are_a_form(visit):
    rows = "".join(f"2024-01-{day:02},{day % 5}\n" for day in range(1, 29))
    reader = visit(refusals=1).arrive().open("start").upload("gauge.csv", f"date,value\n{rows}")
    assert not reader.page.is_visible("#view")
    reader.page.select_option("#language", "id")
    reader.page.get_by_text("Unsur apa yang diukur?").wait_for()
    reader.page.select_option("#language", "en")
    reader.page.get_by_label("What do the values measure?").select_option("rain")
    assert "Rain (mm)2024-01-012024-01-28day100%" in reader.press("Read with these answers").text("#reading")
    assert reader.text("#questions") == ""
    assert reader.text(":focus") == "What was read"
    reader.page.fill("#site-name", "Pos Serang")
    assert "The record of Pos Serang" in reader.press("Rename").text()
    assert "at least two years" in reader.open("year").text()


def test_questions_can_be_left_unanswered(visit):
    reader = visit(refusals=1).arrive().open("start").upload("gauge.csv", "date,value\n2024-01-13,1\n2024-01-14,2\n")
    assert reader.open("year").page.is_visible("#view")
    assert reader.open("start").press("Cancel").page.is_visible("#view")


def test_a_file_that_cannot_be_read_says_so(visit):
    reader = visit(refusals=1).arrive().open("start").upload("notes.csv", "nothing of use")
    assert "notes.csv" in reader.text("#problem")


def test_a_dropped_logger_file_gives_the_next_hours_and_rain_signals(visit):
    reader = visit().arrive()
    files = reader.page.evaluate_handle(
        "text => { const held = new DataTransfer(); held.items.add(new File([text], 'mast.csv')); return held; }",
        logger_csv(),
    )
    reader.page.dispatch_event("body", "drop", {"dataTransfer": files})
    reader.page.wait_for_selector("#reading table")
    assert "10 Apr 2025 00:00" in reader.settle().open("hours").choose("from", "end").text()
    assert "rain goes with higher humidity, and with lower temperature" in reader.open("signals").text()
    assert "In detail: April" in reader.choose("group", "April").text()
    assert reader.page.locator("figure table").count() == 2


@pytest.mark.parametrize("uploaded", [False, True])
def test_typed_observations_join_the_record(visit, uploaded):
    reader, year = visit().arrive().open("start"), YEAR - 1 if uploaded else 2026
    if uploaded:
        reader.upload("farm.csv", station_csv().partition(f"{year}-01-01")[0].rpartition("\n")[0])
    reader.page.fill("#typed", f"date\train\n{year}-01-01\t123,5\n{year}-01-11\t77,5\n")
    reader.press("Use them")
    if uploaded:  # The files are read anew, which must keep what was typed.
        reader.page.fill("#site-name", "Kebun")
        reader.press("Rename")
    reader.open("year").choose("from", "end")
    assert f"20 Jan {year}" in reader.text(".age")
    assert re.search(rf"Jan II {year}–––[\d.]+77\.5Jan III", reader.text())
    assert reader.page.locator("#view h2").count() > 1
    assert f",{year}-01-21," in reader.download("csv").path().read_text(encoding="utf-8").splitlines()[1]
    assert f"31 Dec {year - 1}" in reader.open("start").press("Remove them").open("year").text(".age")


def test_typed_rows_that_would_become_gaps_are_refused(visit):
    def rows(first, count, minutes):
        times = (first + timedelta(minutes=minutes * i) for i in range(count))
        return "time,temperature\n" + "".join(f"{time:%Y-%m-%d %H:%M},{24 + i % 7}\n" for i, time in enumerate(times))

    reader = visit().arrive().open("start").upload("mast.csv", rows(datetime(2025, 3, 1), 3 * 96, 15))
    reader.page.fill("#typed", rows(datetime(2025, 3, 4), 3, 60))
    assert "too far apart" in reader.press("Use them").text("#problem")
    reader.page.fill("#typed", rows(datetime(2025, 3, 4), 4, 15))
    assert reader.press("Use them").text().endswith("4 Mar 2025 00:0025.5")


def test_every_view_fits_a_phone_in_indonesian(visit):
    reader = visit(locale="id-ID", viewport={"width": 340, "height": 700}).arrive()
    expected = {
        "start": "Data synthetic",
        "year": "Prakiraan",
        "season": "Anjuran tanam",
        "hours": "Suhu",
        "models": "Metode",
    }
    for view, words in expected.items():
        assert words in reader.open(view).text()
        assert reader.page.evaluate("document.documentElement.scrollWidth") == 340
    reader.page.select_option("#language", "en")
    reader.page.get_by_text("Skill by lead").first.wait_for()


def test_the_keyboard_keeps_its_place(visit):
    reader = visit().arrive()
    for key in ["Tab"] * 4 + ["Enter"]:
        reader.page.keyboard.press(key)
    reader.page.get_by_role("heading", name="Planting advice").wait_for()
    reader.page.press("#family", "ArrowDown")
    assert "This is climatology" in reader.settle().text()
    assert reader.page.evaluate("document.activeElement.id") == "family"


def test_the_key_is_asked_for_once_and_goes_with_downloads(visit, store):
    with serving(artifacts=store, api_key="open-sesame") as address:
        reader = visit(address, refusals=2)
        reader.page.goto(address)
        for key in ("wrong", "open-sesame"):
            reader.page.wait_for_selector("#key-wrong", state="hidden" if key == "wrong" else "visible")
            reader.page.fill("#key input", key)
            reader.page.keyboard.press("Enter")
        reader.page.wait_for_selector("figure")
        assert reader.arrive().download("csv").suggested_filename.endswith(".csv")
        assert "open-sesame" not in reader.page.evaluate("JSON.stringify(localStorage)")


def test_a_busy_service_is_given_the_time_that_it_asks_for(visit):
    reader, calls = visit(refusals=1), []

    def busy_at_first(route):
        calls.append(time.monotonic())
        route.continue_() if len(calls) > 1 else route.fulfill(status=503, headers={"Retry-After": "1"})

    reader.page.route("**/views/forecast*", busy_at_first)
    assert "Rain (mm a dasarian)" in reader.arrive().text()
    assert calls[1] - calls[0] >= 1


def test_an_empty_store_opens_at_the_start(visit, tmp_path):
    with serving(artifacts=tmp_path) as address:
        assert visit(address).arrive().page.is_visible("#drop")


@pytest.mark.parametrize("crops", [list(CROPS)[:4], [*list(CROPS)[:7], {"name": "early", "base": "maize"}]])
def test_a_crowded_bulletin_prints_on_two_pages(visit, client, crops):
    asked = body("Stasiun Klimatologi " * 6) | {"crops": crops, "water_supply": 100, "start": f"{YEAR}-07-11"}
    reader = visit()
    reader.page.set_content(client.post("/views/bulletin?lang=id", json=asked).text)
    assert len(re.findall(rb"/Type /Page\b", reader.page.pdf(prefer_css_page_size=True))) == 2
