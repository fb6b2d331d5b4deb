"""The command for cron."""

import os

import pandas as pd
import pytest

import dasarian
from tests.routine.gauges import days, rain_between


@pytest.fixture
def inbox(tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    return folder


@pytest.fixture
def routine(cli, inbox, tmp_path):
    common = ("--model", "net", "--output", tmp_path / "out", "--only", "north", "--crop", "maize")
    return lambda start="2021-01-11": cli("routine", inbox, *common, "--start", start)


def test_a_round_adds_issues_and_writes_and_a_second_run_changes_nothing(office, routine, inbox, tmp_path):
    for site in ("north", "east"):
        rain_between("2021-01-01", "2021-01-10", [site]).to_csv(inbox / f"{site}.csv", index=False)
    assert routine()[0] == 0
    folder = tmp_path / "out" / "2021-01-11"
    written = {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*.*")}
    assert written.keys() == {"forecast.csv", "monitor.csv", "monitor.html", "bulletins/dasarian-north.html"}
    assert pd.read_csv(folder / "forecast.csv")["mean"].equals(
        dasarian.issued(model="net", number=1).to_pandas()["mean"]
    )
    code, output, _ = routine()
    assert (code, "no new files" in output) == (0, True)
    assert {name: (folder / name).read_bytes() for name in written} == written
    assert (len(dasarian.batches(model="net").batches), len(dasarian.issued(model="net").issued)) == (1, 1)
    # An old file that is copied in again takes back no correction.
    dasarian.add(model="net", series=[days("north", "2021-01-03", [99])])
    os.utime(inbox / "north.csv", (1e9, 1e9))
    assert routine()[0] == 0
    assert len(dasarian.batches(model="net").batches) == 2


def test_the_status_tells_what_happened(on_sqlite, routine, inbox, cli, monkeypatch):
    assert routine()[0] == 4
    first = rain_between("2021-01-01", "2021-01-10")
    for age, (name, frame) in enumerate({"b.csv": first, "a.csv": first.assign(rain=first.rain + 1)}.items()):
        frame.to_csv(inbox / name, index=False)
        os.utime(inbox / name, (1e9 + age, 1e9 + age))
    (inbox / "torn.xlsx").write_bytes(b"PK\x03\x04 torn")
    code, _, errors = routine()
    assert (code, "torn.xlsx was not added" in errors) == (3, True)
    assert [(each.added, each.changed) for each in dasarian.batches(model="net").batches] == [(30, 0), (0, 30)]
    (inbox / "torn.xlsx").unlink()
    assert routine()[0] == 0
    assert cli("routine", inbox, "--model", "absent", "--output", inbox.parent / "out")[0] == 1
    assert cli("routine", inbox, "--model", "net", "--output", inbox / "out")[0] == 1
    monkeypatch.setenv("DASARIAN_DATABASE_URL", f"postgresql://user:secret@/none?host={inbox}")
    code, _, errors = routine()
    assert (code, "secret" in errors) == (75, False)


def test_a_file_of_no_site_waits_unread_and_the_watched_folder_is_no_gauge(on_sqlite, routine, inbox):
    rain_between("2021-01-01", "2021-01-10", ["north"]).drop(columns="site").to_csv(inbox / "2021-01.csv", index=False)
    code, _, said = routine()
    assert (code, "which site" in said, dasarian.batches(model="net").batches) == (3, True, ())
    (inbox / "north").mkdir()
    (inbox / "2021-01.csv").rename(inbox / "north" / "2021-01.csv")
    assert routine()[0] == 0
    assert set(dasarian.observations(model="net", added=True).to_pandas().site) == {"north"}
