import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from dasarian.core.errors import ArtifactError, InputError, NotFoundError
from dasarian.store import catalog
from dasarian.store.catalog import Catalog
from dasarian.store.versions import Store


def publish(root, mark=0):
    return Store(root).publish("farm", "test", {"mark": mark}, [("part", np.arange(500) + mark)])


def test_runs_at_once_get_their_own_numbers(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        versions = list(pool.map(lambda mark: publish(tmp_path, mark), range(16)))
    assert sorted(version.number for version in versions) == list(range(1, 17))
    assert [version.load("part")[0] for version in versions] == list(range(16))


def test_a_failed_run_leaves_nothing(tmp_path):
    with pytest.raises(TypeError):
        Store(tmp_path).publish("farm", "test", {}, [("good", 1), ("bad", object())])
    assert not list((tmp_path / "farm").iterdir())


@pytest.mark.parametrize("file", ["manifest.json", "part.joblib"])
def test_a_half_copied_version_waits_until_it_is_whole(tmp_path, monkeypatch, file):
    monkeypatch.setattr(catalog, "RETRY_SECONDS", 0)
    publish(tmp_path / "served")
    source, target = publish(tmp_path / "elsewhere", 7).folder, tmp_path / "served" / "farm" / "v2"
    served = Catalog(tmp_path / "served")
    shutil.copytree(source, target)
    (target / file).write_bytes((source / file).read_bytes()[:200])
    assert served.version("farm").number == 1
    assert list(served.faults("farm")) == [2]
    with pytest.raises(ArtifactError, match="damaged"):
        served.version("farm", 2)

    shutil.copy(source / file, target)
    assert served.version("farm").load("part")[0] == 7
    assert served.faults("farm") == {}


@pytest.mark.parametrize(("change", "message"), [({"format": 3}, "Upgrade dasarian"), ({"mark": 1}, "checksum")])
def test_a_changed_manifest_is_refused(tmp_path, change, message):
    path = publish(tmp_path).folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(ArtifactError, match=message):
        Store(tmp_path).open("farm", 1)


@pytest.mark.parametrize("name", ["../farm", "a/b", "..", "", ".hidden", "farm\n", "x" * 65])
def test_no_name_reaches_outside_the_store(tmp_path, name):
    publish(tmp_path)
    store = Store(tmp_path / "inner")
    store.root.mkdir()
    with pytest.raises(InputError):
        store.publish(name, "test", {}, [])
    with pytest.raises(NotFoundError):
        store.require(name)


def test_a_model_that_is_deleted_and_trained_again_is_reopened(tmp_path):
    publish(tmp_path)
    served = Catalog(tmp_path)
    served.version("farm")
    shutil.rmtree(tmp_path / "farm")
    publish(tmp_path, 7)
    assert served.ready("farm") is None
    assert served.version("farm").manifest["mark"] == 7
