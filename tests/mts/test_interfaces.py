import json
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris

import dasarian
from dasarian.cli.files import FileReader
from dasarian.cli.mts_training import train_analysis
from dasarian.core.errors import CannotFitError, InputError
from dasarian.core.series import Records, Site
from dasarian.jobs.significance.result import SignificanceResult
from dasarian.mts import analyse
from dasarian.quality.rows import records_of
from dasarian.store.versions import Store
from service.app import create_app
from service.settings import Settings
from tests.schemas import check_against
from training.demo import store_signals
from training.mts import train_mts


def rows_of(records, **fixed):
    columns = {"time": np.datetime_as_string(records.times, unit="m"), **records.columns}
    rows = zip(*(each.tolist() for each in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) | fixed for row in rows]


def ask(client, **body):
    response = client.post("/mts/significance", json=body)
    assert response.status_code == 200, response.text
    check_against(SignificanceResult, response.content)
    return response.json()


@pytest.fixture(scope="module")
def rows(log):
    return rows_of(log)


@pytest.fixture(scope="module")
def served(log, tmp_path_factory):
    root = tmp_path_factory.mktemp("analyses")
    train_mts(log, Store(root), "logger", synthetic=True)
    with TestClient(create_app(Settings(artifacts=root))) as client:
        yield client


