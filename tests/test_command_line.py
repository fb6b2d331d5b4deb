"""From files to a forecast, as a user would."""

import json
import re
import subprocess
import sys
from datetime import date, timedelta
from importlib.metadata import version

import pytest
from fastapi.testclient import TestClient

from dasarian.core import periods, synthetic
from dasarian.core.steps import Step
from service.app import create_app
from service.settings import Settings
from tests.page.records import logger_csv


@pytest.fixture(scope="module")
def rows():
    """A tidy table of eight years of rain, a dry station and a station with five rows."""
    rain = synthetic.station(date(2024, 1, 1), years=8).series[0]
    pairs = list(zip(periods.labels(rain.step, rain.start, len(rain.values)), rain.values, strict=True))
    good = [f"good,rain,{day},{value}" for day, value in pairs]
    return good + [f"dry,rain,{day},0" for day, _ in pairs] + [f"new,rain,{day},{value}" for day, value in pairs[-5:]]


@pytest.fixture
def train(cli, tmp_path):
    def train(rows, *more):
        path = tmp_path / "stations.csv"
        path.write_text("\n".join(["site,variable,date,value", *rows]))
        return cli("train", path, "--name", "farm", "--artifacts", tmp_path / "store", "--family", "outlook", *more)

    return train


def test_a_short_station_is_listed_and_the_rest_train(cli, train, rows, tmp_path):
    code, output, _ = train(rows)
    assert code == 0
    assert "climatology" in output
    assert "new rain by outlook: outlook needs at least 72 observed dasarians, and this series has 5" in output
    assert "farm" in cli("models", "--artifacts", tmp_path / "store")[1]

    _, output, _ = cli(
        "evaluate", "--model", "farm", "--artifacts", tmp_path / "store", "--only", "dry", "--format", "json"
    )
    for row in json.loads(output)["leaderboard"]:
        assert (row["rmse"], row["mape"], row["skill"]) == (0, None, None)
        assert {"mape", "skill"} <= set(row["undefined"])


def test_the_same_input_gives_the_same_model(train, rows, tmp_path):
    train(rows)
    train(rows[::-1])
    first, second = (json.loads((tmp_path / "store/farm" / v / "manifest.json").read_text()) for v in ("v1", "v2"))
    assert (first["fingerprint"], first["checksums"]) == (second["fingerprint"], second["checksums"])


def test_nothing_is_published_when_nothing_fits(train, rows, tmp_path):
    code, _, error = train(rows[-5:])
    assert code == 1
    assert "at least 72" in error
    assert not (tmp_path / "store").exists()


def test_the_command_gives_the_apis_answer(cli, client, store):
    flags = ("--total", "season", "--total", "wet=2026-01-01..2026-03-31", "--exceed", "rain=500", "--samples", 2)
    _, output, _ = cli("forecast", "--model", "demo", "--artifacts", store, "--format", "json", *flags)
    totals = ["season", {"name": "wet", "start": "2026-01-01", "end": "2026-03-31"}]
    body = {"model": "demo", "totals": totals, "thresholds": {"rain": [500]}, "samples": 2}
    assert json.loads(output) == client.post("/forecast", json=body).json()


def test_the_table_starts_today_and_gives_the_age_of_the_data(cli, train, rows, tmp_path):
    train(rows)
    _, output, _ = cli("forecast", "--model", "farm", "--artifacts", tmp_path / "store", "--total", "year")
    assert f"starting {periods.label(Step.DASARIAN, periods.period_of(Step.DASARIAN, date.today()))}" in output
    assert "run to 31 Dec 2023" in output
    assert " ago." in output


def test_given_numbers_are_scored(cli):
    assert (
        json.loads(cli("evaluate", "--actual", "10,,20", "--forecast", "13,5,16", "--format", "json")[1])["mae"] == 3.5
    )


def test_forecasting_from_an_artifact_loads_no_file_or_fitting_library(store):
    script = f"""
import sys
from dasarian.cli import main
try:
    main(["forecast", "--model", "demo", "--artifacts", {str(store)!r}, "--samples", "1"])
finally:
    print(sorted({{"pandas", "scipy", "sklearn", "sqlalchemy", "fastapi", "python_calamine"}} & set(sys.modules)))
"""
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert finished.stdout.splitlines()[-1] == "[]"


def test_a_folder_of_bmkg_exports_trains_as_it_is(cli, shared, tmp_path):
    folder = shared / "data" / "bmkg" / "batam-monthly-exports"
    assert cli("train", folder, "--name", "batam", "--artifacts", tmp_path, "--family", "outlook")[0] == 0
    answer = TestClient(create_app(Settings(artifacts=tmp_path))).post("/forecast", json={"model": "batam"}).json()
    lengths = {entry["variable"]: len(entry["mean"]) for entry in answer["forecasts"]}
    assert lengths.items() >= dict.fromkeys(["rain", "temperature", "humidity", "wind_speed", "sunshine"], 36).items()


