import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dasarian.classes.seasons import NONE, RULES, UNCONFIRMED, Season, first_onset, usual_seasons

NAN = float("nan")
RAIN = st.lists(st.sampled_from([0.0, 20.0, 49.0, 50.0, 80.0, 160.0]), min_size=3, max_size=15)


@pytest.mark.parametrize(
    ("rain", "rainy", "strict", "alternative"),
    [
        ([10, 20, 55, 30, 70, 60, 80, 90], True, 4, 2),
        ([90, 80, 40, 60, 30, 20, 10], False, 4, 2),
        ([50, 50, 50], True, 0, 0),
        ([50, 50, 49], True, NONE, NONE),
        ([10, 60, 70, NAN], True, UNCONFIRMED, UNCONFIRMED),
        ([10, 90, 70, NAN], True, UNCONFIRMED, 1),
        ([0, NAN, 0, 60, 60, 60], True, 3, UNCONFIRMED),
    ],
)
def test_both_rules(rain, rainy, strict, alternative):
    assert [first_onset(np.array(rain, dtype=float), rule, rainy=rainy) for rule in RULES] == [strict, alternative]


@given(RAIN, st.booleans())
def test_the_alternative_is_never_later(rain, rainy):
    strict, alternative = (first_onset(np.array(rain), rule, rainy=rainy) for rule in RULES)
    assert strict == NONE or 0 <= alternative <= strict


@given(RAIN, st.integers(0, 14), st.sampled_from(RULES), st.booleans())
def test_a_gap_may_hide_the_answer_but_never_changes_it(rain, gap, rule, rainy):
    holed = np.array(rain)
    holed[gap % len(rain)] = NAN
    assert first_onset(holed, rule, rainy=rainy) in (first_onset(np.array(rain), rule, rainy=rainy), UNCONFIRMED)


@given(st.lists(st.sampled_from([0.0, 80.0, 160.0]), min_size=16, max_size=16), st.sets(st.integers(0, 15)))
def test_gaps_never_change_a_seasons_dates(rain, gaps):
    season, holed = Season(driest=0, usual_onset=2, wettest=3, next_driest=11, next_wettest=14), np.array(rain)
    holed[list(gaps)] = NAN
    for rule in RULES:
        for seen, true in zip(season.timing(holed, rule), season.timing(np.array(rain), rule), strict=True):
            assert seen in (true, UNCONFIRMED)


@pytest.mark.parametrize(
    ("months", "regime", "driest_months"),
    [
        ([120, 110, 90, 60, 10, 0, 0, 0, 0, 0, 70, 100], "one_season", [8]),
        ([20, 5, 70, 110, 90, 30, 10, 25, 35, 80, 100, 60], "two_seasons", [2, 7]),
        ([100, 100, 45, 45, 100, 100, 20, 5, 20, 30, 100, 100], "one_season", [8]),
        ([80, 70, 90, 100, 90, 70, 60, 70, 80, 90, 100, 90], "always_wet", []),
        ([5, 0, 5, 10, 20, 30, 40, 30, 20, 10, 8, 6], "always_dry", [2]),
    ],
)
def test_regimes(months, regime, driest_months):
    found, seasons = usual_seasons(np.repeat(np.array(months, dtype=float), 3))
    assert (found, [season.driest // 3 + 1 for season in seasons]) == (regime, driest_months)


@given(st.lists(st.floats(0, 150), min_size=36, max_size=36))
def test_the_seasons_share_out_the_year(means):
    regime, seasons = usual_seasons(np.array(means))
    assert sum(season.next_driest for season in seasons) == (0 if regime == "always_wet" else 36)
    assert all(0 <= each.usual_onset <= each.wettest < each.next_driest <= each.next_wettest for each in seasons)
