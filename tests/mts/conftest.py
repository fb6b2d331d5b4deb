from datetime import datetime

import pytest

from dasarian.core import synthetic


@pytest.fixture(scope="session")
def log():
    """Half-hourly rows of January to March 2025. Rain follows humidity; wind and pressure are noise."""
    return synthetic.logger(datetime(2025, 4, 1), days=90)
