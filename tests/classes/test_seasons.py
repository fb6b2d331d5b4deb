import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dasarian.classes.seasons import ALL_RULES, NONE, RULES, UNCONFIRMED, Agronomic, Season, usual_seasons

NAN = float("nan")
RAIN = st.lists(st.sampled_from([0.0, 20.0, 49.0, 50.0, 80.0, 160.0]), min_size=3, max_size=15)


def first_onset(rain, rule, rainy):
    """Of a rainy season, or of the dry one after a wet month."""
    if rainy:
        return Season(0, 0, 0, next_driest=len(rain) - 2, next_wettest=len(rain) - 2).timing(rain, rule)[0].item()
    season = Season(0, 0, wettest=3, next_driest=1, next_wettest=len(rain) + 1)
    end = season.timing(np.append([100, 100, 100], rain), rule)[1].item()
    return end - 3 if end >= 0 else end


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
    season, holed = Season(0, usual_onset=2, wettest=3, next_driest=11, next_wettest=14, rise=2, fall=8), np.array(rain)
    holed[list(gaps)] = NAN
    for rule in ALL_RULES:
        for seen, true in zip(season.timing(holed[None], rule), season.timing(np.array([rain]), rule), strict=True):
            assert seen in (true, UNCONFIRMED)


@pytest.mark.parametrize(
    ("rain", "settings", "onset"),
    [
        ([0, 24.9, 24.9, 25, 10, 10], {}, 3),
        ([0, 60, 10, 9.9, 30, 0, 20], {}, 4),
        ([0, 60, 10, 9.9, 30, 0, 20], {"following": 15}, 1),
        ([0, 30, 30, 30, 30, 30], {"first": 40}, NONE),
    ],
)
def test_the_25_20_rule(rain, settings, onset):
    season = Season(0, 2, 3, 11, 14, rise=2, fall=8, agronomic=Agronomic(**settings))
    assert season.onset(np.array(rain, dtype=float), "agronomic") == onset


def test_a_storm_long_before_the_rains_are_due_is_no_onset():
    rain = np.array([60, 30, 0, 0, 0, 0, 0, 40, 40, 40, 0, 0.0])
    assert Season(0, 7, 8, 11, 14, rise=7, fall=9).onset(rain, "agronomic") == 7


def test_the_soil_runs_dry_as_worked_by_hand():
    """From 1 January the losses are 50, 50, 55, 50, 50 and 40 mm, so the soil holds 60, 40, 5, 0, 30 and 0."""
    rain = np.array([200, 30, 20, 45, 80, 10.0])
    assert Agronomic().empty(rain, 0).tolist() == [False, False, False, True, False, True]
    assert not Agronomic(capacity=100).empty(rain, 0).any()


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