def test_an_index_file_among_the_paths_is_used(cli, train, rows, tmp_path):
    (tmp_path / "ocean.csv").write_text(
        "date,nino34\n" + "".join(f"{2016 + n // 12}-{n % 12 + 1:02},{n % 3}\n" for n in range(95))
    )
    train(rows, tmp_path / "ocean.csv")
    _, output, _ = cli("forecast", "--model", "farm", "--artifacts", tmp_path / "store", "--format", "json")
    assert json.loads(output)["indices"] == {"nino34": "2023-11-01"}


def test_a_nasa_power_upload_is_planned_with_its_wind_at_two_metres(client):
    days = [date(2020, 1, 1) + timedelta(n) for n in range(1096)]
    lines = [f"{day.year},{day.month},{day.day},{25 + day.day % 3},{day.day % 7},2.{day.day % 5},33,21" for day in days]
    text = "\n".join(["YEAR,MO,DY,T2M,PRECTOTCORR,WS2M,T2M_MAX,T2M_MIN", *lines])
    body = client.post("/read", files={"files": ("farm.csv", text)}).json()
    body["sites"][0]["latitude"] = -8
    assert "The wind is taken to be measured at 2 m." in client.post("/plan", json=body).text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "--family", "gstar-sur"], "has no gstar-sur"),
        (["evaluate", "--step", "month"], "applies to a new backtest"),
        (["forecast", "--total", "year", "--exceed", "rain=nan"], "--exceed: It is out of range"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(cli, store, arguments, message):
    status, _, errors = cli(*arguments, "--model", "demo", "--artifacts", store)
    assert status == 1
    assert message in errors


def test_the_release_is_named(cli):
    assert cli("--version")[1] == f"dasarian {version('dasarian')}\n"


@pytest.mark.parametrize(
    ("days", "site", "message"),
    [
        (range(5, 32), ["--site", "synthetic-station"], "resend from 2026-01-01"),
        (range(1, 5), ["--site", "synthetic-station"], "were not used"),
        (range(1, 32), [], "add --site synthetic-station"),
    ],
)
def test_a_newer_file_loses_nothing_silently(cli, store, tmp_path, days, site, message):
    (path := tmp_path / "new.csv").write_text("date,rain\n" + "".join(f"2026-01-{day:02},{day % 4}\n" for day in days))
    assert message in cli("forecast", path, "--model", "demo", "--artifacts", store, *site)[2]


def test_an_error_names_no_field_that_the_command_lacks(cli):
    assert cli("forecast")[2].startswith("Error: There is nothing to work on.")


@pytest.mark.parametrize("option", [["--regional"], ["--map", "onset"]])
def test_an_option_of_a_map_is_refused_where_none_is_drawn(cli, store, option):
    code, _, errors = cli("forecast", "--model", "demo-network", "--artifacts", store, *option)
    assert code == 1
    assert errors.startswith(f"Error: {option[0]}: ")
    assert "--output FILE.svg" in errors


@pytest.mark.parametrize(("command", "default"), [("plan", "today's period."), ("monitor", "as of the last reading.")])
def test_the_help_gives_each_jobs_own_start(cli, command, default):
    text = " ".join(cli(command, "--help")[1].split())
    assert text.partition("--start DATE")[2].partition("Default: ")[2].startswith(default)
    assert "Default: (" not in text


def test_the_tables_of_every_command_are_indonesian_when_asked(cli, train, rows, tmp_path):
    asked = ("--artifacts", tmp_path / "store", "--lang", "id")
    many = [row.replace("good", f"pos{number}") for number in range(7) for row in rows if row.startswith("good")]
    printed = [train(many, "--lang", "id")[1], cli("models", *asked)[1], cli("models", "farm", *asked)[1]]
    printed += [cli(command, "--model", "farm", *asked)[1] for command in ("evaluate", "forecast", "classify")]
    printed.append(cli("plan", "--model", "farm", "--latitude", "-8", *asked)[1])
    (tmp_path / "logger.csv").write_text(logger_csv(40))
    printed.append(cli("mts", tmp_path / "logger.csv", "--details", "--lang", "id")[1])
    assert [each.split()[0] for each in printed[3:4]] == ["unsur"]
    assert all("pos6" in each for each in printed[4:7])
    english = (
        r"\b(the|to|of|with|in|is|variable|family|skill|cover|sites?|onset|crop|paddy|failure|rows|dry|wet|name)\b"
    )
    assert [re.findall(english, each.replace(str(tmp_path), "")) for each in printed] == [[]] * 8


def test_a_commands_language_does_not_reach_the_next_command(cli, tmp_path):
    assert cli("read", tmp_path / "absent.csv", "--lang", "id")[2].startswith("Galat:")
    no_mirror = (tmp_path / "absent").as_uri()
    assert cli("indices", "update", "--artifacts", tmp_path, "--source", no_mirror)[2].startswith("Error:")
