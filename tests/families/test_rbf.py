from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

from dasarian.core import periods, synthetic
from dasarian.core.aggregation import series_of
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.families import rbf
from dasarian.families.neural import radial
from dasarian.reading import read

HOURS = Panel.of(series_of(synthetic.logger(datetime(2024, 2, 25), days=40), Step.HOUR)[:2])
OPTIONS = rbf.RbfOptions(centres=(4, 8))


def test_widths_and_the_gaussian_by_hand():
    centres = np.array([[0.0, 0], [3, 0], [0, 4]])
    np.testing.assert_allclose(radial.widths(centres, 1), [3, 3, 4])
    np.testing.assert_allclose(radial.widths(centres, 12) ** 2, [12.5, 17, 20.5])
    hidden = radial.hidden_layer(np.array([[3.0, 4]]), centres, np.array([5, 4, 1]))
    np.testing.assert_allclose(hidden, [np.exp([-0.5, -0.5, -4.5, 0])])


def test_centres_are_the_means_of_their_rows_with_repeats_counted():
    rows = np.array([[0.0], [0], [0], [4], [100], [102]])
    assert sorted(radial.k_means(rows, 2, 0).ravel()) == pytest.approx([1, 101])
    assert len(radial.k_means(rows, 12, 0)) == 4


def test_mini_batches_are_the_delta_rule():
    generator = np.random.default_rng(0)
    hidden = np.c_[generator.random((50, 3)), np.ones(50)]
    targets = hidden @ [1, -2, 0.5, 0.3]
    order, weights, before, epochs = np.random.default_rng(7).permutation(50), np.zeros(4), np.ones(4), 0
    while np.abs(weights - before).max() >= 0.001:
        before, epochs = weights, epochs + 1
        for batch in np.split(order, range(8, 50, 8)):
            weights = weights + 0.1 * (targets[batch] - hidden[batch] @ weights) @ hidden[batch] / len(batch)
    ours, count = radial.mini_batches(hidden, targets, 8, 7)
    assert count == epochs
    np.testing.assert_allclose(ours, weights)
    np.testing.assert_allclose(ours, [1, -2, 0.5, 0.3], atol=0.1)


def test_the_five_inputs_and_no_row_with_a_gap():
    start = periods.parse_period(Step.HOUR, "2021-06-29T23:00")
    temperature, humidity = np.arange(29.0), 50 + np.arange(29.0)
    humidity[27] = np.nan
    members = [
        Series("a", "humidity", Step.HOUR, start, humidity),
        Series("a", "temperature", Step.HOUR, start, temperature),
    ]
    inputs, targets = rbf.table(Panel.of(members))
    assert inputs.tolist() == [[23, 0, 73, 50, 2], [24, 1, 74, 51, 0], [25, 2, 75, 52, 0]]
    assert targets.tolist() == [[24, 74], [25, 75], [26, 76]]


def test_a_day_is_the_recursion_of_hours_in_either_order_of_the_variables():
    model, path = rbf.learn(HOURS, OPTIONS), HOURS.matrix()[None, :, -24:]
    swapped = rbf.learn(HOURS.with_series(HOURS.series[::-1]), OPTIONS)
    day = rbf.project(swapped, path[:, ::-1], np.array([HOURS.end]), 24)[:, ::-1]
    for hour in range(24):
        path = np.concatenate([path, rbf.project(model, path[..., -24:], np.array([HOURS.end + hour]), 1)], axis=-1)
    np.testing.assert_allclose(day, path[..., 24:])
    assert day[0, 0, 14] > day[0, 0, 2] + 3


def test_a_season_that_training_never_met_changes_nothing():
    model, lags = rbf.learn(HOURS, OPTIONS), HOURS.matrix()[None, :, -24:]
    winter, summer = (rbf.project(model, lags, np.array([HOURS.end + 24 * days]), 24) for days in (0, 60))
    np.testing.assert_array_equal(winter, summer)


def test_importance_goes_to_the_input_that_matters():
    generator = np.random.default_rng(0)
    temperature, humidity = generator.uniform(20, 30, (2, 40 * 24))
    temperature[24:] = humidity[:-24]
    members = [replace(each, values=row) for each, row in zip(HOURS.series, (temperature, humidity), strict=True)]
    found = rbf.learn(HOURS.with_series(members), rbf.RbfOptions())["findings"]["temperature"]
    falls = {row["input"]: row["fall_in_r2"] for row in found["importance"]}
    # Shuffling the only cause takes R² from 1 to −1.
    assert falls.pop("humidity 24 h before") == pytest.approx(2, abs=0.2)
    assert max(falls.values()) < 0.02


@pytest.mark.parametrize("output", ["least-squares", "mini-batches"])
def test_the_published_validation_errors_at_warangal(shared, output):
    members = read([shared / "data/warangal/godishala-2021.csv"]).series(Step.HOUR)
    # The paper keeps six humidities of 102 %.
    unit = Panel.of([replace(each, values=np.nan_to_num(each.values, nan=102)) for each in members])
    found = rbf.learn(unit, rbf.RbfOptions(split="random", output=output))["findings"]
    assert found["rows"] == 8736
    assert round(found["temperature"]["validation_mse"], 4) <= 0.0022
    assert round(found["humidity"]["validation_mse"], 4) <= 0.0075
