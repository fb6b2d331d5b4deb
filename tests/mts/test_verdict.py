from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.mts_simulation import damaged, resting, skewed, with_noise
from dasarian.core import synthetic
from dasarian.core.errors import InputError
from dasarian.core.jsontext import to_json
from dasarian.core.series import Records
from dasarian.mts import Design, analyse
from dasarian.mts.findings import Findings
from tests.schemas import check_against


def adding(records, **columns):
    return replace(records, columns={**records.columns, **columns})


def keeping(records, rows):
    return Records(records.site, records.times[rows], {name: each[rows] for name, each in records.columns.items()})


def findings(verdict):
    return {each["name"]: each for each in verdict["parameters"]}


def pooled(records, **design):
    return analyse(records, Design(**design)).answer()["pooled"]


@pytest.fixture(scope="module")
def years():
    return [synthetic.logger(datetime(2026, 1, 1), seed=seed) for seed in range(20)]


def simulated_months(sources, phi, shift=0, change=None):
    generator = np.random.default_rng(105)
    for source in sources:
        records = with_noise(source, generator, phi, shift)
        groups = analyse(change(records, generator) if change else records).answer()["groups"]
        yield from (group for group in groups if group["testable"])


@pytest.mark.parametrize(
    ("phi", "change"), [(0, None), (0.9, None), (0.99, None), (0.9, damaged), (0.9, skewed), (0.9, resting)]
)
def test_noise_is_called_in_at_most_one_month_in_twenty(years, phi, change):
    calls = [bool(group["significant"]) for group in simulated_months(years, phi, change=change)]
    assert len(calls) > 200
    assert stats.binomtest(sum(calls), len(calls), 0.05, alternative="greater").pvalue > 0.025


def test_a_shift_of_one_deviation_is_found_in_most_months_of_real_rain(shared):
    from dasarian.reading import read

    sources = read([shared / "data/davis/dayun-weatherlink-com.csv"]).records * 100
    assert np.mean(["p0" in group["significant"] for group in simulated_months(sources, 0.9, shift=1)]) >= 0.7


@pytest.mark.parametrize(("phi", "change"), [(0.99, None), (0.9, damaged)])
def test_a_shift_of_one_deviation_is_found_in_slow_or_gappy_noise(years, phi, change):
    assert np.mean(["p0" in group["significant"] for group in simulated_months(years[:5], phi, 1, change)]) >= 0.7


def test_a_planted_shift_is_found_and_measured(years):
    months = list(simulated_months(years[:5], 0.5, shift=-1))
    planted = [findings(group)["p0"] for group in months]
    assert np.mean([each["status"] == "significant" and each["direction"] == "lower" for each in planted]) >= 0.7
    assert np.mean([each["effect_size"] for each in planted]) == pytest.approx(-1, abs=0.08)


def test_the_paper_selects_noise_where_the_verdict_does_not(years):
    generator = np.random.default_rng(100)
    rain = years[0].columns["rain"]
    columns = {name: generator.normal(25, 1, len(rain)) for name in "ABCDEF"}
    columns |= {"rain": rain, "rain_rate": rain * generator.uniform(2, 12, len(rain))}
    groups = analyse(replace(years[0], columns=columns | {"I": generator.normal(25, 1, len(rain))})).answer()["groups"]
    assert sum(group["paper_selection"] == ["A", "D", "E", "rain", "rain_rate"] for group in groups) >= 9
    assert sum(bool(group["significant"]) for group in groups) <= 2


def shift_test(column, label):
    """Of two (day, slot) grids, which may start with a gap."""
    known = ~np.isnan(column)
    label, column = (np.nan_to_num(each - np.nanmean(each, axis=0)) for each in (label, column))
    scores = np.full(column.shape, np.nan)
    scores[known] = stats.norm.ppf(stats.rankdata(column[known].round(9)) / (known.sum() + 1))
    scores = np.nan_to_num(scores - np.nanmean(scores, axis=0))
    products = np.array([(scores * np.roll(label, shift, axis=0)).sum() for shift in range(31)])
    rho = np.array([products @ np.roll(products, lag) for lag in range(31)]) / (products @ products)
    t = products[0] / np.sqrt(np.mean(products[1:] ** 2))
    return 2 * stats.t.sf(t, np.clip(60 / (rho @ rho) - 1, 2, 29))


