import subprocess
import sys
import time
import weakref
from dataclasses import replace
from datetime import date

import psutil
import pytest

from dasarian.cli.files import FileReader
from dasarian.core import synthetic
from dasarian.core.errors import InputError
from dasarian.core.series import Panel
from dasarian.store.versions import Store
from training import run
from training.work import Task


@pytest.mark.parametrize(
    ("family", "tasks", "jobs", "expected"),
    [
        ("outlook", 5, -1, 1),
        ("outlook", 200, -1, 2),
        ("outlook", 1000, -1, 4),
        ("outlook", 1000, 12, 12),
        ("outlook", 10_000, -1, 16),
        ("svr", 5, -1, -1),
    ],
)
def test_a_large_machine_starts_only_the_processes_that_pay(monkeypatch, family, tasks, jobs, expected):
    monkeypatch.setattr(run, "cpu_count", lambda: 16)
    monkeypatch.setattr(run, "Parallel", lambda n_jobs, **_: lambda _: [[n_jobs]])
    assert set(run._run_here([Task([family], None, {})] * tasks, jobs)) == {expected}


TRAINS_FOR_EVER = """
import sys, time
from datetime import date
from dasarian.core import synthetic
from training.run import fit_and_backtest
import training.run

def stall(results, total):
    next(iter(results))
    print("working", flush=True)
    time.sleep(60)

training.run.FEW_TASKS = 0
fit_and_backtest(synthetic.station(date(2026, 1, 1), years=3), families=["climatology"], jobs=2, progress=stall)
"""


def test_the_workers_end_when_the_run_is_killed():
    with psutil.Popen(
        [sys.executable, "-c", TRAINS_FOR_EVER], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as parent:
        assert parent.stdout.readline() == b"working\n"
        children = parent.children(recursive=True)
        parent.kill()
    deadline = time.monotonic() + 15
    while (left := list(filter(alive, children))) and time.monotonic() < deadline:
        time.sleep(0.1)
    for each in left:
        each.kill()
    assert len(children) >= 2
    assert left == []


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_shard_is_written_as_soon_as_its_sites_are_done(tmp_path):
    rain = synthetic.network(date(2026, 1, 1)).series[0]
    panel, on_disk = Panel.of([replace(rain, site=f"cell-{number:02}") for number in range(40)]), []

    def watch(results, total):
        for result in results:
            on_disk.append(len(list(tmp_path.glob("grid/.scratch-*/sites-*"))))
            yield result

    model = run.train(panel, Store(tmp_path), "grid", families=["climatology"], jobs=1, progress=watch)
    assert on_disk == [0] * 16 + [1] * 16 + [2] * 8
    assert all(model.fit("climatology", key) for key in panel.keys)


def test_a_store_that_cannot_be_written_is_found_before_any_fitting(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="No version can be written"):
        run.train(synthetic.network(date(2026, 1, 1)), Store(tmp_path / "file"), "a", progress=pytest.fail)


def test_the_command_lets_the_readings_go_before_it_fits(cli, tmp_path, monkeypatch):
    """A grid's readings take three times the room of its panel."""
    read, fit, readings, alive = FileReader.read, run.fit_and_backtest, [], []

    def reading(*given):
        readings.append(weakref.ref(found := read(*given)))
        return found

    monkeypatch.setattr(FileReader, "read", reading)
    monkeypatch.setattr(
        run, "fit_and_backtest", lambda *given, **how: alive.append(readings[0]()) or fit(*given, **how)
    )
    rows = (f"{year}-{month:02}-01,{month * year % 200}" for year in range(2010, 2015) for month in range(1, 13))
    (source := tmp_path / "rain.csv").write_text("\n".join(["date,rain", *rows]))
    assert cli("train", source, "--name=a", "--family=outlook", "--artifacts", tmp_path / "store")[0] == 0
    assert alive == [None]
