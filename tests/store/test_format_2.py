"""Artifacts of format 2, made from synthetic data, must open and answer alike in every release."""

import json
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient

from service.app import create_app
from service.settings import Settings

STORE = Path(__file__).parent / "format-2"
ANSWERS = json.loads((STORE / "answers.json").read_text())


@pytest.fixture(scope="module")
def stored():
    return TestClient(create_app(Settings(artifacts=STORE)))


@pytest.mark.parametrize("title", ANSWERS)
def test_forecasts_from_days_guidance_neighbours_and_districts(stored, title):
    case = ANSWERS[title]
    answer = stored.post("/forecast", json=case["request"]).json()
    assert set(case["notices"]) <= {notice["code"] for notice in answer["notices"]}
    for ours, expected in zip(answer["forecasts"], case["forecasts"], strict=True):
        assert (ours["site"], ours["skill"] and ours["skill"]["foresight"]) == (expected["site"], expected["foresight"])
        rows = [ours["mean"], *ours["quantiles"].values(), *ours["samples"]]
        np.testing.assert_allclose(rows, expected["rows"], atol=0.02)
        if expected["days"]:
            np.testing.assert_allclose(ours["daily"]["samples"][0], expected["days"], atol=0.11)


def test_stored_notes_are_worded_in_the_language_asked_for(stored):
    english, indonesian = (stored.get("/models/gauges", params={"lang": lang}).json() for lang in ("en", "id"))
    assert english["format"] == 2
    assert "impossible" in json.dumps(english["quality"])
    assert english["quality"] != indonesian["quality"]


def test_a_stored_mts_analysis(stored):
    (december,) = stored.post("/mts/significance", json={"model": "rain-signals"}).json()["groups"]
    # The generator ties rain to humidity, and not to pressure.
    assert "humidity" in december["significant"]
    assert "pressure" not in december["significant"]
