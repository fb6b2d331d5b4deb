"""The database under crashes, a full disk, several writers and a read-only mount; its backup and its schema."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import event

import dasarian
from dasarian.core.series import Key, Series
from dasarian.core.steps import Step
from dasarian.jobs.context import Workspace
from dasarian.store.database import batches, schema
from dasarian.store.database.handle import FILE_NAME
from tests.routine.gauges import as_series, days, rain_between

SCHEMA_1 = Path(__file__).with_name("schema-1")
JANUARY = rain_between("2021-01-01", "2021-01-31")


def in_process(script, *arguments):
    command = [sys.executable, "-c", f"import dasarian, os, sys\n{textwrap.dedent(script)}", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def added():
    return dasarian.observations(model="net", added=True).to_pandas()


def test_a_kill_keeps_what_was_acknowledged_and_nothing_of_the_batch_in_hand(office):
    writer = in_process("""
        from dasarian.store.database import batches
        def add(count, value):
            series = {"site": "north", "variable": "rain", "step": "day", "start": "2021-01-01"}
            return dasarian.add(model="net", series=[series | {"values": [value + day % 7 for day in range(count)]}])
        print(add(3, 1).batch, flush=True)
        def die(connection, *rest, **more):
            # As when a large batch outgrows the cache, some of it has reached the file by now.
            if connection.engine.name == "sqlite":
                connection.exec_driver_sql("PRAGMA cache_size = 1")
                connection.exec_driver_sql("UPDATE dasarian_standing SET numbers = zeroblob(3000000)")
            os.kill(os.getpid(), 9)
        batches._advance = die
        add(40, 2)
    """)
    assert (writer.communicate()[0], writer.returncode) == ("1\n", -signal.SIGKILL)
    assert added().value.tolist() == [1, 2, 3]
    assert dasarian.add(model="net", series=[days("north", "2021-01-04", [4])]).batch == 2


def test_writers_in_several_processes_lose_nothing(office):
    script = """
        for day in range(1, 13):
            own = {"site": "north", "variable": "rain", "step": "day", "start": f"2021-0{sys.argv[1]}-{day:02}"}
            dasarian.add(model="net", series=[own | {"values": [day + 0.5]}])
            dasarian.add(model="net", series=[own | {"start": f"2021-04-{day:02}", "values": [day + 0.5]}])
    """
    writers = [in_process(script, month) for month in (1, 2, 3)]
    assert [writer.communicate() and writer.returncode for writer in writers] == [0, 0, 0]
    assert added().value.tolist() == [day + 0.5 for day in range(1, 13)] * 4
    # April's days were sent by all three, and kept once.
    assert [each.number for each in dasarian.batches(model="net").batches] == list(range(1, 49))


def test_a_full_disk_keeps_nothing_of_the_batch(local):
    assert (
        local.post("/models/net/observations", json={"series": [days("north", "2021-01-01", [1])]}).status_code == 200
    )
    engine = local.app.state.dasarian.workspace.database.engine
    if engine.name == "sqlite":
        # SQLite then fails as it does when the file cannot grow.
        event.listen(engine, "connect", lambda raw, _: raw.execute("PRAGMA max_page_count = 1"))
    else:
        with engine.begin() as connection:
            connection.exec_driver_sql(
                "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';"
                "CREATE TRIGGER no_room BEFORE INSERT ON dasarian_standing EXECUTE FUNCTION no_room()"
            )
    answer = local.post("/models/net/observations", json={"series": as_series(rain_between("2021", "2022-12-31"))})
    assert (answer.status_code, answer.json()["code"]) == (507, "database.full")
    assert (added().value.tolist(), len(dasarian.batches(model="net").batches)) == ([1], 1)


@pytest.mark.parametrize("has_database", [False, True])
def test_a_read_only_store_serves_and_refuses_writes(on_sqlite, has_database):
    if has_database:
        dasarian.add(JANUARY, model="net")
    for path in (on_sqlite, *on_sqlite.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)
    script = """
        try:
            print(dasarian.forecast(model="net").start)
            dasarian.add(model="net", records=[{"site": "north", "time": "2021-03-02", "rain": 9}])
        except dasarian.DasarianError as error:
            print(error.code)
    """
    command = [sys.executable, "-c", f"import dasarian\n{textwrap.dedent(script)}"]
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root may write anywhere, and setpriv is not there to take that away")
        command = ["setpriv", "--bounding-set=-dac_override", *command]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    on_sqlite.chmod(0o755)
    assert said == ["2021-02-01" if has_database else "2021-01-01", "database.read_only"]


def test_a_backup_restores_into_either_kind_of_database(office, cli, tmp_path):
    def everything():
        listed = (dasarian.batches, dasarian.issued, dasarian.verify, dasarian.forecast)
        return [job(model="net").to_json() for job in listed], dasarian.issued(model="net", number=1).to_json()

    dasarian.issue(model="net")
    dasarian.add(JANUARY, model="net", sites=[{"name": "north", "latitude": -8}])
    before, backup = everything(), tmp_path / "backup.sqlite"
    assert cli("backup", backup)[0] == 0
    assert "replaces nothing" in cli("backup", backup)[2]
    assert "not empty" in cli("restore", backup)[2]
    dasarian.add(model="net", series=[days("north", "2021-01-05", [90])])
    assert everything() != before
    with Workspace.at().database.writing("") as connection:
        schema.metadata.drop_all(connection)
    (torn := tmp_path / "torn.sqlite").write_bytes(backup.read_bytes()[:-9000])
    assert "not a whole backup" in cli("restore", torn)[2]
    assert cli("restore", backup)[0] == 0
    assert everything() == before


def test_a_database_of_schema_1_opens_whole(office, cli):
    assert cli("restore", SCHEMA_1 / "database.sqlite")[0] == 0
    listed = dasarian.batches(model="net").batches
    assert [(each.source, each.added, each.changed, bool(each.undone)) for each in listed] == [
        ("january.csv", 93, 0, False),
        ("a correction", 0, 1, False),
        ("a mistake", 0, 1, True),
    ]
    expected = JANUARY.set_index(["site", "date"]).rain.copy()
    expected["north", "2021-01-05"] = 55.5
    assert added().set_index(["site", "date"]).value.to_dict() == expected.to_dict()
    assert dasarian.issued(model="net", number=1).to_json() == (SCHEMA_1 / "issued.json").read_text("utf-8")
    issued, (scores,) = dasarian.issued(model="net", number=1).to_pandas(), dasarian.verify(model="net").hindcasts
    assert scores.bias == pytest.approx((issued["mean"].sum() - expected.sum()) / 9)
    assert dasarian.monitor(model="net", only=["north"]).sites[0].latitude == -8


def test_a_later_schema_and_a_damaged_file_are_named(on_sqlite, cli):
    shutil.copy(SCHEMA_1 / "database.sqlite", file := on_sqlite / FILE_NAME)
    assert dasarian.forecast(model="net").start == "2021-02-01"
    with closing(sqlite3.connect(file)) as raw, raw:
        raw.execute("UPDATE dasarian_schema SET version = 2")
    assert "has schema 2" in cli("forecast", "--model", "net")[2]
    file.write_bytes(b"not a database" * 99)
    assert "restore a backup" in cli("forecast", "--model", "net")[2]


_BATCH = st.dictionaries(st.integers(-3, 3).map(lambda n: n * 200) | st.integers(510, 514), st.floats(0, 9), min_size=1)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(sent=st.lists(_BATCH, min_size=1, max_size=5), undone=st.sets(st.integers(1, 5)))
def test_what_stands_is_the_batches_that_are_not_undone_laid_in_order(office, sent, undone):
    name, expected = os.urandom(4).hex(), {}
    with Workspace.at().database.writing(name) as connection:
        for number, values in enumerate(sent, 1):
            numbers = np.array([values.get(day, np.nan) for day in range(min(values), max(values) + 1)])
            facts = dict.fromkeys(("added", "changed", "unchanged", "refused"), 0)
            batches.append(
                connection, name, [Series("a", "rain", Step.DAY, min(values), numbers)], [], source="", **facts
            )
            expected |= {} if number in undone else {day: (value, number) for day, value in values.items()}
        for number in undone & set(range(1, len(sent) + 1)):
            batches.undo(connection, name, number)
        kept = batches.load(connection, name).kept.get(Key("a", "rain"), {}).get(Step.DAY)
    rows = enumerate(zip(kept.series.values, kept.batches, strict=True), kept.series.start) if kept else ()
    assert {day: pair for day, pair in rows if pair[1]} == expected
