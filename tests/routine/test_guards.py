"""What is refused costs no input file and keeps nothing, and every job agrees on today."""

import json
from datetime import datetime, timedelta

import pytest

import dasarian
from dasarian.core import periods
from tests.limits.bodies import AREA
from tests.routine.gauges import days, rain_between

GUIDANCE = "source,issued,site,variable,start,end,member,value\n"
GUIDANCE += "e,2025-12-20,synthetic-station,rain,2026-01-01,2026-03-31,anomaly,50\n"


@pytest.mark.parametrize(
    ("keyword", "name", "text", "prefix"),
    [
        ("guidance", "centre.csv", GUIDANCE, ""),
        ("guidance", "centre.csv", GUIDANCE, "ecmwf="),
        ("places", "farms.csv", "name,lat,lon\nfarm,-8.7,116.2\n", ""),
        ("areas", "areas.geojson", json.dumps(AREA), ""),
        ("boundaries", "coast.json", json.dumps(AREA), ""),
    ],
)
def test_no_output_replaces_a_file_of_the_request(store, cli, tmp_path, keyword, name, text, prefix):
    (path := tmp_path / name).write_text(text)
    result = dasarian.forecast(model="demo", artifacts=store, horizon=1, **{keyword: f"{prefix}{path}"})
    with pytest.raises(dasarian.InputError, match="is one of the inputs"):
        result.save(path)
    asked = ("forecast", "--model", "demo", "--artifacts", store, f"--{keyword}", f"{prefix}{path}")
    assert "is one of the inputs" in cli(*asked, "--output", path)[2]
    assert path.read_text() == text
    assert "_inputs" not in result.to_json()


def test_the_answer_of_add_does_not_replace_what_was_added(on_sqlite, tmp_path):
    rain_between("2021-01-01", "2021-01-10").to_csv(path := tmp_path / "new.csv", index=False)
    with pytest.raises(dasarian.InputError, match="is one of the inputs"):
        dasarian.add(path, model="net").save(path)


def test_an_output_that_is_refused_keeps_nothing(office, cli, tmp_path):
    rain_between("2021-01-01", "2021-01-10").to_csv(new := tmp_path / "new.csv", index=False)
    table, bulletin = ("--output", tmp_path / "out.csv", "--table"), ("--output", tmp_path / "out.html")
    assert cli("issue", "--model", "net", *table, "forcast")[0] == 1
    assert cli("issue", "--model", "net", *bulletin, "--crop", "maze")[0] == 1
    assert cli("add", new, "--model", "net", *table, "refusal")[0] == 1
    assert dasarian.issued(model="net").issued == dasarian.batches(model="net").batches == ()
    assert not list(tmp_path.glob("out.*"))
    assert cli("issue", "--model", "net", *table, "sites")[0] == 0
    assert cli("add", new, "--model", "net", *table, "refusals")[0] == 0
    assert (len(dasarian.issued(model="net").issued), len(dasarian.batches(model="net").batches)) == (1, 1)


@pytest.mark.parametrize(
    ("known", "today"), [({}, 10), ({"longitude": 140}, 11), ({"longitude": -40}, 10), ({"utc_offset": 9}, 11)]
)
def test_the_gate_a_batch_and_an_issue_have_the_same_today(on_sqlite, monkeypatch, known, today):
    """This machine keeps UTC, where it is the evening of 10 January."""
    monkeypatch.setattr(periods, "local_now", lambda hours: datetime(2021, 1, 10, 20) + timedelta(hours=hours or 0))
    monkeypatch.setattr("dasarian.quality.gate.time.time", lambda: datetime(2021, 1, 11).timestamp())
    given = {
        "model": "net",
        "series": [days("north", "2021-01-01", range(12, 0, -1))],
        "sites": [{"name": "north", **known}],
    }
    future = next(each for each in dasarian.forecast(**given).warnings if "2021-01-1" in each)
    assert f"2021-01-{today + 1}" in future
    assert dasarian.add(**given, allow_future=True).added == today
    assert dasarian.issue(model="net", only=["north"], start="2021-01-01").hindcast == (today == 11)


def test_new_neighbours_may_send_a_second_batch_before_their_first_dasarian_ends(on_sqlite):
    sites = [{"name": f"new-{n}", "latitude": -8, "longitude": 110 + n / 100} for n in range(4)]
    for start in ("2021-01-01", "2021-01-04", "2020-12-25"):
        series = [days(site["name"], start, [4, 0, 9]) for site in sites]
        assert dasarian.add(model="net", series=series, sites=sites).added == 12
