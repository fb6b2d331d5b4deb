from datetime import date

import pytest

from dasarian.core import synthetic
from dasarian.store.versions import Store
from training import demo, run
from training.demo import refresh


@pytest.fixture(autouse=True)
def _fast_families_only(monkeypatch):
    monkeypatch.setattr(demo, "train", lambda *given, **named: run.train(*given, families=["climatology"], **named))


def panel_on(day):
    return synthetic.station(date(2026, 1, day), years=6)


def test_a_restart_in_the_same_period_publishes_nothing(tmp_path):
    assert refresh(panel_on(1), Store(tmp_path), "demo").version.number == 1
    assert refresh(panel_on(10), Store(tmp_path), "demo") is None
    assert Store(tmp_path).numbers("demo") == [1]


def test_each_new_period_is_trained_and_old_versions_go(tmp_path):
    lasts = [refresh(panel_on(day), Store(tmp_path), "demo").manifest["span"]["last"] for day in (1, 11, 21)]
    assert lasts == ["2025-12-21", "2026-01-01", "2026-01-11"]
    assert Store(tmp_path).numbers("demo") == [3, 2]


def test_a_damaged_demo_is_trained_again(tmp_path):
    refresh(panel_on(1), Store(tmp_path), "demo")
    (tmp_path / "demo/v1/sites-0.joblib").write_bytes(b"")
    assert refresh(panel_on(1), Store(tmp_path), "demo").version.number == 2


def test_real_data_under_a_demo_name_are_neither_displaced_nor_pruned(tmp_path):
    run.train(panel_on(1), Store(tmp_path), "demo", families=["climatology"])
    assert refresh(panel_on(21), Store(tmp_path), "demo") is None
    assert Store(tmp_path).numbers("demo") == [1]
