"""No lean, alarm or zone that the data do not hold."""

import html
import re
from datetime import date

import numpy as np
import pandas as pd
import pytest

import dasarian
from dasarian.core import periods
from dasarian.core.steps import Step

MONSOON = 65 + 50 * np.cos(2 * np.pi * np.arange(36) / 36)
# Four months of rain that seldom brings three times 50 mm, and none at all from May to October.
SEMI_ARID = np.array([48] * 9 + [8] * 3 + [0] * 18 + [8, 8, 30] + [48] * 3)
NOVEMBER_TO_APRIL = np.array([120] * 12 + [3] * 18 + [120] * 6)


def rain(means, years=20, seed=0, shape=1.5, site="farm", last=2019):
    values = np.random.default_rng(seed).gamma(shape, means / shape, (years, len(means))).ravel().round(1)
    return {"site": site, "variable": "rain", "start": f"{last + 1 - years}-01-01", "values": values}


def noise(years, count=8):
    return [rain(MONSOON, years, seed, site=f"s{seed}") for seed in range(count)]


def classes(series, **asked):
    return dasarian.classify(series=[series], of="forecast", **asked).sites[0]


@pytest.fixture
def bulletin(client):
    def text(*members, lang="en", **asked):
        series = [each | {"values": [None if np.isnan(mm) else mm for mm in each["values"]]} for each in members]
        response = client.post(f"/classify?format=html&lang={lang}", json={"series": series, **asked})
        assert response.status_code == 200, response.text
        body = re.sub(r"<(style|figure).*?</\1>", "", response.text, flags=re.DOTALL)
        return " ".join(html.unescape(re.sub("<[^>]+>", " ", body)).split())

    return text


@pytest.mark.parametrize(("years", "family"), [(10, "outlook"), (20, "outlook"), (30, "outlook"), (20, "climatology")])
def test_noise_gives_a_third_each(years, family):
    found = dasarian.forecast(series=noise(years), totals=["month"], family=family).forecasts
    largest = np.array([max(month.tercile_chances) for each in found for month in each.totals[3:]])
    assert (largest >= 0.45).mean() <= 0.05


def test_the_edges_are_those_of_the_true_climate():
    """Three gamma dasarians of one scale make a gamma month."""
    from scipy.stats import gamma

    months = dasarian.forecast(series=[rain(np.full(36, 60.0), 30)], totals=["month"]).forecasts[0].totals
    edges = np.mean([(each.normal.lower_tercile, each.normal.upper_tercile) for each in months], axis=0)
    assert edges == pytest.approx(gamma.ppf([1 / 3, 2 / 3], 4.5, scale=40), rel=0.06)


def test_a_real_signal_still_leans():
    warm = np.random.default_rng(0).normal(26, 0.4, 30 * 36) + np.linspace(0, 2, 30 * 36)
    series = {"site": "farm", "variable": "temperature", "start": "1990-01-01", "values": warm}
    months = dasarian.forecast(series=[series], totals=["month"]).forecasts[0].totals
    assert min(month.terciles.above for month in months) > 0.7


@pytest.mark.parametrize("years", [10, 30])
def test_noise_is_normal_by_every_class(years):
    sites = dasarian.classify(series=noise(years), of="forecast").sites
    months = [month for site in sites for month in site.sifat_hujan.months[3:]]
    assert {month.label for month in months} == {"normal"}
    assert max(abs(month.probabilities["below_normal"] - month.usual["below_normal"]) for month in months) < 0.12
    assert max(abs(month.value) for site in sites for month in site.spi.months[5:]) < 0.3
    assert [site.season.seasons[-1].by(site.season.rule).onset.shift for site in sites].count(0) >= 7


def test_the_thirds_do_not_take_the_names_of_sifat_hujan(bulletin):
    english, indonesian = (bulletin(rain(MONSOON), lang=lang).lower() for lang in ("en", "id"))
    assert ("lowest third" in english, "below normal" in english) == (True, False)
    assert "tersil bawah" in indonesian
    assert not re.search("bawah normal|atas normal|sifat", indonesian)


def test_a_path_with_no_onset_is_not_one_with_no_end():
    coming = classes(rain(SEMI_ARID), start="2019-08-01").season.seasons[0].strict
    assert coming.onset.none > 0.3
    assert (coming.end.none, coming.end.normal_none) == (0, 0)


@pytest.mark.parametrize("of", ["observations", "forecast"])
@pytest.mark.parametrize(
    ("means", "rule"), [(NOVEMBER_TO_APRIL, "strict"), (SEMI_ARID, "agronomic"), (0.8 * SEMI_ARID, "agronomic")]
)
def test_a_site_gets_a_rule_that_finds_its_season(means, rule, of):
    found = dasarian.classify(series=[rain(means, shape=3)], of=of).sites[0].season
    assert (found.rule, found.regime) == (rule, "one_season")
    assert found.seasons[-1].by(rule).onset.normal_none <= 0.1


