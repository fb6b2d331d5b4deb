"""Issuing, verifying, retraining, and scoring a forecast's CSV."""

import json
from dataclasses import asdict
from datetime import date

import numpy as np
import pandas as pd
import pytest
import scoringrules

import dasarian
from dasarian.core import periods
from dasarian.core.steps import Step
from dasarian.families import REGISTRY, family_named
from dasarian.families.hindcasts import DECILES
from dasarian.jobs.issue.result import IssuedForecast, Issues
from dasarian.jobs.verify.result import Verification
from tests.routine.gauges import TRAINED_UNTIL, days, rain_between
from tests.schemas import check_against

YEAR = rain_between("2021-01-01", "2021-12-31")


def test_an_issue_is_the_forecast_and_nothing_later_changes_it(local, cli):
    dasarian.add(rain_between("2021-01-01", "2021-01-10"), model="net")
    body = {"totals": ["month"], "series": [days("north", "2021-01-11", [4] * 10)]}
    given = local.post("/models/net/issued", json=body)
    check_against(IssuedForecast, given.text)
    issued, plain = given.json(), local.post("/forecast", json=body | {"model": "net"}).json()
    assert {name: issued[name] for name in plain} == plain
    assert (issued["number"], issued["version"], issued["hindcast"], issued["known"]["batch"]) == (1, 1, True, 1)
    assert issued["known"]["posted"][0]["values"] == [4] * 10
    assert local.post("/models/net/issued", json=body).json() == issued | {"repeated": True}
    dasarian.add(model="net", series=[days("north", "2021-01-02", [150])])
    assert cli("train", "--name", "net", "--jobs", 1)[0] == cli("models", "net", "--prune", 1)[0] == 0
    assert local.get("/models/net/issued/1").text == given.text
    assert cli("issued", "--model", "net", "--number", 1, "--format", "json")[1] == given.text + "\n"
    assert local.post("/models/net/issued", json=body).json()["number"] == 2
    check_against(Issues, (listed := local.get("/models/net/issued")).text)
    assert [(each["version"], each["batch"]) for each in listed.json()["issued"]] == [(1, 1), (2, 2)]
    assert local.get("/models/net/issued/3").status_code == 404
    assert local.post("/models/net/issued", json={"model": "other"}).status_code == 422


def test_hindcasts_are_scored_apart(local, monkeypatch, cli, tmp_path):
    today = periods.label(Step.DASARIAN, periods.period_of(Step.DASARIAN, date.today()))
    assert not dasarian.issue(model="net", start=today, horizon=2).hindcast
    assert dasarian.verify(model="net").notices[0].code == "verify.no_outcome"
    with monkeypatch.context() as then:
        then.setattr("dasarian.jobs.history.History.local_now", lambda _: pd.Timestamp("2021-01-03").to_pydatetime())
        assert not dasarian.issue(model="net", horizon=3).hindcast
    assert cli("issue", "--model", "net", "--horizon", 12, "--output", tmp_path / "late.html")[0] == 0
    dasarian.add(YEAR, model="net")
    check_against(Verification, (answer := local.get("/models/net/verification")).text)
    found = answer.json()
    assert (found["issues"], found["awaited"]) == (2, 1)
    assert [found[kind][0]["count"] for kind in ("forecasts", "hindcasts")] == [3 * 3, 3 * 12]
    assert cli("verify", "--model", "net", "--format", "json")[1] == answer.text + "\n"
    assert "hindcasts" in cli("verify", "--model", "net")[1]
    assert local.get("/models/net/verification?format=html").text.count("<figure") == 4
    assert local.get("/models/net/verification?format=xlsx&lang=id").status_code == 200
    assert dasarian.verify(model="net", only=["east"], until="2021-01-01").forecasts[0].count == 3


def test_retraining_without_a_path_equals_training_on_everything(on_sqlite, tmp_path):
    west = rain_between("2012-01-01", "2021-12-31", ["east"]).assign(site="west")
    for frame in (YEAR, west):
        dasarian.add(frame, model="net")
    again = dasarian.train(name="net", jobs=1)
    everything = pd.concat([rain_between(None, "2021-12-31"), west])
    fresh = dasarian.train(everything, name="net", families=["outlook"], artifacts=tmp_path / "fresh", jobs=1)
    assert (again.version, again.families, again.leaderboard) == (2, fresh.families, fresh.leaderboard)
    forecasts = [dasarian.forecast(model="net", artifacts=each) for each in (on_sqlite, tmp_path / "fresh")]
    assert json.loads(forecasts[0].to_json())["forecasts"] == json.loads(forecasts[1].to_json())["forecasts"]


