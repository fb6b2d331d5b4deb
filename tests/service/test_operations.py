"""The key, the limits, overload, logs and new versions."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from fastapi.testclient import TestClient
from threadpoolctl import threadpool_info

from dasarian.store import catalog
from dasarian.verification import scores
from service.app import create_app
from service.settings import Settings

DEMO = {"model": "demo"}
HEAVY_SCORES = {"actual": [1], "forecast": [1], "samples": [[1]]}


def client_with(store, **settings):
    return TestClient(create_app(Settings(artifacts=store, **settings)))


def test_the_key_guards_every_route_but_the_probes_and_pages(store):
    client = client_with(store, api_key="sesame")
    paths = client.get("/openapi.json").json()["paths"]
    statuses = {path: client.request(method, path).status_code for path in paths for method in paths[path]}
    assert {path for path, status in statuses.items() if status != 401} == {"/health/live", "/health/ready"}
    for headers, status in [
        ({"Authorization": "Bearer sesame"}, 200),
        ({"X-API-Key": "sesame"}, 200),
        ({"Authorization": "Bearer sesam"}, 401),
        ({"Authorization": "sesame"}, 401),
    ]:
        assert client.post("/forecast", json=DEMO, headers=headers).status_code == status


def test_other_origins_are_shut_out_unless_named(client, store):
    asking = {"Origin": "https://office.example", "Access-Control-Request-Method": "POST"}
    assert "access-control-allow-origin" not in client.options("/forecast", headers=asking).headers
    opened = client_with(store, cors_origins=["https://office.example"], api_key="sesame")
    assert opened.options("/forecast", headers=asking).headers["access-control-allow-origin"] == asking["Origin"]


def test_logs_have_the_request_id_and_none_of_the_users_data(store, capsys, monkeypatch):
    def fail(**given):
        raise ValueError(f"bad {given}")

    monkeypatch.setattr(scores, "compare", fail)
    client = client_with(store)
    replies = [
        client.get("/metrics?model=secret", headers={"X-Request-ID": "mine-1"}),
        client.get("/models/secret", headers={"X-Request-ID": "secret {"}),
        client.post("/secret"),
        client.post("/metrics", json={"actual": [987654321], "forecast": [1]}),
    ]
    logged = capsys.readouterr().err
    lines = [json.loads(line) for line in logged.splitlines()]
    assert [line["request_id"] for line in lines] == [reply.headers["x-request-id"] for reply in replies]
    assert [(line["route"], line["status"]) for line in lines] == [
        ("/metrics", 404),
        ("/models/{name}", 404),
        ("other", 404),
        ("/metrics", 500),
    ]
    assert (lines[0]["request_id"], lines[3]["error"]) == ("mine-1", "ValueError")
    assert "secret" not in logged
    assert "987654321" not in logged + replies[3].text


def test_heavy_work_blocks_nothing_light_and_overload_gets_503(store, monkeypatch):
    finish = threading.Event()

    real = scores.compare

    def slow(**given):
        finish.wait(30)
        return real(**given)

    monkeypatch.setattr(scores, "compare", slow)
    with client_with(store, max_waiting=1) as client, ThreadPoolExecutor(4) as pool:
        heavy = [pool.submit(client.post, "/metrics", json=HEAVY_SCORES) for _ in range(4)]
        refused = next(as_completed(heavy, 30)).result()
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "2")
        assert client.get("/health/live").status_code == 200
        assert client.post("/forecast", json=DEMO).status_code == 200
        finish.set()
        assert sorted(each.result().status_code for each in heavy) == [200, 200, 200, 503]


@pytest.mark.parametrize("path", ["/forecast", "/classify?format=csv", "/plan?lang=id", "/monitor", "/views/season"])
def test_a_very_large_body_gets_the_same_answer_from_its_own_process(client, store, path):
    body = json.dumps(DEMO).encode() + b" " * 100_000
    apart = client_with(store, isolate_above_bytes=1).post(path, content=body)
    assert (apart.status_code, apart.text) == (200, client.post(path, json=DEMO).text)


@pytest.mark.parametrize("checked_at_start", [True, False])
def test_a_corrupt_version_is_passed_over_until_it_is_whole(store, tmp_path, monkeypatch, caplog, checked_at_start):
    monkeypatch.setattr(catalog, "RETRY_SECONDS", 0)
    monkeypatch.setattr(catalog, "VERIFY_AT_START_BYTES", 10**9 * checked_at_start)
    for number in (1, 2):
        shutil.copytree(store / "demo" / "v1", tmp_path / "demo" / f"v{number}")
    shard = tmp_path / "demo" / "v2" / "sites-0.joblib"
    whole = shard.read_bytes()
    shard.write_bytes(whole[::-1])
    client = client_with(tmp_path)
    assert client.post("/forecast", json=DEMO).json()["version"] == 1
    assert "version 2 of demo is damaged" in caplog.text
    assert client.get("/models").json()["models"][0]["faults"][0]["version"] == 2
    shard.write_bytes(whole)
    assert client.post("/forecast", json=DEMO).json()["version"] == 2


def test_a_ready_service_has_its_models_open_and_one_blas_thread(store):
    with client_with(store) as client:
        assert client.app.state.dasarian.workspace.catalog.ready("demo").opened is not None
        assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} == {1}


@pytest.mark.parametrize(
    ("content", "status"),
    [(b"[" + b"[]," * 2_200_000 + b"[]]", 413), (json.dumps(dict.fromkeys(range(30_000))).encode(), 422)],
    ids=["empty lists", "unknown fields"],
)
def test_a_body_that_would_swell_in_memory_is_refused_whole(store, content, status):
    reply = client_with(store, isolate_above_bytes=10**9).post("/forecast", content=content)
    assert (reply.status_code, reply.json()["field"]) == (status, "body")
