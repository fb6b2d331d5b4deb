from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from dasarian.core import synthetic
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.families import family_named
from dasarian.jobs.skill import in_words
from dasarian.verification.backtest import backtest, origins, replay
from dasarian.verification.skill import Skill, skill_of
from dasarian.verification.tally import Tally

OUTLOOK, CLIMATOLOGY = family_named("outlook"), family_named("climatology")
DECILES = np.arange(1, 10) / 10


@pytest.fixture(scope="module")
def unit():
    panel = synthetic.station(date(2026, 1, 1), years=16)
    index = Series("ocean", "nino34", Step.MONTH, 0, np.sin(np.arange(672) / 7))
    return replace(panel, series=panel.series[1:2], indices={"nino34": index})


def test_origins_meet_every_month_and_leave_a_year_to_score(unit):
    found = np.array(origins(unit.series[0]))
    assert np.bincount(found % 36 // 3).tolist() == [2] * 12
    assert found.max() + 36 <= unit.end


def test_nothing_after_an_origin_or_an_indexs_delay_reaches_its_forecast(unit):
    (series,), index = unit.series, unit.indices["nino34"]
    origin = origins(series)[10]

    def issued(first_period, first_month):
        values = series.values + 5 * (np.arange(series.start, series.end) >= first_period)
        months = index.values + 2 * (np.arange(index.start, index.end) >= first_month)
        other = replace(
            unit, series=[replace(series, values=values)], indices={"nino34": replace(index, values=months)}
        )
        return next(iter(replay(OUTLOOK, other, [origin]))).paths

    untouched = issued(np.inf, np.inf)
    np.testing.assert_array_equal(issued(origin, origin // 3 - 2), untouched)
    assert not np.array_equal(issued(origin - 1, np.inf), untouched)
    assert not np.array_equal(issued(np.inf, origin // 3 - 3), untouched)


def test_skill_matches_a_calculation_from_the_forecasts(unit):
    (series,) = unit.series

    def loss(quantiles, origin):
        error = series.between(origin, origin + 36) - quantiles
        return np.maximum(DECILES[:, None] * error, (DECILES[:, None] - 1) * error).sum()

    def climatology(origin):
        years = series.between(origin - 30 * 36, origin).reshape(30, 36)
        return np.nanquantile(np.vstack([np.roll(years, shift, axis=1) for shift in (-1, 0, 1)]), DECILES, axis=0)

    ours = sum(loss(np.quantile(f.paths, DECILES, axis=0), f.start) for f in replay(OUTLOOK, unit, origins(series)))
    baseline = sum(loss(climatology(origin), origin) for origin in origins(series))
    tallies = backtest([OUTLOOK, CLIMATOLOGY], unit)
    assert tallies["outlook"][series.key].table()["skill"] == pytest.approx(1 - ours / baseline, abs=5e-4)
    assert tallies["climatology"][series.key].table()["skill"] == 0
    assert tallies["outlook"][series.key].table()["count"] == 24 * 36


def tally_of(gains):
    """One row a year and one column a range of leads: the share of climatology's loss that was saved."""
    losses = np.stack([1 - gains, np.ones_like(gains)], axis=-1)
    return Tally({"count": np.ones(36)}, np.zeros(9), np.arange(len(gains)), losses)


def test_the_interval_holds_the_true_skill_as_often_as_it_says():
    generator = np.random.default_rng(0)
    intervals = [
        skill_of(tally_of(generator.normal(0.05, 0.1, (10, 4))), Step.DASARIAN)["interval"] for _ in range(400)
    ]
    assert 0.91 <= np.mean([low <= 0.05 <= high for low, high in intervals]) <= 0.98


def test_an_interval_around_zero_is_said_to_be_no_better():
    gains = np.tile([[0.3, 0.2, 0.1, 0.1], [0.2, 0.3, -0.1, -0.1]], (5, 1))
    words = in_words(Skill.of(skill_of(tally_of(gains), Step.DASARIAN)), "outlook", Step.DASARIAN, -1, 0)
    assert "more accurate up to Mar III 1970, then not clearly more accurate up to Dec" in " ".join(words.split())


def test_three_years_are_too_few_to_claim_skill():
    skill = skill_of(tally_of(np.full((3, 4), 0.5)), Step.DASARIAN)
    assert (skill["interval"], skill["verdict"]) == (None, "no better")