@pytest.fixture(scope="module")
def file(rows, tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "farm.csv"
    path.write_text("\n".join(",".join(map(str, row)) for row in [rows[0], *map(dict.values, rows)]))
    return path


def test_the_answer_is_small_repeatable_and_right(served, rows):
    answer = ask(served, records=rows)
    assert [group["name"] for group in answer["groups"]] == ["January", "February", "March"]
    assert answer["parameters"] == ["temperature", "humidity", "dew_point", "rain", "wind_speed", "pressure"]
    for group in answer["groups"]:
        assert {"humidity"} <= set(group["significant"]) <= {"humidity", "temperature", "dew_point"}
        assert group["rows"] is None
        assert group["paper"]["rt"]["dry"]["distance"]["mean"] == pytest.approx(1)
        assert "rain" in group["paper"]["classic"]["left_out"]
        gains = [each["gain"] for each in group["paper"]["classic"]["gains"] if each["parameters"]]
        assert (gains[0], gains[-1]) == (0, max(gains))
    assert len(json.dumps(answer)) < 30_000
    assert ask(served, records=rows[::-1]) == answer


def test_the_splits_are_seeded_and_their_errors_match_a_fit_by_hand(served, rows):
    april = [row | {"time": row["time"].replace("-01-", "-04-")} for row in rows[:1000]]
    group = ask(served, records=april, seed=7, rows=1000)["groups"][0]
    errors = {(each["method"], each["split"]): each for each in group["paper"]["errors"]}
    assert [errors["Ta", split]["rows"] for split in ("training", "testing", "validation")] == [490, 210, 300]
    x, y = np.array([list(row.values())[1:] for row in april]), np.array(group["rows"]["distance"])
    order = np.random.default_rng(7).permutation(1000)
    x, y = x - x[order[:490]].mean(axis=0), y - y[order[:490]].mean()
    beta, error = np.linalg.lstsq(y[order[:490], None], x[order[:490]])[:2]
    eta = (beta[0] ** 2 * np.sum(y[order[:490]] ** 2) / (error / 489) - 1).clip(0)
    misses = (np.average(x / beta, axis=1, weights=eta) - y)[order[700:]]
    assert errors["Ta", "validation"]["mae"] == pytest.approx(np.abs(misses).mean())
    assert errors["Ta", "validation"]["rmse"] == pytest.approx(np.sqrt(np.mean(misses**2)))


def test_iris_through_the_api(served):
    flowers = load_iris().data[60:111].tolist()
    records = [
        {"time": f"2025-01-01T00:{minute:02}", "rain": int(minute >= 40), **dict(zip("abcd", flower, strict=True))}
        for minute, flower in enumerate(flowers)
    ]
    group = ask(served, records=records, parameters=list("abcd"), rows=100)["groups"][0]
    everything, *_, bees = group["paper"]["classic"]["gains"]
    assert group["rows"]["distance"][40] == pytest.approx(24.15785)
    assert (everything["snr"], bees["snr"]) == pytest.approx((7.428091, 9.527999))
    assert bees["parameters"] == ["d"]


def test_thinned_rows_keep_both_kinds_and_the_farthest(served, rows):
    group = ask(served, records=rows, rows=40)["groups"][0]
    thinned = group["rows"]
    assert (len(thinned["time"]), sum(thinned["wet"])) == (40, 20)
    assert {group["paper"]["rt"][kind]["distance"]["max"] for kind in ("dry", "wet")} <= set(thinned["distance"])


def test_many_parameters_get_a_larger_array(log):
    noise = {f"n{number}": np.random.default_rng(number).normal(size=len(log.times)) for number in range(18)}
    answer = analyse(replace(log, columns={**log.columns, **noise})).answer()
    assert {group["paper"]["t_method"]["array"] for group in answer["groups"]} == {"L32"}
    assert "humidity" in answer["pooled"]["significant"]


def test_other_sites_are_compared(served, log):
    month = Records("a", log.times[:1488], {name: each[:1488] for name, each in log.columns.items()})
    noise = np.random.default_rng(0).normal(25, 1, 1488)
    other = replace(month, columns={**month.columns, "temperature": noise, "dew_point": noise[::-1]})
    records = [*rows_of(other, site="other"), *rows_of(month, site="main"), *rows_of(month, site="twin")]
    parameters = ["temperature", "humidity", "pressure", "rain"]
    no_rain = {"time": "2025-01-01", "site": "gaugeless", "humidity": 80}
    answer = ask(served, records=[*records, no_rain], main_site="main", parameters=parameters)
    different, same = (site["groups"][0] for site in answer["agreement"])
    assert (same["matching_signs"], same["jaccard"], same["verdict_jaccard"]) == (1, 1, 1)
    assert (different["significant"], different["verdict_jaccard"]) == (["humidity"], 0.5)
    assert any("gaugeless is not compared" in warning for warning in answer["warnings"])


def test_the_examples_in_the_docs_work(served):
    route = served.get("/openapi.json").json()["paths"]["/mts/significance"]["post"]
    first, second = route["requestBody"]["content"]["application/json"]["examples"].values()
    assert ask(served, **first["value"])["groups"][0]["significant"] == ["temperature", "humidity"]
    assert len(ask(served, **second["value"])["groups"][0]["rows"]["y1"]) == 10


ROW = {"time": "2025-01-01T00:00", "rain": 0, "humidity": 80}
TWO = [ROW, ROW | {"time": "2025-01-01T01:00"}]


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({}, 422, "records"),
        ({"records": []}, 422, "records"),
        ({"records": [{"time": "2025-01-01", "humidity": 80}]}, 422, "records"),
        ({"records": [{"time": "2025-01-01", "rain": 1}]}, 422, "records"),
        ({"records": [ROW | {"rain": -999}]}, 422, "records"),
        ({"records": [ROW | {"time": "now"}]}, 422, "records[0].time"),
        ({"records": [ROW, ROW | {"time": "2025-02-30"}]}, 422, "records[1].time"),
        ({"records": [ROW, ROW | {"time": "0025-01-01"}]}, 422, "records[1].time"),
        ({"records": [ROW | {"time": "2025-01-01T00:00Z"}]}, 422, "records[0].time"),
        ({"records": [ROW | {"site": str(number)} for number in range(21)]}, 413, "records"),
        ({"records": TWO, "parameters": ["humidity", "wind"]}, 422, "parameters[1]"),
        ({"records": TWO, "parameters": ["humidity", "humidity"]}, 422, "parameters[1]"),
        ({"records": TWO, "parameters": []}, 422, "parameters"),
        ({"records": TWO, "group_by": "week"}, 422, "group_by"),
        ({"records": TWO, "group_by": {"a": [13]}}, 422, "group_by"),
        ({"records": TWO, "group_by": {"a": [1], "b": [1]}}, 422, "group_by"),
        ({"records": TWO, "lead": -1}, 422, "lead"),
        ({"records": TWO, "lead": "soon"}, 422, "lead"),
        ({"records": TWO, "lead": "5min"}, 422, "lead"),
        ({"records": TWO, "lead": "9d"}, 422, "lead"),
        ({"records": [ROW], "lead": 1}, 422, "lead"),
        ({"records": TWO, "main_site": "elsewhere"}, 422, "main_site"),
        ({"records": TWO, "version": 1}, 422, "version"),
        ({"model": "absent"}, 404, "model"),
        ({"model": "logger", "lead": 2}, 422, "lead"),
        ({"model": "logger", "records": TWO}, 422, "records"),
    ],
)
def test_bad_requests_name_the_field(served, body, status, field):
    response = served.post("/mts/significance", json=body)
    assert (response.status_code, response.json()["field"]) == (status, field)
    assert response.json()["cure"]


