import socket
import sys
from datetime import date

import pytest

from dasarian.core import periods, synthetic
from dasarian.core.errors import InputError
from dasarian.core.series import Panel, Site
from dasarian.core.steps import Step
from dasarian.reading import read
from dasarian.store.versions import Store
from training import cluster as on_dask
from training.cluster import ClusterError, run_on_cluster
from training.run import train
from training.work import Task

GAUGES = tuple(Site(f"gauge-{number}", -8.5, 116 + number / 50) for number in range(60))


def gauges(count):
    return synthetic.network(date(2026, 1, 1), years=12, sites=GAUGES[:count])


def one_task():
    return [Task(["climatology"], gauges(1), {})]


def stored(panel, folder, **how):
    """The manifest, which holds every shard's checksum and the scores, without what tells the time."""
    manifest = train(panel, Store(folder), "rain", **how).manifest
    return {key: value for key, value in manifest.items() if key not in ("created", "checksum")}


@pytest.fixture(scope="module", autouse=True)
def small_blocks():
    """So that a few gauges are shared among the workers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("training.work.SERIES_IN_BLOCK", 8)
        patch.setattr("training.run.FEW_TASKS", 20)
        yield


@pytest.fixture(scope="module", params=["synthetic", "bali"])
def trained_here(request, tmp_path_factory):
    panel = gauges(60)
    if request.param == "bali":
        reading = read([request.getfixturevalue("shared") / "data/grids/bali-monthly-rain.nc"])
        panel = Panel.of(reading.series(Step.MONTH), reading.sites.values())
    return panel, stored(panel, tmp_path_factory.mktemp("local"), jobs=2)


def test_the_number_of_processes_changes_nothing(tmp_path):
    assert stored(gauges(24), tmp_path / "one", jobs=1) == stored(gauges(24), tmp_path / "two", jobs=2)


def test_a_cluster_publishes_what_one_machine_does(cluster, trained_here, tmp_path, monkeypatch):
    monkeypatch.setattr(on_dask, "BLOCKS_IN_FLIGHT", 4)
    panel, expected = trained_here
    assert stored(panel, tmp_path, scheduler=cluster.address) == expected


def test_a_worker_killed_half_way_changes_nothing(cluster, trained_here, tmp_path):
    def kill_half_way(results, total):
        for done, result in enumerate(results):
            if done == total // 2:
                cluster.kill_a_busy_worker()
            yield result

    panel, expected = trained_here
    assert stored(panel, tmp_path, scheduler=cluster.address, progress=kill_half_way) == expected
    assert len(cluster.workers) == 1


def test_the_command_sends_a_network_family_and_its_options(cluster, cli, tmp_path):
    lines = [
        f"{series.site},rain,{periods.label(series.step, period)},{value}"
        for series in gauges(3).series
        for period, value in enumerate(series.values, series.start)
    ]
    (tmp_path / "rain.csv").write_text("\n".join(["site,variable,date,value", *lines]))
    command = ["train", tmp_path / "rain.csv", "--name", "rain", "--artifacts", tmp_path, "--family", "gstar-sur"]
    command += ["--option", "gstar-sur.lags=1,2"]
    assert cli(*command, "--jobs", 1)[0] == cli(*command, "--scheduler", cluster.address)[0] == 0
    here, there = (Store(tmp_path).open("rain", number).manifest["checksums"] for number in (1, 2))
    assert "gstar-sur-network-rain" in there
    assert there == here


def test_a_worker_with_another_release_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(on_dask.metadata, "version", lambda _: "0.0.1")
    with pytest.raises(ClusterError, match=r"A worker has dasarian .* this is 0\.0\.1"):
        list(run_on_cluster(one_task(), cluster.address))


def test_a_scheduler_without_workers_is_given_up_on(empty_cluster, monkeypatch, caplog):
    monkeypatch.setattr(on_dask, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(on_dask, "NO_WORKER_SECONDS", 0.2)
    with pytest.raises(ClusterError, match="has no workers"):
        list(run_on_cluster(one_task(), empty_cluster.address))
    assert "Waiting up to 0.2 s" in caplog.text


def test_a_lost_scheduler_publishes_nothing(empty_cluster, monkeypatch, tmp_path):
    monkeypatch.setattr(on_dask, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(on_dask, "CONNECT_SECONDS", 2)
    monkeypatch.setattr(on_dask.logger, "warning", lambda *_: empty_cluster.scheduler.kill())
    with pytest.raises(ClusterError, match="scheduler was lost"):
        train(gauges(1), Store(tmp_path), "rain", families=["outlook"], scheduler=empty_cluster.address)
    assert Store(tmp_path).names() == []


@pytest.mark.parametrize("listening", [False, True])
def test_an_address_where_no_scheduler_answers(monkeypatch, listening):
    monkeypatch.setattr(on_dask, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        with pytest.raises(ClusterError, match="No Dask scheduler answered"):
            list(run_on_cluster(one_task(), f"127.0.0.1:{silent.getsockname()[1]}"))


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port", "pigeon://127.0.0.1:0"])
def test_an_address_that_is_none(address):
    with pytest.raises(InputError, match="tcp://HOST:PORT"):
        list(run_on_cluster(one_task(), address))


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ClusterError, match=r"\[dask\]"):
        list(run_on_cluster(one_task(), "tcp://127.0.0.1:0"))
