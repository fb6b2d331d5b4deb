"""Published examples. The expected values agree with the tests of the R package MTSYS where it has the method."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import mahalanobis
from sklearn.datasets import load_iris
from statsmodels.datasets import stackloss
from statsmodels.stats.multitest import multipletests

from dasarian.mts import tmethod
from dasarian.mts.agreement import jaccard, matching_signs
from dasarian.mts.bees import best_subset
from dasarian.mts.classic import TABULATED, Classic, members_of
from dasarian.mts.orthogonal import Effects, floored, orthogonal_array
from dasarian.mts.rt import UnitSpace
from dasarian.mts.shifts import holm

IRIS = load_iris().data.T
PLANT = stackloss.load().data
INPUTS, LOSS = PLANT[["AIRFLOW", "WATERTEMP", "ACIDCONC"]].to_numpy().T, PLANT["STACKLOSS"].to_numpy()
TEST_ROWS = [1, 11, 18]
TRAINING = np.delete(INPUTS, TEST_ROWS, axis=1), np.delete(LOSS, TEST_ROWS)
# Rows 9, 10, 11, 20 and 21, once the test rows are gone.
UNIT = np.array([7, 8, 9, 16, 17])
seeds = st.integers(0, 10_000)


def close(actual, expected):
    assert_allclose(actual, expected, rtol=1e-6, atol=1e-6)


def test_rt_on_iris():
    space = UnitSpace.of(IRIS[:, 60:100])
    variables = space.variables(IRIS[:, [0, 50, 100]])
    close(space.mean, [5.895, 2.745, 4.2325, 1.3125])
    close(space.centre, [1, 0.204659])
    assert_allclose(space.covariance, [[0.00625297, 0.00041720], [0.00041720, 0.01046029]], atol=1e-8)
    close(variables.T - space.centre, [[-0.259400, 1.244028], [0.159174, -0.035971], [0.209139, 0.670518]])
    close(space.distances(variables), [81.63136, 2.129982, 24.15785])


@given(seeds, st.integers(2, 12), st.integers(5, 200))
def test_the_unit_space_has_mean_distance_one(seed, parameters, rows):
    values = np.random.default_rng(seed).normal(20, 3, (parameters, rows))
    space = UnitSpace.of(values)
    assert space.distances(space.variables(values)).mean() == pytest.approx(1)


def test_classic_distances_on_iris():
    distances = Classic(IRIS[:, 60:100], IRIS[:, [0, 50, 100]]).distances(0b1111)
    close(distances, [26.270925, 2.254616, 11.679796])
    assert_allclose(np.sqrt(distances * 39 / 40), [5.061, 1.483, 3.375], atol=5e-4)


def test_the_bees_find_petal_width_on_iris():
    classic = Classic(IRIS[:, 60:100], IRIS[:, 100:111])
    best = best_subset(classic.scorer(), 4)
    assert members_of(best) == [3]
    close([classic.snr(0b1111), classic.snr(best)], [7.428091, 9.527999])


def correlated(seed, parameters, abnormal=25):
    generator = np.random.default_rng(seed)
    mixing, shift = generator.normal(size=(parameters, parameters)), generator.normal(size=(parameters, 1))
    unit, others = (mixing @ generator.normal(size=(parameters, count)) for count in (200, abnormal))
    return unit, others + shift


@given(seeds, st.integers(1, 9))
def test_the_bees_match_exhaustive_search(seed, parameters):
    classic = Classic(*correlated(seed, parameters))
    every = [classic.snr(subset) for subset in range(1 << parameters)]
    assert_allclose(list(map(classic.scorer(), range(1 << parameters))), every, atol=1e-6)
    assert best_subset(classic.scorer(), parameters, seed=seed) == np.argmax(every)


def test_the_bees_search_spaces_far_larger_than_they_visit():
    classic = Classic(*correlated(1, TABULATED + 1))
    assert best_subset(classic.scorer(), TABULATED + 1) == max(range(1 << (TABULATED + 1)), key=classic.snr)
    target = 0b1011_0010_1110_0001_1010_0111
    assert best_subset(lambda subset: -(subset ^ target).bit_count(), 24) == target


def test_the_snr_of_many_abnormal_rows_matches_scipy():
    unit, abnormal = correlated(2, 9, abnormal=1200)
    members = [0, 3, 8]
    inverse, mean = np.linalg.inv(np.cov(unit[members], bias=True)), unit[members].mean(axis=1)
    distances = np.array([mahalanobis(row, mean, inverse) ** 2 / 3 for row in abnormal[members].T])
    close(Classic(unit, abnormal).scorer()(0b1_0000_1001), -10 * np.log10(np.mean(1 / distances)))


def test_classic_leaves_out_what_has_no_distance():
    unit = np.vstack([IRIS[:2, 60:100], np.zeros(40), IRIS[0, 60:100] + IRIS[1, 60:100]])
    assert Classic(unit, IRIS[:, :5]).kept.tolist() == [True, True, False, False]


def test_t_method_1_on_stackloss():
    signal = tmethod.t1(*TRAINING, UNIT)
    model = signal.model
    close([*model.centre, model.offset], [60, 19.8, 85.8, 14.6])
    close(model.beta, [0.718742, 0.277029, 0.224805])
    close(model.eta, [0.036171, 0.033346, 0.001088])
    close(model.estimate(INPUTS[:, TEST_ROWS]), [41.281046, 8.551743, 7.415636])
    close(signal.integrated_snr(np.ones((1, 3), dtype=bool)), [-9.803084])


def test_ta_and_tb_on_stackloss():
    ta, tb = tmethod.ta(*TRAINING), tmethod.tb(*TRAINING)
    close(ta.beta, [0.772551, 0.263301, 0.224313])
    close(ta.eta, [0.043623, 0.031749, 0.001281])
    close(ta.estimate(INPUTS[:, TEST_ROWS]), [41.325542, 9.388709, 7.618633])
    close([*tb.centre, tb.offset], [50, 18, 72, 7.469317])
    close(tb.estimate(INPUTS[:, TEST_ROWS]), [38.698883, 12.223876, 10.795318])


def test_contributions_and_drop_one_on_stackloss():
    signal, array = tmethod.t1(*TRAINING, UNIT), orthogonal_array(3)
    runs = signal.integrated_snr(array)
    close(Effects.of(array, runs).contribution, [10.149518, 9.793896, -1.790874])
    close(runs[0] - signal.integrated_snr(~np.eye(3, dtype=bool)), [5.046945, 4.686252, -0.342243])
    assert floored(np.array([3, np.nan, -2])).tolist() == [3, -2, -2]


def test_the_default_unit_rows_are_the_five_nearest_the_mean():
    output = np.array([0.0, 48, 49, 50, 51, 52, 100, 10, 90])
    assert tmethod.t1(np.array([np.arange(9.0)]), output).model.centre == [3]


def test_a_perfect_parameter_decides_and_useless_ones_give_the_mean():
    output = np.arange(12.0)
    values = np.array([3 * output + 1, np.tile([1.0, -1, -1, 1], 3)])
    close(tmethod.ta(values, output).estimate(values), output)
    close(tmethod.ta(values[1:], output).estimate(values[1:]), np.full(12, 5.5))


def test_the_array_for_eleven_is_the_cyclic_l12():
    levels = ["".join(map(str, 2 - run)) for run in orthogonal_array(11)]
    assert levels[:4] == ["11111111111", "22122211121", "12212221112", "21221222111"]
    assert levels[-1] == "21222111212"


@pytest.mark.parametrize(("parameters", "runs"), [(2, 12), (11, 12), (12, 20), (24, 32), (47, 48), (200, 212)])
def test_arrays_are_orthogonal(parameters, runs):
    array = orthogonal_array(parameters)
    assert array.shape == (runs, parameters)
    assert (array.sum(axis=0) == runs / 2).all()
    assert {int((one & other).sum()) for one, other in combinations(array.T, 2)} == {runs / 4}


def test_six_run_values_give_the_papers_table_2():
    array = orthogonal_array(9)
    rain, rate = array[:, 6], array[:, 7]
    runs = np.select([rain & rate, rain, rate], [-35.072, -40.148, -34.268], np.nan)
    runs[[3, 4, 7]] = -70.546, -77.517, -77.502
    printed = [5.201, -5.192, -7.526, 5.203, 7.499, -7.540, 17.118, 22.998, -5.201]
    assert_allclose(Effects.of(array, runs).contribution, printed, atol=0.06)


def test_matching_signs_are_not_jaccard():
    assert matching_signs("ADEGH", "H", "ABCDEFGHI") == 5 / 9
    assert jaccard("ADEGH", "H") == 1 / 5
    assert jaccard([], []) is None


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_holm_matches_statsmodels(p_values):
    assert_allclose(holm(np.array(p_values)), multipletests(p_values, method="holm")[1])