def test_a_stored_analysis_answers_as_a_fresh_one(served, rows):
    stored, fresh = ask(served, model="logger", rows=30), ask(served, records=rows, rows=30)
    assert (stored["model"], stored["version"], stored["synthetic"]) == ("logger", 1, True)
    assert (stored["groups"], stored["pooled"]) == (fresh["groups"], fresh["pooled"])
    (listed,) = served.get("/models").json()["models"]
    assert (listed["kind"], listed["sites"][0]["name"]) == ("mts", "synthetic-logger")
    assert served.post("/forecast", json={"model": "logger"}).json()["field"] == "model"


def test_new_records_are_scored_against_their_months_unit_space(served, rows):
    february = [row | {"time": "2027" + row["time"][4:]} for row in rows[31 * 48 : 59 * 48] if not row["rain"]]
    extras = [{"time": "2027-03-01", "rain": 30}, {"time": "2027-03-02", "humidity": None}, {"time": "2027-07-01"}]
    answer = ask(served, model="logger", allow_future=True, records=february + [rows[0] | extra for extra in extras])
    scores = answer["scores"]
    assert np.mean(scores["distance"][:-3]) == pytest.approx(1)
    assert np.mean(scores["unusual"][:-3]) == pytest.approx(0.01, abs=0.002)
    assert (scores["unusual"][-3:], scores["group"][-3:]) == ([True, None, None], ["March", "March", None])
    assert "2 row(s) have no score" in answer["warnings"][-1]


def test_nothing_is_stored_when_nothing_can_be_analysed(log, tmp_path):
    with pytest.raises(CannotFitError, match="wet rows"):
        train_mts(replace(log, columns={**log.columns, "rain": np.zeros(len(log.times))}), Store(tmp_path), "dry")
    assert Store(tmp_path).names() == []


@given(st.datetimes(datetime(1700, 1, 1), datetime(2200, 12, 31)), st.sampled_from([10, 16, 19]), st.sampled_from("T "))
def test_posted_times_are_read_as_python_reads_them(moment, length, separator):
    text = moment.isoformat(separator)[:length]
    ((records, _),) = records_of([{"time": text}], Site, "site", [])
    assert records.times.tolist() == [datetime.fromisoformat(text)]
    with pytest.raises(InputError):
        records_of([{"time": f"{text}|{text}|{text}"}], Site, "site", [])


def test_the_command_agrees_with_the_api(cli, served, file, rows):
    code, out, _ = cli("mts", file, "--format", "json", "--group-by", "a=1,2", "--group-by", "b=3", "--lead", "1h")
    posted = ask(served, records=rows, group_by={"a": [1, 2], "b": [3]}, lead=2)
    assert code == 0
    assert json.loads(out)["groups"] == posted["groups"]


