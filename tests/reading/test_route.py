import json

import numpy as np
import pytest
from fastapi.testclient import TestClient

from dasarian.jobs.read import Read
from service.app import create_app
from service.settings import Settings
from tests.reading.helpers import daily, table
from tests.schemas import check_against


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    return TestClient(create_app(Settings(artifacts=tmp_path_factory.mktemp("store"), max_body_bytes=5_000_000)))


def upload(client, text, **form):
    return client.post("/read", files=[("files", ("kediri.csv", text))], data=form)


def by_month():
    rain = np.random.default_rng(0).gamma(2, 50, (10, 12)).round(1)
    return table(["year", *range(1, 13)], [[2010 + at, *row] for at, row in enumerate(rain)])


def by_day():
    return daily("2010-01-01", rain=np.random.default_rng(0).gamma(1, 5, 3652).round(1))


@pytest.mark.parametrize(
    ("text", "step", "horizon"), [(by_day(), "day", 36), (by_month(), "month", 12)], ids=["day", "month"]
)
def test_the_answer_can_be_posted_to_forecast(client, text, step, horizon):
    body = upload(client, text, options='{"variable": "rain"}').json()
    check_against(Read, json.dumps(body))
    assert body["series"][0]["step"] == body.pop("report")["series"][0]["step"] == step
    (forecast,) = client.post("/forecast", json=body).json()["forecasts"]
    assert (forecast["site"], forecast["dates"][0], len(forecast["mean"])) == ("kediri", "2020-01-01", horizon)


def test_a_loggers_rows_stay_records_unless_a_step_is_asked_for(client):
    text = "time,rain,temp\n2024-01-01T00:00,0.2,25\n2024-01-01T00:30,0.4,\n"
    body = upload(client, text).json()
    check_against(Read, json.dumps(body))
    assert body["records"][1] == {"time": "2024-01-01T00:30", "site": "kediri", "rain": 0.4, "temperature": None}
    assert upload(client, text, step="hour").json()["series"][0]["values"] == [0.6]


def test_several_files_and_a_list_of_sites(client):
    files = [("files", (f"kediri/{year}.csv", daily(f"{year}-01-01", rain=[1] * 365))) for year in (2021, 2022)]
    files.append(("sites", ("sites.csv", "site,latitude,longitude\nkediri,-7.8,112\n")))
    body = client.post("/read", files=files, data={"step": "month"}).json()
    assert (len(body["series"][0]["values"]), body["sites"][0]["latitude"]) == (24, -7.8)


def test_questions_come_in_a_form_that_answers_itself(client):
    text = daily(Temp=[86, 77], Rain=[1, 0])
    refusal = upload(client, text)
    assert (refusal.status_code, refusal.headers["content-type"]) == (422, "application/problem+json")
    options = {}
    for question in refusal.json()["questions"]:
        assert question["suggestion"] in question["choices"]
        options.setdefault(question["option"], {})[question["key"]] = question["suggestion"]
    series = upload(client, text, options=json.dumps(options)).json()["series"]
    assert [one["values"] for one in series] == [[25.4, 0], [30, 25]]


@pytest.mark.parametrize("options", ["{", "[]", '{"colour": 1}', '{"units": 3}'])
def test_bad_options(client, options):
    assert upload(client, daily(rain=[1, 2]), options=options).status_code == 422


def test_bad_and_oversized_uploads(client):
    assert client.post("/read").status_code == 422
    assert upload(client, b"\x00\x01").json()["field"] == "kediri.csv"
    assert upload(client, "date,rain" + "\n" * 2_100_000).status_code == 413
    assert upload(client, b"x" * 5_000_001).status_code == 413


def test_notes_questions_and_errors_speak_the_language_that_is_asked_for(client, cli, tmp_path):
    def indonesian(text):
        return client.post("/read?lang=id", files=[("files", ("sites.csv", text))]).json()

    (note,) = indonesian(daily(rain=[1, -999]))["report"]["notes"]
    assert (note["code"], note["message"]) == ("found.code", "kode data kosong: dianggap kosong.")
    (question,) = indonesian("Year,Jan,Feb,Mar\n2020,1,2,3\n")["questions"]
    assert (question["code"], question["question"]) == ("ask.variable", "Variabel apa isi tabel ini?")
    assert indonesian("date,rain\nsoon,1\n")["field"] == "sites.csv baris 2"
    (tmp_path / "a.csv").write_text(daily(temperature=[86, 77]))
    assert "Jawab dengan --unit 'temperature=°F'." in cli("read", tmp_path / "a.csv", "--lang", "id")[2]
