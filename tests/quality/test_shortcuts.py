"""The gate skips a check where a cheap test shows that it would find nothing. Skipping must change no finding."""

import gc
import weakref

import numpy as np
import pytest

from dasarian.core.errors import InputError
from dasarian.core.series import Key, Series
from dasarian.core.steps import Step
from dasarian.quality import record, running_totals
from dasarian.quality.findings import Findings
from dasarian.quality.posted import series_track
from tests.quality.helpers import MONSOON

KEY = Key("station", "rain")


def record_and_news(random):
    """From deserts to rain forests, steady or wild, and new values that are sound or faulty in the usual ways."""
    step = random.choice([Step.DASARIAN, Step.MONTH], p=[0.7, 0.3])
    step, shape = Step(step), random.choice([0.4, 1, 4])
    cycle, start = step.cycle, int(random.integers(step.cycle))
    seasons = np.repeat(MONSOON ** random.uniform(0, 2.5), cycle // 12)
    count, new = int(random.integers(9 * cycle, 30 * cycle)), int(random.integers(7, cycle + 1))
    usual = (seasons / seasons.sum() * random.choice([250, 400, 900, 1100, 2500]))[np.arange(start, 33 * cycle) % cycle]
    rain = (usual * random.gamma(shape, 1 / shape, len(usual))).round()
    first = count + int(random.choice([0, 0, 0, -5, 4, -3 * cycle]))
    rain[first - int(random.integers(cycle)) : first + int(random.integers(new + 1))] *= random.choice(
        [1, 1, 1, 0, 0, 0.04, 0.2, 0.4, 5, 10]
    )
    rain[:count][random.random(count) < random.choice([0, 0.03])] = np.nan
    return Series(*KEY, step, start, rain[:count]), Series(*KEY, step, start + first, rain[first : first + new])


def reviewed(stored, new):
    findings = Findings()
    return record.spans_against(stored, new, findings, kept=False), findings.notes


def test_rain_that_is_not_reviewed_has_nothing_to_find(monkeypatch):
    random = np.random.default_rng(0)
    cases = [record_and_news(random) for _ in range(500)]
    skipped = [not record._is_unusual(*case) for case in cases]
    guarded = [reviewed(*case) for case in cases]
    monkeypatch.setattr(record, "_ordinary", lambda *given: None)
    assert guarded == [reviewed(*case) for case in cases]
    assert sum(skipped) > 100
    assert sum(any(found) for found in guarded) > 30


def undone(values):
    findings = Findings()
    rows = findings.posted_origins("values[{}]", np.arange(len(values)))
    try:
        track = running_totals.without_running_totals(series_track(KEY, Step.DAY, 0, values, rows, None, ""), findings)
    except InputError as error:
        return str(error), True
    return repr(track.values), bool(findings.notes)


@pytest.mark.parametrize("odd", [None, np.nan, 999, -1])
def test_short_running_totals_are_still_found(monkeypatch, odd):
    random, cases = np.random.default_rng(1), []
    for count in random.integers(8, 32, 200):
        rain = ((random.random(count) < 0.6) * random.exponential(9, count)).round(1)
        parts = np.split(rain, range(0, count, random.choice([1, 2, 4, 10, 31])))
        cases.append(np.concatenate([part.cumsum() for part in parts]))
        if odd is not None:
            cases[-1][random.random(count) < 0.15] = odd
    guarded = [undone(values) for values in cases]
    monkeypatch.setattr(running_totals, "_falls_too_often", lambda track: False)
    assert guarded == [undone(values) for values in cases]
    assert sum(found for _, found in guarded) > 10


def test_what_is_kept_of_a_record_does_not_keep_it_alive():
    stored, new = record_and_news(np.random.default_rng(2))
    reviewed(stored, new)
    held = weakref.ref(stored)
    del stored
    gc.collect()
    assert held() is None