@pytest.mark.parametrize("phi", [0, 0.99])
def test_one_month_matches_the_test_written_out_in_loops(log, phi):
    january = with_noise(keeping(log, slice(31 * 48)), np.random.default_rng(0), phi, shift=0.5)
    column, label = january.columns["p0"], (january.columns["rain"] > 0).astype(float)
    levels = shift_test(column.reshape(31, 48), label.reshape(31, 48))
    changes = shift_test(*(np.diff(each, prepend=np.nan).reshape(31, 48) for each in (column, label)))
    assert (changes < levels) == (phi > 0)
    found = findings(pooled(january))["p0"]
    assert found["p_value"] == pytest.approx(min(levels / 0.8, changes / 0.2), rel=1e-2)
    usual = np.tile(label.reshape(31, 48).mean(axis=0), 31)
    assert found["difference"] == pytest.approx(np.polyfit(label - usual, column, 1)[0])


def test_the_seasons_alone_make_no_finding(years):
    source, generator = years[0], np.random.default_rng(101)
    month = source.times.astype("datetime64[M]").astype(int) % 12
    seasonal = np.array(synthetic.SEASONS["rain"])[month] / 20 + generator.normal(size=len(month))
    wet = source.columns["rain"] > 0
    assert stats.ttest_ind(seasonal[wet], seasonal[~wet]).pvalue < 1e-20
    assert findings(pooled(adding(source, seasonal=seasonal), group_by="all"))["seasonal"]["p_value"] > 0.05


def test_rain_and_its_rate_are_never_findings(log):
    for lead in (0, 1):
        verdict = pooled(adding(log, rain_rate=2 * log.columns["rain"]), lead=lead)
        assert verdict["significant"] == ["temperature", "humidity"]
        assert {findings(verdict)[name]["status"] for name in ("rain", "rain_rate")} == {"defines the label"}


@pytest.mark.parametrize("lead", [24, "12h", "720min"])
def test_a_lead_finds_a_precursor_by_time_across_gaps(log, lead):
    generator = np.random.default_rng(102)
    herald = np.roll(log.columns["rain"] > 0, -24) + generator.normal(0, 0.5, len(log.times))
    records = keeping(adding(log, herald=herald), generator.random(len(herald)) > 0.3)
    assert findings(pooled(records, lead=lead))["herald"]["difference"] == pytest.approx(1, abs=0.1)
    assert abs(findings(pooled(records))["herald"]["difference"]) < 0.2


def test_present_rain_is_no_precursor_of_showers_that_come_at_random(years):
    generator, times = np.random.default_rng(104), years[0].times
    rain = (generator.random(len(times)) < 0.05).astype(float)
    records = Records("site", times, {"rain": rain, "wetness": rain + generator.normal(0, 0.1, len(times))})
    assert sum(bool(group["significant"]) for group in analyse(records, Design(lead=1)).answer()["groups"]) <= 2


def test_gaps_and_a_wandering_clock_do_not_shift_the_days(log):
    generator = np.random.default_rng(103)
    hour = np.arange(len(log.times)) % 48 / 2
    rain = ((hour >= 14) & (hour < 17) & (generator.random(len(hour)) < 0.3)).astype(float)
    cycle = 10 * np.cos(2 * np.pi * (hour - 15) / 24) + generator.normal(size=len(hour))
    records = damaged(Records("site", log.times, {"rain": rain, "cycle": cycle}), generator)
    found = findings(pooled(records))["cycle"]
    assert found["status"] == "not significant"
    assert abs(found["difference"]) < 0.3


def test_constant_duplicated_and_empty_columns_are_named_and_change_nothing(log):
    count, temperature = len(log.times), log.columns["temperature"]
    extras = {"stuck": np.full(count, 0.1), "blank": np.full(count, np.nan), "fahrenheit": 1.8 * temperature + 32}
    extras["patchy"] = np.where(np.arange(count) % 3, temperature, np.nan)
    for plain, group in zip(*(analyse(each).answer()["groups"] for each in (log, adding(log, **extras))), strict=True):
        assert {name: findings(group)[name]["reason"] for name in extras} == {
            "stuck": "It is constant.",
            "blank": "It is empty.",
            "fahrenheit": "It duplicates temperature.",
            "patchy": "It duplicates temperature.",
        }
        assert findings(group)["humidity"] == pytest.approx(findings(plain)["humidity"])
        assert group["paper"]["t_method"] == plain["paper"]["t_method"]
        assert set(group["paper"]["left_out"]) == set(extras)


def test_the_clock_and_a_sensor_that_died_are_not_testable(log):
    row = np.arange(len(log.times))
    brief = np.where(row < 100, np.random.default_rng(100).normal(size=len(row)), np.nan)
    january = analyse(adding(log, hour=row % 48 * 0.1, brief=brief)).answer()["groups"][0]
    assert "day to day" in findings(january)["hour"]["reason"]
    assert "Too few days: 3" in findings(january)["brief"]["reason"]
    assert "brief" in january["paper"]["left_out"]
    assert january["paper"]["rt"]["dry"]["rows"] == january["dry_rows"]


