import errno
import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from dasarian.core.errors import ArtifactError, InputError
from dasarian.jobs.models.job import listed
from dasarian.store import artifact as version
from dasarian.store import catalog, upkeep
from dasarian.store.catalog import Catalog
from dasarian.store.versions import Store


@pytest.fixture
def four(tmp_path):
    store = Store(tmp_path)
    for mark in range(1, 5):
        store.publish("farm", "test", {}, [("part", np.full(500, mark))])
    return store


def corrupt(store, number):
    path = store.folder("farm", number) / "part.joblib"
    path.write_bytes(path.read_bytes()[:-50] + bytes(50))


def test_a_pin_holds_through_later_training_until_it_is_lifted(four):
    served = Catalog(four.root)
    assert served.version("farm").number == 4
    upkeep.pin(four, "farm", 2)
    four.publish("farm", "test", {}, [])
    assert (listed(served, "farm").version, listed(served, "farm").pinned) == (2, 2)
    assert served.version("farm", 5).number == 5
    upkeep.pin(four, "farm", None)
    assert listed(served, "farm").version == 5


def test_rolling_back_steps_over_damage_and_stops_at_the_first(four):
    corrupt(four, 3)
    assert [upkeep.roll_back(four, "farm") for _ in range(2)] == [2, 1]
    with pytest.raises(InputError, match="no earlier"):
        upkeep.roll_back(four, "farm")


def test_pruning_spares_the_pinned_version(four):
    upkeep.pin(four, "farm", 2)
    assert upkeep.prune(four, "farm", 1) == [3, 1]


def test_pruning_does_not_count_a_damaged_version_as_kept(four):
    corrupt(four, 4)
    assert upkeep.prune(four, "farm", 1) == [2, 1]


def test_pruning_spares_what_a_service_still_has_open(four):
    served = Catalog(four.root)
    served.version("farm")
    four.publish("farm", "test", {}, [])
    assert upkeep.prune(four, "farm", 1) == [3, 2, 1]
    served.version("farm")
    assert upkeep.prune(four, "farm", 1) == [4]


def test_a_large_version_that_proves_corrupt_gives_way_to_the_last_good_one(four, monkeypatch):
    monkeypatch.setattr(catalog, "VERIFY_AT_START_BYTES", 0)
    corrupt(four, 4)
    served = Catalog(four.root)
    with pytest.raises(ArtifactError, match="checksum"):
        served.version("farm").load("part")
    assert served.ready("farm") is None
    assert served.version("farm").load("part")[0] == 3


KILLED = """
import os, signal, sys
from dasarian.store.versions import Store

left, sync = [int(sys.argv[2])], os.fsync
def fsync(descriptor):
    left[0] -= 1
    if not left[0]:
        os.kill(os.getpid(), signal.SIGKILL)
    sync(descriptor)
os.fsync = fsync
Store(sys.argv[1]).publish("farm", "test", {}, [("part", [5]), ("other", [5])])
"""


@pytest.mark.parametrize(("write", "newest"), [(1, 4), (2, 4), (3, 4), (4, 4), (5, 5)])
def test_a_run_killed_at_any_write_damages_nothing(four, write, newest):
    assert subprocess.run([sys.executable, "-c", KILLED, four.root, str(write)]).returncode == -signal.SIGKILL
    served = Catalog(four.root)
    assert served.version("farm").load("part")[0] == newest
    assert served.faults("farm") == {}

    for leftover in (four.root / "farm").glob(".*"):
        os.utime(leftover, (0, 0))
    upkeep.prune(four, "farm", 9)
    assert len(list((four.root / "farm").iterdir())) == newest


def test_a_full_disk_damages_nothing(four, monkeypatch):
    def fill(path, data):
        path.write_bytes(data[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(version, "write_durably", fill)
    with pytest.raises(OSError, match="No space"):
        four.publish("farm", "test", {}, [("part", [5])])
    assert sorted(each.name for each in (four.root / "farm").iterdir()) == ["v1", "v2", "v3", "v4"]


def test_from_the_command_line(cli, four):
    def after(*options):
        code, output, _ = cli("models", "farm", *options, "--artifacts", four.root, "--format", "json")
        assert code == 0
        (model,) = json.loads(output)["models"]
        return model["version"], model["versions"]

    assert after("--rollback") == (3, [1, 2, 3, 4])
    assert after("--pin", 1) == (1, [1, 2, 3, 4])
    assert "1 (pinned)" in cli("models", "--artifacts", four.root)[1]
    assert after("--prune", 1) == (1, [1, 4])
    assert after("--unpin") == (4, [1, 4])
    assert cli("models", "--prune", 1, "--artifacts", four.root)[0] == 1


@pytest.mark.parametrize(
    ("change", "expected"),
    [(lambda store: store.publish("farm", "test", {}, []), 5), (lambda store: upkeep.roll_back(store, "farm"), 3)],
)
def test_a_change_to_a_folder_that_was_long_quiet_shows_at_once(four, monkeypatch, change, expected):
    monkeypatch.setattr(catalog.time, "monotonic", lambda: 0.0)
    os.utime(four.root / "farm", (1e9, 1e9))
    served = Catalog(four.root)
    assert [served.in_use("farm").number for _ in range(3)] == [4, 4, 4]
    change(four)
    assert served.in_use("farm").number == expected


def test_a_drive_that_hides_a_folders_change_delays_a_new_version_by_a_second_at_most(four, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(catalog.time, "monotonic", lambda: now[0])
    os.utime(four.root / "farm", (1e9, 1e9))
    served = Catalog(four.root)
    assert [served.in_use("farm").number for _ in range(3)] == [4, 4, 4]
    four.publish("farm", "test", {}, [])
    os.utime(four.root / "farm", (1e9, 1e9))
    now[0] = 1.0
    assert served.in_use("farm").number == 5
