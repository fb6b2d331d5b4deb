"""The feed-forward network, its trainers and the bp-rvm family."""

from datetime import date
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from dasarian.core import synthetic
from dasarian.families import bp_rvm
from dasarian.families.neural.network import Network, Pass, with_ones
from dasarian.families.neural.trainers import Rows, damped_steps, levenberg_marquardt, rprop, train

FUNCTIONS = {"logistic": expit, "radbas": lambda net: np.exp(-(net**2))}


def by_hand(network, weights, rows):
    values = rows
    for layer, name in zip(network.layers(weights), [*network.activations, None], strict=True):
        values = values @ layer[:, :-1].T + layer[:, -1]
        values = FUNCTIONS[name](values) if name else values
    return values[:, 0]


def jacobian(network, weights, rows):
    nudges = 1e-6 * np.eye(len(weights))
    changes = [by_hand(network, weights + each, rows) - by_hand(network, weights - each, rows) for each in nudges]
    return np.transpose(changes) / 2e-6


def example(network, count, seed=0):
    generator = np.random.default_rng(seed)
    weights = generator.normal(0, 0.7, sum(units * inputs for units, inputs in network.shapes))
    return weights, generator.standard_normal((count, network.sizes[0])), generator.standard_normal(count)


@given(
    st.integers(1, 4),
    st.lists(st.tuples(st.integers(1, 4), st.sampled_from(list(FUNCTIONS))), min_size=1, max_size=3),
    st.integers(0, 99),
)
def test_outputs_and_gradients_agree_with_finite_differences(inputs, hidden, seed):
    sizes, activations = zip(*hidden, strict=True)
    network = Network((inputs, *sizes), activations)
    weights, rows, by_row = example(network, 7, seed)
    run = Pass(network, weights, with_ones(rows, np.float64))
    np.testing.assert_allclose(run.forward(), by_hand(network, weights, rows), atol=1e-12)
    np.testing.assert_allclose(run.gradient(by_row), by_row @ jacobian(network, weights, rows), atol=1e-6)


@pytest.mark.parametrize("count", [5, 80], ids=["fewer rows than weights", "more rows than weights"])
def test_both_levenberg_marquardt_systems_give_the_textbook_step(count):
    network = Network((3, 4, 2), ("radbas", "logistic"))
    weights, rows, errors = example(network, count)
    run = Pass(network, weights, with_ones(rows, np.float64))
    run.forward()
    slopes = jacobian(network, weights, rows)
    expected = np.linalg.solve(slopes.T @ slopes + 0.1 * np.eye(len(weights)), slopes.T @ errors)
    np.testing.assert_allclose(damped_steps(run, errors)(0.1), expected, atol=1e-6)


def test_levenberg_marquardt_never_raises_the_error():
    network = Network((2, 3), ("logistic",))
    weights, rows, targets = example(network, 40)
    losses = list(islice(levenberg_marquardt(network, weights, Rows(with_ones(rows, np.float64), targets)), 30))
    assert len(losses) == 30
    assert (np.diff(losses) < 0).all()


def test_rprop_grows_a_step_while_its_sign_holds_and_halves_it_when_it_flips():
    # With no hidden layer and an input of 0, the output is the bias alone.
    weights = np.zeros(2)
    training = rprop(Network((1,), ()), weights, Rows(with_ones(np.zeros((1, 1)), np.float64), np.array([0.2])))
    biases = [weights[1] for _ in islice(training, 6)]
    np.testing.assert_allclose(np.diff(biases), [0.07, 0.084, 0.1008, -0.0504, -0.06048])
    assert weights[0] == 0


def test_nguyen_widrow_on_the_unit_cube_and_on_another_range():
    network = Network((4, 9), ("logistic",))
    unit, _ = network.layers(network.nguyen_widrow(-np.ones(4), np.ones(4), np.random.default_rng(1)))
    length = 2.8 * 9**0.25
    np.testing.assert_allclose(np.linalg.norm(unit[:, :-1], axis=1), length)
    np.testing.assert_allclose(unit[:, -1], length * np.linspace(-1, 1, 9) * np.sign(unit[:, 0]))
    moved, _ = network.layers(network.nguyen_widrow(np.full(4, 10.0), np.full(4, 30.0), np.random.default_rng(1)))
    np.testing.assert_allclose(moved @ [10, 30, 20, 25, 1], unit @ [-1, 1, 0, 0.5, 1])


def test_early_stopping_returns_the_weights_that_were_best_on_the_held_out_rows():
    network = Network((5, 20), ("logistic",))
    weights, rows, noise = example(network, 60)
    seen, held = (Rows(with_ones(rows[part], np.float64), noise[part]) for part in (slice(40), slice(40, None)))
    outcome = train(rprop, network, weights, seen, epochs=1000, validation=held)
    scores = [
        np.mean(
            (by_hand(network, train(rprop, network, weights, seen, epochs=count).weights, rows[40:]) - noise[40:]) ** 2
        )
        for count in range(outcome.epochs + 7)
    ]
    assert (outcome.stopped_by, outcome.epochs) == ("validation", np.argmin(scores))
    assert np.mean((by_hand(network, outcome.weights, rows[40:]) - noise[40:]) ** 2) == pytest.approx(min(scores))


def test_the_kernel_at_whole_z_scores():
    np.testing.assert_allclose(
        bp_rvm.kernel(np.array([0, 1, -2, 3]), 0.01), [1, 0.990050, 0.960789, 0.913931], atol=1e-6
    )


@pytest.fixture(scope="module")
def eight_years():
    panel = synthetic.station(date(2020, 1, 1), years=8)
    return panel.with_series(panel.series[:1])


@pytest.mark.parametrize(("kernel", "activation", "training"), list(product([False, True], FUNCTIONS, ["rprop", "lm"])))
def test_each_variant_reaches_the_goal_in_about_the_published_epochs(eight_years, kernel, activation, training):
    given = {"preset": "paper", "kernel": kernel, "activation": activation, "training": training}
    model = bp_rvm.learn(eight_years, bp_rvm.BpRvmOptions.of(given))
    (network,) = model["findings"]["networks"]
    assert (model["findings"]["rows"], model["weights"].shape) == (252, (1, 6181))
    assert network["stopped_by"] == "goal"
    # The paper's Table 1 has 27 to 78 epochs for Rprop and 4 to 7 for Levenberg-Marquardt.
    assert network["epochs"] in (range(20, 120) if training == "rprop" else range(3, 15))
    values = eight_years.series[0].values
    lags = np.lib.stride_tricks.sliding_window_view(values[:-1], 36)[:, None]
    fitted = bp_rvm.project(model, lags, np.arange(252), 1).ravel()
    assert np.mean((fitted - values[36:]) ** 2) <= 0.00101 * values.var()


def test_a_forecast_is_the_recursion_of_the_seeds_mean(eight_years):
    model = bp_rvm.learn(eight_years, bp_rvm.BpRvmOptions(seeds=3))
    values, network = eight_years.series[0].values, Network((36, 73, 37, 19), ("logistic",) * 3)
    z = list((values - values.mean()) / values.std())
    for _ in range(4):
        z.append(np.mean([by_hand(network, each, np.array([z[-36:]])) for each in model["weights"]]))
    forecast = bp_rvm.project(model, values[None, None, -36:], np.array([eight_years.end]), 4).ravel()
    np.testing.assert_allclose(forecast, np.array(z[-4:]) * values.std() + values.mean(), rtol=1e-4)
    assert not np.allclose(model["weights"][0], model["weights"][1])
