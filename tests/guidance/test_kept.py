"""Guidance that a model keeps, from training or from `add`, and every job and interface that then uses it."""

import json
import shutil

import pandas as pd
import pytest
from fastapi.testclient import TestClient

import dasarian
from dasarian.jobs.forecast.result import ForecastResult
from dasarian.jobs.models.result import ModelVersion
from service.app import create_app
from service.settings import Settings
from tests.guidance import world
from tests.guidance.world import COORDINATES, SITES, hindcasts, row, series
from tests.routine.conftest import office, server_url  # noqa: F401
from tests.schemas import check_against

YEAR = 2015
PAST, WET = hindcasts(range(1998, YEAR)), [row(YEAR, 0, site, members=[120.0]) for site in SITES]


def train(root, name, **fields):
    dates = [world.day(world.FIRST, n) for n in range(36 * (YEAR - world.FIRST))]
    frame = pd.DataFrame({each["site"]: each["values"] for each in series(YEAR)}, index=pd.to_datetime(dates))
    data = dasarian.read(frame, variable="rain", sites=pd.DataFrame(COORDINATES).rename(columns={"name": "site"}))
    return dasarian.train(data, name=name, families=["outlook"], artifacts=root, jobs=1, **fields)


def as_table(rows):
    return pd.DataFrame(rows).explode("members").rename(columns={"members": "value"})


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    root = tmp_path_factory.mktemp("guided")
    train(root, "plain")
    return root, train(root, "guided", guidance=as_table(PAST))


@pytest.fixture
def on_sqlite(trained, tmp_path, monkeypatch):
    shutil.copytree(trained[0], root := tmp_path / "store")
    monkeypatch.setenv("DASARIAN_ARTIFACTS", str(root))
    monkeypatch.delenv("DASARIAN_DATABASE_URL", raising=False)
    return root


def first(model, **fields):
    return dasarian.forecast(model=model, **fields).forecasts[0].mean[0]


def test_a_version_states_its_weights_and_its_skill_with_and_without(trained):
    version = trained[1]
    check_against(ModelVersion, version.to_json())
    (source,), (skill,) = version.guidance.sources, version.guidance.skill
    assert (source.first_issued, source.sites, source.weights[0].years) == ("1998-01-01", 3, 17)
    assert dasarian.evaluate(model="guided", artifacts=trained[0]).guidance == version.guidance
    assert skill.by_lead[0].guided > skill.by_lead[0].alone + 0.1


def test_stored_hindcasts_answer_as_posted_ones_do(on_sqlite):
    answer = dasarian.forecast(model="guided", guidance=WET)
    check_against(ForecastResult, answer.to_json())
    assert answer.forecasts[0].mean[0] == first("plain", guidance=PAST + WET) > first("plain") + 30
    assert answer.guidance.summary == "Weather centres' forecasts: centre (issued 1 Jan 2015)."
    assert [each.site for each in answer.guidance.skill] == sorted(SITES)
    idle = dasarian.forecast(model="guided")
    assert (idle.forecasts[0].mean[0], idle.warnings) == (first("plain"), [])
    assert "ends before the forecast starts" in idle.guidance.summary


def test_a_replay_has_the_weights_of_its_own_day(on_sqlite):
    start, known = "2008-01-01", [each for each in PAST if each["issued"] <= "2008-01-01"]
    assert first("guided", start=start) == first("plain", start=start, guidance=known) != first("plain", start=start)


def test_every_job_follows(on_sqlite, tmp_path):
    dry = [
        row(YEAR, 0, site, terciles={"below": 85, "normal": 10, "above": 5}) | {"end": "2015-06-30"} for site in SITES
    ]
    farm = [{"name": "farm", "latitude": -7.1, "longitude": 110.1}]
    for job, fields in (
        (dasarian.classify, {"only": ["north"], "of": "forecast"}),
        (dasarian.plan, {"only": ["north"], "crops": ["maize"], "et0": [5] * 12, "start": "2015-01-01"}),
        (dasarian.forecast, {"places": farm}),
        (dasarian.forecast, {"only": ["north"], "step": "day", "horizon": 10}),
    ):
        ours, plain = (job(model="plain", **fields, **more) for more in ({"guidance": dry}, {}))
        assert ours.guidance.sources[0].used
        assert not ours.to_pandas().equals(plain.to_pandas())
    dasarian.forecast(model="guided", guidance=WET, only=["north"], start="2015-01-01").save(tmp_path / "bulletin.html")
    assert "centre (issued 1 Jan 2015)" in (tmp_path / "bulletin.html").read_text()
    other = dasarian.forecast(model="guided", guidance=WET, family="climatology")
    assert "only outlook takes guidance" in other.warnings[0]


