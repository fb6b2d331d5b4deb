from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from dasarian.core import synthetic
from dasarian.core.series import Panel, Series
from dasarian.core.steps import Step
from dasarian.families import family_named
from dasarian.families.family import Fitter
from dasarian.families.outlook import replay as outlook_replay
from dasarian.jobs.skill import in_words, of_total
from dasarian.verification.backtest import backtest, earlier_origins, origins, replay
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


def test_skill_matches_a_calculation_from_the_forecasts(unit, monkeypatch):
    monkeypatch.setattr(outlook_replay, "GROWTH", 0)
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
    assert (skill["interval"], skill["verdict"]) == (None, "too short to tell")


def noise(seed, years, variable="rain"):
    generator, count = np.random.default_rng(seed), 36 * years
    cycle = 1 + 0.7 * np.cos(2 * np.pi * np.arange(count) / 36)
    values = (
        cycle * generator.gamma(1.5, 40, count) if variable == "rain" else 25 + cycle + generator.normal(size=count)
    )
    return Series("a", variable, Step.DASARIAN, 36 * (54 - years), values)


def skill(series, indices=None):
    tallies = backtest([OUTLOOK], Panel.of([series], indices=indices))["outlook"]
    return Skill.of(skill_of(tallies[series.key], series.step))


@pytest.mark.parametrize("variable", ["rain", "temperature"])
def test_noise_has_skill_from_smoothing_and_no_foresight(variable):
    found = [skill(noise(seed, 10, variable)) for seed in range(30)]
    assert np.mean([each.value for each in found]) > 0.015
    assert abs(np.mean([each.foresight for each in found])) < 0.005
    assert np.mean([each.verdict == "better" for each in found]) <= 0.1


def test_foresight_is_found_in_the_season_that_has_it_and_quoted_beside_its_totals():
    series, generator = noise(0, 30), np.random.default_rng(1)
    yearly = generator.normal(size=61).repeat(12)[8:][: 54 * 12]  # each ocean year runs from May
    span = np.arange(series.start, series.end)
    tied = np.isin(span // 3 % 12, (8, 9, 10))
    series = replace(series, values=series.values * np.exp(-0.8 * tied * yearly[span // 3]))
    found = skill(series, {"nino34": Series("ocean", "nino34", Step.MONTH, 0, yearly)})
    september, march = series.end + 24, series.end + 6
    tied_total, free_total = (of_total(found, series.step, first - 1, first, first + 9) for first in (september, march))
    assert (tied_total.verdict, free_total.verdict) == ("better", "no better")
    assert "three-month spans around September–November, forecast less than three months ahead" in tied_total.summary
    assert of_total(found, series.step, september, september, september + 9) is None


def test_all_origins_at_once_give_the_forecasts_of_one_at_a_time(unit, monkeypatch):
    monkeypatch.setattr(outlook_replay, "GROWTH", 0)
    for series in (unit.series[0], noise(2, 12)):
        values, starts = series.values.copy(), origins(series)[-6:]
        values[starts[2] - series.start - 4 : starts[2] - series.start + 1] = np.nan
        own = Panel.of([replace(series, values=values)], indices=unit.indices)
        for family in (OUTLOOK, CLIMATOLOGY):
            (block,), (single,) = (
                fitter(family, own, None).hindcasts(starts).values() for fitter in (family.fitter, Fitter)
            )
            np.testing.assert_allclose(block.values, single.values, rtol=1e-4, atol=1e-3)
            if family is OUTLOOK:
                np.testing.assert_allclose(block.totals.deciles[..., 1:-1], single.totals.deciles[..., 1:-1], rtol=0.3)


def test_a_fit_that_serves_several_origins_knows_nothing_after_any_of_them(unit):
    series = noise(3, 25)
    starts, earlier = origins(series), earlier_origins(series)

    def made(first_changed):
        values = series.values + 50 * (np.arange(series.start, series.end) >= first_changed)
        own = Panel.of([replace(series, values=values)], indices=unit.indices)
        fitter = OUTLOOK.fitter(OUTLOOK, own, None)
        found = fitter.hindcasts(starts, earlier)[series.key]
        return found.values, found.totals.deciles[len(earlier) :], fitter.blind.values

    for untouched, changed in zip(made(np.inf), made(starts[10]), strict=True):
        np.testing.assert_allclose(untouched[:11], changed[:11], atol=1e-6)
        assert not np.allclose(untouched[11:], changed[11:])


def test_a_skill_stored_without_foresight_does_not_claim_it():
    stored = Skill.of(skill_of(tally_of(np.tile([[0.3] * 4, [0.2] * 4], (5, 1))), Step.DASARIAN))
    assert (stored.foresight, stored.of_total(0)) == (None, None)
    assert "cannot tell foresight from a smoother normal" in in_words(stored, "outlook", Step.DASARIAN, -1, 0)