def test_the_library_gives_the_routes_text_and_flat_tables(served, rows, file, tmp_path):
    assert (
        dasarian.significance(records=rows).to_json() == served.post("/mts/significance", json={"records": rows}).text
    )
    result = dasarian.significance(file, group_by="all", parameters=["humidity", "pressure"])
    verdicts = result.to_pandas().set_index(["group", "parameter"])
    assert verdicts.loc["pooled"].status.to_dict() == {"humidity": "significant", "pressure": "not significant"}
    for suffix in ("csv", "xlsx", "nc"):
        result.save(tmp_path / f"signals.{suffix}", "id")
    assert len((tmp_path / "signals.csv").read_text().splitlines()) == 5


def test_a_stored_analysis_keeps_its_codes_and_scores_from_python(log, tmp_path):
    stuck = replace(log, columns={**log.columns, "stuck": np.ones(len(log.times))})
    stored = train_mts(stuck, Store(tmp_path), "stuck")
    assert stored.answer()["pooled"] == analyse(stuck).answer()["pooled"]
    assert np.mean(stored.score(log)["distance"][log.columns["rain"] == 0]) == pytest.approx(1)
    result = dasarian.significance(model="stuck", artifacts=tmp_path, records=rows_of(log)[:3])
    assert json.loads(result.to_json("id"))["pooled"]["parameters"][-1]["reason"] == "Nilainya tetap."
    assert len(result.to_pandas("row_scores")) == 3


def test_the_view_states_its_lead_and_gives_sizes(served, rows):
    now, ahead = (served.post("/views/signals", json={"records": rows, "lead": lead}).json() for lead in (0, "1d"))
    (humidity,) = (each for each in ask(served, records=rows)["pooled"]["parameters"] if each["name"] == "humidity")
    assert f"+{humidity['difference']:.1f}\N{NO-BREAK SPACE}%" in now["html"]
    assert "the rain 1 day later" in ahead["html"]


def test_the_demo_stores_one_analysis(tmp_path):
    assert store_signals(Store(tmp_path)).number == 1
    assert store_signals(Store(tmp_path)) is None
    result = dasarian.significance(model="demo-signals", artifacts=tmp_path)
    assert result.synthetic
    assert "humidity" in result.pooled.significant


def test_the_tables(cli, file):
    code, out, _ = cli("mts", file, "--details")
    assert code == 0
    assert "higher: humidity" in out
    assert "Bees (MTBA)" in out
    assert "Ta stands in for Tmbe" in out
    assert "wet=11,12,1" in cli("mts", file, "--group-by", "wet=winter")[2]
    assert cli("mts")[0] == 1


def test_training_and_scoring_from_the_command_line(cli, capsys, file, tmp_path):
    train_analysis([file], FileReader(), "farm", tmp_path, {"group_by": "all"}, None)
    assert "Published version 1 of farm" in capsys.readouterr().out
    code, out, _ = cli("mts", file, "--model", "farm", "--artifacts", tmp_path)
    assert code == 0
    assert "of 4,320 rows scored" in out
    assert "farm" in cli("models", "farm", "--artifacts", tmp_path)[1]


def test_the_davis_files(cli, shared):
    folder = shared / "data/davis"
    _, out, _ = cli("mts", folder / "dayun-weatherlink-com.csv", "--format", "json")
    dayun = json.loads(out)["pooled"]
    assert dayun["wet_rows"] == 268
    directions = {each["name"]: each["direction"] for each in dayun["parameters"] if each["status"] == "significant"}
    assert (directions["humidity"], directions["temperature"]) == ("higher", "lower")
    code, out, _ = cli("mts", folder / "thacher-2016.txt", folder / "thacher-2020.txt", "--unit-system", "us")
    assert code == 0
    assert "Not testable" in out