def test_the_rule_and_its_amounts_can_be_set():
    series = rain(SEMI_ARID, shape=3)
    usual, harder = (classes(series, **more).season.seasons[-1].agronomic for more in ({}, {"onset_rain": 60}))
    assert harder.onset.median > usual.onset.median
    assert classes(series, end_loss=2).season.seasons[-1].agronomic.end.median > usual.end.median
    assert classes(series, season_rule="alternative").season.rule == "alternative"


def test_the_bulletin_leads_with_the_sites_rule_and_dates_every_season(bulletin):
    text = bulletin(rain(SEMI_ARID, shape=3), start="2019-08-01")
    assert re.search(r"should begin around (Nov|Dec) I+ 2019.*25 mm or more", text)
    assert not re.search("never meet|no dry season", text)
    assert "the rains of 2019/20 never meet" in bulletin(rain(SEMI_ARID), start="2019-08-01", season_rule="strict")


def test_a_season_that_failed_long_ago_is_not_mentioned():
    series = rain(NOVEMBER_TO_APRIL, shape=9)
    series["values"][-42:] = 0
    assert [each.name for each in classes(series, start="2019-06-21").season.seasons] == ["2019/20"]


def days_without(*missing, last="2019-12-31"):
    """Twelve years with 12 mm on each day from November to April."""
    dates = pd.date_range("2008-01-01", last)
    wet = np.isin(dates.month, [11, 12, 1, 2, 3, 4]) * np.random.default_rng(0).uniform(9, 15, len(dates))
    return pd.Series(wet.round(1), dates, name="rain").mask(dates.isin(pd.to_datetime(missing)))


@pytest.mark.parametrize("of", ["observations", "forecast"])
@pytest.mark.parametrize("day", ["2019-09-05", "2019-11-05", "2019-12-31"])
def test_a_missing_day_hides_no_season(of, day):
    seasons = dasarian.classify(days_without(day, last="2020-01-10"), of=of).sites[0].season.seasons
    (now,) = (each for each in seasons if each.name == "2019/20")
    assert (now.strict.status, now.strict.onset.earliest, now.strict.onset.latest) == ("under_way", *["2019-11-01"] * 2)
    assert (now.gaps, now.missing_days) == (1, day > "2019-10")


def test_a_missing_day_that_decides_the_onset_leaves_it_unconfirmed():
    days = days_without("2019-11-05")
    days["2019-11-01":"2019-11-10"] *= 0.42
    now = dasarian.classify(days).sites[0].season.seasons[-1].strict
    assert (now.status, now.onset.median, now.onset.unconfirmed) == ("under_way", None, 1)


def test_a_missing_day_voids_no_total_and_is_told(tmp_path):
    window = {"name": "season", "start": "2019-11-01", "end": "2020-04-30"}
    dasarian.train(days_without("2019-11-05"), name="holed", families=["outlook"], artifacts=tmp_path, jobs=1)
    whole = dasarian.forecast(days_without(), totals=[window]).forecasts[0].totals[0]
    for source in ({"data": days_without("2019-11-05")}, {"model": "holed", "artifacts": tmp_path}):
        result = dasarian.forecast(**source, totals=[window])
        (total,) = result.forecasts[0].totals
        assert (total.mean, total.missing_days) == (pytest.approx(whole.mean, rel=0.01), 1)
        assert "totals.missing_days" in [each.code for each in result.notices]


@pytest.mark.parametrize(("gap", "given"), [(-14, True), (-3, False)])
def test_a_missing_dasarian_voids_a_total_only_where_it_may_matter(gap, given):
    series = rain(NOVEMBER_TO_APRIL, shape=9)
    series["values"][gap] = np.nan
    window = {"name": "season", "start": "2019-07-01", "end": "2020-01-31"}
    (total,) = dasarian.forecast(series=[series], totals=[window]).forecasts[0].totals
    assert (total.mean is not None, total.missing_days) == (given, 10 * given)


def test_an_observed_month_keeps_its_class_unless_the_missing_day_could_change_it():
    days = days_without("2019-01-15", "2019-03-15")
    days["2019-03-01":"2019-03-31"] *= 299 / days["2019-03-01":"2019-03-31"].sum()
    amounts = dasarian.classify(days).sites[0].rain_amount
    january, _, march, *_ = amounts.months
    assert (january.label, january.value, january.missing_days) == ("high", pytest.approx(days["2019-01"].sum()), 1)
    assert (march.label, march.undefined.code) == (None, "classify.days_decide")
    assert (amounts.total, amounts.missing_days) == (pytest.approx(days["2019"].sum(), abs=0.01), 2)


