"""Artifacts of format 1, made from synthetic data, must open and answer alike in every release."""

import json
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient

from service.app import create_app
from service.settings import Settings

STORE = Path(__file__).parent / "format-1"
ANSWERS = json.loads((STORE / "answers.json").read_text())
# The first path of each series, as release 0.1.0 drew it.
PATHS = json.loads((STORE.parent / "format-1-paths.json").read_text())


@pytest.fixture(scope="module")
def stored():
    return TestClient(create_app(Settings(artifacts=STORE)))


def test_every_family_of_the_format_is_there():
    families = {"outlook", "climatology", "bp-rvm", "gstar-sur", "nn-gstar-sur", "svr", "rbf"}
    assert {case["request"]["family"] for case in ANSWERS} == families


@pytest.mark.parametrize("case", ANSWERS, ids=lambda case: "{model} {family}".format(**case["request"]))
def test_forecasts(stored, case):
    answer = stored.post("/forecast", json=case["request"] | {"samples": 1}).json()
    for ours, expected in zip(answer["forecasts"], case["forecasts"], strict=True):
        for name in ("site", "variable", "dates"):
            assert ours[name] == expected[name]
        assert ours["skill"]["value"] == expected["skill"]
        rows = [[each["mean"], *each["quantiles"].values()] for each in (ours, expected)]
        np.testing.assert_allclose(*rows, atol=0.02)
    paths = [each["samples"][0] for each in answer["forecasts"]]
    np.testing.assert_allclose(paths, PATHS["{model} {family}".format(**case["request"])], atol=0.02)


@pytest.mark.parametrize(("model", "rows"), [("station", 4 * 2 * 36), ("network", 4 * 12), ("hourly", 3 * 2 * 24)])
def test_backtests_and_findings(stored, model, rows):
    details = stored.get(f"/models/{model}").json()
    assert details["fits"]
    for site in ({}, {"site": details["sites"][0]["name"]}):
        assert len(stored.get("/metrics", params={"model": model, **site}).json()["scores"]) == rows


def test_a_stored_mts_analysis(stored):
    (december,) = stored.post("/mts/significance", json={"model": "rain-signals"}).json()["groups"]
    # The generator ties rain to humidity, and not to pressure.
    assert "humidity" in december["significant"]
    assert "pressure" not in december["significant"]