def test_short_and_dry_groups_are_named_and_the_rest_is_analysed(log):
    rain = log.columns["rain"].copy()
    rain[31 * 48 : 59 * 48] = 0
    january, february, march = analyse(keeping(adding(log, rain=rain), slice(64 * 48))).answer()["groups"]
    assert "humidity" in january["significant"]
    assert (february["significant"], february["paper"]) == ([], None)
    assert february["reason"] == "Too few wet rows: 0, and the test needs 5."
    assert (march["testable"], march["reason"]) == (False, "Too few days: 5, and the test needs 10.")


def test_a_wild_value_cannot_make_a_finding(log):
    pressure = log.columns["pressure"].copy()
    pressure[np.argmax(log.columns["rain"])] = -7777
    summary = analyse(adding(log, pressure=pressure)).answer()
    assert "pressure" not in summary["pooled"]["significant"]
    assert "pressure: 1 value(s) are impossible" in summary["warnings"][0]


def test_missing_value_codes_are_gaps(log):
    coded, blank = (np.where(np.arange(len(log.times)) % 50, log.columns["humidity"], gap) for gap in (-9999, np.nan))
    summary = analyse(adding(log, humidity=coded)).answer()
    assert summary["pooled"] == pooled(adding(log, humidity=blank))
    assert "such as -9999, are gaps" in summary["warnings"][0]


def test_rain_under_another_spelling_is_no_finding(log):
    rate = log.columns["rain"] * np.random.default_rng(0).uniform(1, 5, len(log.times))
    found = findings(pooled(adding(log, **{"Rain Rate (mm/h)": rate, "rain_sensor_volts": rate**2})))
    assert found["Rain Rate (mm/h)"]["status"] == "defines the label"
    assert found["rain_sensor_volts"]["status"] == "significant"


@given(st.floats(0.01, 100), st.floats(-1000, 1000))
def test_the_verdict_does_not_depend_on_units(log, scale, offset):
    month = keeping(log, slice(31 * 48))
    before = findings(pooled(month))["humidity"]
    after = findings(pooled(adding(month, humidity=scale * month.columns["humidity"] + offset)))["humidity"]
    assert after["effect_size"] == pytest.approx(before["effect_size"])
    assert after["p_value"] == pytest.approx(before["p_value"], rel=1e-2)


def test_groups(years):
    def groups(records, group_by):
        summary = analyse(records, Design(group_by=group_by)).answer()
        return [(group["name"], group["days"]) for group in summary["groups"]], summary["pooled"]["days"]

    seasons = [("Northeast monsoon", 151), ("Transition", 61), ("Southwest monsoon", 153)]
    assert groups(years[0], "season") == (seasons, 365)
    assert groups(years[0], "all") == ([("Whole record", 365)], 365)
    assert groups(years[0], {"dry": [7, 8], "wet": [12]}) == ([("dry", 62), ("wet", 31)], 93)
    months, _ = groups(synthetic.logger(datetime(2026, 1, 1), days=396), "month")
    assert months[:2] == [("December", 62), ("January", 31)]


def odd_column(generator, kind, count):
    return [
        lambda: generator.normal(size=count),
        lambda: generator.integers(0, 2, count).astype(float),
        lambda: np.where(generator.random(count) < 0.02, 1e12, 0),
        lambda: generator.normal(size=count) * 10.0 ** generator.integers(-300, 12, count),
        lambda: np.where(generator.random(count) < 0.6, np.nan, generator.normal(size=count)),
        lambda: np.arange(count) % 4 * 0.1,
        lambda: 1e9 + generator.normal(size=count),
    ][kind]()


@given(
    st.integers(0, 10_000),
    st.lists(st.integers(0, 6), min_size=1, max_size=5),
    st.sampled_from([1, 2, 25, 90, 700]),
    st.sampled_from([1, 1800, 21_600, 86_400, 3_000_000]),
    st.sampled_from([0, 0.02, 0.3, 1]),
    st.sampled_from([0, 1]),
    st.sampled_from(["month", "all", {"summer": [7]}]),
)
def test_odd_records_give_a_valid_answer_or_a_clear_refusal(seed, kinds, count, spacing, wet, lead, group_by):
    generator = np.random.default_rng(seed)
    seconds = np.cumsum(generator.integers(1, 2 + seed % 3, count) * spacing)
    columns = {f"c{position}": odd_column(generator, kind, count) for position, kind in enumerate(kinds)}
    columns["rain"] = (generator.random(count) < wet) * generator.choice([0.2, 5], count)
    try:
        answer = analyse(Records("odd", seconds.astype("datetime64[s]"), columns), Design(None, group_by, lead))
    except InputError as error:
        refused = error.field
    else:
        refused = None
        check_against(Findings, to_json(answer.findings(rows=5)))
    assert refused is None or (lead and refused == "lead")
