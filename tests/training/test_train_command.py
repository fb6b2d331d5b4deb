import json
from datetime import datetime

import pandas as pd
import pytest

from dasarian.core import synthetic
from dasarian.store.upkeep import pin
from dasarian.store.versions import Store


@pytest.fixture
def train(cli, tmp_path):
    log = synthetic.logger(datetime(2025, 3, 1), days=59)
    pd.DataFrame({"time": log.times, **log.columns}).to_csv(tmp_path / "log.csv", index=False)
    return lambda *more: cli("train", tmp_path / "log.csv", "--name", "farm", "--artifacts", tmp_path, *more)


def test_kind_mts_stores_the_analysis_that_was_asked_for(train, cli, tmp_path):
    asked = ["--parameter", "humidity", "--parameter", "pressure", "--group-by", "all", "--lead", "1h"]
    assert train("--kind", "mts", *asked)[0] == 0
    assert Store(tmp_path).open("farm", 1).kind == "mts"
    stored = json.loads(cli("mts", "--model", "farm", "--artifacts", tmp_path, "--format", "json")[1])
    direct = json.loads(cli("mts", tmp_path / "log.csv", *asked, "--format", "json")[1])
    assert len(stored["groups"]) == 1
    assert stored["groups"] == direct["groups"]


@pytest.mark.parametrize(
    "given",
    [
        "--kind mts --family outlook",
        "--kind mts --option svr.c=1",
        "--kind mts --options options.toml",
        "--kind mts --step month",
        "--kind mts --indices dmi.txt",
        "--kind mts --jobs 1",
        "--kind mts --scheduler tcp://127.0.0.1:0",
        "--parameter humidity",
        "--group-by season",
        "--lead 3h",
        "--kind forecast --main-site log",
        "--scheduler tcp://127.0.0.1:0 --jobs 2",
    ],
)
def test_an_option_that_would_be_ignored_is_refused(train, tmp_path, given):
    code, _, error = train(*given.split())
    assert code == 1
    assert error.startswith(f"Error: {given.split()[-2]}: ")
    assert Store(tmp_path).names() == []


@pytest.mark.parametrize("given", ["--kind mts --group-by all", "--step hour --family climatology"])
def test_a_pin_that_hides_the_new_version_is_named(train, tmp_path, given):
    assert "pinned" not in train(*given.split())[1]
    pin(Store(tmp_path), "farm", 1)
    published, note = train(*given.split())[1].splitlines()[-2:]
    assert published.startswith("Published version 2 of farm")
    assert note.startswith("farm is pinned to version 1")
