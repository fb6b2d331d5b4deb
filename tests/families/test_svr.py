from datetime import date

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.svm import SVR

from dasarian.core import synthetic
from dasarian.core.aggregation import aggregate
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.families import svr
from dasarian.reading import read
from dasarian.store import shards

MONTHS = Panel.of([aggregate(synthetic.station(date(2024, 1, 1), years=20).series[1], Step.MONTH)])


@pytest.mark.parametrize(
    ("kernel", "theirs"), [("rbf", "rbf"), ("linear", "linear"), ("polynomial", "poly"), ("sigmoid", "sigmoid")]
)
def test_a_stored_machine_forecasts_as_a_loop_over_scikit_learn(kernel, theirs):
    options = svr.SvrOptions(kernel=kernel, look_back=13, c=2, gamma=0.02, epsilon=0.2, degree=2, offset=0.3)
    model = shards.from_bytes(shards.to_bytes(svr.learn(MONTHS, options)))
    values = MONTHS.series[0].values
    z = list((values - values.mean()) / values.std())
    oracle = SVR(kernel=theirs, C=2, gamma=0.02, epsilon=0.2, degree=2, coef0=0.3)
    oracle.fit(sliding_window_view(z[:-1], 13), z[13:])
    for _ in range(36):
        z.append(oracle.predict([z[-13:]])[0])
    expected = np.array(z[-36:]) * values.std() + values.mean()
    for origins in (1, 3):
        forecasts = svr.project(model, np.tile(values[-13:], (origins, 1, 1)), np.zeros(origins), 36)
        np.testing.assert_allclose(forecasts[-1, 0], expected, atol=1e-3)


def test_the_search_finds_the_look_back_that_reaches_the_cause():
    values = np.random.default_rng(0).standard_normal(400)
    for t in range(9, 400):
        values[t] += 0.9 * values[t - 9]
    unit = Panel.of([Series("a", "temperature", Step.MONTH, 0, values)])
    found = svr.learn(unit, svr.SvrOptions(look_back=(3, 9, 6)))["findings"]
    assert found["chosen"]["look_back"] == 9
    assert len(found["search"]) == 3 + 2 + 2 + 1


def test_a_tube_wider_than_the_data_leaves_no_support_vector():
    unit = Panel.of([Series("a", "temperature", Step.MONTH, 0, np.tile([10.0, 20.0], 30))])
    model = svr.learn(unit, svr.SvrOptions(epsilon=2, look_back=2))
    assert model["findings"]["support_vectors"] == 0
    np.testing.assert_allclose(svr.project(model, np.array([[[10.0, 20.0]]]), np.zeros(1), 3), 15)


def test_a_polynomial_recursion_stays_near_the_record():
    model = svr.learn(MONTHS, svr.SvrOptions(kernel="polynomial", gamma=0.1, look_back=12))
    values = MONTHS.series[0].values
    ahead = svr.project(model, values[None, None, -12:] + np.tile([9, -9], 6), np.zeros(1), 120)
    assert np.abs(ahead - (values.min() + values.max()) / 2).max() == pytest.approx(np.ptp(values))


@pytest.mark.parametrize(
    ("given", "expected"),
    [({}, 33.0), ({"kernel": "linear", "c": 9}, 34.5), ({"kernel": "sigmoid", "c": 2, "gamma": 0.0006}, 34.8)],
)
def test_the_papers_settings_on_north_west_india(shared, given, expected):
    unit = Panel.of(read([shared / "data/india/north-west-standin.csv"]).series(Step.MONTH))
    model = svr.learn(unit.until(unit.start + 1104), svr.SvrOptions.of({"preset": "paper"} | given))
    values = unit.series[0].values
    forecasts = svr.project(model, sliding_window_view(values[1104 - 25 : -1], 25)[:, None], np.zeros(276), 1)
    assert np.sqrt(np.mean((forecasts.ravel() - values[1104:]) ** 2)) == pytest.approx(expected, abs=0.1)
