import numpy as np
import pytest
import scoringrules
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from dasarian.verification import scores

seeds = st.integers(0, 10_000)


@given(seeds)
def test_point_scores_agree_with_scikit_learn(seed):
    actual, forecast, baseline = np.random.default_rng(seed).gamma(2, 30, (3, 25))
    ours = scores.compare(actual, forecast, climatology=baseline)
    mse = metrics.mean_squared_error(actual, forecast)
    assert ours["mse"] == pytest.approx(mse)
    assert ours["rmse"] == pytest.approx(metrics.root_mean_squared_error(actual, forecast))
    assert ours["mae"] == pytest.approx(metrics.mean_absolute_error(actual, forecast))
    assert ours["mape"] == pytest.approx(100 * metrics.mean_absolute_percentage_error(actual, forecast))
    assert ours["r2"] == pytest.approx(metrics.r2_score(actual, forecast))
    assert ours["mse_skill"] == pytest.approx(1 - mse / metrics.mean_squared_error(actual, baseline))


@given(seeds)
def test_probabilistic_scores_agree_with_their_oracles(seed):
    actual, *paths = np.random.default_rng(seed).gamma(2, 30, (41, 12))
    members = np.array(paths).T
    quantiles = {level: np.quantile(members, level, axis=1) for level in (0.1, 0.5, 0.9)}
    terciles = {"lower": [40] * 12, "upper": [70] * 12}
    ours = scores.compare(actual, quantiles[0.5], quantiles=quantiles, samples=paths, terciles=terciles)
    pinball = [metrics.mean_pinball_loss(actual, row, alpha=level) for level, row in quantiles.items()]
    shares = np.array([np.histogram(row, [0, 40, 70, np.inf])[0] / 40 for row in members])
    assert ours["pinball"] == pytest.approx(np.mean(pinball))
    assert ours["crps"] == pytest.approx(scoringrules.crps_ensemble(actual, members, estimator="nrg").mean())
    assert ours["rps"] == pytest.approx(scoringrules.rps_score(np.digitize(actual, [40, 70]) + 1, shares).mean())


def test_certain_of_below_and_above_observed_scores_two():
    assert scores.compare([90], [10], samples=[[10], [12]], terciles={"lower": [40], "upper": [70]})["rps"] == 2


def test_cover_counts_the_ends_and_skips_gaps():
    result = scores.compare([1, 5, 9, None], [4] * 4, quantiles={0.1: [1] * 4, 0.9: [8] * 4})
    assert (result["count"], result["cover"]) == (3, pytest.approx(2 / 3))


@pytest.mark.parametrize(
    ("actual", "name", "reason"),
    [([0, 2, 4], "mape", "is 0"), ([0.1] * 3, "r2", "do not vary"), ([None] * 3, "rmse", "No case")],
)
def test_an_undefined_score_is_none_with_a_reason(actual, name, reason):
    result = scores.compare(actual, [1, 2, 3])
    assert result[name] is None
    assert reason in result["undefined"][name]


@pytest.mark.parametrize(
    ("forecast", "label"), [(109, "highly accurate"), (110, "good"), (120, "reasonable"), (150, "inaccurate")]
)
def test_lewis_classes(forecast, label):
    assert scores.compare([100], [forecast])["mape_class"] == label
