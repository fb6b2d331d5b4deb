import re

import pytest
from fastapi.testclient import TestClient
from pydantic import TypeAdapter

from dasarian.jobs.evaluate.result import Backtest, Comparison
from dasarian.jobs.models.result import Models
from service.app import create_app
from service.settings import Settings


def test_a_backtest_has_a_row_for_each_family_variable_and_lead(client):
    rows = TypeAdapter(Backtest).validate_json(client.get("/metrics?model=demo").content).scores
    assert len({(row.family, row.variable, row.lead) for row in rows}) == len(rows) == 2 * 5 * 36


def test_pooled_scores_add_up_from_the_sites(client):
    def mse(**query):
        return client.get("/metrics", params={"model": "demo-network", **query}).json()["scores"][0]["mse"]

    by_site = [mse(site=f"synthetic-{name}") for name in ("north", "east", "south", "west")]
    assert mse() == pytest.approx(sum(by_site) / 4)


def test_scores_of_posted_numbers(client):
    reply = client.post("/metrics", json={"actual": [10, 20, 30], "forecast": [12, 18, 33]})
    scores = TypeAdapter(Comparison).validate_json(reply.content)
    assert (scores.mse, scores.mae, scores.mape, scores.r2) == pytest.approx((17 / 3, 7 / 3, 40 / 3, 1 - 17 / 200))


def test_rows_of_unequal_length_are_refused(client):
    reply = client.post("/metrics", json={"actual": [1, 2], "forecast": [1]})
    assert (reply.status_code, reply.json()["field"]) == (422, "forecast")


def test_models_are_listed_and_labelled_synthetic(client):
    models = TypeAdapter(Models).validate_json(client.get("/models").content).models
    assert [(each.name, each.synthetic) for each in models] == [
        ("demo", True),
        ("demo-daily", True),
        ("demo-hourly", True),
        ("demo-network", True),
    ]


def test_an_empty_store_is_served(tmp_path):
    with TestClient(create_app(Settings(artifacts=tmp_path / "absent"))) as client:
        assert [client.get(f"/health/{probe}").status_code for probe in ("live", "ready")] == [200, 200]
        assert client.get("/models").json() == {"models": [], "warnings": []}


@pytest.mark.parametrize("content", [b" " * 2000, iter([b" " * 600] * 4)], ids=["declared", "streamed"])
def test_a_body_past_the_limit_is_refused(tmp_path, content):
    client = TestClient(create_app(Settings(artifacts=tmp_path, max_body_bytes=1000)))
    reply = client.post("/forecast", content=content, headers={"content-type": "application/json"})
    assert (reply.status_code, reply.json()["field"]) == (413, "body")


def test_the_api_docs_need_no_other_host(client):
    links = re.findall(r'(?:src|href)="([^"]+)"', client.get("/docs").text)
    assert {(link[0], client.get(link).status_code) for link in links} == {("/", 200)}