def test_the_days_after_the_start_are_not_used():
    asked = {"of": "forecast", "start": "2019-11-01"}
    later, cut = (dasarian.classify(each, **asked) for each in (days_without("2019-11-05"), days_without()[:"2019-10"]))
    assert later.sites == cut.sites


def test_the_sites_zone_and_advice_come_first(bulletin):
    """Eight months average 240 mm and none under 100, but single years seldom keep such a run."""
    series = rain(np.array([80] * 24 + [50] * 12), 30)
    zone = classes(series).oldeman
    assert (zone.normal.zone, zone.advice.zone, zone.advice.code) == ("B1", "B1", "rice_all_year_timed")
    assert zone.zone[0] > "B"
    assert zone.usual[zone.zone] == pytest.approx(zone.chance, abs=0.07)
    text = bulletin(series, start="2020-01-01")
    assert re.search(
        r"Oldeman zone This site is in zone B1\. On rain alone it suits rice all year.*ordinary year", text
    )


def test_each_variable_has_its_own_age(bulletin):
    today = periods.period_of(Step.DASARIAN, date.today())
    first = periods.label(Step.DASARIAN, today - 360)
    warmth = np.random.default_rng(0).normal(26, 1, 342).round(1)
    series = rain(np.full(36, 60), 10) | {"start": first}
    text = bulletin(series, series | {"variable": "temperature", "values": warmth})
    assert re.search(r"The data on rain (run|are).*The data on temperature run to \d+ \w+ \d+, 6 months ago", text)


@pytest.mark.parametrize("command", [("classify", "--of", "forecast"), ("forecast", "--total", "season"), ("plan",)])
def test_no_table_calls_a_chance_certain(cli, store, command):
    more = ("--exceed", "rain=2000") * (command[0] == "forecast")
    code, table, _ = cli(*command, *more, "--model", "demo", "--artifacts", store)
    assert (code, "<1%" in table) == (0, True)
    assert not re.search(r"(?<![\d.])(0|100) ?%(?!\w| of)", table)


def with_failed_seasons(years, failed):
    """A season that fails the strict rule has every third dasarian dry. The alternative finds an onset in all."""
    values = np.tile(np.array([2.0] * 12 + [110, 30, 110] + [120] * 12 + [2] * 9), (years, 1))
    values[failed, 13:27:3] = 30
    return {"site": "farm", "variable": "rain", "start": "1971-01-01", "values": values.ravel()}


def test_a_site_on_the_threshold_between_two_rules_keeps_its_rule():
    """The strict rule finds 86 % after 22 years, 90 % after 30, and 93 % once a failed year has left the normal."""
    whole = with_failed_seasons(40, [2, 12, 14])
    found = [classes(whole | {"values": whole["values"][:count]}).season for count in range(22 * 36, 40 * 36 + 1, 51)]
    assert {(each.rule, each.seasons[-1].by(each.rule).onset.normal[5:]) for each in found} == {
        ("alternative", "05-01")
    }


@pytest.mark.parametrize(("failed", "rule"), [([], "strict"), ([1, 2], "strict"), ([22, 24, 26, 28], "alternative")])
def test_a_review_takes_the_rule_that_clearly_works(failed, rule):
    assert classes(with_failed_seasons(35, failed)).season.rule == rule


def test_the_normal_of_a_long_record_stands_still_through_a_year():
    whole, normals = rain(MONSOON, 26, seed=3), set()
    for count in range(25 * 36, 26 * 36, 7):
        site = classes(whole | {"values": whole["values"][:count]})
        timing = site.season.seasons[-1].by(site.season.rule)
        july = next(month.normal for month in site.sifat_hujan.months if month.month == 7)
        normals.add((site.season.rule, timing.onset.normal[5:], timing.end.normal[5:], july))
    assert len(normals) == 1


def test_serangs_normal_onset_does_not_jump(shared):
    data = dasarian.read(shared / "data/bmkg/serang-dasarian-wide.csv", variable="rain")
    starts = ("2024-09-01", "2024-12-01", "2025-01-01", "2025-02-01")
    found = [dasarian.classify(data, of="forecast", start=start).sites[0].season for start in starts]
    assert len({(each.rule, each.seasons[-1].by(each.rule).onset.normal[5:]) for each in found}) == 1


@pytest.mark.parametrize(("before", "words"), [(1.5, "were wetter in July than"), (0.6, "were drier in July than")])
def test_a_lean_that_comes_from_the_years_before_the_normal_is_named(bulletin, before, words):
    series = rain(np.full(36, 60.0), 80, shape=6)
    assert "The years before" not in bulletin(series, start="2027-01-01")
    series["values"].reshape(80, 36)[:50, 18:21] *= before
    said = bulletin(series, start="2027-01-01")
    assert f"The years before 1990 {words}" in said
    assert "what is usual" not in said.partition("How far to trust it")[2]
