"""What the service makes of typed rows. These need no browser."""

import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dasarian.jobs.typed import LONGEST_TEXT


def typed(client, text, **fields):
    body = {"text": text, "site": {"name": "synthetic-station"}, "variables": ["rain", "wind_speed"]}
    return client.post("/views/typed", json=body | {"data_step": "dasarian"} | fields)


def values(answer):
    return {(each["variable"], each["step"], each["start"]): each["values"] for each in answer.json()["series"]}


@pytest.mark.parametrize(
    "text",
    [
        "date,rain\n2025-12-11,84.5\n\n2025-12-21,0",
        "date,rain\n2025-12-21\tTTU\n2025-12-11\t84,5\t",
        "Tanggal; Curah hujan\r\n11/12/2025; 84,5\r\n21/12/2025; 0",
        "date rain\n2025-12-11 84,5\n2025-12-21 0",
        "rain (cm),date,site\n8.45,2025-12-11,synthetic-station\n0,2025-12-21,\n9,2025-12-01,another",
        "date,rain\n2025-12-11,1\n2025-12-11,84.5\nDate;Leave it out;Rain\n2025-12-21;7;0",
    ],
)
def test_every_way_of_writing_gives_the_same(client, text):
    assert values(typed(client, text)) == {("rain", "dasarian", "2025-12-11"): [84.5, 0]}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("2025-12-11,84,5,3", "do not match the names"),
        ("2025-12-11,84", "do not match the names"),
        ("2025-12-15,84,", "cannot stand for a dasarian"),
        ("2025-12-11T07:00Z,84,", "without a zone"),
        (f"{date.today().year + 1}-01-01,84,", "has not ended"),
        ("2025-12-11,<b>1</b>,", "&lt;b&gt;1&lt;/b&gt;"),
    ],
)
def test_a_doubtful_row_is_refused(client, row, reason):
    answer = typed(client, f"date,rain,wind_speed\n{row}").json()
    assert (answer["series"], answer["refused"]) == ([], 1)
    assert reason in answer["html"]


def test_two_dates_in_one_dasarian_are_days(client):
    answer = typed(client, "date,rain\n2026-01-01,17\n2026-01-02,3", model="demo")
    assert values(answer) == {("rain", "day", "2026-01-01"): [17, 3]}
    assert "the forecast does not change" in answer.json()["html"]


def test_a_corrected_day_comes_with_the_rest_of_its_dasarian(client):
    asked = {"model": "demo-daily", "site": {"name": "synthetic-daily"}, "variables": ["rain"], "data_step": "day"}
    ((name, days),) = values(typed(client, "2025-12-12,99.5", **asked)).items()
    assert (name, len(days), days[1]) == (("rain", "day", "2025-12-11"), 10, 99.5)
    assert None not in days


def test_a_mistyped_year_costs_only_its_own_hour(client):
    rows = "".join(f"\n{year}-12-11 0{hour}:00,1" for hour, year in enumerate((2025, 1925, 2025)))
    answer = typed(client, f"time,rain{rows}", data_step="hour")
    assert values(answer) == {("rain", "hour", "2025-12-11T00:00"): [1, None, 1]}
    assert "Check the year" in answer.json()["html"]


def test_one_row_s_unit_is_never_applied_to_another(client):
    answer = typed(client, "date;rain (in)\n2025-12-11;1\ndate;rain\n2025-12-21;25.4")
    assert (values(answer), answer.json()["refused"]) == ({("rain", "dasarian", "2025-12-11"): [25.4]}, 1)


def test_too_much_text_is_refused(client):
    assert typed(client, "1" * (LONGEST_TEXT + 1)).status_code == 422
    assert typed(client, "a " * 51).json()["code"] == "recent.too_wide"


@given(st.lists(st.sampled_from(["3", "12,5", "-1", "7e9", "x", "1l2", "9999"]), min_size=1, max_size=12))
def test_each_cell_is_either_taken_or_refused(client, cells):
    rows = (f"2024-{month:02}-01;{cell}" for month, cell in enumerate(cells, 1))
    answer = typed(client, "\n".join(["date;rain (mm)", *rows])).json()
    good = [cell in ("3", "12,5") for cell in cells]
    assert len(answer["records"]) == sum(good)
    assert re.findall(r"Row (\d+)", answer["html"]) == [str(row) for row, fine in enumerate(good, 2) if not fine]


@given(st.text("0123456789-/.,;:\t\n xTZ+", max_size=60))
def test_no_text_is_a_fault_of_the_service(client, text):
    assert typed(client, f"date,rain\n{text}").status_code in (200, 422)
