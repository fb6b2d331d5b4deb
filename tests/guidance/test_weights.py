"""Guidance with hindcasts: it is taken for what it is worth, and never from the future."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dasarian
from dasarian.core.guidance import Issues
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.guidance.archive import Archive
from dasarian.guidance.targets import targets_of
from dasarian.jobs.guidance.given import given_guidance
from dasarian.jobs.request import GuidanceIn
from tests.guidance import world
from tests.guidance.world import FIRST, RAIN, SIGNAL, SITES, hindcasts, row, series

YEAR = 2015
PAST = range(1992, YEAR)


def guided(rows, **fields):
    return dasarian.forecast(series=series(YEAR), guidance=rows, **fields)


def latest(value, source="centre"):
    return [row(YEAR, 0, source=source, members=[value])]


def archive_of(rows, end=2021):
    members = [Series(site, "rain", Step.DASARIAN, 36 * (FIRST - 1970), RAIN[n]) for n, site in enumerate(SITES)]
    panel = Panel.of(members).until(36 * (end - 1970))
    guidance, _ = given_guidance([GuidanceIn(**each) for each in rows], (), ())
    units = {each.key: panel.with_series([each]) for each in panel.series}
    return Archive(panel.step, panel.end, guidance, units, {})


def gain(rows):
    """In the skill of the first dasarian, with the weights of each year learnt before it."""
    archive = archive_of(rows)
    _, with_it, alone, usual = sum(archive.losses(unit)[0] for unit in archive.units.values())
    return (alone - with_it) / usual


def test_the_weight_is_the_sources_true_correlation():
    (use,) = guided(hindcasts(PAST) + latest(120)).guidance.sources[:1]
    # El Niño is a part of outlook's miss here, since no index is given.
    assert use.weight == pytest.approx(0.57, abs=0.07)
    assert (use.source, use.used, use.issued, use.sites) == ("centre", True, ("2015-01-01",), ("north",))


def test_it_moves_and_narrows_the_paths_and_their_totals():
    fields = {"samples": 500, "totals": ("month",)}
    past = hindcasts(PAST)
    answers = [guided(past + [row(YEAR, 0, site, members=[x]) for site in SITES], **fields) for x in (40, 80, 120)]
    answers.append(world.plain(YEAR, **fields))
    # Two standard deviations of the signal move the root of rain by 2 × 2 × 0.6, less some shrinking.
    roots = np.sqrt([[each.samples[:, 0] for each in answer.forecasts] for answer in answers])
    assert 1.9 < (roots[2].mean() - roots[0].mean()) / 2 < 2.4
    assert roots[1].std(axis=1).mean() / roots[3].std(axis=1).mean() == pytest.approx(0.83, abs=0.05)
    wet, plain = (answer.forecasts[0] for answer in answers[2:])
    assert wet.totals[0].terciles.above > plain.totals[0].terciles.above + 0.15
    np.testing.assert_allclose(wet.mean[24:], plain.mean[24:], rtol=0.03)


def test_a_shorter_horizon_changes_no_figure():
    rows = [row(YEAR, 0, terciles={"below": 60, "normal": 25, "above": 15}) | {"end": "2015-03-31"}]
    whole, short = (guided(rows, samples=20, horizon=horizon).forecasts[0] for horizon in (36, 2))
    np.testing.assert_allclose(short.samples, whole.samples[:, :2])


@settings(max_examples=3)
@given(st.floats(0.05, 30), st.floats(0, 500))
def test_a_bias_or_a_wrong_scale_does_no_harm(scale, bias):
    years = range(2005, YEAR + 1)
    ours, theirs = (guided(hindcasts(years, **wrong)) for wrong in ({}, {"scale": scale, "bias": bias}))
    np.testing.assert_allclose(theirs.forecasts[0].mean, ours.forecasts[0].mean, atol=0.5)
    assert abs(ours.forecasts[0].mean[0] - world.plain(YEAR).forecasts[0].mean[0]) > 2


def test_true_hindcasts_gain_and_shuffled_ones_cost_next_to_nothing():
    years, by_year = range(1998, 2021), SIGNAL.reshape(len(SITES), -1, 36)
    assert gain(hindcasts(years)) > 0.1
    for seed in range(4):
        shuffled = np.random.default_rng(seed).permutation(by_year, axis=1).reshape(SIGNAL.shape)
        assert gain(hindcasts(years, shuffled)) > -0.005


def test_a_useless_source_changes_nothing_and_the_answer_says_so():
    answer = guided(hindcasts(range(1992, YEAR + 1), -SIGNAL))
    assert [each.mean.tolist() for each in answer.forecasts] == [
        each.mean.tolist() for each in world.plain(YEAR).forecasts
    ]
    assert "add nothing" in answer.guidance.summary


def test_a_source_that_only_repeats_el_nino_adds_nothing():
    lagged = np.tile(-np.roll(world.NINO, 3).repeat(3), (len(SITES), 1))
    answer = guided(hindcasts(range(1992, YEAR + 1), lagged), indices=world.nino(YEAR))
    assert not answer.guidance.sources[0].used
    assert guided(hindcasts(range(1992, YEAR + 1)), indices=world.nino(YEAR)).guidance.sources[0].used


def test_a_source_given_twice_counts_once():
    once = guided(hindcasts(PAST) + latest(120))
    twice = guided(hindcasts(PAST) + hindcasts(PAST, source="copy") + latest(120) + latest(120, "copy"))
    np.testing.assert_allclose(twice.forecasts[0].mean, once.forecasts[0].mean, atol=0.011)


def test_a_site_learns_from_the_others_whichever_are_asked_for():
    rows = hindcasts(range(1992, YEAR + 1))
    assert guided(rows, only=["south"]).forecasts[0].mean.tolist() == guided(rows).forecasts[1].mean.tolist()


def test_a_later_issue_cannot_reach_an_earlier_forecast():
    known = hindcasts(range(1992, YEAR + 1))
    known = [each for each in known if each["issued"] <= "2015-01-01"]
    oracle = [row(YEAR, 1, members=[500.0]) | {"issued": "2015-01-02"}, *hindcasts(range(YEAR + 1, 2021), -SIGNAL)]
    oracle += [row(YEAR, 2, source="late", anomaly=40) | {"issued": "2015-01-02"}]
    late = dasarian.forecast(series=series(2021), start="2015-01-01", guidance=known + oracle, samples=5)
    np.testing.assert_array_equal(late.forecasts[0].samples, guided(known, samples=5).forecasts[0].samples)
    assert any("issued on 2 Jan 2015, after" in warning for warning in late.warnings)


def test_the_backtests_weights_know_nothing_of_later_issues_or_rain():
    origin, early = 36 * (2008 - 1970), hindcasts(range(1995, 2008))
    whole = archive_of(early + hindcasts(range(2008, 2021), -SIGNAL)).learnt(origin)
    cut = archive_of(early, end=2008).learnt(origin)
    ((ours,), (theirs,)) = (each.weights.values() for each in (whole, cut))
    assert ours[0] == pytest.approx(theirs[0])
    assert ours[0].value > 0.3


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (latest(120), "need hindcasts"),
        (hindcasts(range(2012, YEAR)) + latest(120), "need hindcasts"),
        (hindcasts(PAST), "ends before the forecast starts"),
        (hindcasts(PAST) + latest(80_000), "one unit"),
        ([*hindcasts(PAST), row(YEAR, 18, members=[1.0]) | {"issued": "2015-01-01"}], "do not cover this time"),
        ([row(YEAR, 0, "nort", anomaly=5)], "no record of that name"),
        ([row(YEAR, 0, anomaly=5) | {"end": "2015-01-03"}], "less than half"),
        ([row(YEAR, 0, anomaly=2000)], "too large"),
    ],
)
def test_what_cannot_be_used_changes_nothing_and_is_explained(rows, cause):
    answer = guided(rows)
    assert answer.forecasts[0].mean.tolist() == world.plain(YEAR).forecasts[0].mean.tolist()
    assert any(cause in warning for warning in answer.warnings)


def test_weeks_are_shared_among_dasarians_by_their_days():
    issued = int(np.datetime64("2026-10-10").astype(int))
    days = np.array([(issued, issued + 7 * week, issued + 7 * week + 6) for week in range(4)])
    targets = targets_of(Step.DASARIAN, Issues(days, np.zeros((4, 2))))
    # 11-20 October, 21-31 October, and the six days of November that the fourth week reaches.
    assert targets.of_rows(np.array([1.0, 2, 3, 4])) == pytest.approx([1.4, (3 * 2 + 7 * 3 + 4) / 11, 4])
    assert targets.group.tolist() == [0, 1, 3]


def test_a_temperature_gains_from_a_source_that_warms_with_it():
    months = np.arange(12 * 30 + 12)
    usual, signal = 26 + 2 * np.cos(months * np.pi / 6) + 0.002 * months, 0.5 * SIGNAL[0, : len(months)]
    values = usual + signal + np.random.default_rng(2).normal(0, 0.25, len(months))
    names = [f"{FIRST + month // 12}-{month % 12 + 1:02}" for month in months]
    rows = [
        {
            "source": "s",
            "site": "a",
            "variable": "temperature",
            "issued": name,
            "start": name,
            "end": name,
            "members": [said],
        }
        for name, said in zip(names, 273 + usual + signal, strict=True)
    ]
    records = [{"site": "a", "variable": "temperature", "start": names[0], "values": values}]
    for month in (360, 361, 362):
        answer = dasarian.forecast(series=records, step="month", guidance=rows, start=names[month]).forecasts[0]
        assert answer.mean[0] == pytest.approx(usual[month] + signal[month], abs=0.15)
        # A perfect calibration gives 2.56 × 0.25 °C, and no guidance 2.56 × 0.56.
        assert 0.6 < answer.quantiles["0.9"][0] - answer.quantiles["0.1"][0] < 0.9


def test_too_many_sources_are_refused():
    assert len(guided([row(YEAR, 0, source=str(n), anomaly=1) for n in range(100)]).guidance.sources) == 100
    with pytest.raises(dasarian.DasarianError, match="more than 100 sources"):
        guided([row(YEAR, 0, source=str(n), anomaly=1) for n in range(101)])
