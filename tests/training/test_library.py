"""`train`, `evaluate` and `models` as a program calls them."""

import csv
import io
from dataclasses import FrozenInstanceError

import numpy as np
import orjson
import pandas as pd
import pytest
from fastapi.testclient import TestClient

import dasarian
from dasarian.core.series import Key
from dasarian.jobs.context import Workspace
from dasarian.store.model import open_model
from service.app import create_app
from service.settings import Settings
from tests.schemas import check_against

MONTHS = pd.date_range("2010-01-01", periods=120, freq="MS")
RAIN = np.random.default_rng(0).gamma(3, 40, 120).round(1)
FRAME = pd.concat(
    pd.DataFrame({"date": MONTHS[-count:], "site": site, "variable": "rain", "value": RAIN[-count:]})
    for site, count in (("old", 120), ("new", 9))
)
NINO = {"name": "nino34", "start": "2005-01-01", "values": np.sin(np.arange(180) / 7)}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    root = tmp_path_factory.mktemp("store")
    dasarian.train(FRAME, name="two", families=["outlook"], indices=[NINO], artifacts=root)
    return root


def test_a_stored_backtest_is_the_one_that_the_same_data_give_afresh(store):
    stored = dasarian.evaluate(model="two", artifacts=store)
    fresh = dasarian.evaluate(FRAME, families="outlook", indices=[NINO], artifacts=store)
    assert stored.leaderboard == fresh.leaderboard
    assert sorted(stored.to_pandas()["family"]) == ["climatology", "outlook"]
    assert stored.to_pandas("by_lead")["lead"].tolist() == [*range(1, 13)] * 2
    with pytest.raises(FrozenInstanceError):
        stored.leaderboard[0].skill = 1


def test_results_are_as_their_types_say(store):
    given = dasarian.evaluate(actual=[80, None, 45], forecast=np.array([92, 101, 50]))
    assert (given.count, given.mae) == (2, 8.5)
    model = dasarian.models("two", artifacts=store)
    assert (model.indices, model.sites[0].name) == ({"nino34": "2019-12-01"}, "old")
    for result in (given, model, dasarian.models(artifacts=store), dasarian.evaluate(model="two", artifacts=store)):
        check_against(type(result), result.to_json())
        assert len(result.to_pandas())


def test_a_stored_reason_is_worded_for_each_reader(store):
    client = TestClient(create_app(Settings(artifacts=store, request_log=False)))
    for lang, words in (("en", "this series has 9"), ("id", "deret ini hanya 9")):
        assert words in client.get(f"/models/two?lang={lang}").json()["skipped"][0]["reason"]
    rows = list(csv.DictReader(io.StringIO(client.get("/metrics?model=two&format=csv&by_lead=true").text)))
    answer = orjson.loads(dasarian.evaluate(model="two", artifacts=store).to_json())
    assert [float(row["rmse"]) for row in rows] == [row["rmse"] for row in answer["scores"]]
    assert client.get("/metrics?model=two&format=xlsx").content.startswith(b"PK")


def test_a_stored_array_cannot_be_changed(store):
    model = open_model(Workspace.at(store).catalog.version("two"))
    with pytest.raises(ValueError, match="read-only"):
        model.history(Key("old", "rain")).values[0] = 0


@pytest.mark.parametrize(
    ("keywords", "field"),
    [({"name": "../up"}, "name"), ({"name": "a", "options": {"svr": {"kernal": "rbf"}}}, "svr.kernal"), ({}, "name")],
)
def test_bad_keywords_are_named(keywords, field, tmp_path):
    with pytest.raises(dasarian.InputError) as refusal:
        dasarian.train(FRAME, artifacts=tmp_path, **keywords)
    assert refusal.value.field == field


def test_a_folder_that_cannot_be_read_stops_no_other_model(store, tmp_path):
    (tmp_path / "two").symlink_to(store / "two")
    (tmp_path / "loop").symlink_to(tmp_path / "loop")  # Permissions would not stop a test that runs as root.
    with TestClient(create_app(Settings(artifacts=tmp_path, request_log=False))) as client:
        listed = client.get("/models").json()
        assert [model["name"] for model in listed["models"]] == ["two"]
        assert "loop cannot be read" in listed["warnings"][0]
        assert client.post("/forecast", json={"model": "two"}).status_code == 200
        assert client.post("/forecast", json={"model": "loop"}).status_code == 503


def test_a_total_quotes_its_own_skill_in_every_form(store, cli):
    asked = {"model": "two", "only": ["old"], "totals": ["season", "year"], "artifacts": store}
    result = dasarian.forecast(**asked)
    *seasons, year = result.forecasts[0].totals
    assert year.skill is None
    assert "March–May, forecast less than three months ahead" in seasons[0].skill.summary
    assert "June–August, forecast three or more months ahead" in seasons[1].skill.summary
    assert result.to_pandas()["foresight"].dropna().tolist() == [each.skill.foresight for each in seasons]
    output = cli("forecast", "--model", "two", "--total", "season", "--start", "2020-01-01", "--artifacts", store)[1]
    assert "against the normal" in output
