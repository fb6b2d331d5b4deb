"""GSTAR-SUR and its network."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from linearmodels.system import SUR
from scipy import stats
from scipy.linalg import block_diag
from statsmodels.tsa.api import VAR, adfuller

from dasarian.core import synthetic
from dasarian.core.errors import CannotFitError
from dasarian.core.series import Panel, Series, Site
from dasarian.core.steps import Step
from dasarian.families import gstar_sur, nn_gstar_sur
from dasarian.families.gstar import identification, space, stationarity
from dasarian.families.gstar.sur import Estimate, sur
from dasarian.families.gstar.weights import distances, location_weights

WORKED = np.array(
    [
        [12, 15, 9, 4, 2, 1, 0, 3, 7, 11, 16, 13, 10, 5],
        [20, 24, 17, 6, 5, 0, 1, 2, 10, 21, 27, 25, 14, 9],
        [8, 11, 8, 5, 1, 2, 0, 1, 6, 7, 12, 8, 9, 3],
    ],
    dtype=float,
)


def panel_of(rows, variable="temperature"):
    return Panel.of([Series(f"s{i}", variable, Step.MONTH, -len(row), row) for i, row in enumerate(rows)])


def learnt(rows, **options):
    return gstar_sur.learn(panel_of(rows), gstar_sur.GstarSurOptions(**options))


def test_the_worked_example():
    model = learnt(WORKED, lags=(1,), difference="no")
    found = model["findings"]
    covariance = [[0, 0.754192, 0.245808], [0.615255, 0, 0.384745], [0.354480, 0.645520, 0]]
    np.testing.assert_allclose(found["weights"]["matrix"], covariance, atol=1e-6)
    expected = {
        "ols": [0.891683, -0.110336, 0.309863, 0.877082, -0.940618, 0.795757],
        "sur": [0.584494, 0.091619, -0.102980, 1.723931, -0.553357, 0.621328],
        "standard_error": [0.631489, 0.424738, 0.418175, 0.822580, 0.275643, 0.139365],
        "significant": [False, False, False, True, True, True],
    }
    for name, values in expected.items():
        np.testing.assert_allclose([row[name] for row in found["coefficients"]], values, atol=1e-6)
    following = gstar_sur.project(model, WORKED[None, :, -1:], np.array([0]), 1)
    np.testing.assert_allclose(following.ravel(), [5.793610, 8.606519, 5.153722], atol=1e-6)


def test_the_other_kinds_of_weights():
    z, sites = WORKED - WORKED.mean(axis=1, keepdims=True), [Site("a", 0, 0), Site("b", 0, 1), Site("c", 0, 3)]
    expected = {
        "cross-correlation": [[0, 0.556408, 0.443592], [0.537882, 0, 0.462118], [0.494365, 0.505635, 0]],
        "uniform": [[0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]],
        "inverse-distance": [[0, 3 / 4, 1 / 4], [2 / 3, 0, 1 / 3], [2 / 5, 3 / 5, 0]],
    }
    for kind, matrix in expected.items():
        np.testing.assert_allclose(location_weights(kind, z, sites), matrix, atol=1e-6)
    opposed = location_weights("cross-covariance", z * [[1], [-1], [1]], sites)
    np.testing.assert_allclose(opposed[0], [0, -0.754192, 0.245808], atol=1e-6)
    # Over the pole, these two are a sixth of a great circle apart.
    assert distances([Site("a", 60, -90), Site("b", 60, 90)])[0, 1] == pytest.approx(2 * np.pi * 6371 / 6)


def regressions(sites, terms, seed):
    generator = np.random.default_rng(seed)
    design = generator.standard_normal((60, sites, terms))
    return design, design.sum(axis=-1) + generator.standard_normal((60, 1)) + generator.standard_normal((60, sites))


@given(st.integers(2, 5), st.integers(1, 4), st.integers(0, 99))
def test_sur_agrees_with_linearmodels(sites, terms, seed):
    design, targets = regressions(sites, terms, seed)
    kept = np.random.default_rng(seed).random((sites, terms)) < 0.8
    kept[:, 0] = True
    equations = {str(i): {"dependent": targets[:, i], "exog": design[:, i, kept[i]]} for i in range(sites)}
    oracle, ours = SUR(equations).fit(method="gls", cov_type="unadjusted"), sur(design, targets, kept)
    np.testing.assert_allclose(ours.coefficients[kept], oracle.params, atol=1e-8)
    np.testing.assert_allclose(ours.standard_errors[kept], oracle.std_errors, atol=1e-8)
    assert not ours.coefficients[~kept].any()


def test_sur_with_gaps_is_gls_on_the_rows_that_exist():
    design, targets = regressions(3, 2, 0)
    targets[np.random.default_rng(0).random(targets.shape) < 0.2] = np.nan
    ours, rows = sur(design, targets), ~np.isnan(targets.T.ravel())
    x, y = block_diag(*design.swapaxes(0, 1))[rows], targets.T.ravel()[rows]
    precision = np.linalg.inv(np.kron(ours.covariance, np.eye(60))[rows][:, rows])
    np.testing.assert_allclose(ours.coefficients.ravel(), np.linalg.solve(x.T @ precision @ x, x.T @ precision @ y))


def test_the_mpacf_and_the_criteria_agree_with_statsmodels():
    z = np.random.default_rng(0).standard_normal((3, 120))
    ours = identification.partial_autoregression(space.windows_before(z, 4)[..., ::-1].mT, z[:, 4:].T)
    for order in range(1, 5):
        oracle = VAR(z.T[4 - order :]).fit(order, trend="n")
        np.testing.assert_allclose(ours.matrices[order - 1], oracle.coefs[-1], atol=1e-8)
        np.testing.assert_allclose(ours.standard_errors[order - 1], oracle.stderr[-3:].T, atol=1e-8)
        assert (ours.aic[order - 1], ours.bic[order - 1]) == pytest.approx((oracle.aic, oracle.bic))


def test_the_ccf_shows_which_site_leads():
    noise = np.random.default_rng(0).standard_normal((2, 402))
    found = learnt([noise[0, 2:], noise[0, :-2] + 0.1 * noise[1, 2:]], max_order=3)["findings"]
    (pair,) = found["ccf"]
    assert (pair["site"], pair["first_lag"] + np.argmax(pair["values"])) == ("s0", -2)
    assert found["macf"][2]["marks"][1][0] == found["mpacf"][1]["marks"][1][0] == "+"


@pytest.mark.parametrize("wander", [False, True])
def test_dickey_fuller_agrees_with_statsmodels_and_decides_the_differencing(wander):
    noise = np.random.default_rng(1).standard_normal((5, 200))
    rows = noise.cumsum(axis=1) if wander else noise
    oracle, ours = adfuller(rows[0], maxlag=3, autolag=None, result_object=False), stationarity.dickey_fuller(rows[0])
    assert ours == pytest.approx((oracle[0], oracle[4]["5%"], not wander))
    assert learnt(rows)["differences"] == wander


@pytest.mark.parametrize(("undo", "name"), [(np.positive, "none"), (np.square, "sqrt"), (np.exp, "log")])
def test_box_cox_agrees_with_scipy_and_picks_the_transform(undo, name):
    rows = undo(np.random.default_rng(2).normal(4, 1, (2, 500)).clip(0.5))
    assert stationarity.box_cox(rows[:1])[0] == pytest.approx(stats.boxcox(rows[0])[1], abs=0.026)
    assert gstar_sur.learn(panel_of(rows, "rain"), gstar_sur.GstarSurOptions())["transform"] == name


def simulated(coefficients, count=4000):
    """A GSTAR(2;1) process with uniform weights and correlated shocks."""
    generator, sites = np.random.default_rng(3), len(coefficients)
    weights = (1 - np.eye(sites)) / (sites - 1)
    z = generator.standard_normal((count, sites)) + generator.standard_normal((count, 1))
    for t in range(2, count):
        z[t] += (coefficients * np.c_[z[t - 1], weights @ z[t - 1], z[t - 2], weights @ z[t - 2]]).sum(axis=1)
    return 20 + z.T


TRUE = np.array([[0.5, 0.2, -0.3, 0], [0.3, 0, 0, 0.3], [0, 0.4, 0.2, 0], [0.6, -0.3, 0, 0]])


def test_a_simulated_process_is_recovered():
    rows = simulated(TRUE)
    rows[np.random.default_rng(0).random(rows.shape) < 0.005] = np.nan
    model = learnt(rows, weights="uniform", criterion="bic")
    assert model["lags"] == [1, 2]
    np.testing.assert_allclose(model["coefficients"], TRUE, atol=0.06)
    pruned = learnt(rows, weights="uniform", lags=(1, 2), significant_only=True)["coefficients"]
    assert (pruned[TRUE != 0] != 0).all()
    assert np.count_nonzero(pruned[TRUE == 0]) <= 1


def test_the_largest_root_is_that_of_the_characteristic_polynomial():
    # With equal coefficients and uniform weights, the sites' mean follows m(t) = 0.5·m(t − 1) + 0.4·m(t − 3).
    shape = {"lags": [1, 3], "weights": 1 - np.eye(2)}
    root = space.largest_root(shape, np.array([[0.3, 0.2, 0.1, 0.3]] * 2))
    assert root == pytest.approx(np.abs(np.roots([1, -0.5, 0, -0.4])).max())


def test_an_unstable_fit_is_refused_with_its_root():
    rows = 1.05 ** np.arange(80) + np.random.default_rng(0).normal(0, 0.01, (2, 80))
    with pytest.raises(CannotFitError, match=r"unstable: its largest root is 1\.0"):
        learnt(rows, lags=(1,), difference="no")


def test_a_differenced_model_continues_a_trend():
    rows = 0.1 * np.arange(200) + np.random.default_rng(0).normal(0, 0.01, (2, 200)).cumsum(axis=1)
    model = learnt(rows, lags=(1,))
    ahead = gstar_sur.project(model, rows[None, :, -2:], np.array([0]), 10)[0]
    np.testing.assert_allclose(ahead, rows[:, -1:] + 0.1 * np.arange(1, 11), atol=0.03)


@pytest.mark.parametrize("family", [gstar_sur.FAMILY, nn_gstar_sur.FAMILY], ids=lambda family: family.name)
def test_a_gauge_given_twice_is_forecast_like_its_twin(family):
    panel = synthetic.network(date(2024, 1, 1), years=6)
    twins = Panel.of([panel.series[0], replace(panel.series[0], site="twin")])
    first, second = family.forecast(family.fit_checked(twins), twins, 36)
    assert np.corrcoef(first.mean(), second.mean())[0, 1] > 0.8


def test_too_large_a_network_is_refused():
    with pytest.raises(CannotFitError, match="200 sites"):
        learnt(np.zeros((201, 40)))


@pytest.mark.parametrize("sites", [3, 13], ids=["dense", "sparse"])
def test_a_stacked_row_holds_one_sites_kept_terms_and_zeros(sites):
    generator = np.random.default_rng(0)
    terms, kept = generator.integers(1, 99, (5, sites, 4)).astype(float), generator.random((sites, 4)) < 0.6
    wanted = generator.random((5, sites)) < 0.8
    expected = np.concatenate(
        [block_diag(*period)[rows][:, kept.ravel()] for period, rows in zip(terms, wanted, strict=True)]
    )
    inputs = nn_gstar_sur.stacked(terms, kept, wanted) @ np.eye(wanted.sum())
    np.testing.assert_array_equal(inputs.T, np.c_[expected, np.ones(len(expected))])


def test_a_site_without_a_significant_term_keeps_its_strongest():
    estimate = Estimate(None, np.array([[3, 1, -2], [0.5, -1, 0.1]]), np.ones((2, 3)), None)
    assert nn_gstar_sur.selected(estimate).tolist() == [[True, False, True], [False, True, False]]


@pytest.mark.parametrize("copies", [1, 4], ids=["dense", "sparse"])
def test_the_network_learns_a_simulated_process(copies):
    true = np.tile(TRUE, (copies, 1))
    rows = simulated(true, 1000)
    options = nn_gstar_sur.NnGstarOptions(weights="uniform", lags=(1, 2), hidden=(1, 3))
    model = nn_gstar_sur.learn(panel_of(rows[:, :800]), options)
    trials = model["findings"]["hidden_units"]
    assert model["hidden"] == min(trials, key=lambda trial: trial["validation_rmse"])["hidden"]
    lags = space.windows_before(rows[:, 798:], 2)
    exact = {"lags": [1, 2], "weights": (1 - np.eye(len(true))) / (len(true) - 1)}
    ideal = (space.terms(exact, lags - 20) * true).sum(axis=-1)
    forecast = nn_gstar_sur.project(model, lags, np.arange(200), 1)[..., 0] - 20
    assert np.mean((forecast - ideal) ** 2) < 0.15 * ideal.var()
