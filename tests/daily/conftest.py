import numpy as np
import pandas as pd
import pytest

import dasarian


@pytest.fixture(scope="session")
def farm():
    """Twelve years by day. Rain is a two-state chain with a wet December to March; wet days are 3 °C cooler."""
    dates, generator = pd.date_range("2013-01-01", "2024-12-31"), np.random.default_rng(7)
    chance, draws, wet = np.where(dates.month.isin([12, 1, 2, 3]), 0.3, 0.04), generator.random(len(dates)), [False]
    for usual, draw in zip(chance, draws, strict=True):
        wet.append(draw < usual + 0.35 * wet[-1])
    wet = np.array(wet[1:])
    noise = generator.normal(size=(4, len(dates)))
    columns = {
        "rain": wet * (1 + generator.gamma(0.8, 15, len(dates))),
        "temperature_max": 32 + 2 * np.cos(2 * np.pi * dates.day_of_year / 365) - 3 * wet + noise[0],
        "temperature_min": 22 + noise[1],
        "sunshine": (8 - 5 * wet + 1.5 * noise[2]).clip(0, 11),
        "humidity": (80 + 15 * wet + 4 * noise[3]).clip(0, 100),
    }
    return pd.DataFrame(columns).round(1).assign(date=dates, site="Farm é", latitude=-8.0, longitude=112.0)


@pytest.fixture(scope="session")
def trained(farm, tmp_path_factory):
    """The keywords that name its model, which starts on 1 January 2025."""
    root = tmp_path_factory.mktemp("daily")
    dasarian.train(farm, name="farm", families=["outlook"], artifacts=root, jobs=1)
    return {"model": "farm", "artifacts": root}