def test_an_office_adds_issues_and_can_undo_them(office):  # noqa: F811
    before, wet = first("guided"), first("guided", guidance=WET)
    added = dasarian.add(model="guided", guidance=WET)
    assert (added.batch, added.added, added.guidance[0].first) == (1, 3, "2015-01-01")
    assert first("guided") == wet
    again = dasarian.add(model="guided", guidance=WET + PAST[:2])
    assert (again.batch, again.unchanged) == (None, 5)
    assert dasarian.add(model="guided", guidance=[each | {"members": [40.0]} for each in WET]).changed == 3
    assert first("guided") < before
    dasarian.batches(model="guided", undo=2)
    assert first("guided") == wet
    with pytest.raises(dasarian.InputError, match="'nort'"):
        dasarian.add(model="guided", guidance=[row(YEAR, 0, "nort", members=[1.0])])


def test_added_hindcasts_teach_at_once_and_in_training_until_they_are_undone(on_sqlite):
    plain, wet = first("plain"), first("guided", guidance=WET)
    dasarian.add(model="plain", guidance=PAST)
    dasarian.add(model="plain", guidance=WET)
    assert first("plain") == wet
    assert train(on_sqlite, "plain").guidance.sources[0].weights
    assert first("plain") == wet
    assert dasarian.forecast(model="plain").guidance.skill
    dasarian.batches(model="plain", undo=1)
    assert first("plain") == plain


def test_the_command_line_takes_files_and_a_scenario(on_sqlite, cli, tmp_path):
    as_table(WET).to_csv(file := tmp_path / "latest.csv", index=False)
    code, out, _ = cli("forecast", "--model", "guided", "--guidance", file, "--format", "json")
    assert (code, json.loads(out)["forecasts"][0]["mean"][0]) == (0, first("guided", guidance=WET))
    assert cli("forecast", "--model", "guided", "--guidance", file, "--output", file)[0] != 0
    assert "centre, rain at east: 1 rows added" in cli("add", "--model", "guided", "--guidance", file)[1]
    assert "centre (issued 1 Jan 2015)" in cli("forecast", "--model", "guided", "--start", "2015-01-01")[1]
    assert "nino34=2@2027-12" in cli("forecast", "--model", "guided", "--scenario", "warm")[2]


def test_an_uploaded_file_becomes_rows_for_a_request(on_sqlite):
    grid = "xmlns:cpt=x\ncpt:field=prec, cpt:S=2015-01-01, cpt:T=2015-01-01/10, cpt:nrow=2, cpt:ncol=2, cpt:row=Y, "
    grid += "cpt:col=X, cpt:units=mm/day\n\t110\t111\n-7\t12\t0\n-8\t0\t4\n"
    with TestClient(create_app(Settings(artifacts=on_sqlite))) as client:
        for form in ({"model": "guided"}, {"sites": json.dumps(COORDINATES)}):
            read = client.post(
                "/read/guidance", files={"files": ("a.tsv", grid)}, data={"source": "centre", **form}
            ).json()
            assert read["guidance"] == [WET[0], WET[1] | {"members": [40.0]}]
            assert "east" in read["warnings"][0]
        answer = client.post("/forecast", json={"model": "guided", "guidance": read["guidance"], "only": ["north"]})
        assert answer.json()["forecasts"][0]["mean"][0] == first("guided", guidance=WET, only=["north"])
        assert client.post("/forecast", json={"model": "guided", "guidance": ["a.csv"]}).status_code == 422
        assert "no site has a latitude" in client.post("/read/guidance", files={"files": ("a.tsv", grid)}).text


def test_training_again_from_the_record_keeps_the_hindcasts(on_sqlite, trained):
    assert dasarian.train(name="guided", jobs=1).guidance == trained[1].guidance
