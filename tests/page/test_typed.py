"""Observations that are typed beside a forecast."""

from datetime import datetime

import pytest

from tests.page.records import YEAR, logger_csv
from tests.report.stations import station_csv


def at_data_end(reader):
    return reader.open("year").choose("from", "end")


def test_each_refused_cell_has_its_row_and_reason_and_the_rest_is_used(visit):
    reader = at_data_end(visit().arrive())
    reader.observe("date;rain;humidity;rian\n2026-01-01;1l2,5;80;1\n2026-13-21;5;81;1\n2026-01-11;77,5;170;1")
    refusals = reader.page.locator(".refused li").all_text_contents()
    assert [each.partition(":")[0] for each in refusals] == [
        *("Row 1 rian", "Row 2, Rain 1l2,5", "Row 3 2026-13-21", "Row 4, Humidity 170")
    ]
    for refusal, reason in zip(refusals, ("left out", "not a number", "not a date", "impossible"), strict=True):
        assert reason in refusal
    assert reader.row("Jan II 2026", "#typed-result") == ["–", "77.5"]
    assert reader.row("Jan II 2026")[-1] == "77.5"
    assert ",2026-01-21," in reader.saved("csv").splitlines()[1]
    assert "in use" not in reader.observe("date,humidity\n2026-01-01,170").text("#recent")
    assert "31 Dec 2025" in reader.text(".age")


def test_pasting_works_after_an_edit_and_rows_without_names_are_asked_about(visit):
    reader = at_data_end(visit(refusals=1, permissions=["clipboard-read", "clipboard-write"]).arrive())
    reader.unfold("recent").page.fill("#typed", "2026-01-01; 26,5; 40\n")
    reader.page.evaluate("navigator.clipboard.writeText('2026-01-11\\t27,5\\t61')")
    reader.page.keyboard.press("Control+V")
    assert "31 Dec 2025" in reader.click("#use-typed").text(".age")
    reader.page.get_by_label("What does column 2 hold").select_option("temperature")
    reader.page.get_by_label("What does column 3 hold").select_option("rain")
    assert reader.press("Read with these answers").row("Jan II 2026")[-1] == "61.0"
    assert reader.page.input_value("#typed").startswith("Date; Temperature; Rain\n")


def test_an_hour_moves_the_hours_and_never_stands_for_a_dasarian(visit):
    reader, hour = at_data_end(visit().arrive()), "time,temperature\n2026-01-01 00:00,31"
    assert "It has a time of day" in reader.observe(hour).text(".refused")
    assert "31 Dec 2025" in reader.text(".age")
    before = float(reader.open("hours").row("1 Jan 2026 01:00")[1])
    assert float(reader.observe(hour).row("1 Jan 2026 01:00")[1]) > before + 1


@pytest.mark.parametrize("uploaded", [False, True])
def test_a_correction_replaces_the_value(visit, uploaded):
    reader, year = visit().arrive("#start"), YEAR - 1 if uploaded else 2025
    if uploaded:
        reader.upload({"farm.csv": station_csv()})
    before = at_data_end(reader).row(f"Dec II {year}")[-1]
    assert reader.observe(f"date\train\n{year}-12-11\t123,5\n").row(f"Dec II {year}")[-1] == "123.5" != before
    if uploaded:  # The files are read anew, which must keep what was typed.
        reader.open("start").enter("site-name", "Kebun").press("Rename")
        assert reader.open("year").row(f"Dec II {year}")[-1] == "123.5"
    assert reader.press("Remove them").row(f"Dec II {year}")[-1] == before


def test_rows_join_a_logger_s_file_however_far_apart(visit):
    reader = visit().arrive("#year").choose("from", "end").drop("mast.csv", logger_csv(20, 15)).settle().open("hours")
    reader.observe("time,temperature\n2025-03-21 00:00,24\n2025-03-21 00:30,25")
    assert reader.row("21 Mar 2025 00:00")[-1] == "24.5"


def test_today_s_reading_on_an_old_file_leaves_a_forecast(visit):
    """The file holds the same season of last year, which is all that can be said of today."""
    now = datetime.now()
    shift = now.replace(year=now.year - 1, day=1, hour=0, minute=0) - datetime(2025, 3, 11)
    header, *rows = logger_csv(50).splitlines()
    moved = (f"{datetime.fromisoformat(row[:16]) + shift:%Y-%m-%d %H:%M}{row[16:]}" for row in rows)
    reader = visit().arrive("#start").upload({"mast.csv": "\n".join([header, *moved])}).open("hours")
    reader.observe(f"time,temperature\n{now:%Y-%m-%d %H}:00,28")
    assert "Values taken: 1." in reader.text("#recent")
    assert reader.page.locator("#view figure").count() == 2