def test_a_batch_can_be_undone_after_it_was_trained_on(on_sqlite):
    before = dasarian.observations(model="net").to_pandas()
    dasarian.add(model="net", series=[days("north", "2020-12-30", [77, 78, *[1] * 10])])
    dasarian.add(rain_between("2015-01-01", TRAINED_UNTIL, ["east"]).assign(site="west"), model="net")
    for _ in range(2):
        dasarian.train(name="net", jobs=1)
    for number in (1, 2):
        dasarian.batches(model="net", undo=number)
    for _ in range(2):
        pd.testing.assert_frame_equal(dasarian.observations(model="net").to_pandas(), before)
        result = dasarian.forecast(model="net")
        assert (result.start, len(result.forecasts), result.skipped) == ("2021-01-01", 3, ())
        dasarian.train(name="net", jobs=1)


@pytest.mark.parametrize("name", REGISTRY)
def test_a_manifests_options_can_be_given_again(name):
    options = family_named(name).options
    assert options.of(json.loads(json.dumps(asdict(options())))) == options()


def test_evaluate_scores_the_products_own_csv_beside_observations(on_sqlite, cli, tmp_path):
    result = dasarian.forecast(model="net", totals=["month"], samples=20)
    result.save(export := tmp_path / "forecast.csv")
    YEAR.to_csv(observed := tmp_path / "observed.csv", index=False)
    code, output, _ = cli("evaluate", export, observed, "--format", "json")
    north = next(each for each in json.loads(output)["forecasts"][0]["by_site"] if each["site"] == "north")
    own, rain = next(each for each in result.forecasts if each.site == "north"), YEAR[YEAR.site == "north"]
    actual = rain.groupby([rain.date.dt.month, np.minimum((rain.date.dt.day - 1) // 10, 2)]).rain.sum().round(6)
    apart = dasarian.evaluate(actual=actual, forecast=own.mean, quantiles=own.quantiles, samples=own.samples)
    assert code == 0
    for name in ("count", "rmse", "bias", "r2", "pinball", "crps", "cover"):
        assert north[name] == pytest.approx(getattr(apart, name)), name
    # As a spreadsheet in Indonesia saves it.
    pd.read_csv(export, parse_dates=["date"]).to_csv(
        export, date_format="%d/%m/%Y", sep=";", decimal=",", index=False, encoding="utf-8-sig"
    )
    assert dasarian.evaluate(observed, exports=export).to_json() + "\n" == output
    assert "against observations" in cli("evaluate", export)[2]
    with pytest.raises(dasarian.InputError, match="has been observed"):
        dasarian.evaluate(rain_between("2019-01-01", "2019-12-31"), exports=export)


def test_the_scores_of_the_whole_distribution_equal_those_worked_out_apart(on_sqlite):
    ours = dasarian.issue(model="net", samples=500, quantiles=DECILES)
    usual = dasarian.forecast(model="net", family="climatology", samples=500, quantiles=[*DECILES, 1 / 3, 2 / 3])
    dasarian.add(YEAR, model="net")
    thirds = np.minimum((YEAR.date.dt.day - 1) // 10, 2)
    actual = YEAR.groupby(["site", YEAR.date.dt.month, thirds]).rain.sum().round(6).to_numpy()
    paths = np.hstack([each.samples for each in ours.forecasts]).T
    given, base = (result.to_pandas().filter(regex=r"^q0\.\d$").to_numpy() for result in (ours, usual))
    (scores,) = dasarian.verify(model="net").hindcasts
    assert scores.crps == pytest.approx(scoringrules.crps_ensemble(actual, paths, estimator="nrg").mean(), rel=0.002)
    losses = [scoringrules.quantile_score(actual[:, None], each, np.array(DECILES)).sum() for each in (given, base)]
    assert scores.skill == pytest.approx(1 - losses[0] / losses[1])
    wet = base[:, 0] > 0
    assert scores.cover == pytest.approx(((given[:, 0] <= actual) & (actual <= given[:, -1]))[wet].mean())
    assert list(scores.reliability.values()) == pytest.approx((actual[:, None] < given)[wet].mean(axis=0))
    edges = usual.to_pandas()[[f"q{1 / 3}", f"q{2 / 3}"]].to_numpy()
    errors = (paths[:, None] <= edges[..., None]).mean(axis=-1) - (actual[:, None] <= edges)
    assert scores.rps == pytest.approx((errors**2).sum(axis=1)[edges[:, 0] < edges[:, 1]].mean(), rel=0.01)


def test_an_issue_for_places_is_never_awaited(on_sqlite):
    dasarian.add(model="net", sites=[{"name": "north", "latitude": -8.5, "longitude": 116}])
    dasarian.issue(model="net", horizon=1, places=[{"name": "farm", "latitude": -8.6, "longitude": 116}])
    dasarian.issue(model="net", horizon=1)
    assert dasarian.verify(model="net").awaited == 1


def test_nothing_is_kept_when_the_output_is_of_a_kind_that_the_job_lacks(on_sqlite, cli, tmp_path):
    YEAR.to_csv(tmp_path / "year.csv", index=False)
    assert cli("issue", "--model", "net", "--output", tmp_path / "issue.zip")[0] == 1
    assert cli("add", tmp_path / "year.csv", "--model", "net", "--output", tmp_path / "added.geojson")[0] == 1
    assert not dasarian.issued(model="net").issued
    assert not dasarian.batches(model="net").batches
