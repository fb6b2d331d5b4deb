import shutil

import pytest
from fastapi.testclient import TestClient

from service.app import create_app
from service.settings import Settings


@pytest.fixture
def writer(store, tmp_path):
    """A client that may write, to a copy of the store."""
    app = create_app(Settings(artifacts=shutil.copytree(store, tmp_path / "store"), open_writes=True))
    yield TestClient(app, base_url="http://localhost")
    app.state.dasarian.workspace.database.engine.dispose()
