"""Two years of the Zambian gauges, ten days at a time."""

import json

import numpy as np
import pandas as pd
import pytest
import scoringrules

import dasarian
from tests.routine.gauges import as_series

LATE, CORRECTED, RETRAINED = range(8, 11), 20, 40
DECILES = [level / 10 for level in range(1, 10)]


@pytest.fixture(scope="module")
def rain(shared):
    table = dasarian.read(shared / "data" / "stations" / "zambia-rain.xlsx", variable="rain").to_pandas()
    return (
        table[table.date.between("1985-01-01", "2011-12-31")].rename(columns={"value": "rain"}).drop(columns="variable")
    )


def posted(frame):
    """Every site from the same day, with its gaps."""
    return [each | {"values": np.array(each["values"])} for each in as_series(frame)]


def test_two_years_of_the_routine(rain, office, tmp_path):
    zambia, apart = {"model": "zambia"}, {"model": "zambia", "artifacts": tmp_path / "apart"}
    starts = [
        pd.Timestamp(year, month, day) for year in (2010, 2011, 2012) for month in range(1, 13) for day in (1, 11, 21)
    ]
    sites, trained_until, issues = sorted(rain.site.unique()), starts[0], []
    asked = {"quantiles": DECILES, "horizon": 12}

    def train_apart(frame):
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("DASARIAN_DATABASE_URL", raising=False)
            dasarian.train(frame, name="zambia", families=["outlook"], artifacts=apart["artifacts"], jobs=1)

    def forecast_apart(**fields):
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("DASARIAN_DATABASE_URL", raising=False)
            return dasarian.forecast(**apart, **asked, **fields)

    known = rain.assign(rain=rain.rain.where(rain.date < starts[0]))
    dasarian.train(known.dropna(), name="zambia", families=["outlook"], jobs=1)
    train_apart(known.dropna())
    mistyped = (rain.site == sites[1]) & (rain.date == "2010-02-03")
    sent = rain.assign(rain=rain.rain + 40 * mistyped)
    for turn, stop in enumerate(starts[1:73]):
        due = (sent.date < stop) & known.rain.isna() & (sent.date >= starts[0]) & sent.rain.notna()
        due &= (sent.site != sites[0]) | (turn not in LATE)
        if turn == CORRECTED:
            sent, due = rain, due | mistyped
        result = dasarian.add(
            **zambia, series=posted(sent.assign(rain=sent.rain.where(due))[sent.date.between(starts[0], stop, "left")])
        )
        assert (result.added + result.changed, result.changed, result.refused) == (due.sum(), turn == CORRECTED, 0)
        known.loc[due, "rain"] = sent.rain[due]
        if turn == RETRAINED:
            dasarian.train(name="zambia", jobs=1)
            train_apart(known.dropna())
            trained_until = stop
        watched = dasarian.monitor(**zambia, only=sites[:2]).sites[0]
        own = known[known.site == sites[0]].dropna()
        behind = (stop - own.date.max()).days - 1
        assert (watched.reporting.days_behind, watched.reporting.status == "on_time") == (behind, not behind)
        assert behind or turn not in LATE
        assert watched.dry_days.last_rain == f"{own.date[own.rain >= 1].max():%F}"
        issues.append(dasarian.issue(**zambia, **asked))
        same = forecast_apart(series=posted(known[known.date.between(trained_until, stop, "left")]) or None)
        assert issues[-1].start == same.start == f"{stop:%F}"
        assert json.loads(issues[-1].to_json())["forecasts"] == json.loads(same.to_json())["forecasts"]

    dasarians = rain.date - pd.to_timedelta(
        rain.date.dt.day - 1 - 10 * np.minimum((rain.date.dt.day - 1) // 10, 2), "D"
    )
    came = rain.groupby(["site", dasarians]).rain.agg(lambda days: days.sum(skipna=False)).round(6).rename("actual")
    cases = pd.concat(
        each.to_pandas().assign(lead=lambda table: table.groupby("site").cumcount() + 1) for each in issues
    )
    cases = cases.join(came, on=["site", "date"]).dropna(subset="actual")
    cases["season"] = np.take(["DJF", "MAM", "JJA", "SON"], cases.date.dt.month % 12 // 3)
    found = dasarian.verify(**zambia)
    assert (found.forecasts, found.issues, found.awaited) == ((), 71, 1)
    (scores,) = found.hindcasts
    for name in ("site", "lead", "season"):
        rows = {getattr(row, name): row for row in getattr(scores, f"by_{name}")}
        assert rows.keys() == set(cases[name])
        for label, some in cases.groupby(name):
            error = some["mean"] - some.actual
            pinball = np.mean([scoringrules.quantile_score(some.actual, some[f"q{each}"], each) for each in DECILES])
            row = rows[label]
            assert (row.count, row.bias, row.mae, row.rmse, row.pinball) == pytest.approx(
                (len(some), error.mean(), error.abs().mean(), np.sqrt((error**2).mean()), pinball)
            )
