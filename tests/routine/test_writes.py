"""Who may write over HTTP."""

import pytest
from fastapi.testclient import TestClient

import dasarian
from service import server
from service.app import create_app
from service.settings import Settings
from tests.routine.gauges import days

BODY = {"series": [days("north", "2021-01-01", [1, 2, 3])]}
WRITES = ("observations", "issued", "batches/1/undo")


def client_of(**settings):
    return TestClient(create_app(Settings(request_log=False, **settings)), base_url="http://localhost:8000")


def codes(client, body=BODY, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    answers = (client.post(f"/models/net/{path}", json=body, headers=headers) for path in WRITES)
    return {answer.json().get("code") for answer in answers}


def test_with_a_key_writes_need_it_and_nothing_else(on_sqlite):
    client = client_of(api_key="k", listens_on="127.0.0.1", open_writes=True)
    assert codes(client) == {"service.no_key"}
    assert codes(client, x_api_key="k", host="weather.example", origin="https://planner.example") == {None}


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.7", "weather.example", None])
def test_without_a_key_a_service_beyond_loopback_only_reads(on_sqlite, address):
    client = client_of(listens_on=address)
    assert codes(client) == {"database.closed"}
    assert client.get("/models/net/batches").json()["batches"] == []


@pytest.mark.parametrize("settings", [{"listens_on": "::1"}, {"listens_on": "0.0.0.0", "open_writes": True}])
def test_open_writes_are_still_closed_to_other_pages_and_names(on_sqlite, settings):
    client = client_of(cors_origins=["*"], **settings)
    for host in ("weather.example", "localhost.weather.example:8000", "127.0.0.1.example", "a@localhost", "[", ""):
        assert codes(client, host=host, origin=f"http://{host}") == {"database.foreign_host"}
    for origin in ("https://planner.example", "http://localhost:3000", "null"):
        assert codes(client, origin=origin) == {"database.foreign_page"}
    assert codes(client, sec_fetch_site="same-site") == {"database.foreign_page"}
    for header in ("x_forwarded_for", "forwarded", "via", "x_real_ip"):
        assert codes(client, **{header: "192.0.2.7"}) == {"database.proxied"}
    assert not dasarian.batches(model="net").batches
    assert codes(client, host="[::1]:9000", origin="http://[::1]:9000", sec_fetch_site="same-origin") == {None}


def test_the_guard_holds_for_a_body_that_is_handled_apart(on_sqlite):
    body = BODY | {"report": "x" * 70_000}
    closed, opened = (client_of(listens_on=each, isolate_above_bytes=1) for each in ("0.0.0.0", "127.0.0.1"))
    assert closed.post("/models/net/observations", json=body).json()["code"] == "database.closed"
    foreign = opened.post("/models/net/observations", json=body, headers={"origin": "https://planner.example"})
    assert foreign.json()["code"] == "database.foreign_page"
    assert opened.post("/models/net/observations", json=body).json()["batch"] == 1


def test_every_route_under_a_model_that_is_not_a_read_is_guarded(on_sqlite):
    paths = client_of().get("/openapi.json").json()["paths"]
    posted = {path for path, methods in paths.items() if path.startswith("/models/") and methods.keys() - {"get"}}
    assert posted == {f"/models/{{name}}/{path.replace('1', '{number}')}" for path in WRITES}


def test_serve_tells_the_app_where_it_listens(on_sqlite, monkeypatch):
    monkeypatch.setenv("DASARIAN_LISTENS_ON", "127.0.0.1")
    monkeypatch.setattr(server.uvicorn, "run", lambda *given, **settings: None)
    server.serve(on_sqlite, host="0.0.0.0")
    assert Settings().listens_on == "0.0.0.0"


@pytest.mark.parametrize("apart", [1, 10**6])
def test_a_proxy_that_adds_no_header_is_known_by_its_old_protocol(on_sqlite, apart):
    app = create_app(Settings(listens_on="127.0.0.1", isolate_above_bytes=apart, request_log=False))

    async def behind_nginx(scope, receive, send):
        await app(scope | {"http_version": "1.0"}, receive, send)

    client = TestClient(behind_nginx, base_url="http://127.0.0.1:8000")
    answer = client.post("/models/net/observations", json=BODY | {"report": "x" * 70_000})
    assert (answer.status_code, answer.json()["code"]) == (403, "database.proxied")
    assert client.get("/models/net/batches").json()["batches"] == []
