"""A small trained network, on SQLite and on the PostgreSQL server that DASARIAN_TEST_DATABASE_URL names."""

import os
import shutil
import uuid

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import NullPool, create_engine, make_url

import dasarian
from dasarian.jobs.context import Workspace
from service.app import create_app
from service.settings import Settings
from tests.routine.gauges import TRAINED_UNTIL, rain_between


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    root = tmp_path_factory.mktemp("trained")
    dasarian.train(rain_between(None, TRAINED_UNTIL), name="net", families=["outlook"], artifacts=root, jobs=1)
    return root


@pytest.fixture
def on_sqlite(trained, tmp_path, monkeypatch):
    """A copy of the store, which the library and the command line use by default."""
    shutil.copytree(trained, root := tmp_path / "store")
    monkeypatch.setenv("DASARIAN_ARTIFACTS", str(root))
    monkeypatch.delenv("DASARIAN_DATABASE_URL", raising=False)
    return root


@pytest.fixture
def server_url():
    """Each test has a schema of its own."""
    if not (address := os.environ.get("DASARIAN_TEST_DATABASE_URL")):
        pytest.skip("DASARIAN_TEST_DATABASE_URL names no PostgreSQL server")
    name, engine = f"test_{uuid.uuid4().hex}", create_engine(address, poolclass=NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {name}")
        yield make_url(address).update_query_dict({"options": f"-csearch_path={name}"}).render_as_string(False)
        connection.exec_driver_sql(f"DROP SCHEMA {name} CASCADE")


@pytest.fixture(params=["sqlite", "postgresql"])
def office(request, on_sqlite, monkeypatch):
    """That store, with each kind of database in turn."""
    if request.param == "postgresql":
        monkeypatch.setenv("DASARIAN_DATABASE_URL", request.getfixturevalue("server_url"))
    workspace = Workspace.at()
    yield on_sqlite
    workspace.database.engine.dispose()


@pytest.fixture
def local(office):
    """The service as `dasarian serve` starts it."""
    app = create_app(Settings(listens_on="127.0.0.1", request_log=False))
    yield TestClient(app, base_url="http://localhost:8000")
    app.state.dasarian.workspace.database.engine.dispose()
