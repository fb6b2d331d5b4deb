from datetime import datetime
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings

from dasarian.cli import main
from dasarian.store.versions import Store
from service.app import create_app
from service.settings import Settings
from training.demo import demo_panels
from training.run import train

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real files beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the real files are not beside this checkout")
    return folder


@pytest.fixture
def cli(capsys):
    """Runs a command and returns its exit code, output and error output."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return (stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """A store like the demo's, of the fast families and four gauges, whose data end with 2025. Do not change it."""
    root = tmp_path_factory.mktemp("store")
    for name, panel in demo_panels(datetime(2026, 1, 1), gauges=4).items():
        train(panel, Store(root), name, families=["outlook"], synthetic=True)
    return root


@pytest.fixture(scope="session")
def client(store):
    with TestClient(create_app(Settings(artifacts=store))) as client:
        yield client
